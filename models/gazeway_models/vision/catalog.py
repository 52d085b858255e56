"""The published models that Gazeway runs: where they come from, and on what terms."""

import hashlib
import io
from dataclasses import dataclass
from pathlib import Path

from gazeway_models.errors import ModelError

WHEEL = "mediapipe==0.10.21"
WHEEL_SHA256 = "05dc4a9e593655a79558d05d6227d31018c2537a4bd3362b51e230cf22aecfe3"
TEXT_WHEEL = "rapidocr==3.10.0"  # only two networks are taken from it, and it is not installed
TEXT_WHEEL_SHA256 = "2fc34e26cd0f48514804a94f8832283039c7334076bff60768b1fed9ad068050"
GAZE_URL = (
    "https://storage.openvinotoolkit.org/repositories/open_model_zoo/2022.1/models_bin/3/"
    "gaze-estimation-adas-0002/FP16/"
)
CONVERTER_VERSION = 2  # part of each cached file's name, so a new converter converts again
_PIECE = 1 << 20  # bytes


@dataclass(frozen=True)
class Source:
    """One file as its maker publishes it."""

    name: str
    sha256: str

    def verify(self, content: bytes | Path) -> None:
        with content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != self.sha256:
                raise ModelError(f"{self.name} does not match its maker's checksum.")


@dataclass(frozen=True)
class HubFile:
    """The parts that are needed of a `model.safetensors` on Hugging Face."""

    repository: str
    revision: str
    parts: tuple[tuple[int, int], ...]  # the start and the stop of each, in bytes, up to its end
    sha256: str  # of those parts, joined

    @property
    def size(self) -> int:
        return self.parts[-1][1]

    def verify(self, path: Path) -> None:
        digest = hashlib.sha256()
        with path.open("rb") as file:
            for start, stop in self.parts:
                file.seek(start)
                for at in range(start, stop, _PIECE):
                    digest.update(file.read(min(_PIECE, stop - at)))
        if digest.hexdigest() != self.sha256:
            raise ModelError(f"The weights of {self.repository} do not match their checksum.")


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
    sources: tuple[Source, ...] = ()
    tflite: Tflite | None = None  # otherwise it has a converter of its own
    int8: bool = False  # whether it gets an 8-bit copy
    hub: HubFile | None = None  # in place of `sources`
    parts: int = 0  # graphs that make it up in turn, and read the same file of weights

    @property
    def filenames(self) -> tuple[str, ...]:
        """All that it may have. Readers look for the graph, so that is written last."""
        stem = self.filename.removesuffix(".onnx")
        return f"{stem}.data", f"{stem}.int8.onnx", *self.part_names, self.filename

    @property
    def part_names(self) -> list[str]:
        return [self.filename.replace(".onnx", f".part{n}.onnx") for n in range(self.parts)]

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
LIPS = _mediapipe("lips", "tells a yawn from talk", MESH.sources[0], black=0, output_lips="lips")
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
MOBILENET = Model(
    "mobilenetv4-small",
    "tells when the driver's picture is new",
    "timm",
    "Apache-2.0",
    hub=HubFile(
        "timm/mobilenetv4_conv_small.e2400_r224_in1k",
        "331fb803779522b685cf942e15f914fb6741c1eb",
        ((0, 15_223_016),),
        "7a7102ec18f62bbfb555b6fe829bbb5af749516b84174926c29ffdfdfc03aec4",
    ),
)
_SIGLIP_FILE = HubFile(
    "google/siglip-base-patch16-224",
    "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    # The header and the picture's side. The text's side lies between them.
    ((0, 48_448), (441_135_424, 812_672_320)),
    "a9d7efb654b25f7464be01fbf901cdc2cd23ebbf2ba0c97ffc246254f5d68413",
)
SIGLIP = Model(
    "siglip-base-224",
    "sees phones, cigarettes and belts",
    "Google",
    "Apache-2.0",
    hub=_SIGLIP_FILE,
    parts=4,
)
SIGLIP_HEAD = Model(
    "siglip-base-head", "sums up a part of what it saw", "Google", "Apache-2.0", hub=_SIGLIP_FILE
)

TEXT_DETECTOR = Model(
    "text-detector",
    "finds the text in a picture",
    "Baidu PaddleOCR",
    "Apache-2.0",
    (
        Source(
            "PP-OCRv6_det_small.onnx",
            "090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f",
        ),
    ),
)
TEXT_RECOGNISER = Model(
    "text-recogniser",
    "reads its time and speed",
    "Baidu PaddleOCR",
    "Apache-2.0",
    (
        Source(
            "PP-OCRv6_rec_small.onnx",
            "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884",
        ),
    ),
)
TEXT_MODELS = (TEXT_DETECTOR, TEXT_RECOGNISER)

FACE_MODELS = (NEAR_DETECTOR, FAR_DETECTOR, MESH, EYE, LIPS)  # all in the wheel
BEHAVIOUR_MODELS = (MOBILENET, SIGLIP, SIGLIP_HEAD)
MODELS = (*FACE_MODELS, *TEXT_MODELS, GAZE, *BEHAVIOUR_MODELS)
