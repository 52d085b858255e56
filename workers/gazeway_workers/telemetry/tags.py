"""The camera's clock, from a video's own tags and its name."""

from collections.abc import Mapping
from datetime import UTC, datetime

from gazeway_models.dating import FURTHEST_ZONE, ZONE_STEP
from gazeway_models.files.clip_names import Clock, time_in_name
from gazeway_models.files.fixes import is_plausible
from gazeway_workers.telemetry.embedded import SLACK


def camera_clock(tags: Mapping[str, str], name: str, duration: float) -> Clock | None:
    """The tag beats the name. It claims to be UTC, but most cameras know only local time."""
    tags = {key.lower(): value for key, value in tags.items()}
    named = time_in_name(name)
    if zoned := _parsed(tags.get("com.apple.quicktime.creationdate", "")):
        return Clock(zoned, is_utc=True)
    if (tagged := _parsed(tags.get("creation_time", ""))) is None:
        return named
    # Some cameras stamp a file as they close it.
    for start in (tagged, tagged - duration) if named else ():
        assert named
        offset = ZONE_STEP * round((start - named.reading) / ZONE_STEP)
        if abs(offset) <= FURTHEST_ZONE and abs(start - named.reading - offset) <= SLACK:
            # Whole hours between them show that the camera knows its zone.
            return Clock(named.reading + offset, is_utc=True) if offset else named
    if "com.android.version" in tags:
        return Clock(round(tagged - duration), is_utc=True)
    return Clock(tagged, is_utc=tags.get("encoder", "").startswith("Lav"))  # FFmpeg's are UTC


def _parsed(text: str) -> float | None:
    try:
        moment = datetime.fromisoformat(text)
        seconds = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None
    return seconds if is_plausible(seconds) else None
