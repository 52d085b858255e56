"""The face mesh's three custom operators, in standard ONNX.

Together they cut a small level window around an eye out of a feature map, and map the points
found in that window back to the face.
"""

from typing import Any

import numpy as np
from onnx import TensorProto

from gazeway_models.vision.convert.graph import Graph


def window_matrix(g: Graph, landmarks: str, options: dict[str, Any]) -> str:
    """Landmarks2TransformMatrix: [N, points, 3] to the [N, 4, 4] map from window to face."""
    flat = g.op("Gather", landmarks, g.ints(0, 1), axis=2)
    left, right = (
        g.op("Gather", flat, g.ints(options[f"{side}_rotation_idx"]), axis=1)
        for side in ("left", "right")
    )
    along = g.op("LpNormalization", g.op("Sub", right, left), axis=2)
    across = g.op("MatMul", along, g.floats([[0, 1], [-1, 0]]))
    axes = g.op("Transpose", g.op("Concat", along, across, axis=1), perm=[0, 2, 1])

    level = g.op("MatMul", g.op("Gather", flat, g.ints(*options["subset_idxs"]), axis=1), axes)
    high, low = g.op("ReduceMax", level, axes=[1]), g.op("ReduceMin", level, axes=[1])
    cells = np.array([options["output_width"], options["output_height"]])
    margin = np.array([options["scale_x"], options["scale_y"]])
    step = g.op("Mul", g.op("Sub", high, low), g.floats(margin / cells))
    middle = g.op("Mul", g.op("Add", high, low), g.floats(0.5))
    corner = g.op("Sub", middle, g.op("Mul", step, g.floats(cells / 2)))

    linear = g.op("Pad", g.op("Mul", axes, step), g.ints(0, 0, 0, 0, 0, 1))
    shift = g.op("MatMul", axes, g.reshape(corner, 2, 1))
    # Nothing reads the two rows below, so they stay zero.
    return g.op("Pad", g.op("Concat", linear, shift, axis=2), g.ints(0, 0, 0, 0, 2, 0))


def map_points(g: Graph, points: str, matrix: str) -> str:
    """TransformLandmarks: apply the matrix to [N, points, 2]."""
    rows = g.op("Transpose", g.op("Gather", matrix, g.ints(0, 1), axis=1), perm=[0, 2, 1])
    linear = g.op("Gather", rows, g.ints(0, 1), axis=1)
    return g.op("Add", g.op("MatMul", points, linear), g.op("Gather", rows, g.ints(3), axis=1))


def sample_window(g: Graph, features: str, side: int, matrix: str, options: dict[str, Any]) -> str:
    """TransformTensorBilinear: read the window out of a square feature map, which is 0 outside.

    It gathers all the channels of a cell at once, which is several times faster than GridSample.
    """
    height, width = options["output_height"], options["output_width"]
    cells = np.stack(np.meshgrid(np.arange(width), np.arange(height)), -1).reshape(1, -1, 2)
    points = g.op("Transpose", map_points(g, g.floats(cells), matrix), perm=[0, 2, 1])
    # Axes: batch, x or y, the four neighbours, and the window's cells.
    at = g.reshape(points, 2, 1, height * width)
    steps = g.floats(np.reshape([[0, 1, 0, 1], [0, 0, 1, 1]], (2, 4, 1)))
    wanted = g.op("Add", g.op("Floor", at), steps)
    near = g.op("Clip", wanted, g.floats(0), g.floats(side - 1))
    share = g.op("Sub", g.floats(1), g.op("Abs", g.op("Sub", wanted, at)))
    share = g.op("Mul", share, g.op("Cast", g.op("Equal", near, wanted), to=TensorProto.FLOAT))

    def axis(x: str, index: int) -> str:
        return g.reshape(g.op("Gather", x, g.ints(index), axis=1), 4, height * width, 1)

    index = g.op("Add", axis(near, 0), g.op("Mul", axis(near, 1), g.floats(side)))
    rows = g.op("Reshape", g.op("Transpose", features, perm=[0, 2, 3, 1]), g.ints(0, side**2, -1))
    values = g.op("GatherND", rows, g.op("Cast", index, to=TensorProto.INT64), batch_dims=1)
    weighed = g.op("Mul", values, g.op("Mul", axis(share, 0), axis(share, 1)))
    window = g.op("ReduceSum", weighed, g.ints(1), keepdims=0)
    return g.op(
        "Transpose", g.op("Reshape", window, g.ints(0, height, width, -1)), perm=[0, 3, 1, 2]
    )
