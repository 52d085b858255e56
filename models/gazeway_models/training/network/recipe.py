"""The choices that make one training run."""

import math
from dataclasses import dataclass
from typing import Literal

from gazeway_models.vision.eyes.face_gaze import Framing

Architecture = Literal["three-branch", "plain", "three-input"]
Target = Literal["angles", "vector"]

EYE_SIZE = 32
FACES_TO_SHOW = 100_000  # in a run of the default length
MIN_EPOCHS, MAX_EPOCHS = 10, 200


@dataclass(frozen=True)
class Recipe:
    """The defaults are the network of Popov's paper."""

    architecture: Architecture = "three-branch"
    colour: bool = False
    target: Target = "angles"
    epochs: int | None = None
    seed: int = 0

    @property
    def framing(self) -> Framing:
        return Framing(eye_size=EYE_SIZE if self.architecture == "three-input" else None)

    def epochs_for(self, faces: int) -> int:
        return self.epochs or min(MAX_EPOCHS, max(MIN_EPOCHS, math.ceil(FACES_TO_SHOW / faces)))
