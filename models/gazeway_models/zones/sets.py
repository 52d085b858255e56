"""Zones, where they lie in a typical cabin, and the sets that a fleet can report in."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from gazeway_models.observation import Angles, Seat

Kind = Literal["road", "driving", "distracting"]
ZoneName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,39}$")]

ROAD = "road"
OTHER = "other"  # far from every zone
EYES_CLOSED = "eyes_closed"
UNKNOWN = "unknown"
SIDE_WINDOWS = "left_window", "right_window"

# Kind, and gaze from the road centre for a driver on the left, from a typical cabin's measures.
_TYPICAL: dict[str, tuple[Kind, Angles | None]] = {
    ROAD: ("road", Angles(0, 0)),
    "far_windshield": ("road", Angles(33, 0)),
    "instrument_cluster": ("driving", Angles(4, -25)),
    "rear_mirror": ("driving", Angles(29, 16)),
    "left_mirror": ("driving", Angles(-39, -12)),
    "right_mirror": ("driving", Angles(46, -6)),
    "left_window": ("driving", Angles(-62, 0)),
    "right_window": ("driving", Angles(66, -4)),
    "center_stack": ("distracting", Angles(33, -20)),
    "lap": ("distracting", Angles(13, -50)),
    OTHER: ("distracting", None),
}


class Zone(BaseModel):
    """A place to look. A built-in zone needs only its name."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    name: ZoneName
    kind: Kind
    yaw: float | None = Field(None, ge=-120, le=120, description="Degrees right of the road centre")
    pitch: float | None = Field(None, ge=-80, le=80, description="Degrees above the road centre")
    phone: bool = Field(False, description="Repeated looks here are `phone_glances`")

    @model_validator(mode="before")
    @classmethod
    def _built_in(cls, value: object) -> object:
        value = {"name": value} if isinstance(value, str) else value
        if isinstance(value, dict) and isinstance(name := value.get("name"), str):
            value = {**value, "name": (name := zone_name(name))}
            if name in _TYPICAL:
                return {"kind": _TYPICAL[name][0], "phone": name == "lap", **value}
        return value

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if self.name in (EYES_CLOSED, UNKNOWN):
            raise ValueError(f"`{self.name}` is not a place, so no zone can have that name")
        if (self.yaw is None) != (self.pitch is None):
            raise ValueError(f"`{self.name}` needs both yaw and pitch, or neither")
        if self.name == ROAD and (self.kind != "road" or self.yaw or self.pitch):
            raise ValueError("`road` is of kind road, and all angles are measured from it")
        return self

    def centre(self, seat: Seat) -> Angles | None:
        """Where it lies before any calibration. None until one has shown it."""
        if self.yaw is not None and self.pitch is not None:
            return Angles(self.yaw, self.pitch)
        name = self.name if seat == "left" else opposite(self.name)
        _, centre = _TYPICAL.get(name, (None, None))
        return centre if centre is None or seat == "left" else Angles(-centre.yaw, centre.pitch)


class ZoneSet(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: ZoneName = "custom"
    zones: tuple[Zone, ...] = Field(min_length=2, max_length=32)

    @model_validator(mode="after")
    def _sound(self) -> Self:
        if len(set(self.names)) < len(self.zones):
            raise ValueError("two zones have the same name")
        if ROAD not in self.names:
            raise ValueError("a zone set needs a zone named `road`")
        return self

    @property
    def names(self) -> list[str]:
        return [zone.name for zone in self.zones]

    def for_rules(self) -> dict[str, Zone]:
        """These zones over the full set, so that a small set hides nothing from the rules."""
        return {zone.name: zone for zone in (*FULL.zones, *self.zones)}


def zone_name(text: str) -> str:
    """A zone's name from how a person typed it."""
    words = text.lower().rstrip(".").replace("-", " ").split()
    return "_".join(words).replace("centre_stack", "center_stack")


def opposite(name: str) -> str:
    """The zone's counterpart in a car with the wheel on the other side."""
    side, _, thing = name.partition("_")
    other = {"left": "right", "right": "left"}.get(side)
    return f"{other}_{thing}" if other and name in _TYPICAL else name


def _named(name: str, zones: list[str]) -> ZoneSet:
    return ZoneSet.model_validate({"name": name, "zones": zones})


FULL = _named("full", list(_TYPICAL))
SIX = _named(
    "six",
    [ROAD, "center_stack", "instrument_cluster", "rear_mirror", "left_mirror", "right_mirror"],
)
SEVEN = _named("seven", [*SIX.names, "far_windshield"])
BUILT_IN = {zones.name: zones for zones in (FULL, SIX, SEVEN)}
