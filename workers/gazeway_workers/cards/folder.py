"""A card, a folder or a single clip, and what has been read of it."""

import hashlib
import math
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from gazeway_models.errors import InputError
from gazeway_models.vision.cache import GEOMETRY
from gazeway_models.vision.observer import Vision
from gazeway_workers.cards.facts import Facts, FileReader, Question
from gazeway_workers.cards.places import Disk, Listing, Place
from gazeway_workers.cards.plan import CardOptions, Planned, plan
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.telemetry.clip import Telemetry

# Keeps facts beyond this process. It gets a key, and reads by the callable if it has none.
KnownFacts = Callable[[str, Callable[[], Facts]], Facts]
LULL_SECONDS = 30.0  # with no new file, after which an alarm's other channels are not awaited


@cache
def face_finder() -> Vision:
    """With none of the large networks. Most cards never need it."""
    return Vision(WorkerSettings(gaze_model=GEOMETRY, detect="none").fetch_models("onnx"))


class Folder:
    """It reads a file only when the planner asks, and not again until the file changes."""

    def __init__(
        self,
        place: Path | Place,
        vision: Callable[[], Vision] = face_finder,
        memory: KnownFacts = lambda _, read: read(),
    ) -> None:
        self.place = Disk(place) if isinstance(place, Path) else place
        self._vision, self._memory = vision, memory
        self.stamps: Listing = {}
        self.changed_at = -math.inf  # when a patient scan last found a new whole file
        self.unreadable = False  # whether the last plan met a fault that may pass
        self._current: set[str] = set()  # each file's id
        self._facts: dict[str, Facts] = {}
        self._growing, self._planned_complete = set[str](), True

    def scan(self, *, patiently: bool = False) -> bool:
        """Lists it, and says whether a plan could now be another.

        `patiently`, a file is not read until it has stayed the same from one scan to the next.
        """
        before, whole_before, self.stamps = self.stamps, self.whole(), self.place.listing()
        changed = {path for path, stamp in self.stamps.items() if before.get(path) != stamp}
        self._growing = changed if patiently else set()
        if (differs := self.whole() != whole_before) and patiently:
            self.changed_at = time.monotonic()
        return differs or self._is_complete() != self._planned_complete

    def whole(self) -> Listing:
        return {path: stamp for path, stamp in self.stamps.items() if path not in self._growing}

    def id_of(self, path: str) -> str:
        """It changes when the file does."""
        return digest((path, self.stamps[path]))

    def is_current(self, key: str) -> bool:
        """Whether a key of its memory, a word and then ids, is of the last plan's files."""
        return self._current.issuperset(key.split()[1:])

    def plan(self, options: CardOptions) -> list[Planned]:
        """Of the last scan. A single clip is taken for the cabin's, whatever its name."""
        ids = {path: self.id_of(path) for path in self.stamps}
        self._current, last = set(ids.values()), dict[str, tuple[str, FileReader]]()
        known = self._facts = {k: facts for k, facts in self._facts.items() if self.is_current(k)}
        self.unreadable, complete = False, self._is_complete()

        def read(question: Question) -> Facts:
            about, path = question.about, question.path
            if about not in last or last[about][0] != path:
                last[about] = path, FileReader(partial(self.place.file, path), self._vision)
            facts = last[about][1].answer(question)
            return facts if options.positions else facts.without_positions()

        def ask(question: Question) -> Facts | None:
            if question.path in self._growing:
                return None
            key = " ".join([question.about, *(ids[p] for p in (question.path, question.clip) if p)])
            try:
                known[key] = known.get(key) or self._memory(key, lambda: read(question))
            except OSError as error:  # which may pass, so it is not kept
                self.unreadable = True
                return Facts(error=str(error))
            return known[key]

        only = [single] if (single := self.place.single) else []
        planned = plan(self.stamps.keys(), ask, replace(options, only=only, complete=complete))
        self._planned_complete = complete
        return planned

    def _is_complete(self) -> bool:
        return time.monotonic() - self.changed_at >= LULL_SECONDS


def digest(about: object, length: int = 16) -> str:
    return hashlib.sha256(ascii(about).encode()).hexdigest()[:length]


def telemetry_of(clip: Path) -> Telemetry:
    """With the GPS of a log or of the road's file beside it, if it has none of its own."""
    (folder := Folder(clip)).scan()
    [planned] = folder.plan(CardOptions())
    if planned.clip is None:
        raise InputError(planned.reason)
    return planned.clip.told
