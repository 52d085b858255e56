"""What a stream says to its cab and its viewers, and what the cab may say back."""

import time
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field

from gazeway_models.attention.events import EventType
from gazeway_models.observation import Box
from gazeway_models.signals.schema import MAX_KMH
from gazeway_models.zones.profile import Calibration
from gazeway_models.zones.sets import Kind, ZoneName
from gazeway_service.schemas import Frame, Gaze, Schema, wall_time
from gazeway_workers.live.decision import LiveDecision


class Alert(Schema):
    level: Literal[1, 2, 3]
    type: EventType


class State(Frame):
    """One decision."""

    type: Literal["state"] = "state"
    recording_id: str
    driver_id: str | None = None
    at: datetime
    kind: Kind | None
    alert: Alert | None
    calibration: Calibration
    direction: Gaze | None
    """The gaze from the road centre."""
    face: Box | None

    @classmethod
    def of_decision(cls, decision: LiveDecision, recording_id: str, driver_id: str) -> Self:
        frame = Frame.of(decision.seen, decision.zone, decision.confidence, decision.reason)
        alert, direction = decision.alert, decision.direction
        return cls.model_validate(
            dict(frame)
            | {
                "t": decision.t,
                "recording_id": recording_id,
                "driver_id": driver_id or None,
                "at": wall_time(time.time()),
                "kind": decision.kind,
                "alert": alert and {"level": alert[0], "type": alert[1]},
                "calibration": decision.calibration,
                "direction": direction and direction._asdict(),
                "face": decision.seen.box,
            }
        )


class _Command(Schema):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class SetSpeed(_Command):
    type: Literal["speed"] = "speed"
    speed_kmh: Annotated[float, Field(ge=0, le=MAX_KMH)] | None


class Calibrate(_Command):
    type: Literal["calibrate"] = "calibrate"
    zones: list[ZoneName] | None = Field(default=None, min_length=1, max_length=48)
    """By default, all of the fleet's."""
    redo: bool = False
    """Keep the other zones from this stream's last try."""
    lead_seconds: float = Field(default=2, ge=0.3, le=10)
    """Between a prompt and the start of its measuring."""
    seconds: float = Field(default=2.5, ge=1, le=10)
