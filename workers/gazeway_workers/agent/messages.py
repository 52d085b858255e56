"""What an agent and its server tell each other. Each skips the fields that it does not know."""

import json
from dataclasses import replace
from typing import Any, Literal, Self

from pydantic import Field, ValidationError

from gazeway_models import chunks
from gazeway_models.attention.events import DEFINITIONS
from gazeway_models.attention.policy import Policy
from gazeway_models.observation import Absence, Angles, Seat
from gazeway_models.signals.columns import to_observations
from gazeway_models.zones.profile import Calibration, Profile
from gazeway_models.zones.sets import FULL, Kind, ZoneName, ZoneSet
from gazeway_workers.agent.batch import Estimator, Text, read_chunk
from gazeway_workers.live.decision import LiveDecision
from gazeway_workers.message import Message
from gazeway_workers.settings import Backend

Sight = Literal["ok", "no_picture", "stopped", Absence]


class AgentHealth(Message):
    version: Text
    source: Literal["camera", "files"]
    estimator: Estimator
    fps: float | None = Field(default=None, ge=0)
    """Frames of a camera watched in a second, lately. It should be 10."""
    speed_known: bool = False
    audible: bool | None = None
    """Whether its last alert could be played. False too if it has no player."""
    clock_error: float | None = None
    """Seconds by which the vehicle's own clock is ahead. Its recordings do not go by that."""
    waiting_seconds: float = Field(default=0, ge=0)
    """Of observations that are still to be sent."""
    spool_bytes: int = Field(default=0, ge=0)
    lost_seconds: float = Field(default=0, ge=0)
    """Of observations that were dropped, since the spool was made."""
    problem: Text | None = None
    """The last thing that went wrong, within the hour."""


class AgentState(Message):
    """The newest decision."""

    seen: bytes = Field(max_length=2000)
    """Its observation, as a chunk."""
    zone: ZoneName
    confidence: float = Field(ge=0, le=1)
    reason: ZoneName | None = None
    kind: Kind | None = None
    direction: Angles | None = None
    alert: ZoneName | None = None
    """The type of the event."""
    level: Literal[1, 2, 3] = 1
    calibration: Calibration

    @classmethod
    def of(cls, decision: LiveDecision) -> Self:
        """Its `t` counts from the boot, within a day."""
        seen = replace(decision.seen, t=decision.t % 86400, landmarks=None)
        level, alert = decision.alert or (1, None)
        changed = {"seen": chunks.encode([seen]), "alert": alert, "level": level}
        return cls.model_validate(vars(decision) | changed)

    def decision(self) -> LiveDecision:
        """An alert of a type that this release does not know is left out."""
        seen = to_observations(read_chunk(self.seen)[0])[0]
        alert = (self.level, self.alert) if self.alert and self.alert in DEFINITIONS else None
        same = self.model_dump(exclude={"seen", "alert", "level", "direction"})
        return LiveDecision(seen.t, seen, alert=alert, direction=self.direction, **same)


class AgentReport(Message):
    status: Sight
    health: AgentHealth
    state: AgentState | None = None


class AgentReply(Message):
    time: float
    """The server's, as Unix time."""
    tag: str
    """That of the present setup."""


class AgentSetup(Message):
    """The defaults serve an agent that has never reached its server."""

    tag: str = ""
    """It changes with all of this, except for what the profile learns."""
    fleet_id: str = ""
    policy: Policy = Field(default_factory=Policy)
    zones: ZoneSet = FULL
    stills: bool = True
    """Whether the fleet keeps evidence."""
    seat: Seat = "left"
    mirrored: bool = False
    backend: Backend = "onnx"
    time_zone: str | None = None
    """Of a recorder's clock, if the vehicle or the fleet has one."""
    profile: Profile | None = None
    """Of whoever is assigned to the vehicle now."""
    driver_tag: str = ""
    """It changes with the driver."""
    profile_tag: str = ""
    """It changes with the driver, and with a calibration."""
    batch_seconds: float = Field(default=300, ge=1)
    """How much to gather before it is sent, if nothing happens."""
    report_seconds: float = Field(default=20, ge=1)
    """Between reports, if nothing changes."""


def read_setup(given: dict[str, Any], before: AgentSetup) -> tuple[AgentSetup, set[str]]:
    """A newer server may say what this agent cannot read. Those fields stay, and are returned."""
    if isinstance(policy := given.get("policy"), dict):  # its thresholds are all spelled out
        given = given | {"policy": {name: x for name, x in policy.items() if name != "preset"}}
    try:
        return AgentSetup.model_validate_json(json.dumps(given), extra="ignore"), set()
    except ValidationError as error:
        unread = {str(each["loc"][0]) for each in error.errors()}
    rest, _ = read_setup({name: x for name, x in given.items() if name not in unread}, before)
    return rest.model_copy(update={name: getattr(before, name) for name in unread}), unread


class ModelFile(Message):
    name: str
    model: str
    size: int
    sha256: str
