"""A camera's clock, as a clip's name or tags give it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from pathlib import PurePath

from gazeway_models.files.times import moments_of

# 20260504_083000, 2026-05-04 08.30.00, 2026_0504_083000, 20260504083000 and the like
_LONG_DATE = re.compile(
    r"(?<!\d)((?:19|20)\d\d)[-_.]?(\d\d)[-_.]?(\d\d)\D{0,4}(\d\d)[-_.:h]?(\d\d)[-_.:m]?(\d\d)(Z\b)?"
)
_SHORT_DATE = re.compile(
    r"(?<!\d)(\d\d)(\d\d)(\d\d)[-_](\d\d)(\d\d)(\d\d)(?!\d)()"
)  # 260504_083000


@dataclass(frozen=True)
class Clock:
    """What a camera's clock showed as a clip began."""

    reading: float  # in Unix seconds, as if it were UTC
    is_utc: bool = False  # otherwise it is in the vehicle's zone

    def moments(self, zone: tzinfo | None) -> tuple[float, float]:
        """They differ in the hour that the clocks repeat or skip. None is this machine's zone."""
        shown = datetime.fromtimestamp(self.reading, UTC).replace(tzinfo=None)
        return moments_of(shown, UTC if self.is_utc else zone)


def time_in_name(name: str) -> Clock | None:
    for match in filter(None, (date.search(name) for date in (_LONG_DATE, _SHORT_DATE))):
        year, month, day, hour, minute, second, utc = match.groups("")
        with suppress(ValueError):
            text = f"{year:>4}-{month}-{day}T{hour}:{minute}:{second}Z".replace("  ", "20")
            # A Pixel names its clips in UTC.
            is_utc = bool(utc) or PurePath(name).name.startswith("PXL_")
            return Clock(datetime.fromisoformat(text).timestamp(), is_utc)
    return None


def after_time(stem: str) -> str | None:
    """What follows the time in a name, where cameras put their count and channel."""
    match = _LONG_DATE.search(stem) or _SHORT_DATE.search(stem)
    return stem[match.end() :] if match else None
