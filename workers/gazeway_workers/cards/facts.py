"""What the planner may ask of one file, and how that is read."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Literal

from gazeway_models.errors import InputError
from gazeway_models.files.speeds import read_speeds
from gazeway_models.speeds import Speeds
from gazeway_models.vision.observer import Vision
from gazeway_workers.clips.survey import survey
from gazeway_workers.telemetry.clip import Telemetry, read_clip

MAX_LOG_BYTES = 64 * 2**20


@dataclass(frozen=True)
class Question:
    about: Literal["telemetry", "face", "log"]
    path: str  # on the card
    clip: str = ""  # the path of the one for which a log is read


@dataclass(frozen=True)
class Facts:
    telemetry: Telemetry | None = None
    face: float = 0.0  # the width of the largest that stays in view, as a share of the picture's
    log: Speeds | None = None
    error: str | None = None  # of the file, so that asking again would not help

    def without_positions(self) -> "Facts":
        told = self.telemetry and self.telemetry.without_positions()
        return replace(self, telemetry=told, log=self.log and self.log.without_positions())


class FileReader:
    """For one file, since a single log can be asked about for every clip of a card."""

    def __init__(
        self, file: Path, vision: Callable[[], Vision], alive: Callable[[], None] = lambda: None
    ) -> None:
        self.file, self._vision, self._alive = file, vision, alive
        self._content: bytes | None = None

    def answer(self, question: Question) -> Facts:
        """Raises OSError for a fault that may pass."""
        self._alive()
        try:
            if question.about == "telemetry":
                return Facts(telemetry=read_clip(self.file, PurePosixPath(question.path).name))
            return Facts(face=self._face()) if question.about == "face" else self._log(question)
        except InputError as error:
            return Facts(error=str(error))

    def _face(self) -> float:
        """On either side, since the seat has no bearing on which camera this is."""
        with self.file.open("rb") as file:
            seating = survey(self._vision(), file, "left", False, self._alive).seating
        return max((face.size for face in (seating.driver, *seating.others) if face), default=0.0)

    def _log(self, question: Question) -> Facts:
        if self._content is None:
            fits = self.file.stat().st_size <= MAX_LOG_BYTES
            self._content = self.file.read_bytes() if fits else b""
        name, clip_name = (PurePosixPath(path).name for path in (question.path, question.clip))
        with suppress(InputError):  # one with no fix yet
            return Facts(log=read_speeds(self._content, name, clip_name=clip_name))
        return Facts()
