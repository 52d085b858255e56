"""A small builder for ONNX graphs."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import helper, numpy_helper
from onnx.utils import Extractor

OPSET = 16
IR_VERSION = 8
MICROSOFT = "com.microsoft"  # ONNX Runtime's own operators
FLOAT = onnx.TensorProto.FLOAT

Shapes = Mapping[str, Sequence[int]]


class Graph:
    """Collects nodes. Tensors are known by name, and every name returned is new."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._seams: dict[str, Sequence[int]] = {}

    def floats(self, value: ArrayLike) -> str:
        return self.constant(np.asarray(value, np.float32))

    def ints(self, *value: int) -> str:
        return self.constant(np.asarray(value, np.int64))

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"{kind}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def reshape(self, x: str, *shape: int) -> str:
        """Reshape each item of the batch."""
        return self.op("Reshape", x, self.ints(-1, *shape))

    def seam(self, x: str, *shape: int) -> None:
        """Where `split` may cut: nothing later reads what came before."""
        self._seams[x] = shape

    def name(self, x: str, name: str) -> None:
        self._nodes.append(helper.make_node("Identity", [x], [name]))

    def build(self, inputs: Shapes, outputs: Shapes, input_type: int = FLOAT) -> bytes:
        """Serialise, with a free batch axis and without what no output depends on."""
        needed, nodes = set(outputs), []
        for node in reversed(self._nodes):
            if node.output[0] in needed:
                needed.update(node.input)
                nodes.append(node)
        graph = helper.make_graph(
            nodes[::-1],
            "gazeway",
            _declare(inputs, input_type),
            _declare(outputs, FLOAT),
            [constant for constant in self._constants if constant.name in needed],
            value_info=_declare(self._seams, FLOAT),
        )
        model = helper.make_model(
            graph,
            opset_imports=[helper.make_opsetid("", OPSET), helper.make_opsetid(MICROSOFT, 1)],
            ir_version=IR_VERSION,
        )
        onnx.checker.check_model(model, full_check=True)
        return bytes(model.SerializeToString())

    def constant(self, value: ArrayLike) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name


def split(model: onnx.ModelProto, count: int) -> list[onnx.ModelProto]:
    """At its seams, into graphs that each take what the one before gives."""
    graph, extractor = model.graph, Extractor(model)
    seams = [[graph.value_info[n * len(graph.value_info) // count]] for n in range(1, count)]
    ends = [[tensor.name for tensor in end] for end in (graph.input, *seams, graph.output)]
    return [extractor.extract_model(first, last) for first, last in pairwise(ends[: count + 1])]


def _declare(shapes: Shapes, kind: int) -> list[onnx.ValueInfoProto]:
    return [
        helper.make_tensor_value_info(name, kind, ["batch", *shape])
        for name, shape in shapes.items()
    ]
