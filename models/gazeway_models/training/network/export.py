"""Writes a trained network as ONNX, once ONNX Runtime has been seen to agree with PyTorch."""

import io
import json
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
import torch

from gazeway_models.errors import ModelError
from gazeway_models.training.network.fit import plain_batches, predict
from gazeway_models.training.network.layers import GazeNet
from gazeway_models.training.network.samples import Samples
from gazeway_models.vision.eyes.face_gaze import FRAMING_KEY, OUTPUT, framing_of
from gazeway_models.vision.runtime import OnnxNetwork

TRAINING_KEY = "gazeway.training"
TOLERANCE = 0.01  # degrees
CHECKED_FACES = 32


def export(net: GazeNet, samples: Samples, out: Path, notes: Mapping[str, object]) -> float:
    """Returns the largest difference in degrees. A failure leaves `out` as it was."""
    names = list(net.framing.sizes)
    chosen = np.unique(np.linspace(0, len(samples) - 1, CHECKED_FACES).astype(int))
    [inputs] = plain_batches(samples, chosen, names)
    model = _traced(net.cpu().eval(), inputs)
    onnx.helper.set_model_props(
        model, {FRAMING_KEY: net.framing.model_dump_json(), TRAINING_KEY: json.dumps(notes)}
    )
    partial = out.with_name(f"{out.name}.partial")
    try:
        partial.write_bytes(model.SerializeToString())
        network = OnnxNetwork(partial)
        framing_of(network.signature)
        served = [network(**{n: inputs[n][i] for n in names})[OUTPUT] for i in range(len(chosen))]
        difference = float(np.abs(served - predict(net, samples, chosen)).max())
        if not difference <= TOLERANCE:
            raise ModelError(f"The exported network differs from PyTorch's by {difference:.3g}°.")
        partial.replace(out)
    finally:
        partial.unlink(missing_ok=True)
    return difference


def _traced(net: GazeNet, inputs: Mapping[str, np.ndarray]) -> onnx.ModelProto:
    file = io.BytesIO()
    # PyTorch means to drop its tracing exporter, which needs no further package and takes under
    # a second. Its warnings about branches do not apply: the shapes decide them all.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            net,
            tuple(torch.from_numpy(batch) for batch in inputs.values()),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=[OUTPUT],
            dynamic_axes={name: {0: "batch"} for name in (*inputs, OUTPUT)},
            opset_version=17,
            dynamo=False,
        )
    return onnx.load_from_string(file.getvalue())
