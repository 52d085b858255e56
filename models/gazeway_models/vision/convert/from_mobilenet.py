"""Turns timm's MobileNetV4-Conv-Small into a network that says how each part of a picture looks.

The graph takes grey bytes, and gives the last inverted residual's features in each of 7 x 7 cells,
as unit vectors.
"""

from pathlib import Path

import numpy as np
from onnx import TensorProto
from safetensors.numpy import load_file

from gazeway_models.vision.convert.graph import Graph

SIZE, CELLS, CHANNELS = 224, 49, 128
# From the model's config.json, and timm's `_gen_mobilenet_v4`.
MEAN, DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
BLOCKS_IN_STAGE = {2: 6, 3: 6}  # of the stages that are inverted residuals
EPSILON = 1e-5


def convert(path: Path) -> bytes:
    g, weights = Graph(), load_file(path)

    def convolution(x: str, name: str, norm: str, stride: int = 1, relu: bool = True) -> str:
        """With its batch normalisation folded in."""
        kernel = weights[f"{name}.weight"]
        scale = weights[f"{norm}.weight"] / np.sqrt(weights[f"{norm}.running_var"] + EPSILON)
        bias = weights[f"{norm}.bias"] - scale * weights[f"{norm}.running_mean"]
        x = g.op(
            "Conv",
            x,
            g.floats(kernel * scale[:, None, None, None]),
            g.floats(bias),
            strides=[stride] * 2,
            pads=[kernel.shape[-1] // 2] * 4,
            group=len(kernel) if kernel.shape[1] == 1 else 1,
        )
        return g.op("Relu", x) if relu else x

    def inverted_residual(x: str, block: str, stride: int) -> str:
        y = x
        for part, relu in (
            ("dw_start", False),
            ("pw_exp", True),
            ("dw_mid", True),
            ("pw_proj", False),
        ):
            if f"{block}.{part}.conv.weight" in weights:
                step = stride if part == "dw_mid" else 1
                y = convolution(y, f"{block}.{part}.conv", f"{block}.{part}.bn", step, relu)
        return g.op("Add", x, y) if stride == 1 else y

    x = g.reshape(g.op("Cast", "image", to=TensorProto.FLOAT), 1, SIZE, SIZE)
    x = g.op("Sub", x, g.floats(255 * MEAN[:, None, None]))
    x = g.op("Div", x, g.floats(255 * DEVIATION[:, None, None]))
    x = convolution(x, "conv_stem", "bn1", stride=2)
    for block, stride in ("0.0", 2), ("0.1", 1), ("1.0", 2), ("1.1", 1):
        x = convolution(x, f"blocks.{block}.conv", f"blocks.{block}.bn1", stride)
    for stage, count in BLOCKS_IN_STAGE.items():
        for n in range(count):
            x = inverted_residual(x, f"blocks.{stage}.{n}", stride=1 if n else 2)
    cells = g.op("Transpose", g.reshape(x, CHANNELS, CELLS), perm=[0, 2, 1])
    g.name(g.op("LpNormalization", cells), "cells")
    return g.build({"image": [SIZE, SIZE]}, {"cells": [CELLS, CHANNELS]}, TensorProto.UINT8)
