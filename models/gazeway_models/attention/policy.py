"""Every threshold of the attention rules, and the presets that set them."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

Seconds = Annotated[float, Field(gt=0, le=600)]
Speed = Annotated[float, Field(ge=0, le=300)]
Preset = Literal["euro_ncap", "eu_addw", "attend"]

# Each preset's differences from the defaults, which are modelled on Euro NCAP.
PRESETS: dict[str, dict[str, object]] = {
    "euro_ncap": {},
    "eu_addw": {
        "long_glance_seconds": 6.0,
        "fast_long_glance_seconds": 3.5,
        "down_degrees": 30.0,
        "time_sharing_seconds": None,
    },
    "attend": {"buffer_seconds": 2.0, "time_sharing_seconds": None},
}


class Policy(BaseModel):
    """A preset, and any thresholds that differ from it."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True
    )

    preset: Preset = "euro_ncap"
    min_speed_kmh: Speed = 20.0
    """Slower than this, the car counts as standing: no events, and no time."""
    flicker_seconds: Annotated[float, Field(ge=0, le=5)] = 0.4
    """A shorter return to the road does not end a look away."""
    gap_seconds: Annotated[float, Field(ge=0, le=10)] = 2.0
    """A look away carries on through this much unknown time, if it is seen again after."""

    long_glance_seconds: Seconds = 3.0
    """Away from the road for this long is a `long_glance`."""
    fast_long_glance_seconds: Seconds | None = None
    """Replaces `long_glance_seconds` from `fast_speed_kmh`, and when speed is unknown."""
    fast_speed_kmh: Speed = 50.0
    down_degrees: Annotated[float, Field(gt=0, le=90)] | None = None
    """If set, only a gaze this far below the road centre can be a `long_glance`."""

    buffer_seconds: Seconds | None = None
    """If set, a `long_glance` is a buffer of this size running empty."""
    buffer_free_seconds: Annotated[float, Field(ge=0, le=60)] = 1.0
    """Of each look at a driving zone, before it drains the buffer."""
    buffer_refill_delay: Annotated[float, Field(ge=0, le=60)] = 0.1

    time_sharing_seconds: Seconds | None = 10.0
    """In distracting zones within the window. Null turns off `phone_glances` too."""
    time_sharing_window: Seconds = 30.0
    time_sharing_reset: Seconds = 2.0
    """Driving attentively for this long starts the count again."""

    closure_seconds: Annotated[float, Field(ge=0.5, le=600)] = 1.0
    """Eyes shut for this long are `eyes_closed`."""
    sleep_seconds: Seconds = 3.0
    """From here on a closure is of high severity."""
    perclos: Annotated[float, Field(gt=0, le=1)] = 0.15
    """Eyes shut for this share of the window are `drowsiness`."""
    perclos_window: Seconds = 60.0

    not_visible_seconds: Seconds = 10.0
    blocked_seconds: Seconds = 5.0
    alert_step_seconds: tuple[Seconds, ...] = Field(default=(2.0, 8.0), min_length=2, max_length=2)
    """How long after an alert starts it steps up to levels 2 and 3."""

    @model_validator(mode="before")
    @classmethod
    def _from_preset(cls, value: object) -> object:
        if isinstance(value, dict):
            return PRESETS.get(str(value.get("preset")), {}) | value
        return value

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.time_sharing_seconds or 0) > self.time_sharing_window:
            raise ValueError("time_sharing_seconds cannot be longer than time_sharing_window")
        if self.alert_step_seconds[0] > self.alert_step_seconds[1]:
            raise ValueError("alert_step_seconds must rise")
        return self
