"""Spends about one look a second on finding raised hands, where the picture has changed most."""

import math
from dataclasses import dataclass

import numpy as np

from gazeway_models.vision.crop import Square
from gazeway_models.vision.hands import HandFinder, ears_of
from gazeway_models.vision.picture import Picture

LOOK_SECONDS, HURRIED_SECONDS = 1.0, 0.65  # a stream cannot go back for the start of a call
SAVED_LOOKS = 3  # so that a call in a calm picture is seen at once
CHANGED = 0.1  # of the brightness. A hand that comes to the ear changes twice that or more
STALE_SECONDS = 4.5  # after which a place is looked at anyway
CHEST_DOWN, CHEST_SIDE = 1.4, 2.4  # sides of the face
CHEST_GAIN = 1.5  # a hand fills less of the chest than of an ear's square
GLIMPSE = 8  # pixels a side


@dataclass
class _Place:
    looked: float = -math.inf
    bare: np.ndarray | float = 0.0  # its glimpse when no hand was there

    def need(self, t: float, glimpse: np.ndarray, gain: float) -> float:
        change = gain * float(abs(glimpse - self.bare).mean() / glimpse.mean())
        age = t - self.looked
        return max(change, CHANGED) * age if change > CHANGED or age > STALE_SECONDS else 0.0


class HandSearch:
    """One for each run of frames. Its places are each ear and the chest."""

    def __init__(self, finder: HandFinder) -> None:
        self._finder = finder
        self._places = [_Place(), _Place(), _Place()]
        self._paid_until = -math.inf

    def hands(self, t: float, picture: Picture, face: Square, hurried: bool) -> list[Square]:
        price = HURRIED_SECONDS if hurried else LOOK_SECONDS
        self._paid_until = max(self._paid_until, t - SAVED_LOOKS * price)
        if self._paid_until >= t:
            return []
        chest = Square(face.x, face.y + CHEST_DOWN * face.side, CHEST_SIDE * face.side)
        choices, found = [], []
        for place, square in zip(self._places, (*ears_of(face), chest), strict=True):
            glimpse = square.cut(picture, GLIMPSE).mean(2) + 1
            need = place.need(t, glimpse, CHEST_GAIN if square is chest else 1)
            choices.append((need, place, square, glimpse))
        for need, place, square, glimpse in sorted(choices, key=lambda choice: -choice[0]):
            if need and self._paid_until < t:
                self._paid_until, place.looked = self._paid_until + price, t
                if square is chest:
                    hands = self._finder.on_arms(picture, face)
                else:
                    hands = list(filter(None, [self._finder.at_ear(picture, square)]))
                place.bare = place.bare if hands else glimpse
                found += hands
        return found
