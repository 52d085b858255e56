"""Dates a card's cabin clips, and gives them speeds, from all that lies on the card."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from gazeway_models.dating import Claims, settle
from gazeway_models.errors import InputError
from gazeway_models.files.fixes import is_plausible
from gazeway_models.speeds import Speeds
from gazeway_workers.cards.names import CardFile
from gazeway_workers.telemetry.clip import Telemetry
from gazeway_workers.telemetry.embedded import SLACK

JOINED = 5.0  # seconds by which a loop's next file can overlap the last, or leave a gap
DAY = 86400.0
MAX_STEP = 4  # of the camera's count from one clip to the next: some count each channel's file

Reader = Callable[[Path], Telemetry]


@dataclass(frozen=True)
class Clip:
    file: CardFile
    told: Telemetry
    helper: Path | None = None  # another channel's file, whose GPS it has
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

    def __init__(self, files: Sequence[CardFile], read: Reader) -> None:
        self._read, self._by_second = read, defaultdict[float, list[CardFile]](list)
        for file in sorted(files, key=lambda file: file.channel != "front"):
            if file.clock:
                self._by_second[file.clock.reading].append(file)

    def complete(self, file: CardFile, told: Telemetry) -> Clip:
        for lead, other in () if told.gps.speeds else self._beside(file):
            try:
                gps = self._read(other.path).gps
            except (InputError, OSError):
                continue
            if gps.start or gps.speeds:
                start, speeds = gps.start and gps.start + lead, gps.speeds
                speeds = speeds.counted_from(lead) if speeds and not speeds.wall_clock else speeds
                gps = replace(gps, start=start, speeds=speeds)
                return Clip(file, replace(told, gps=gps), other.path)
        return Clip(file, told)

    def _beside(self, file: CardFile) -> Iterator[tuple[float, CardFile]]:
        for lead in (0, 1, -1, 2, -2) if file.clock else ():
            assert file.clock
            for other in self._by_second.get(file.clock.reading - lead, ()):
                if abs((file.number or 0) - (other.number or 0)) < MAX_STEP:
                    yield lead, other


def dated(clips: Sequence[Clip], stated: str | None, zone: str | None) -> list[Clip]:
    """In the same order. `stated` is the zone that the sender gives, and `zone` the vehicle's."""
    from_card = _from_neighbours(clips)
    found = []
    for clip in clips:
        claims = clip.told.claims.but(**from_card.get(clip.file, {})).read_here(stated)
        found.append(replace(clip, claims=claims, started_at=settle(claims, zone).sure_start))
    return found


def _from_neighbours(clips: Sequence[Clip]) -> dict[CardFile, dict[str, object]]:
    """A clip with no fix takes the time from those that it adjoins."""
    found: dict[CardFile, dict[str, object]] = {}
    anchors = [clip for clip in clips if clip.told.gps.start and clip.told.clock]
    for run in _runs([clip for clip in clips if clip.told.clock]):
        fixed = [clip for clip in run if clip.told.gps.start]
        offset = None if fixed else _agreed_offset(run[0], anchors)
        shared = {"run": (run[0].reading, run[-1].reading), "fold": _fold(run[0], clips)}
        for clip in run:
            if fixed:
                offset = _offset(min(fixed, key=lambda other: abs(other.reading - clip.reading)))
            found[clip.file] = shared | {"gps": None if offset is None else clip.reading + offset}
    return found


def _offset(clip: Clip) -> float:
    return (clip.told.gps.start or 0) - clip.reading


def _runs(clips: Sequence[Clip]) -> list[list[Clip]]:
    """Clips that the camera wrote one after another, with its clock running on."""
    runs: list[list[Clip]] = []
    for clip in sorted(clips, key=lambda clip: clip.reading):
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
    near = {a.reading: _offset(a) for a in anchors if abs(a.reading - clip.reading) < DAY}
    offsets = sorted(near.values())
    # A clock that is lost starts from the same date at each ignition.
    if len(offsets) < 2 or offsets[-1] - offsets[0] > 2 * SLACK or not is_plausible(clip.reading):
        return None
    return offsets[len(offsets) // 2]


def _fold(first: Clip, clips: Sequence[Clip]) -> int | None:
    """Only the count can show on which side of a clip the clock was set back."""
    hour = [c for c in clips if c.file.number is not None and abs(c.reading - first.reading) < 3600]
    hour.sort(key=lambda clip: clip.file.number or 0)
    back = [b.file.number or 0 for a, b in pairwise(hour) if b.reading <= a.reading]
    if len(back) != 1 or first.file.number is None:
        return None
    return int(first.file.number >= back[0])
