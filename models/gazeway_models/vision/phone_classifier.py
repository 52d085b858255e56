"""Asks SigLIP whether a hand holds a phone. It costs as much as twenty-five looks for a hand."""

from pathlib import Path
from threading import Lock

import cv2
import numpy as np

from gazeway_models.vision.captions import WITH_A_PHONE
from gazeway_models.vision.crop import Square
from gazeway_models.vision.hands import is_at_ear
from gazeway_models.vision.picture import Picture
from gazeway_models.vision.runtime import Loader, Network, OnnxNetwork

SIZE = 224
MARGIN = 1.4  # sides of the face, beyond the distance from its centre to the hand's


class PhoneClassifier:
    """It runs on this process's CPU, from any thread, and is loaded when first asked."""

    def __init__(self, path: Path, load: Loader = OnnxNetwork) -> None:
        self._path, self._load = path, load
        self._network: Network | None = None
        self._loading = Lock()

    @property
    def ready(self) -> bool:
        """The file may arrive at any time."""
        return self._network is not None or self._path.is_file()

    def odds(self, crop: np.ndarray) -> float:
        """The logarithm of the odds for a phone."""
        with self._loading:
            self._network = network = self._network or self._load(self._path)
        phone, other = np.split(network(image=crop)["logits"], [len(WITH_A_PHONE)])
        return float(np.logaddexp.reduce(phone) - np.logaddexp.reduce(other))


def crop_of(picture: Picture, face: Square, hand: Square) -> np.ndarray:
    """The face and the hand, and little else.

    A call is told by its pose, more surely in grey. Further down, colour helps to show the phone.
    """
    apart = max(abs(face.x - hand.x), abs(face.y - hand.y))
    region = Square((face.x + hand.x) / 2, (face.y + hand.y) / 2, MARGIN * face.side + apart)
    crop = region.cut(picture, SIZE)
    if not is_at_ear(hand, face):
        return crop
    return cv2.cvtColor(cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
