"""A blank picture, as from a covered lens."""

from gazeway_models.attention.detection import Detection
from gazeway_models.attention.outage import Outage
from gazeway_models.attention.rule import EventDefinition, Seconds, Thresholds
from gazeway_models.attention.spans import Span, reaches


class CameraBlockedThresholds(Thresholds):
    blocked_seconds: Seconds = 5.0


class CameraBlocked(Outage[CameraBlockedThresholds]):
    events = (EventDefinition("camera_blocked", factor=None, blind=True),)
    thresholds = CameraBlockedThresholds
    urgency = 20
    reasons = ("camera_blocked",)

    def _judge(self, start: float, span: Span) -> Detection | None:
        if not reaches(self._seconds, self.policy.blocked_seconds):
            return None
        text = f"The picture was blank for {self._seconds:.0f} s, as when the lens is covered."
        return Detection(
            "camera_blocked", None, start, span.end, "medium", self._seconds, self._speed, text
        )
