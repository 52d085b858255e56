"""No face in the picture: an empty seat, a turned back, darkness or a frozen picture."""

from gazeway_models.attention.detection import Detection
from gazeway_models.attention.outage import Outage
from gazeway_models.attention.rule import EventDefinition, Seconds, Thresholds
from gazeway_models.attention.spans import Span, reaches

_CAUSES = {"too_dark": ": the picture is too dark", "frozen": ": the picture is frozen"}


class DriverNotVisibleThresholds(Thresholds):
    not_visible_seconds: Seconds = 10.0


class DriverNotVisible(Outage[DriverNotVisibleThresholds]):
    events = (EventDefinition("driver_not_visible", factor=None, blind=True),)
    thresholds = DriverNotVisibleThresholds
    urgency = 10
    reasons = ("no_face", "too_dark", "frozen")

    def _judge(self, start: float, span: Span) -> Detection | None:
        if not reaches(self._seconds, self.policy.not_visible_seconds):
            return None
        cause = _CAUSES.get(span.reading.absence or "", "")
        text = f"The driver's face could not be seen for {self._seconds:.0f} s{cause}."
        return Detection(
            "driver_not_visible", None, start, span.end, "low", self._seconds, self._speed, text
        )
