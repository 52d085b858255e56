"""Loads networks into ONNX Runtime."""

import os
from pathlib import Path
from typing import Literal

import numpy as np

from gazeway_models.errors import ModelError

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # only read during the import
import onnxruntime

Device = Literal["auto", "cpu", "cuda"]
_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_NO_CUDA = "CUDA is not usable: it needs onnxruntime-gpu in place of onnxruntime, CUDA and cuDNN."


class Network:
    """One network on one core: more cores are used by running more workers."""

    def __init__(self, path: Path, device: Device) -> None:
        cuda = device != "cpu" and _CUDA in onnxruntime.get_available_providers()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        try:
            self._session = onnxruntime.InferenceSession(
                path, options, providers=[_CUDA, _CPU] if cuda else [_CPU]
            )
        except Exception as error:  # its errors share no base class
            raise ModelError(f"{path} is not an ONNX network that can be loaded.") from error
        # ONNX Runtime falls back to the CPU without a word, so ask what it really uses.
        self.device = "cuda" if _CUDA in self._session.get_providers() else "cpu"
        if device == "cuda" and self.device != "cuda":
            raise ModelError(_NO_CUDA)
        self.inputs = {item.name: item.shape[1:] for item in self._session.get_inputs()}
        self.outputs = {item.name: item.shape[1:] for item in self._session.get_outputs()}
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def __call__(self, **inputs: np.ndarray) -> dict[str, np.ndarray]:
        """Run on one item, given and returned without the batch axis."""
        batch = {name: np.ascontiguousarray(x[None], np.float32) for name, x in inputs.items()}
        results = self._session.run(None, batch)
        return {name: result[0] for name, result in zip(self.outputs, results, strict=True)}
