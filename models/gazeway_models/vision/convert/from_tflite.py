"""Converts MediaPipe's face models from TFLite. It knows their operators and no others.

Feature maps become channels-first. The graph takes BGR bytes as OpenCV has them, [N, height,
width, 3], and scales them itself.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import tflite
from flatbuffers import flexbuffers
from onnx import TensorProto

from gazeway_models.errors import ModelError
from gazeway_models.vision.convert import attention_ops
from gazeway_models.vision.convert.graph import Graph

_DTYPES = {
    tflite.TensorType.FLOAT32: np.float32,
    tflite.TensorType.FLOAT16: np.float16,
    tflite.TensorType.INT32: np.int32,
}
_INDEX_VECTORS = {
    tflite.SparseIndexVector.Int32Vector: tflite.Int32Vector,
    tflite.SparseIndexVector.Uint16Vector: tflite.Uint16Vector,
    tflite.SparseIndexVector.Uint8Vector: tflite.Uint8Vector,
}


def convert(content: bytes, black: float, outputs: Mapping[str, str]) -> bytes:
    """Return an ONNX model.

    The network's pixels run from `black` to 1. `outputs` maps the TFLite outputs to keep to their
    new names.
    """
    return _Converter(content).run(black, outputs)


def _read(table: Any, kind: Any) -> Any:
    """Read a flatbuffer union's table as the given type."""
    value = kind()
    value.Init(table.Bytes, table.Pos)
    return value


def _densify(values: np.ndarray, shape: list[int], sparsity: Any) -> np.ndarray:
    """Unpack a weight whose last axis is stored as compressed sparse rows."""
    axis = sparsity.DimMetadata(len(shape) - 1)
    starts = _read(axis.ArraySegments(), _INDEX_VECTORS[axis.ArraySegmentsType()]).ValuesAsNumpy()
    columns = _read(axis.ArrayIndices(), _INDEX_VECTORS[axis.ArrayIndicesType()]).ValuesAsNumpy()
    dense = np.zeros((len(starts) - 1, shape[-1]), values.dtype)
    dense[np.repeat(np.arange(len(dense)), np.diff(starts)), columns] = values
    return dense.reshape(shape)


