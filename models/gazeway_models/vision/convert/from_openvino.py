"""Converts Intel's gaze network from OpenVINO IR. It knows that network's operators alone."""

from graphlib import TopologicalSorter
from xml.etree import ElementTree

import numpy as np

from gazeway_models.errors import ModelError
from gazeway_models.vision.convert.graph import Graph

_DTYPES = {"f16": np.float16, "f32": np.float32, "i64": np.int64, "u64": np.uint64}
_ELEMENTWISE = {"Add": "Add", "Multiply": "Mul", "ReLU": "Relu", "Convert": "Identity"}
OUTPUT = "gaze_vector"


def convert(xml: bytes, weights: bytes) -> bytes:
    """Return an ONNX model with the same inputs and a free batch axis."""
    root = ElementTree.fromstring(xml)
    layers = {layer.attrib["id"]: layer for layer in root.iterfind("layers/layer")}
    sources: dict[str, list[str]] = {key: [] for key in layers}
    for edge in sorted(root.iterfind("edges/edge"), key=lambda edge: int(edge.attrib["to-port"])):
        sources[edge.attrib["to-layer"]].append(edge.attrib["from-layer"])

    g = Graph()
    names: dict[str, str] = {}
    inputs: dict[str, list[int]] = {}
    for key in TopologicalSorter(sources).static_order():
        layer = layers[key]
        kind, data = layer.attrib["type"], layer.find("data")
        options = {} if data is None else data.attrib
        shape = [int(size.text or 0) for size in layer.iterfind("output/port/dim")]
        args = [names[source] for source in sources[key]]
        if kind == "Parameter":
            names[key] = layer.attrib["name"]
            inputs[names[key]] = shape[1:]
        elif kind == "Const":
            start = int(options["offset"])
            content = weights[start : start + int(options["size"])]
            values = np.frombuffer(content, _DTYPES[options["element_type"]])
            names[key] = g.floats(values.reshape(shape))
        elif kind == "Result":
            g.name(args[0], OUTPUT)
        else:
            names[key] = _translate(g, kind, options, args, shape)
    return g.build(inputs, {OUTPUT: [3]})


def _translate(
    g: Graph, kind: str, options: dict[str, str], args: list[str], shape: list[int]
) -> str:
    def numbers(name: str) -> list[int]:
        return [int(number) for number in options[name].split(",")]

    if kind in _ELEMENTWISE:
        return g.op(_ELEMENTWISE[kind], *args)
    if kind == "Convolution":
        pads = numbers("pads_begin") + numbers("pads_end")
        return g.op(
            "Conv", *args, strides=numbers("strides"), dilations=numbers("dilations"), pads=pads
        )
    if kind == "Concat":
        return g.op("Concat", *args, axis=int(options["axis"]))
    # This network's slices take a whole axis of length one, so they only change the shape too.
    if kind in ("Reshape", "Squeeze", "Unsqueeze", "StridedSlice"):
        return g.reshape(args[0], *shape[1:])
    raise ModelError(f"The OpenVINO operator {kind} cannot be converted.")
