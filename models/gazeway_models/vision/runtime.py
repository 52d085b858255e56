"""Loads networks into ONNX Runtime."""

import logging
import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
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
_CPU, _CUDA, _GPU_MEMORY = "CPUExecutionProvider", "CUDAExecutionProvider", "cuda"
# cuDNN takes seconds to plan a network for one size of batch, so batches are padded to these.
GPU_BATCHES = (2, 6, 16)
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
        """A `coarse` network is as accurate in fewer bits: a CPU runs its 8-bit copy, if any."""


class OnnxNetwork(Network):
    """One network on one core, or on the GPU. More cores are used by running more workers."""

    def __init__(self, path: Path, *, coarse: bool = False, cuda: bool = False) -> None:
        if coarse and not cuda and int8_path(path).is_file():
            path = int8_path(path)
        self._session = session = _open(path)
        self._types = {item.name: _TYPES.get(item.type) for item in session.get_inputs()}
        self.signature = Signature(
            {item.name: item.shape[1:] for item in session.get_inputs()},
            {item.name: item.shape[1:] for item in session.get_outputs()},
            dict(session.get_modelmeta().custom_metadata_map),
        )
        axes = [item.shape[0] for item in session.get_inputs() if item.shape]
        self._most = 1 if 1 in axes else GPU_BATCHES[-1] if cuda else sys.maxsize
        sizes = [min(size, self._most) for size in GPU_BATCHES] if cuda else []
        self._replays = {size: _Replay(path, axes, *self._example(size)) for size in {*sizes}}

    def run(self, batch: Arrays) -> Arrays:
        count, most = len(next(iter(batch.values()))), self._most
        if count > most:
            starts = range(0, count, most)
            each = [self.run({k: x[i : i + most] for k, x in batch.items()}) for i in starts]
            return {name: np.concatenate([item[name] for item in each]) for name in each[0]}
        feed = {name: np.ascontiguousarray(x, self._types[name]) for name, x in batch.items()}
        if self._replays:
            return self._replays[min(size for size in self._replays if size >= count)](feed, count)
        return dict(zip(self.signature.outputs, self._session.run(None, feed), strict=True))

    def _example(self, size: int) -> tuple[Arrays, Arrays]:
        """Inputs and outputs with the shapes of such a batch."""
        try:
            shapes = self.signature.inputs.items()
            feed = {name: np.zeros((size, *shape), self._types[name]) for name, shape in shapes}
        except TypeError as error:
            raise ModelError("On a GPU, only a network's batch axis may vary.") from error
        return feed, dict(zip(self.signature.outputs, self._session.run(None, feed), strict=True))


class InParts(Network):
    """Opens each part for its turn alone, so only that part's weights are in memory."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths

    def run(self, batch: Arrays) -> Arrays:
        for path in self._paths:
            session = _open(path, once=True)
            names = [item.name for item in session.get_outputs()]
            batch = dict(zip(names, session.run(None, batch), strict=True))
        return batch


class _Replay:
    """One size of batch on the GPU, recorded as a CUDA graph.

    The networks are hundreds of small kernels, which take longer to launch than to run.
    """

    def __init__(self, path: Path, axes: Sequence[object], inputs: Arrays, outputs: Arrays) -> None:
        fixed = {axis: len(next(iter(inputs.values()))) for axis in axes if isinstance(axis, str)}
        try:
            self._session = _open(path, {"enable_cuda_graph": "1"}, fixed)
        except ModelError:  # an operator that only the CPU has cannot be recorded
            self._session = _open(path, {}, fixed)
        self._padded, self._binding = inputs, self._session.io_binding()
        self._inputs, self._outputs = (
            {name: onnxruntime.OrtValue.ortvalue_from_numpy(x, _GPU_MEMORY) for name, x in arrays}
            for arrays in (inputs.items(), outputs.items())
        )
        for name, value in self._inputs.items():
            self._binding.bind_ortvalue_input(name, value)
        for name, value in self._outputs.items():
            self._binding.bind_ortvalue_output(name, value)
        self._session.run_with_iobinding(self._binding)  # plans and records, before anyone waits

    def __call__(self, feed: Arrays, count: int) -> Arrays:
        for name, x in feed.items():
            self._padded[name][:count] = x
            self._inputs[name].update_inplace(self._padded[name])
        self._session.run_with_iobinding(self._binding)
        return {name: value.numpy()[:count].copy() for name, value in self._outputs.items()}


def _open(
    path: Path,
    cuda: Mapping[str, str] | None = None,
    axes: Mapping[str, int] | None = None,
    once: bool = False,
) -> Any:
    """On the GPU if there are options for `cuda`, and with those `axes` fixed."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_cpu_mem_arena = False  # each network's own pool would add some 4 MB
    if once:  # a rearranged copy of the weights pays only over many runs
        options.add_session_config_entry("session.disable_prepacking", "1")
    for name, length in (axes or {}).items():
        options.add_free_dimension_override_by_name(name, length)
    # TF32 would round the mesh's points as coarsely as 16-bit floats do, and is no faster.
    exact = {"cudnn_conv_algo_search": "HEURISTIC", "use_tf32": "0"}
    providers = [_CPU] if cuda is None else [(_CUDA, {**exact, **cuda}), _CPU]
    try:
        session = onnxruntime.InferenceSession(path, options, providers)
    except Exception as error:  # its errors share no base class
        raise ModelError(f"{path} is not an ONNX network that can be loaded.") from error
    # ONNX Runtime falls back to the CPU without a word, when it loads and when it runs.
    session.disable_fallback()
    if cuda is not None and _CUDA not in session.get_providers():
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
        _open(probe, cuda={})
    except ModelError as error:
        if device == "cuda":
            raise
        log.warning("%s Running on the CPU.", error)
        return False
    return True


def run_once(model: bytes, outputs: list[str], inputs: Arrays) -> dict[str, np.ndarray]:
    session = onnxruntime.InferenceSession(model, providers=[_CPU])
    return dict(zip(outputs, session.run(outputs, inputs), strict=True))
