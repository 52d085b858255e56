"""Decides what to do with each file on a card."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path
from typing import Any

from gazeway_models.errors import InputError
from gazeway_workers.cards.dating import Clip, OtherChannels, dated
from gazeway_workers.cards.names import CardFile, Channel
from gazeway_workers.telemetry.clip import Telemetry, read_with_logs

LEFT_OUT, FAILED = "left out", "not sent"
_KINDS = {
    "parking": "a parking clip",
    "time_lapse": "a time-lapse",
    "preview": "a small copy of another",
}


@dataclass
class Entry:
    """One file, and what became of it."""

    path: Path
    action: str = ""
    reason: str = ""
    clip: Clip | None = None  # if it is to be sent
    recording: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Selection:
    folder: Path
    channel: Channel = "cabin"
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()

    def refusal(self, file: CardFile) -> str | None:
        if self._matches(file.path, self.exclude):
            return "--exclude matches it"
        if self.include and not self._matches(file.path, self.include):
            return "no --include matches it"
        return _KINDS.get(file.kind)

    def _matches(self, path: Path, patterns: Sequence[str]) -> bool:
        """Its path on the card, or any folder or name in that, in any letter case."""
        inside = Path(path.relative_to(self.folder).as_posix().lower())
        names = inside.as_posix(), path.name.lower(), *inside.parts
        return any(fnmatchcase(n, p.lower().rstrip("/")) for n in names for p in patterns)


def plan(
    selection: Selection, files: list[CardFile], stated: str | None, zone: str | None
) -> list[Entry]:
    shown = {file.channel for file in files}
    others = [f for f in files if f.channel not in (None, selection.channel) and f.is_drive]
    helpers, entries = OtherChannels(others, read), {file.path: Entry(file.path) for file in files}
    clips = []
    for file in files:
        entry, ours = entries[file.path], file.channel in (None, selection.channel)
        try:
            if refusal := selection.refusal(file):
                entry.action, entry.reason = LEFT_OUT, refusal
            # With no file of its own, the cabin may be a second track of the road's.
            elif not ours and (selection.channel in shown or read(file.path).tracks < 2):
                entry.action, entry.reason = LEFT_OUT, f"the {file.channel} camera"
            elif (told := read(file.path)).gps.time_lapse:
                entry.action, entry.reason = LEFT_OUT, _KINDS["time_lapse"]
            else:
                clips.append(helpers.complete(file, told))
        except (InputError, OSError) as error:
            entry.action, entry.reason = FAILED if ours else LEFT_OUT, str(error)
    for clip in dated(clips, stated, zone):
        entries[clip.file.path].clip = clip
        if clip.helper:
            entries[clip.helper].action = "used for speed"
    return list(entries.values())


def stamp(path: Path) -> tuple[int, int]:
    """Changes when the file does."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def read(path: Path) -> Telemetry:
    return _read(path, stamp(path))


@lru_cache(maxsize=20_000)  # more than a card holds
def _read(path: Path, _: tuple[int, int]) -> Telemetry:
    return read_with_logs(path)
