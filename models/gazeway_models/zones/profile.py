"""What is known of one driver in one vehicle, in the form that is stored and exported."""

import math
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from gazeway_models.observation import Angles, Box, Seat
from gazeway_models.zones.cabin import SCAN, Cabin
from gazeway_models.zones.forest import POINTS, Forest
from gazeway_models.zones.sets import ZoneName, ZoneSet

Calibration = Literal["provisional", "learned", "guided"]
Method = Literal["default", "knn", "centroid", "tree", "forest"]
# Until they are seen open, eyes are taken to be narrow, as two of the five lorry drivers' are.
NARROW_EYES = 0.5
MAX_SAMPLES = 120  # for each zone, as in Popov's paper


def _rounded(angles: Angles) -> Angles:
    if max(map(abs, angles)) > 360:
        raise ValueError("an angle is beyond 360 degrees")
    return Angles(round(angles.yaw, 1), round(angles.pitch, 1))


def _sound(forest: bytes) -> bytes:
    Forest.from_bytes(forest)
    return forest


Direction = Annotated[Angles, AfterValidator(_rounded)]
Reach = Annotated[float, Field(ge=0, le=30)]
Point = tuple[float, float]
Shape = Annotated[list[Point], Field(min_length=POINTS, max_length=POINTS)]


class _Stored(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        ser_json_bytes="base64",
        val_json_bytes="base64",
    )


class Guide(_Stored):
    """What a guided calibration showed. Later driving never changes it."""

    zones: dict[ZoneName, Direction] = Field(min_length=2, max_length=48)
    """Centres, from the road centre."""
    scale: float = Field(ge=0.3, le=2)
    """The size of those centres against a typical cabin's."""
    samples: dict[
        ZoneName, Annotated[list[Direction], Field(min_length=1, max_length=MAX_SAMPLES)]
    ] = Field(min_length=2, max_length=48)
    """Gaze from the camera, for Popov's classifiers."""
    shapes: dict[ZoneName, Annotated[list[Shape], Field(min_length=1, max_length=MAX_SAMPLES)]] = {}
    """Normalised landmarks, for forests."""


class Profile(_Stored):
    """Angles are `[yaw, pitch]` in degrees."""

    format: Literal[1] = 1
    estimator: str = Field(max_length=80, pattern=r"^[\w.-]+$")
    """The angles mean nothing under another one."""
    seat: Seat = "left"
    calibration: Calibration = "provisional"
    seconds: float = Field(default=0, ge=0)
    """How long the driver was seen."""
    road: Direction = Angles(0, 0)
    """The road centre, from the camera."""
    road_known: bool = False
    """Whether a provisional `road` comes from the vehicle's settings or its other drivers."""
    road_pooled: bool = Field(default=False, exclude=True)
    """Whether it was learned from the vehicle's short clips. That is worked out for each anew."""
    head_offset: Direction = Angles(0, 0)
    """Head less gaze, while watching the road."""
    open_eyes: float = Field(default=NARROW_EYES, gt=0, le=1)
    mouth_width: float | None = Field(default=None, gt=0, le=2)
    """At rest, against the span of the eyes."""
    face: Box | None = None
    """Where the face usually is in the picture."""
    zones: dict[ZoneName, Direction] = Field(default={}, max_length=48)
    """Centres, from the road centre."""
    scale: float = Field(default=1, ge=0.3, le=2)
    scan: tuple[Reach, Reach, Reach] = SCAN
    """How far the road reaches left of, right of and below its centre."""
    guide: Guide | None = None
    classifier: Method = "default"
    min_ratio: float = Field(default=1, ge=1)
    """A paper's classifier answers `unknown` unless its best zone is this much likelier than
    the next."""
    landmark_frame: tuple[Point, Point] | None = None
    """The mean face box, in widths of the picture."""
    forest: Annotated[bytes, AfterValidator(_sound)] | None = None

    @property
    def method(self) -> str:
        """The classifier that is really in use."""
        if self.classifier != "forest":
            return self.classifier if self.guide else "default"
        if self.forest and self.landmark_frame:
            return "forest" if self.guide else "fleet_forest"
        return "default"

    @property
    def awaits_training(self) -> bool:
        return self.classifier == "forest" and not self.forest

    def cabin(self, zones: ZoneSet) -> Cabin:
        # A place that the fleet gives a zone outranks one learned before, but not one shown.
        placed = {zone.name for zone in zones.zones if zone.yaw is not None}
        placed -= set(self.guide.zones if self.guide else ())
        known = {
            name: centre
            for name, centre in self.zones.items()
            if name not in placed or _near(centre, zones.for_rules()[name].centre(self.seat))
        }
        return Cabin.typical(zones, self.seat, known, self.scale, self.scan)


def _near(learned: Angles, given: Angles | None) -> bool:
    return given is None or math.dist(learned, given) < 8
