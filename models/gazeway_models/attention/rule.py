"""What every rule declares, and the state that every rule keeps."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from gazeway_models.attention.detection import Detection
from gazeway_models.attention.spans import Span, reaches

Seconds = Annotated[float, Field(gt=0, le=600)]
Speed = Annotated[float, Field(ge=0, le=300)]
Preset = Literal["euro_ncap", "eu_addw", "attend"]


class Thresholds(BaseModel):
    """Those that all rules share. A rule adds its own in a subclass."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True
    )

    preset: Preset = "euro_ncap"
    min_speed_kmh: Speed = 20.0
    """Slower than this, the car counts as standing: the time does not count, and rules pause."""
    junction_speed_kmh: Speed = 60.0
    """From here on, with a steady course, no junction explains a look out of a side window."""
    flicker_seconds: Annotated[float, Field(ge=0, le=5)] = 0.4
    """A shorter return to the road does not end a look away."""
    gap_seconds: Annotated[float, Field(ge=0, le=10)] = 2.0
    """A look away carries on through this much unknown time, if it is seen again after."""


@dataclass(frozen=True)
class EventDefinition:
    type: str
    # The factor of the score that it adds to. There is no default, so it cannot be forgotten.
    factor: str | None
    # The type that it grows out of, if both are one behaviour.
    grows_from: str | None = None
    # It reports a system that cannot see. That accuses nobody, and its alert does not step up.
    blind: bool = False


T = TypeVar("T", bound=Thresholds)


class Rule(ABC, Generic[T]):
    """A state machine over spans. `current` is the event under way, once it has become one."""

    events: ClassVar[tuple[EventDefinition, ...]]
    thresholds: ClassVar[type[Thresholds]]
    # How each preset differs from the thresholds' defaults, which are modelled on Euro NCAP.
    presets: ClassVar[Mapping[Preset, Mapping[str, object]]] = {}
    # Of the rules with an event under way, the highest gets the alert. None raises no alert.
    urgency: ClassVar[int | None]
    at_any_speed: ClassVar[bool] = False  # so it never pauses
    replaces: ClassVar["type[Rule[Any]] | None"] = None  # while this one is enabled
    outlasts: ClassVar[float] = 5.0  # the seconds of a stop: a dip in speed, and no red light

    def __init__(self, policy: T) -> None:
        self.policy = policy
        self.current: Detection | None = None
        self.ended: list[Detection] = []
        # Seconds of earlier driving that could change what it has found. Only windows need say.
        self.looks_back = 0.0
        self.reset()

    @property
    def enabled(self) -> bool:
        return True

    @abstractmethod
    def push(self, span: Span) -> None: ...

    @abstractmethod
    def reset(self) -> None:
        """Forget what was building up."""

    def pause(self, standing: float, attentive: float) -> None:
        """The car has stood for some seconds, the last of them with the eyes on the road."""
        if standing > self.outlasts or (attentive and reaches(attentive, self.recovery)):
            self.close()

    @property
    def recovery(self) -> float:
        """Seconds on the road that end what was building up."""
        return self.policy.flicker_seconds

    def close(self) -> None:
        if self.current:
            self.ended.append(self.current)
        self.current = None
        self.reset()
