"""Loads networks into ONNX Runtime."""

import logging
import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, Protocol

import numpy as np

from gazeway_models.errors import ModelError

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # only read during the import
import onnxruntime

Device = Literal["auto", "cpu", "cuda"]
Arrays = Mapping[str, np.ndarray]
_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_TYPES = {"tensor(uint8)": np.uint8, "tensor(float)": np.float32}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Signature:
    """Shapes are without the batch axis."""

    inputs: dict[str, list[int]]
    outputs: dict[str, list[int]]
    metadata: dict[str, str]


class Network(ABC):
    signature: Signature

    @abstractmethod
    def run(self, batch: Arrays) -> Arrays: ...

    def __call__(self, **inputs: np.ndarray) -> Arrays:
        """Run on one item, given and returned without the batch axis."""
        results = self.run({name: x[None] for name, x in inputs.items()})
        return {name: result[0] for name, result in results.items()}


class Loader(Protocol):
    def __call__(self, path: Path, *, coarse: bool = False) -> Network:
        """A `coarse` network is as accurate in fewer bits.

        A GPU runs it in 16-bit floats, and a CPU runs its 8-bit copy if it has one.
        """


class OnnxNetwork(Network):
    """One network on one core, or on the GPU. More cores are used by running more workers."""

    def __init__(self, path: Path, *, coarse: bool = False, cuda: bool = False) -> None:
        self._path, self._cuda = path, cuda
        self._model: Path | bytes = path
        if coarse and cuda:
            self._model = halved(path)
        elif coarse and int8_path(path).is_file():
            self._model = int8_path(path)
        session = self._open()
        self._sessions = {1: session}
        self._types = {item.name: _TYPES.get(item.type) for item in session.get_inputs()}
        self._one_at_a_time = any(item.shape[:1] == [1] for item in session.get_inputs())
        self.signature = Signature(
            {item.name: item.shape[1:] for item in session.get_inputs()},
            {item.name: item.shape[1:] for item in session.get_outputs()},
            dict(session.get_modelmeta().custom_metadata_map),
        )

    def run(self, batch: Arrays) -> Arrays:
        count = len(next(iter(batch.values())))
        if self._one_at_a_time and count > 1:
            each = [self.run({k: x[i : i + 1] for k, x in batch.items()}) for i in range(count)]
            return {name: np.concatenate([item[name] for item in each]) for name in each[0]}
        # cuDNN plans anew whenever a session's shapes change, so each session keeps to one size.
        size = 1 << (count - 1).bit_length() if self._cuda else 1
        if size not in self._sessions:
            self._sessions[size] = self._open()
        if size > count:
            batch = {name: np.resize(x, (size, *x.shape[1:])) for name, x in batch.items()}
        feed = {name: np.ascontiguousarray(x, self._types[name]) for name, x in batch.items()}
        results = self._sessions[size].run(None, feed)
        return {name: x[:count] for name, x in zip(self.signature.outputs, results, strict=True)}

    def _open(self) -> Any:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        # TF32 would round the mesh's points as coarsely as 16-bit floats do.
        gpu = [(_CUDA, {"cudnn_conv_algo_search": "HEURISTIC", "use_tf32": "0"})]
        try:
            session = onnxruntime.InferenceSession(
                self._model, options, providers=[*(gpu if self._cuda else ()), _CPU]
            )
        except Exception as error:  # its errors share no base class
            raise ModelError(f"{self._path} is not an ONNX network that can be loaded.") from error
        # ONNX Runtime falls back to the CPU without a word, when it loads and when it runs.
        session.disable_fallback()
        if self._cuda and _CUDA not in session.get_providers():
            raise ModelError("CUDA is not usable: ONNX Runtime found no GPU, driver or cuDNN.")
        return session


def int8_path(path: Path) -> Path:
    return path.with_suffix(".int8.onnx")


@cache
def uses_cuda(device: Device, probe: Path) -> bool:
    """Try the GPU with the network `probe`. Asked for by name, it must work."""
    if device == "cpu":
        return False
    if _CUDA not in onnxruntime.get_available_providers():
        if device == "cuda":
            raise ModelError("CUDA is not usable: `make gpu` installs onnxruntime-gpu.")
        return False
    try:
        onnxruntime.preload_dlls()  # finds the CUDA and cuDNN that pip installed
        OnnxNetwork(probe, cuda=True)
    except ModelError as error:
        if device == "cuda":
            raise
        log.warning("%s Running on the CPU.", error)
        return False
    return True


def run_once(model: bytes, outputs: list[str], inputs: Arrays) -> dict[str, np.ndarray]:
    session = onnxruntime.InferenceSession(model, providers=[_CPU])
    return dict(zip(outputs, session.run(outputs, inputs), strict=True))


def halved(path: Path) -> bytes:
    """The network in 16-bit floats, with its inputs and outputs as they were."""
    import onnx  # slow to import, and only a GPU needs it
    from onnxruntime.transformers.float16 import convert_float_to_float16

    model = convert_float_to_float16(onnx.load(path), keep_io_types=True)
    return bytes(model.SerializeToString())
