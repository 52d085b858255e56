"""One module for each rule. The policy, event types, alerts and factors follow from `RULES`."""

from typing import Any

from gazeway_models.attention.rule import Rule
from gazeway_models.attention.rules.attention_buffer import AttentionBuffer
from gazeway_models.attention.rules.camera_blocked import CameraBlocked
from gazeway_models.attention.rules.driver_not_visible import DriverNotVisible
from gazeway_models.attention.rules.drowsiness import Drowsiness
from gazeway_models.attention.rules.eyes_closed import EyesClosed
from gazeway_models.attention.rules.long_glance import LongGlance
from gazeway_models.attention.rules.no_seat_belt import NoSeatBelt
from gazeway_models.attention.rules.phone_in_hand import PhoneInHand
from gazeway_models.attention.rules.smoking import Smoking
from gazeway_models.attention.rules.time_sharing import TimeSharing

# In the order in which the API lists their thresholds, event types and factors.
RULES: tuple[type[Rule[Any]], ...] = (
    LongGlance,
    AttentionBuffer,
    TimeSharing,
    PhoneInHand,
    EyesClosed,
    Drowsiness,
    DriverNotVisible,
    CameraBlocked,
    Smoking,
    NoSeatBelt,
)
