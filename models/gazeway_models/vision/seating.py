"""Decides, from where faces sit over a whole clip, which one is the driver's.

A cabin camera looks back at the seats, so a driver on the left of the car is on the picture's
right. Nobody is recognised: a place in the picture is all that identifies the driver.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gazeway_models.observation import Absence, Box, Seat

# Round figures from a car's seats, checked on the shared clips and `benchmarks.files`.
UPRIGHT = 0.5  # face widths from their place within which a driver sits upright
SAME_PLACE = 1.2  # face widths between two sightings in one seat
FINDING_REACH = 1.6  # face widths from the driver's place within which a new face is theirs
TRACKING_REACH = 3.0  # a face followed without a break may lean further
PASSENGER_SIDE = 1 / 3  # of the picture's width
CLOSE_UP = 0.24  # a camera that shows a face this wide cannot show both seats
BACK_ROW = 0.65  # of the size of a face in the front row
SURELY_FRONT = 0.1  # of the picture's width; smaller faces may be in the back row
ROOM_FOR_A_SEAT = 0.3


@dataclass(frozen=True)
class Seating:
    driver: Box | None
    others: tuple[Box, ...] = ()
    absence: Absence | None = None  # why there is no driver, if that is so in every second

    def flipped(self) -> "Seating":
        others = tuple(other.flipped() for other in self.others)
        return Seating(self.driver and self.driver.flipped(), others, self.absence)

    def is_in_place(self, face: Box) -> bool:
        return self.driver is not None and _distance(face, self.driver) < UPRIGHT

    def is_driver(self, face: Box, *, tracked: bool) -> bool:
        if self.driver is None or not 0.55 < face.size / self.driver.size < 2:
            return False
        distance = _distance(face, self.driver)
        return distance < (TRACKING_REACH if tracked else FINDING_REACH) and all(
            distance < _distance(face, other) for other in self.others
        )


def find_seating(sightings: Sequence[Sequence[Box]], seat: Seat, mirrored: bool) -> Seating:
    """`sightings` holds the faces of each of several frames, spread over the clip."""

    def side(box: Box) -> float:
        return _side(box, seat, mirrored)

    groups = _group(sightings)
    places = [(Box(*np.median(group, axis=0).tolist()), len(group)) for group in groups]
    real = [(box, count) for box, count in places if count >= len(sightings) / 20]
    possible = [(box, count) for box, count in real if side(box) > PASSENGER_SIDE]
    possible = possible or [(box, count) for box, count in real if box.size > CLOSE_UP]
    # A passer-by is seen far less often than whoever sits there.
    most = max((count for _, count in possible), default=0)
    seated = [box for box, count in possible if count >= most / 5]
    front = [box for box in seated if box.size > BACK_ROW * max(b.size for b in seated)]
    driver = max(front, key=side, default=None)
    # One stray sighting close by is the driver leaning, not a neighbour.
    others = [
        box
        for (box, _), group in zip(places, groups, strict=True)
        if box is not driver
        and (driver is None or _distance(box, driver) > FINDING_REACH or _met(group, sightings))
    ]
    return Seating(driver, tuple(others))


def is_plain(seating: Seating, sightings: Sequence[Sequence[Box]]) -> bool:
    """Whether the driver sits in the front row, and mostly shows."""
    if (driver := seating.driver) is None:
        return False
    shown = sum(any(seating.is_driver(f, tracked=False) for f in faces) for faces in sightings)
    return shown >= max(2, 0.6 * len(sightings)) and driver.size >= SURELY_FRONT


def room_beyond(driver: Box, seat: Seat, mirrored: bool) -> tuple[float, float] | None:
    """From and to which shares of the width someone could sit further to the driver's side."""
    if (room := 1 - _side(driver, seat, mirrored) - driver.size / 2) < ROOM_FOR_A_SEAT:
        return None
    return (1 - room, 1) if (seat == "left") != mirrored else (0, room)


def _side(box: Box, seat: Seat, mirrored: bool) -> float:
    """0 at the passenger's edge of the picture, and 1 at the driver's."""
    return box.x if (seat == "left") != mirrored else 1 - box.x


def _group(sightings: Sequence[Sequence[Box]]) -> list[list[Box]]:
    """Gather sightings by place. Two faces in one frame are never the same person."""
    groups: list[list[Box]] = []
    # Crowded frames go first, so that every seat exists before a lone face picks one.
    for faces in sorted(sightings, key=len, reverse=True):
        free = [(Box(*np.median(group, axis=0)), group) for group in groups]
        for face in sorted(faces, key=lambda face: -face.size):
            free.sort(key=lambda item: _distance(face, item[0]))
            if free and _distance(face, free[0][0]) < SAME_PLACE:
                free.pop(0)[1].append(face)
            else:
                groups.append([face])
    return groups


def _met(group: list[Box], sightings: Sequence[Sequence[Box]]) -> bool:
    """Whether the face in this place was mostly seen together with another."""
    together = sum(len(faces) > 1 and not set(faces).isdisjoint(group) for faces in sightings)
    return together > len(group) / 2


def _distance(face: Box, place: Box) -> float:
    """In face widths, roughly. Height counts for less, as people slouch and bend down."""
    apart = math.hypot(face.x - place.x, 0.5 * (face.y - place.y)) / max(face.size, place.size)
    return math.hypot(apart, 2 * math.log(face.size / place.size))
