"""A card, a folder or a single clip on this machine, and what has been read of it."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from gazeway_models.errors import InputError
from gazeway_models.vision.cache import GEOMETRY
from gazeway_models.vision.observer import Vision
from gazeway_workers.cards import logs
from gazeway_workers.cards.facts import Facts, FileReader, Question
from gazeway_workers.cards.plan import CardOptions, Planned, plan
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.telemetry.clip import Telemetry
from gazeway_workers.video.container import SUFFIXES

Stamp = tuple[int, float]  # a file's size and time, which change when it does
# Keeps facts beyond this process. It gets a key, and reads by the callable if it has none.
Memory = Callable[[str, Callable[[], Facts]], Facts]
_WANTED = {*SUFFIXES, *logs.SUFFIXES, logs.SHARED_SUFFIX}


@cache
def face_finder() -> Vision:
    """With none of the large networks. Most cards never need it."""
    return Vision(WorkerSettings(gaze_model=GEOMETRY, detect="none").fetch_models("onnx"))


class Folder:
    """It reads a file only when the planner asks, and not again until the file changes."""

    def __init__(
        self,
        place: Path,
        vision: Callable[[], Vision] = face_finder,
        memory: Memory = lambda _, read: read(),
    ) -> None:
        self.place, self._vision, self._memory = place, vision, memory
        self.stamps: dict[str, Stamp] = {}  # by each file's path on the card
        self._current: set[str] = set()  # a digest of each path with its stamp
        self._facts: dict[str, Facts] = {}
        self._top, self._growing = place, set[str]()

    def path_of(self, planned: Planned) -> Path:
        return self._top / planned.path

    def scan(self, *, patiently: bool = False) -> bool:
        """Lists it, and says whether a plan could now be another.

        `patiently`, a file is not read until it has stayed the same from one scan to the next.
        """
        self.place.stat()
        self._top = self.place if self.place.is_dir() else self.place.parent
        before, whole_before, self.stamps = self.stamps, self._whole(), self._listing()
        changed = {path for path, stamp in self.stamps.items() if before.get(path) != stamp}
        self._growing = changed if patiently else set()
        return self._whole() != whole_before

    def is_current(self, key: str) -> bool:
        """Whether the facts under a key of its memory are still of the files of the last plan."""
        return self._current.issuperset(key.split()[1:])

    def plan(self, options: CardOptions) -> list[Planned]:
        """Of the last scan. A single clip is taken for the cabin's, whatever its name."""
        ids = {path: _digest(path, stamp) for path, stamp in self.stamps.items()}
        self._current, last = set(ids.values()), dict[str, FileReader]()
        known = self._facts = {k: facts for k, facts in self._facts.items() if self.is_current(k)}

        def read(question: Question) -> Facts:
            file = self._top / question.path
            if question.about not in last or last[question.about].file != file:
                last[question.about] = FileReader(file, self._vision)
            return last[question.about].answer(question)

        def ask(question: Question) -> Facts | None:
            if question.path in self._growing:
                return None
            key = " ".join([question.about, *(ids[p] for p in (question.path, question.clip) if p)])
            try:
                known[key] = known.get(key) or self._memory(key, lambda: read(question))
            except OSError as error:  # which may pass, so it is not kept
                return Facts(error=str(error))
            return known[key]

        only = () if self._top == self.place else [self.place.name]
        return plan(self.stamps.keys(), ask, replace(options, only=only))

    def _whole(self) -> dict[str, Stamp]:
        return {path: stamp for path, stamp in self.stamps.items() if path not in self._growing}

    def _listing(self) -> dict[str, Stamp]:
        top, found = self._top, {}
        files = top.rglob("*") if top == self.place else top.iterdir()
        files = (file for file in files if file.suffix.lower() in _WANTED or file == self.place)
        paths = {file.relative_to(top).as_posix(): file for file in files}
        if any(logs.has_shared_log(file.name) for file in paths.values()):
            for above in logs.SHARED_FOLDERS[1:]:
                shared = (top / above).glob(f"*{logs.SHARED_SUFFIX}")
                paths |= {f"{above}/{file.name}": file for file in shared}
        for path, file in paths.items():
            with suppress(FileNotFoundError):  # a recorder has made room
                status = file.stat()
                # A shared log never stops growing, but has said all of a clip that is closed.
                shared_log = file.suffix.lower() == logs.SHARED_SUFFIX and file != self.place
                if file.is_file():
                    found[path] = (0, 0.0) if shared_log else (status.st_size, status.st_mtime)
        return found


def _digest(path: str, stamp: Stamp) -> str:
    return hashlib.sha256(ascii((path, stamp)).encode()).hexdigest()[:16]


def telemetry_of(clip: Path) -> Telemetry:
    """With the GPS of a log or of the road's file beside it, if it has none of its own."""
    (folder := Folder(clip)).scan()
    [planned] = folder.plan(CardOptions())
    if planned.clip is None:
        raise InputError(planned.reason)
    return planned.clip.told
