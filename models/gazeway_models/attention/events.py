"""The event types that the rules declare."""

from typing import TYPE_CHECKING, Literal

from gazeway_models.attention.detection import Severity
from gazeway_models.attention.offence import Offence
from gazeway_models.attention.rules import RULES
from gazeway_models.observation import Observation

__all__ = [
    "BLIND",
    "DEFINITIONS",
    "FACTOR_OF",
    "OFFENCES",
    "EventType",
    "Severity",
    "behaviour_of",
    "offences_in",
]

DEFINITIONS = {event.type: event for rule in RULES for event in rule.events}
FACTOR_OF = {name: event.factor for name, event in DEFINITIONS.items() if event.factor}
BLIND = {name for name, event in DEFINITIONS.items() if event.blind}
OFFENCES = {rule.events[0].type: rule for rule in RULES if issubclass(rule, Offence)}

if TYPE_CHECKING:  # a type checker cannot follow a computed Literal; pydantic and SQLAlchemy can
    EventType = str
else:
    EventType = Literal[tuple(DEFINITIONS)]


def behaviour_of(event_type: EventType) -> EventType:
    """The same for all the types that one event can pass through as it grows."""
    event = DEFINITIONS.get(event_type)  # a stored event may outlive its rule
    return behaviour_of(event.grows_from) if event and event.grows_from else event_type


def offences_in(seen: Observation) -> tuple[EventType, ...]:
    return tuple(name for name, rule in OFFENCES.items() if rule.shows(seen))
