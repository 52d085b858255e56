"""Tells a driver on the left from one on the right by the belt, which comes from the door's side.

Neither the face's place in the picture nor the road's direction does: a camera on the pillar of
one sees both as a camera by the mirror of the other does.
"""

from collections import Counter
from collections.abc import Iterable

from gazeway_models.observation import Box, Seat
from gazeway_models.vision.behaviours.shot import Shot
from gazeway_models.vision.behaviours.strap import straps_in
from gazeway_models.vision.crop import Square
from gazeway_models.vision.picture import Picture

# Of 317 stills of drivers on the left, 39 show their belt this plainly, and 1 a false one.
PLAIN_STRAP, PLAINER = 0.55, 0.1
FEWEST_CLIPS, ODDS = 3, 4  # that must show one side, and for each that shows the other


def side_in_clip(faces: Iterable[tuple[Picture, Box]]) -> Seat | None:
    """As if the pictures were not mirrored."""
    sides: set[Seat] = set()
    for picture, face in faces:
        height, width = picture.shape[:2]
        shot = Shot.of(0, picture, Square(face.x * width, face.y * height, face.size * width))
        left, right = straps_in(shot)
        if max(left, right) >= PLAIN_STRAP and abs(left - right) >= PLAINER:
            sides.add("left" if left > right else "right")
    return sides.pop() if len(sides) == 1 else None


def agreed_side(clips: Iterable[Seat | None]) -> Seat | None:
    counts = Counter(side for side in clips if side)
    for side, count in counts.items():
        if count >= max(FEWEST_CLIPS, ODDS * (counts.total() - count)):
            return side
    return None


def contradicts(side: Seat | None, seat: Seat, mirrored: bool) -> bool:
    return side is not None and (side != seat) != mirrored
