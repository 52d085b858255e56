"""Finds the driver's raised hands, cheaply enough to do so all the time.

MediaPipe's palm detector misses most hands in a grey picture, and sees them in necks and ears. Its
hand network does neither, but must be told where to look: at each ear, and where the arms end.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gazeway_models.vision.crop import Square
from gazeway_models.vision.picture import Picture
from gazeway_models.vision.runtime import Network

# Lengths are in sides of the face, from its centre.
EAR_ACROSS, EAR_DOWN, CROP = 0.6, 0.4, 1.6  # a hand with a phone at the ear, and a crop for it
AT_EAR_ACROSS, AT_EAR_DOWN = 1.0, 0.9
REACH_ACROSS, REACH_DOWN = 1.6, 2.4  # further out is the wheel, the lap or a passenger
BODY_DOWN, BODY_SIDE = 1.8, 7.0  # the body network finds arms best in this crop
HAND_MARGIN = 1.6  # of the hand's own side
SURE, WORTH_A_RETRY = 0.5, 0.025  # of the hand network. In doubt, it gets a better crop
ARM_SHOWS = 0.3
HAND_SIZE, BODY_SIZE = 224, 256
_ARMS = (15, 17, 19), (16, 18, 20)  # the body's points: wrist, little finger and index finger
_WRIST, _KNUCKLES = 0, [5, 9, 13]  # the hand's


class HandFinder:
    """A hand is a square tight around it, fingers up."""

    def __init__(self, hand: Network, body: Network) -> None:
        self._hand, self._body = hand, body

    def at_ear(self, picture: Picture, ear: Square) -> Square | None:
        return self._confirm(picture, replace(ear, side=CROP * ear.side))

    def on_arms(self, picture: Picture, face: Square) -> list[Square]:
        """Following the driver's own arms leaves out a passenger's hands."""
        return [hand for c in self._ends(picture, face) if (hand := self._confirm(picture, c))]

    def follow(self, picture: Picture, hand: Square) -> Square | None:
        return self._confirm(picture, _around(hand))

    def _ends(self, picture: Picture, face: Square) -> Iterator[Square]:
        region = Square(face.x, face.y + BODY_DOWN * face.side, BODY_SIDE * face.side)
        output = self._body(image=_framed(picture, region, BODY_SIZE))["points"].reshape(-1, 5)
        points = _placed(output, region, BODY_SIZE)
        height, width = picture.shape[:2]
        for wrist, little, index in _ARMS:
            x, y = knuckles = (2 * points[index] + points[little]) / 3
            shows = 0.5 + 0.5 * math.tanh(output[index, 3] / 2) > ARM_SHOWS
            near = (
                abs(x - face.x) < REACH_ACROSS * face.side and y - face.y < REACH_DOWN * face.side
            )
            if shows and near and 0 < x < width and 0 < y < height:
                yield Square(x, y, CROP * face.side, _pointing(points[wrist], knuckles))

    def _confirm(self, picture: Picture, crop: Square) -> Square | None:
        presence, hand = self._read(picture, crop)
        if WORTH_A_RETRY < presence <= SURE:
            presence, hand = self._read(picture, _around(hand))
        return hand if presence > SURE else None

    def _read(self, picture: Picture, crop: Square) -> tuple[float, Square]:
        output = self._hand(image=crop.cut(picture, HAND_SIZE))
        points = _placed(output["points"].reshape(-1, 3), crop, HAND_SIZE)
        low, high = points.min(0), points.max(0)
        x, y = ((low + high) / 2).tolist()
        angle = _pointing(points[_WRIST], points[_KNUCKLES].mean(0))
        return float(output["presence"][0]), Square(x, y, float(max(high - low)), angle)


def ears_of(face: Square) -> list[Square]:
    """Where a hand would hold a phone to each."""
    down = face.y + EAR_DOWN * face.side
    return [Square(face.x + way * EAR_ACROSS * face.side, down, face.side) for way in (-1, 1)]


def is_at_ear(hand: Square, face: Square) -> bool:
    across, down = abs(hand.x - face.x), hand.y - face.y
    return across < AT_EAR_ACROSS * face.side and down < AT_EAR_DOWN * face.side


def _around(hand: Square) -> Square:
    return replace(hand, side=HAND_MARGIN * hand.side)


def _pointing(wrist: np.ndarray, knuckles: np.ndarray) -> float:
    return math.atan2(knuckles[0] - wrist[0], wrist[1] - knuckles[1])


def _placed(points: np.ndarray, crop: Square, size: int) -> np.ndarray:
    matrix = crop.to_picture(size)
    return np.asarray(points[:, :2] @ matrix[:, :2].T + matrix[:, 2])


def _framed(picture: Picture, region: Square, size: int) -> np.ndarray:
    """Black beyond the picture. Its smeared edge would look like arms."""
    crop, steps = region.cut(picture, size), ((np.arange(size) + 0.5) / size - 0.5) * region.side
    height, width = picture.shape[:2]
    crop[abs(region.y + steps - height / 2) > height / 2] = 0
    crop[:, abs(region.x + steps - width / 2) > width / 2] = 0
    return crop
