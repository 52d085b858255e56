"""A rule that is declared only in part is an error, and never scores nothing in silence."""

import json
import pkgutil

import pytest

from gazeway_models.attention import engine, rules
from gazeway_models.attention.events import DEFINITIONS, behaviour_of
from gazeway_models.attention.policy import Policy, merged
from gazeway_models.attention.rule import EventDefinition, Thresholds
from gazeway_models.attention.rules import RULES
from tests.support.timelines import drive

# As release 0.1.0 stored it.
STORED = """{"preset": "attend", "min_speed_kmh": 10.0, "flicker_seconds": 0.4, "gap_seconds": 2.0,
"long_glance_seconds": 3.0, "fast_long_glance_seconds": null, "fast_speed_kmh": 50.0,
"down_degrees": null, "buffer_seconds": 2.5, "buffer_free_seconds": 1.0, "buffer_refill_delay": 0.1,
"time_sharing_seconds": 10.0, "time_sharing_window": 30.0, "time_sharing_reset": 2.0,
"closure_seconds": 1.0, "sleep_seconds": 3.0, "perclos": 0.15, "perclos_window": 60.0,
"not_visible_seconds": 10.0, "blocked_seconds": 5.0, "alert_step_seconds": [2.0, 8.0]}"""


def test_every_module_of_rules_is_listed():
    modules = pkgutil.iter_modules(rules.__path__, f"{rules.__name__}.")
    assert {module.name for module in modules} == {rule.__module__ for rule in RULES}


def test_rules_agree_on_a_type_that_they_share_and_grow_from_real_ones():
    for event in (event for rule in RULES for event in rule.events):
        assert DEFINITIONS[event.type] == event
        assert behaviour_of(event.type) in DEFINITIONS


def test_an_event_type_needs_its_share_of_the_score():
    with pytest.raises(TypeError, match="factor"):
        EventDefinition("yawning")


def test_an_event_of_an_undeclared_type_is_an_error(monkeypatch):
    monkeypatch.setattr(engine, "DEFINITIONS", {})
    with pytest.raises(TypeError, match="long_glance"):
        drive([(5, "road"), (4, "lap")])


def test_two_rules_cannot_share_a_threshold():
    class Rival(Thresholds):
        perclos: float = 0.5

    with pytest.raises(TypeError, match="Two rules declare perclos"):
        merged([*(rule.thresholds for rule in RULES), Rival])


def test_time_sharing_and_phone_glances_are_one_behaviour():
    assert behaviour_of("phone_glances") == behaviour_of("time_sharing")
    assert behaviour_of("long_glance") != behaviour_of("time_sharing")


def test_a_stored_policy_loads_unchanged():
    stored = json.loads(STORED)
    assert stored.items() <= Policy.model_validate(stored).model_dump(mode="json").items()


def test_a_rule_checks_its_own_thresholds_in_the_policy():
    with pytest.raises(ValueError, match="longer than time_sharing_window"):
        Policy(time_sharing_seconds=40)
