"""Follows a driver out of sight. One who turned, ducked or leant away is still looking away.

A face that vanished while it faced the road, behind a hand or in glare, is unknown. So is one that
another tracker lost, since nothing says when that one lets go.
"""

import math
from collections import deque
from typing import NamedTuple

from gazeway_models.observation import Angles, Box, Observation, Seat
from gazeway_models.zones.direction import Aim

# Set by hand on the real clips' few drivers who leave the picture, but where a source is named.
# The mesh lets go of a head at about these degrees from the road pose, at the earliest.
TURNED, BENT = 38.0, 20.0
MOVED = 0.4  # face widths, down or sideways, that tell as much as those angles
ASPECT = 9 / 16  # of the widest usual picture, which makes a drop count for least
LEAST_ANGLE = 0.4  # of those limits. A head that only shifts may still face the road
LAST_SECONDS = 0.5  # in which the way out is judged
BACK_SECONDS = 0.35  # a face for less is a false one
HAIR = 1 / 3  # of the face's brightness
# `in_seat` is 0.7 or more for the lorries' drivers behind a hand or a mask, and 0.2 or less for
# those who have ducked or reached across the cab.
SEATED, VACATED = 0.7, 0.35
STIRRED = 0.25  # of `MOVED`: more than the mesh wavers on a still face
# An empty seat looks the same, so this is also how long a driver is taken to be there.
LONGEST = 10.0
BEYOND = 20.0  # degrees further than where it was last seen
ERROR = 10.0  # degrees
LAP = Angles(0, -65)
_LEANING = Aim(LAP, ERROR, may_get_out=True)


class _Sighting(NamedTuple):
    t: float
    head: Angles  # from how it is held for the road
    box: Box


class Departure:
    def __init__(self, seat: Seat) -> None:
        self._door = -1 if seat == "left" else 1  # the sign of a turn toward it
        self._last: deque[_Sighting] = deque()
        self._look: Aim | None = None
        self._left_at = self._faced_road_at = -math.inf
        self._light = 0.0  # of the face, on the road
        # A paper in front of the lens changes the driver's place too, and so does a cut in the
        # video. So the driver must have been on the move, or have stayed there a while, hidden.
        self._can_lean = False

    def is_hair(self, seen: Observation) -> bool:
        """The mesh can fit the back of a head for a second or more, but hair is not skin."""
        return bool(self._look and seen.box) and (seen.face_light or 0) < HAIR * self._light

    def see(self, seen: Observation, head: Angles | None) -> None:
        """A frame with a face."""
        if head is None or seen.box is None:
            return
        self._last.append(_Sighting(seen.t, head, seen.box))
        if abs(head.yaw) < TURNED / 2 and abs(head.pitch) < BENT / 2:
            self._faced_road_at, self._light = seen.t, seen.face_light or 0
        if seen.t - self._last[0].t > BACK_SECONDS:
            self._look, self._can_lean = None, False
        while seen.t - self._last[0].t > LAST_SECONDS:
            self._last.popleft()

    def follow(self, seen: Observation) -> Aim | None:
        """A frame with none: where the driver must be looking, if that is known."""
        if self._last and self._look is None and seen.t - self._last[-1].t <= LAST_SECONDS:
            self._left_at = seen.t
            # Someone who is only glimpsed has no known place to turn from.
            if len(self._last) > 1 and seen.t - self._faced_road_at <= 3 * LONGEST:
                self._look, self._can_lean = self._way_out(), self._moved() > STIRRED
        self._last.clear()
        if seen.absence != "no_face" or seen.t - self._left_at >= LONGEST:
            self._look, self._can_lean = None, False
        elif seen.in_seat is not None:
            self._can_lean |= seen.in_seat >= SEATED
            if self._look is None and self._can_lean and seen.in_seat < VACATED:
                self._look = _LEANING
            elif self._look is _LEANING and seen.in_seat >= SEATED:
                self._look = None
        return self._look

    def _moved(self) -> float:
        first, last = self._last[0].box, self._last[-1].box
        drop = max(0, last.y - first.y) * ASPECT
        return math.hypot(last.x - first.x, drop) / first.size / MOVED

    def _way_out(self) -> Aim | None:
        before, last = self._last[-2].head, self._last[-1].head
        # The very last fit is often wild, so the one before it must point the same way.
        yaw = last.yaw if last.yaw * before.yaw > 0 else 0
        turned = min(abs(yaw), 3 * abs(before.yaw)) / TURNED
        bent = -(last.pitch + before.pitch) / 2 / BENT
        if max(turned, bent) < max(LEAST_ANGLE, 1 - self._moved()):
            return None
        if bent > turned:
            return Aim(LAP, ERROR)
        yaw = math.copysign(min(90, max(abs(yaw), TURNED) + BEYOND), yaw)
        return Aim(Angles(yaw, 0), ERROR, yaw, may_get_out=yaw * self._door > 0)
