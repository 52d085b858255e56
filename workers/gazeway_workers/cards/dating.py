"""Dates a card's cabin clips, and gives them speeds, from all that lies on the card."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from itertools import pairwise
from operator import attrgetter
from pathlib import PurePosixPath

from gazeway_models.dating import Claims, settle
from gazeway_models.errors import InputError
from gazeway_models.files.fixes import is_plausible
from gazeway_models.speeds import Speeds
from gazeway_workers.cards.names import LEADS, CardVideo, identify
from gazeway_workers.clips.survey import Survey
from gazeway_workers.telemetry.clip import Telemetry
from gazeway_workers.telemetry.embedded import SLACK
from gazeway_workers.telemetry.overlay import Wanted

JOINED = 5.0  # seconds by which a loop's next file can overlap the last, or leave a gap
DAY = 86400.0
MAX_STEP = 4  # of the camera's count from one clip to the next: some count each channel's file
NEIGHBOURS = 130  # to each side that are asked: a repeated hour has 120 clips of a minute
_READING = attrgetter("reading")

Reader = Callable[[PurePosixPath], Telemetry]


@dataclass(frozen=True)
class Clip:
    file: CardVideo
    told: Telemetry
    helper: PurePosixPath | None = None  # another channel's file, whose GPS it has
    claims: Claims = field(default_factory=Claims)
    started_at: float | None = None  # by those

    @property
    def reading(self) -> float:
        return self.told.clock.reading if self.told.clock else 0.0

    @property
    def speeds(self) -> Speeds | None:
        return self.told.speeds(self.started_at)


class OtherChannels:
    """Many cameras write GPS into the road's file alone."""

    def __init__(self, files: Sequence[CardVideo], read: Reader) -> None:
        self._read, self._by_second = read, defaultdict[float, list[CardVideo]](list)
        for file in sorted(files, key=lambda file: file.channel != "front"):
            if file.clock:
                self._by_second[file.clock.reading].append(file)

    def complete(self, file: CardVideo, told: Telemetry) -> Clip:
        for lead, other in () if told.gps.speeds else self._beside(file):
            try:
                theirs = self._read(other.path)
            except InputError:
                continue
            gps, told = theirs.gps, replace(told, warnings=told.warnings or theirs.warnings)
            if gps.start or gps.speeds:
                start, speeds = gps.start and gps.start + lead, gps.speeds
                speeds = speeds.counted_from(lead) if speeds and not speeds.wall_clock else speeds
                gps = replace(gps, start=start, speeds=speeds)
                return Clip(file, replace(told, gps=gps), other.path)
        return Clip(file, told)

    def _beside(self, file: CardVideo) -> Iterator[tuple[float, CardVideo]]:
        for lead in LEADS if file.clock else ():
            assert file.clock
            for other in self._by_second.get(file.clock.reading - lead, ()):
                if abs((file.number or 0) - (other.number or 0)) < MAX_STEP:
                    yield lead, other


def dated(
    clips: Sequence[Clip], stated: str | None, zone: str | None, here: tzinfo | None = None
) -> list[Clip]:
    """In the same order. `stated` is the zone that the sender gives, and `zone` the vehicle's."""
    from_card = _from_neighbours(clips)
    found = []
    for clip in clips:
        claims = clip.told.claims.but(**from_card.get(clip.file, {})).read_here(stated, here)
        found.append(replace(clip, claims=claims, started_at=settle(claims, zone).sure_start))
    return found


def from_picture(claims: Claims, name: str | None, has_speed: bool, last: Survey | None) -> Wanted:
    """What to read there. A name with a channel or a count is the camera's, by that same clock."""
    video = identify(PurePosixPath(name or ""))
    of_camera = video.clock and (video.channel or video.lens or video.number is not None)
    has_time = claims.given or claims.gps or of_camera
    return Wanted(not has_time, not has_speed, last.overlay.layout if last else None)


def _from_neighbours(clips: Sequence[Clip]) -> dict[CardVideo, dict[str, object]]:
    """A clip with no fix takes the time from those that it adjoins."""
    found: dict[CardVideo, dict[str, object]] = {}
    clips = sorted((clip for clip in clips if clip.told.clock), key=_READING)
    anchors = [clip for clip in clips if clip.told.gps.start]
    for run in _runs(clips):
        fixed = [clip for clip in run if clip.told.gps.start]
        offset = None if fixed else _agreed_offset(run[0], anchors)
        shared = {"run": (run[0].reading, run[-1].reading), "fold": _fold(run[0], clips)}
        for clip in run:
            if fixed:
                offset = _offset(_nearest(fixed, clip))
            found[clip.file] = shared | {"gps": None if offset is None else clip.reading + offset}
    return found


def _around(clips: Sequence[Clip], clip: Clip, seconds: float) -> Sequence[Clip]:
    """`clips` are in the order of their clocks, here and below."""
    at = bisect_left(clips, clip.reading, key=_READING)
    near = clips[max(0, at - NEIGHBOURS) : at + NEIGHBOURS]
    return [other for other in near if abs(other.reading - clip.reading) < seconds]


def _nearest(clips: Sequence[Clip], clip: Clip) -> Clip:
    at = bisect_left(clips, clip.reading, key=_READING)
    return min(clips[max(0, at - 1) : at + 1], key=lambda other: abs(other.reading - clip.reading))


def _offset(clip: Clip) -> float:
    return (clip.told.gps.start or 0) - clip.reading


def _runs(clips: Sequence[Clip]) -> list[list[Clip]]:
    """Clips that the camera wrote one after another, with its clock running on."""
    runs: list[list[Clip]] = []
    for clip in clips:
        # Two can be under way in the hour that a clock shows twice.
        if run := next((run for run in runs[::-1][:3] if _follows(run[-1], clip)), None):
            run.append(clip)
        else:
            runs.append([clip])
    return runs


def _follows(before: Clip, clip: Clip) -> bool:
    counts = before.file.number, clip.file.number
    counted = counts[0] is None or counts[1] is None or 0 < counts[1] - counts[0] <= MAX_STEP
    return counted and abs(before.reading + before.told.duration - clip.reading) <= JOINED


def _agreed_offset(clip: Clip, anchors: Sequence[Clip]) -> float | None:
    """A clock that was wrong by as much in each of that day's clips with GPS is so here too."""
    near = {a.reading: _offset(a) for a in _around(anchors, clip, DAY)}
    offsets = sorted(near.values())
    # A clock that is lost starts from the same date at each ignition.
    if len(offsets) < 2 or offsets[-1] - offsets[0] > 2 * SLACK or not is_plausible(clip.reading):
        return None
    return offsets[len(offsets) // 2]


def _fold(first: Clip, clips: Sequence[Clip]) -> int | None:
    """Only the count can show on which side of a clip the clock was set back."""
    hour = [clip for clip in _around(clips, first, 3600) if clip.file.number is not None]
    hour.sort(key=lambda clip: clip.file.number or 0)
    back = [b.file.number or 0 for a, b in pairwise(hour) if b.reading <= a.reading]
    if len(back) != 1 or first.file.number is None:
        return None
    return int(first.file.number >= back[0])
