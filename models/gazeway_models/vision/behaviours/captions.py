"""The words that SigLIP compares a picture with.

Their vectors are stored beside this file, which spares every user the download of SigLIP's text
side. After changing a caption, run `python -m gazeway_models.training.captions`.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

VECTORS = Path(__file__).with_suffix(".safetensors")
# Each caption is put in two ways, whose mean depends less on the wording.
Caption = tuple[str, ...]


def doing(*acts: str) -> tuple[Caption, ...]:
    """In lower case with no punctuation, as SigLIP was trained."""
    return tuple((f"a photo of a person {act}", f"a driver {act}") for act in acts)


def things(*names: str) -> tuple[Caption, ...]:
    return tuple((f"a photo of {name}", name) for name in names)


# What else a hand may be doing. None is what an offender plainly does too, such as wear a belt.
OTHER_ACTS = doing(
    "drinking from a cup",
    "drinking from a bottle",
    "eating",
    "yawning with a hand over the mouth",
    "with a hand in the hair",
    "touching the face",
    "scratching an ear",
    "resting the head on a hand",
    "adjusting glasses",
    "waving an empty hand",
    "holding a steering wheel",
    "sitting in a car",
)
# What else a patch of the picture may show.
IN_A_CAB = things(
    *("a shirt", "a jacket", "a t-shirt", "a collar", "a towel"),
    *("a face", "a neck", "hair"),
    *("a car seat", "a car window", "a steering wheel"),
)
NEAR_A_FACE = things(
    *("an ear", "a mouth", "teeth", "a moustache", "a beard", "a nose", "glasses", "a face mask"),
    *("a cup", "a bottle", "food", "a zipper", "a necklace", "a seat belt", "a curtain", "a wall"),
)
HANDS = things("a hand", "fingers")


@dataclass(frozen=True)
class Contrast:
    yes: tuple[Caption, ...]
    no: tuple[Caption, ...]

    def odds(self, embeddings: np.ndarray) -> np.ndarray:
        """The logarithm of the odds for any of `yes` against any of `no`, for each embedding."""
        yes, no = np.split(embeddings @ self._vectors, [len(self.yes)], axis=-1)
        return np.asarray(np.logaddexp.reduce(yes, axis=-1) - np.logaddexp.reduce(no, axis=-1))

    @cached_property
    def _vectors(self) -> np.ndarray:
        vectors = [stored_vectors()[key_of(caption)] for caption in self.yes + self.no]
        return np.array(vectors, np.float32).T


def key_of(caption: Caption) -> str:
    return " | ".join(caption)


@cache
def stored_vectors() -> dict[str, np.ndarray]:
    return load_file(VECTORS)
