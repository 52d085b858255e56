"""What is known of one driver in one vehicle, in the form that is stored and exported."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from gazeway_models.observation import Angles, Box, Seat
from gazeway_models.zones.sets import ZoneName

Calibration = Literal["provisional", "learned", "guided"]
TYPICAL_OPEN_EYES = 0.8


def _rounded(angles: Angles) -> Angles:
    if max(map(abs, angles)) > 360:
        raise ValueError("an angle is beyond 360 degrees")
    return Angles(round(angles.yaw, 1), round(angles.pitch, 1))


Direction = Annotated[Angles, AfterValidator(_rounded)]


class Profile(BaseModel):
    """Angles are `[yaw, pitch]` in degrees."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    format: Literal[1] = 1
    estimator: str = Field(max_length=80, description="Angles mean nothing under another one")
    seat: Seat = "left"
    calibration: Calibration = "provisional"
    seconds: float = Field(0, ge=0, description="How long the driver was seen")
    road: Direction = Field(Angles(0, 0), description="The road centre, from the camera")
    head_offset: Direction = Field(Angles(0, 0), description="Head less gaze, on the road")
    open_eyes: float = Field(TYPICAL_OPEN_EYES, gt=0, le=1, description="Usual eye openness")
    face: Box | None = Field(None, description="Where the face usually is in the picture")
    zones: dict[ZoneName, Direction] = Field({}, description="Zone centres, from the road centre")
