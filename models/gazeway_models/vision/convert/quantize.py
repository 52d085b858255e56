"""Turns the gaze network's convolutions into 8-bit integers, which a CPU runs much faster.

Every channel has a scale of its own, folded into the weights. The ranges come from drawn eyes.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import onnx
from numpy.lib.stride_tricks import sliding_window_view
from onnx import helper, numpy_helper

from gazeway_models.vision.convert.drawn_eyes import drawn_eyes
from gazeway_models.vision.convert.graph import MICROSOFT, Graph
from gazeway_models.vision.runtime import run_once

WEIGHT_STEPS = 63  # larger weights overflow on CPUs without VNNI
HEADROOM = 1.4  # real eyes reach a little further than drawn ones
SAMPLES = 96
COVARIANCE_ROWS = 8000
DAMPING = 0.01
MIDDLE = 128


@dataclass(frozen=True)
class _Tensor:
    """Each channel's real value is (byte - zero) * scale + shift."""

    name: str
    zero: int
    scale: np.ndarray
    shift: np.ndarray
    of_image: bool = False


def quantize(content: bytes) -> bytes:
    return _Quantizer(onnx.load_from_string(content)).run()


class _Quantizer:
    def __init__(self, model: onnx.ModelProto) -> None:
        self.model, self.g = model, Graph()
        self.constants = {c.name: numpy_helper.to_array(c) for c in model.graph.initializer}
        self.nodes = []
        for node in model.graph.node:
            if node.op_type == "Identity" and node.input[0] in self.constants:
                self.constants[node.output[0]] = self.constants[node.input[0]]
            else:
                self.nodes.append(node)
        self.reader = {name: node for node in self.nodes for name in node.input}
        self.inputs, self.outputs = (
            {v.name: [d.dim_value for d in v.type.tensor_type.shape.dim[1:]] for v in values}
            for values in (model.graph.input, model.graph.output)
        )
        self.samples = self.sample()
        self.tensors: dict[str, _Tensor | str] = {name: name for name in self.inputs}

    def sample(self) -> dict[str, np.ndarray]:
        random = np.random.default_rng(0)
        feed = {
            name: drawn_eyes(random, SAMPLES, shape[-1])
            if len(shape) == 3
            else np.zeros((SAMPLES, *shape), np.float32)
            for name, shape in self.inputs.items()
        }
        convolutions = [node for node in self.nodes if node.op_type == "Conv"]
        names = list({x for n in convolutions for x in (n.input[0], self.fused(n)[-1].output[0])})
        self.model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
        return run_once(self.model.SerializeToString(), names, feed)

    def fused(self, conv: onnx.NodeProto) -> list[onnx.NodeProto]:
        """Its bias, and its ReLU if it has one."""
        bias = self.reader[conv.output[0]]
        after = self.reader[bias.output[0]]
        return [bias, after] if after.op_type == "Relu" else [bias]

    def run(self) -> bytes:
        g, tensors = self.g, self.tensors
        for name, shape in self.inputs.items():
            if len(shape) == 3:
                tensors[name] = self.image(name)
        done: set[str] = set()
        for node in self.nodes:
            x, out = tensors.get(node.input[0]), node.output[0]
            if out in done:
                continue
            if isinstance(x, _Tensor) and node.op_type == "Conv":
                done.update(part.output[0] for part in self.fused(node))
                tensors[self.fused(node)[-1].output[0]] = self.convolution(node, x)
            elif isinstance(x, _Tensor) and node.op_type in ("Mul", "Add"):
                by = np.resize(self.constants[node.input[1]], len(x.scale))
                if node.op_type == "Mul":
                    tensors[out] = replace(x, scale=x.scale * by, shift=x.shift * by)
                else:
                    tensors[out] = replace(x, shift=x.shift + by)
            elif isinstance(x, _Tensor) and node.op_type == "Concat":
                y = tensors[node.input[1]]
                assert isinstance(y, _Tensor) and x.zero == y.zero
                joined = np.hstack([(t.scale, t.shift) for t in (x, y)])
                tensors[out] = _Tensor(
                    g.op("Concat", x.name, y.name, axis=1), x.zero, joined[0], joined[1]
                )
            else:
                tensors[out] = g.op(node.op_type, *map(self.real, node.input), **_options(node))
        for name in self.outputs:
            g.name(self.real(name), name)
        return g.build(self.inputs, self.outputs)

    def image(self, name: str) -> _Tensor:
        """With a fourth channel, as the fast kernels take four at a time."""
        g = self.g
        padded = g.op("Pad", name, g.ints(0, 0, 0, 0, 0, 1, 0, 0), g.floats(255))
        quantized = g.op("QuantizeLinear", padded, g.floats(1), g.constant(np.uint8(0)))
        return _Tensor(quantized, 0, np.ones(3), np.zeros(3), of_image=True)

    def real(self, name: str) -> str:
        g = self.g
        if name in self.constants:
            return g.constant(self.constants[name])
        if isinstance(x := self.tensors[name], str):
            return x
        whole = g.op("DequantizeLinear", x.name, g.floats(1), g.constant(np.uint8(x.zero)))
        scaled = g.op("Mul", whole, g.floats(x.scale[:, None, None]))
        return g.op("Add", scaled, g.floats(x.shift[:, None, None]))

    def convolution(self, node: onnx.NodeProto, x: _Tensor) -> _Tensor:
        g, (bias, *relu) = self.g, self.fused(node)
        options, wanted = _options(node), self.samples[[bias, *relu][-1].output[0]]
        kernel = self.constants[node.input[1]].astype(np.float64)
        real = self.samples[node.input[0]][: max(24, COVARIANCE_ROWS // wanted[0, 0].size)]
        held = (real - x.shift[:, None, None]) / x.scale[:, None, None]
        weights = kernel * x.scale[:, None, None]
        # The shift is the same everywhere, but padding lacks it, so its effect varies at the edges.
        shifts = np.einsum("oihw,i->ohw", kernel, x.shift)
        if x.of_image:  # its fourth channel is full, and carries the shift
            weights = np.concatenate([weights, shifts[:, None] / 255], axis=1)
            held, shifts = (
                np.pad(held, ((0, 0), (0, 1), (0, 0), (0, 0)), constant_values=255),
                0 * shifts,
            )
        inside = _patches(np.ones((1, 1, *real.shape[2:])), options)
        edges = (inside - 1) @ shifts.reshape(len(kernel), -1).T
        assert not (relu and edges.any())

        zero, reach = 0 if relu else MIDDLE, np.abs(wanted).max((0, 2, 3))
        # The last layers have few places, whose largest value says little.
        reach = np.maximum(reach, 4 * np.sqrt(np.mean(wanted**2, (0, 2, 3))))
        scale = HEADROOM * np.maximum(reach, np.median(reach) / 4) / (255 - zero)
        patches, weights = _patches(held, options), weights.reshape(len(kernel), -1)
        step = np.abs(weights).max(1) / WEIGHT_STEPS
        whole = _rounded(weights / step[:, None], patches)
        offset = self.constants[bias.input[1]].ravel() + shifts.sum((1, 2))
        offset += (weights - whole * step[:, None]) @ patches.mean(0)  # what rounding lost

        one, shape = g.floats(1), (len(kernel), -1, *kernel.shape[2:])
        out_byte = one, g.constant(np.uint8(zero))
        out = g.op(
            "QLinearConv",
            *(x.name, one, g.constant(np.uint8(x.zero))),
            g.constant(whole.reshape(shape).astype(np.int8)),
            *(g.floats(step / scale), g.constant(np.zeros(len(kernel), np.int8))),
            *out_byte,
            g.constant((offset / step).round().astype(np.int32)),
            **options,
        )
        if edges.any():
            steps = (
                (edges / scale).T.reshape(1, *wanted.shape[1:]).round().clip(-MIDDLE, MIDDLE - 1)
            )
            rim = g.constant((steps + MIDDLE).astype(np.uint8))
            out = g.op("QLinearAdd", out, *out_byte, rim, *out_byte, *out_byte, domain=MICROSOFT)
        return _Tensor(out, zero, scale, 0 * scale)


def _options(node: onnx.NodeProto) -> dict[str, Any]:
    return {option.name: helper.get_attribute_value(option) for option in node.attribute}


def _patches(maps: np.ndarray, options: dict[str, Any]) -> np.ndarray:
    """A row for each place where a 3x3 convolution reads."""
    (top, left, bottom, right), (down, across) = options["pads"], options["strides"]
    padded = np.pad(maps, ((0, 0), (0, 0), (top, bottom), (left, right)))
    windows = sliding_window_view(padded, (3, 3), axis=(2, 3))[:, :, ::down, ::across]
    return windows.transpose(0, 2, 3, 1, 4, 5).reshape(-1, 9 * maps.shape[1])


def _rounded(weights: np.ndarray, patches: np.ndarray) -> np.ndarray:
    """Round one input at a time, and let those that vary with it make up for the error."""
    if len(patches) < weights.shape[1]:  # too few to tell what varies with what
        return weights.round()
    covariance = np.cov(patches[:: 1 + len(patches) // COVARIANCE_ROWS].T)
    covariance += DAMPING * covariance.diagonal().mean() * np.eye(len(covariance))
    spread = np.linalg.cholesky(np.linalg.inv(covariance)).T
    whole, errors = np.zeros((2, *weights.T.shape))
    for index, column in enumerate(weights.T):
        wanted = column - spread[:index, index] @ errors[:index]
        whole[index] = wanted.round().clip(-WEIGHT_STEPS, WEIGHT_STEPS)
        errors[index] = (wanted - whole[index]) / spread[index, index]
    return np.transpose(whole)
