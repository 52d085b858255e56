"""Every signal, as a field of an observation. None is unknown."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple

import numpy as np

from gazeway_models.signals.signal import Signal

MAX_KMH = 400  # beyond any road car
# Stored by position, so a new one goes last.
Absence = Literal["no_face", "too_dark", "camera_blocked", "frozen", "standing"]


class Angles(NamedTuple):
    """Degrees from the camera: yaw to the driver's own right, pitch up."""

    yaw: float
    pitch: float


class Box(NamedTuple):
    """A face's centre as shares of the picture's width and height, and its side of the width."""

    x: float
    y: float
    size: float

    def flipped(self) -> "Box":
        return self._replace(x=1 - self.x)


@dataclass(frozen=True, slots=True)
class Observation:
    """The head and the box are stored coarsely: finer is noise, which does not pack."""

    t: float
    # None when there is no face, and `absence` says why.
    gaze: Annotated[
        Angles | None,
        Signal(unit="°", range=(-180, 180), steps=10, interpolation="linear", in_tables=True),
    ] = None
    head: Annotated[
        Angles | None,
        Signal(unit="°", range=(-180, 180), steps=2, interpolation="nearest", in_tables=True),
    ] = None
    # Positive toward the driver's right shoulder.
    roll: Annotated[
        float | None, Signal(unit="°", range=(-180, 180), steps=2, interpolation="nearest")
    ] = None
    # 0 shut to 1 wide open. None when the eyes are hidden.
    eye_openness: Annotated[
        float | None,
        Signal(
            range=(0, 1),
            slack=0.5,
            steps=100,
            interpolation="nearest",
            in_tables=True,
            in_frames=True,
        ),
    ] = None
    # How much of `gaze` comes from the eyes, not the head.
    eyes_seen: Annotated[float, Signal(range=(0, 1), steps=20, interpolation="nearest")] = 1.0
    box: Annotated[Box | None, Signal(range=(0, 1), steps=200, interpolation="nearest")] = None
    absence: Annotated[Absence, Signal(steps=1, interpolation="nearest")] = "no_face"
    speed_kmh: Annotated[
        float | None,
        Signal(
            unit="km/h",
            range=(0, MAX_KMH),
            steps=10,
            interpolation="linear",
            in_tables=True,
            aliases=("speed_km_h", "speed_kph", "kmh", "kph"),
            in_frames=True,
            description="The speed that it was judged at. Null where that is unknown.",
        ),
    ] = None
    # Fridman's [56, 2] points, in widths of the picture. No signal: they expire by themselves.
    landmarks: np.ndarray | None = field(default=None, compare=False)
    # The car's, clockwise from north. Some receivers count from -180.
    course: Annotated[
        float | None,
        Signal(
            unit="°",
            range=(-180, 360),
            steps=10,
            interpolation="circular",
            in_tables=True,
            aliases=("course_deg", "heading", "bearing"),
        ),
    ] = None
    mouth_openness: Annotated[
        float | None,
        Signal(
            range=(0, 1),
            slack=0.5,
            steps=100,
            interpolation="linear",
            in_tables=True,
            in_frames=True,
            description="From 0 for shut to 1 for the widest yawn.",
        ),
    ] = None
    phone: Annotated[
        float | None,
        Signal(
            range=(0, 1),
            steps=100,
            interpolation="nearest",
            in_tables=True,
            in_frames=True,
            description="How likely it is that the driver holds a phone. From 0.5 it counts.",
        ),
    ] = None
    # Against the span of the eyes. It grows in a smile.
    mouth_width: Annotated[float | None, Signal(range=(0, 2), steps=50, interpolation="linear")] = (
        None
    )
    gaze_error: Annotated[
        float | None,
        Signal(
            unit="°",
            range=(0, 90),
            steps=1,
            interpolation="linear",
            in_tables=True,
            in_frames=True,
            description="How far off `gaze` may be: a standard deviation on each axis, in degrees.",
        ),
    ] = None
    # How bright the whole picture is, and the face's skin.
    light: Annotated[float | None, Signal(range=(0, 1), steps=50, interpolation="nearest")] = None
    face_light: Annotated[float | None, Signal(range=(0, 1), steps=20, interpolation="nearest")] = (
        None
    )
    # Known to be where nobody can look at it.
    phone_at_ear: Annotated[bool, Signal(steps=1, interpolation="nearest")] = False
    # Phones were to be looked for, and could not be.
    phone_model_missing: Annotated[bool, Signal(steps=1, interpolation="nearest")] = False
    # As the camera wrote it into the picture. It counts only where `speed_kmh` stays unknown.
    overlay_kmh: Annotated[
        float | None, Signal(unit="km/h", range=(0, MAX_KMH), steps=10, interpolation="linear")
    ] = None
    # While no face shows: how much the driver's place still looks as it did with them in it.
    in_seat: Annotated[float | None, Signal(range=(0, 1), steps=20, interpolation="nearest")] = None
    cigarette: Annotated[
        float | None,
        Signal(
            range=(0, 1),
            steps=100,
            interpolation="nearest",
            in_tables=True,
            in_frames=True,
            description="How likely it is that the driver has a cigarette. From 0.5 it counts.",
        ),
    ] = None
    belt: Annotated[
        float | None,
        Signal(
            range=(0, 1),
            steps=100,
            interpolation="nearest",
            in_tables=True,
            in_frames=True,
            description="How likely it is that the belt is on. Under 0.5 it counts as off. "
            "Null where it could not be seen.",
        ),
    ] = None
