"""The published models that Gazeway runs: where they come from, and on what terms."""

import hashlib
from dataclasses import dataclass

WHEEL = "mediapipe==0.10.21"
WHEEL_SHA256 = "05dc4a9e593655a79558d05d6227d31018c2537a4bd3362b51e230cf22aecfe3"
GAZE_URL = (
    "https://storage.openvinotoolkit.org/repositories/open_model_zoo/2022.1/models_bin/3/"
    "gaze-estimation-adas-0002/FP16/"
)
CONVERTER_VERSION = 2  # part of each cached file's name, so a new converter converts again


@dataclass(frozen=True)
class Source:
    """One file as its maker publishes it."""

    name: str
    sha256: str

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256


@dataclass(frozen=True)
class Tflite:
    """What the converter must be told of a TensorFlow Lite network."""

    black: float  # the input value of a black pixel
    outputs: tuple[tuple[str, str], ...]  # its maker's name for each, and ours


@dataclass(frozen=True)
class Model:
    name: str
    purpose: str
    maker: str
    licence: str
    sources: tuple[Source, ...]
    tflite: Tflite | None = None  # otherwise it is in OpenVINO's format
    int8: bool = False  # whether it gets an 8-bit copy

    @property
    def filename(self) -> str:
        return f"{self.name}.v{CONVERTER_VERSION}.onnx"


def _mediapipe(name: str, purpose: str, source: Source, black: float, **outputs: str) -> Model:
    tflite = Tflite(black, tuple(outputs.items()))
    return Model(name, purpose, "Google MediaPipe", "Apache-2.0", (source,), tflite)


NEAR_DETECTOR = _mediapipe(
    "face-detector-near",
    "finds large faces",
    Source(
        "face_detection_short_range.tflite",
        "bbff11cebd1eb27a1e004cae0b0e63ec8c551cbf34a4451148b4908b8db3eca8",
    ),
    black=-1,
    regressors="boxes",
    classificators="scores",
)
FAR_DETECTOR = _mediapipe(
    "face-detector-far",
    "finds small faces",
    Source(
        "face_detection_full_range_sparse.tflite",
        "2c3728e6da56f21e21a320433396fb06d40d9088f2247c05e5635a688d45dfe1",
    ),
    black=-1,
    Identity="boxes",
    Identity_1="scores",
)
MESH = _mediapipe(
    "face-mesh",
    "face, lid and iris points",
    Source(
        "face_landmark_with_attention.tflite",
        "e06a804e0144f9929eda782122916b35d60c697c3c9344013ca2bbe76a6ce2b4",
    ),
    black=0,
    output_mesh_identity="mesh",
    output_left_eye="left_eye",
    output_right_eye="right_eye",
    output_left_iris="left_iris",
    output_right_iris="right_iris",
    conv_faceflag="presence",
)
EYE = _mediapipe(
    "eye-outline",
    "tells shut eyes from narrow ones",
    Source(
        "iris_landmark.tflite",
        "d1744d2a09c25f501d39eba4faff47e53ecca8852c5ce19bce8eeac39357521f",
    ),
    black=0,
    output_eyes_contours_and_brows="eye",
)
GAZE = Model(
    "gaze-estimation-adas-0002",
    "gaze angles from both eyes",
    "Intel Open Model Zoo",
    "Apache-2.0",
    (
        Source(
            "gaze-estimation-adas-0002.xml",
            "7323bc1a755439c525c15230fcd40e99bb17a154f17835db30aa4a95feb22cb4",
        ),
        Source(
            "gaze-estimation-adas-0002.bin",
            "0aed599f452258243b07154fadc09b56ef90418b94210bd33f47bbba90cbb98c",
        ),
    ),
    int8=True,
)

FACE_MODELS = (NEAR_DETECTOR, FAR_DETECTOR, MESH, EYE)
MODELS = (*FACE_MODELS, GAZE)
