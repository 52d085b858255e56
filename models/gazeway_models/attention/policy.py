"""The thresholds of all the rules as one flat model, and the presets that set them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Self, get_args

from pydantic import Field, create_model, model_validator

from gazeway_models.attention.rule import Preset, Seconds, Thresholds
from gazeway_models.attention.rules import RULES

PRESETS: dict[str, dict[str, object]] = {
    preset: {name: value for rule in RULES for name, value in rule.presets.get(preset, {}).items()}
    for preset in get_args(Preset)
}


def merged(parts: Iterable[type[Thresholds]]) -> type[Thresholds]:
    bases = tuple(parts)[::-1]  # pydantic lists the fields of the last base first
    names = [name for base in bases for name in base.model_fields.keys() - Thresholds.model_fields]
    if twice := {name for name in names if names.count(name) > 1}:
        raise TypeError(f"Two rules declare {', '.join(sorted(twice))}.")
    return create_model("RuleThresholds", __base__=bases)


if TYPE_CHECKING:  # a rule sees its own thresholds typed, and other code only the shared ones
    _RuleThresholds = Thresholds
else:
    _RuleThresholds = merged(rule.thresholds for rule in RULES)


class Policy(_RuleThresholds):
    """A preset, and any thresholds that differ from it."""

    alert_step_seconds: tuple[Seconds, ...] = Field(default=(2.0, 8.0), min_length=2, max_length=2)
    """How long after an alert starts it steps up to levels 2 and 3."""

    @model_validator(mode="before")
    @classmethod
    def _from_preset(cls, value: object) -> object:
        if isinstance(value, dict):
            return PRESETS.get(str(value.get("preset")), {}) | value
        return value

    @model_validator(mode="after")
    def _steps_rise(self) -> Self:
        if self.alert_step_seconds[0] > self.alert_step_seconds[1]:
            raise ValueError("alert_step_seconds must rise")
        return self