class _Converter:
    def __init__(self, content: bytes) -> None:
        self.model = tflite.Model.GetRootAsModel(content, 0)
        self.source = self.model.Subgraphs(0)
        self.g = Graph()
        self.names: dict[int, str] = {}
        self.weights: dict[int, np.ndarray] = {}

    def run(self, black: float, outputs: Mapping[str, str]) -> bytes:
        g, image = self.g, self.source.Inputs(0)
        rgb = g.op("Gather", g.op("Transpose", "image", perm=[0, 3, 1, 2]), g.ints(2, 1, 0), axis=1)
        scaled = g.op("Mul", g.op("Cast", rgb, to=TensorProto.FLOAT), g.floats((1 - black) / 255))
        self.names[image] = g.op("Add", scaled, g.floats(black)) if black else scaled
        for index in range(self.source.OperatorsLength()):
            op = self.source.Operators(index)
            code = self.model.OperatorCodes(op.OpcodeIndex())
            kind = (code.CustomCode() or b"").decode() or tflite.opcode2name(code.BuiltinCode())
            if kind in ("DEQUANTIZE", "DENSIFY"):
                self.weights[op.Outputs(0)] = self.weight(op.Inputs(0))
            else:
                self.names[op.Outputs(0)] = self.translate(kind, op)
        shapes = {}
        for tensor in self.source.OutputsAsNumpy():
            if name := outputs.get(self.source.Tensors(tensor).Name().decode()):
                shapes[name] = [size for size in self.shape(tensor)[1:] if size > 1] or [1]
                g.name(g.reshape(self.names[tensor], *shapes[name]), name)
        return g.build({"image": self.shape(image)[1:]}, shapes, TensorProto.UINT8)

    def shape(self, tensor: int) -> list[int]:
        return [int(size) for size in self.source.Tensors(tensor).ShapeAsNumpy()]

    def weight(self, tensor: int) -> np.ndarray:
        if tensor in self.weights:
            return self.weights[tensor]
        info = self.source.Tensors(tensor)
        values: np.ndarray = self.model.Buffers(info.Buffer()).DataAsNumpy()
        values = values.view(_DTYPES[info.Type()])
        if info.Sparsity():
            return _densify(values, self.shape(tensor), info.Sparsity())
        return values.reshape(self.shape(tensor))

    def translate(self, kind: str, op: Any) -> str:
        g, x, shape = self.g, self.names[op.Inputs(0)], self.shape(op.Inputs(0))
        result = self.shape(op.Outputs(0))
        match kind:
            case "CONV_2D" | "DEPTHWISE_CONV_2D":
                return self.convolution(op, depthwise=kind != "CONV_2D")
            case "ADD":
                options = _read(op.BuiltinOptions(), tflite.AddOptions)
                return self.activate(g.op("Add", x, self.names[op.Inputs(1)]), options)
            case "MUL":
                return g.op("Mul", x, g.floats(self.weight(op.Inputs(1))))
            case "RELU":
                return g.op("Relu", x)
            case "PRELU":
                return self.prelu(x, self.weight(op.Inputs(1)).ravel().astype(np.float32))
            case "MAX_POOL_2D":
                pool = _read(op.BuiltinOptions(), tflite.Pool2DOptions)
                kernel = [pool.FilterHeight(), pool.FilterWidth()]
                return g.op("MaxPool", x, kernel_shape=kernel, **_window(pool, kernel, shape))
            case "PAD" if result == [*shape[:3], 2 * shape[3]]:  # a Pad would leave the layout
                return g.op("Concat", x, self.scaled(x, np.zeros(shape[3])), axis=1)
            case "PAD":
                pads = self.weight(op.Inputs(1))[[0, 3, 1, 2]].T.ravel()
                return g.op("Pad", x, g.ints(*pads))
            case "RESIZE_BILINEAR":
                resize = _read(op.BuiltinOptions(), tflite.ResizeBilinearOptions)
                grid = "half_pixel" if resize.HalfPixelCenters() else "asymmetric"
                scales = g.floats([1, 1, result[1] / shape[1], result[2] / shape[2]])
                return g.op(
                    "Resize", x, "", scales, mode="linear", coordinate_transformation_mode=grid
                )
            case "DEPTH_TO_SPACE":
                return g.op("DepthToSpace", x, blocksize=result[1] // shape[1])
            case "RESHAPE":
                if len(shape) == 4:
                    x = g.op("Transpose", x, perm=[0, 2, 3, 1])
                return g.reshape(x, *(result[1:] if len(result) < 4 else result[:0:-1]))
            case "CONCATENATION":
                return g.op("Concat", *(self.names[part] for part in op.InputsAsNumpy()), axis=1)
            case "STRIDED_SLICE" if shape == result:
                return x
            case "Landmarks2TransformMatrix":
                return attention_ops.window_matrix(g, x, _custom_options(op))
            case "TransformTensorBilinear":
                matrix = self.names[op.Inputs(1)]
                return attention_ops.sample_window(g, x, shape[1], matrix, _custom_options(op))
            case "TransformLandmarks":
                return attention_ops.map_points(g, x, self.names[op.Inputs(1)])
        raise ModelError(f"The TFLite operator {kind} cannot be converted.")

    def convolution(self, op: Any, *, depthwise: bool) -> str:
        kind = tflite.DepthwiseConv2DOptions if depthwise else tflite.Conv2DOptions
        options = _read(op.BuiltinOptions(), kind)
        kernel = self.weight(op.Inputs(1)).transpose((3, 0, 1, 2) if depthwise else (0, 3, 1, 2))
        out = self.g.op(
            "Conv",
            self.names[op.Inputs(0)],
            self.g.floats(kernel),
            self.g.floats(self.weight(op.Inputs(2))),
            group=len(kernel) if depthwise else 1,
            **_window(options, list(kernel.shape[2:]), self.shape(op.Inputs(0))),
        )
        return self.activate(out, options)

    def activate(self, x: str, options: Any) -> str:
        match options.FusedActivationFunction():
            case tflite.ActivationFunctionType.NONE:
                return x
            case tflite.ActivationFunctionType.RELU:
                return self.g.op("Relu", x)
        raise ModelError("A fused TFLite activation cannot be converted.")

    def prelu(self, x: str, slope: np.ndarray) -> str:
        """x + (1 - slope) * relu(-x), as convolutions.

        ONNX Runtime has no PRelu in its blocked CPU layout, and would repack around each one.
        """
        below = self.g.op("Relu", self.scaled(x, -np.ones_like(slope)))
        return self.g.op("Add", self.scaled(below, 1 - slope), x)

    def scaled(self, x: str, factors: np.ndarray) -> str:
        return self.g.op("Conv", x, self.g.floats(factors.reshape(-1, 1, 1, 1)), group=len(factors))


def _window(options: Any, kernel: list[int], shape: list[int]) -> dict[str, list[int]]:
    """Strides and padding. TFLite's SAME puts the odd pixel at the end."""
    strides = [options.StrideH(), options.StrideW()]
    total = [0, 0]
    if options.Padding() == tflite.Padding.SAME:
        total = [
            max(k - (size % stride or stride), 0)
            for k, size, stride in zip(kernel, shape[1:3], strides, strict=True)
        ]
    return {"strides": strides, "pads": [p // 2 for p in total] + [p - p // 2 for p in total]}


def _custom_options(op: Any) -> dict[str, Any]:
    return dict(flexbuffers.Loads(op.CustomOptionsAsNumpy().tobytes()))
