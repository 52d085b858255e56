"""Where a driver looks from the road centre, by eyes and head, each as far as it can be trusted."""

from typing import NamedTuple

from gazeway_models.observation import HEAD_ERROR, Angles, Observation
from gazeway_models.ramp import ramp
from gazeway_models.zones.expression import squint, yawn
from gazeway_models.zones.profile import Profile

LIDS_BELOW_HEAD = 10.0  # degrees by which eyes under lowered lids look further down, at least
# Eyes lead the head into a turn, so a gaze that trails a well turned head was read short. One that
# stays on the road is another thing. Degrees, from where this begins to where it holds in full.
# Begun at 30°, it took the rear mirror of DMD's parked drivers for the far one.
TURNED_HEAD, TURNED_EYES = (46, 56), (10, 20)


class Aim(NamedTuple):
    direction: Angles
    error: float  # degrees
    turn: float = 0.0  # the head's yaw, from how it is held for the road
    may_get_out: bool = False  # the face left in a way that getting out of the car begins with


def head_from(road: Angles, head: Angles, profile: Profile) -> Angles:
    offset = profile.head_offset
    return Angles(head.yaw - road.yaw - offset.yaw, head.pitch - road.pitch - offset.pitch)


def look_of(seen: Observation, road: Angles, profile: Profile, lowered: bool) -> Aim:
    assert seen.gaze
    # The part of the gaze that came from the head carries the head's own offset.
    by_head, offset = 1 - seen.eyes_seen, profile.head_offset
    yaw = seen.gaze.yaw - road.yaw - by_head * offset.yaw
    pitch = seen.gaze.pitch - road.pitch - by_head * offset.pitch
    error = by_head * HEAD_ERROR if seen.gaze_error is None else seen.gaze_error
    if pitch > 0:
        pitch *= 1 - yawn(seen)
    if seen.head is None:
        return Aim(Angles(yaw, pitch), error)
    head = head_from(road, seen.head, profile)
    if yaw * (head.yaw - yaw) > 0:
        yaw += (head.yaw - yaw) * ramp(abs(head.yaw), *TURNED_HEAD) * ramp(abs(yaw), *TURNED_EYES)
    if lowered:
        pitch = min(pitch, head.pitch - LIDS_BELOW_HEAD)
    elif pitch < (level := min(0, head.pitch)) and (narrowed := squint(seen, profile)):
        pitch, error = pitch + narrowed * (level - pitch), max(error, narrowed * HEAD_ERROR)
    return Aim(Angles(yaw, pitch), error, head.yaw)
