"""Works through a file or a recorder's folder, with a note in the spool of how far each clip is."""

import hashlib
import logging
import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Event

from gazeway_models.errors import GazewayError, InputError, ModelError
from gazeway_models.vision.observer import Vision
from gazeway_workers.agent.batch import as_text
from gazeway_workers.agent.clip import Clip
from gazeway_workers.agent.clock import uptime
from gazeway_workers.agent.messages import Sight
from gazeway_workers.agent.server import RefusedError
from gazeway_workers.agent.spool import SpoolError
from gazeway_workers.agent.uplink import Shown, Uplink
from gazeway_workers.cards.names import list_card
from gazeway_workers.message import Message

SCAN_SECONDS = 10.0  # a clip that has not changed for this long is no longer being written
NO_CLIP_SECONDS = 900.0  # recorders close a clip every 1 to 10 minutes
MAX_TRIES = 5  # in a row with no progress, so that a clip which kills the decoder is passed over

log = logging.getLogger(__name__)


class _Note(Message):
    batches: int = 0  # that are sealed
    tries: int = 0
    done: bool = False


class _StoppedError(Exception):
    pass


class Files:
    def __init__(
        self, link: Uplink, vision: Callable[[], Vision], source: Path, stop: Event
    ) -> None:
        self._link, self._spool, self._vision = link, link.spool, vision
        self._source, self._stop = source, stop
        self._status: Sight = "ok"
        self._clip_at = uptime()
        self._failures: dict[str, str] = {}
        self._once = False

    def follow(self) -> None:
        """Takes each clip once the recorder has closed it, until it is stopped."""
        before: dict[str, Path] = {}
        with suppress(_StoppedError):
            while True:
                try:
                    clips, scanned = self._list(), uptime()
                    self._take({name: clips[name] for name in clips if name in before})
                    before = clips
                except (OSError, SpoolError) as error:
                    self._link.complain(f"The clips cannot be worked through ({error}).")
                    scanned = uptime()
                if uptime() - self._clip_at > NO_CLIP_SECONDS:
                    self._show("no_picture")
                self._stop.wait(max(0, scanned + SCAN_SECONDS - uptime()))
                self._alive()

    def send_all(self) -> None:
        """Returns once the server has all that is there now."""
        self._once = True
        if not (clips := self._list()):
            raise InputError(f"No clip in {self._source} is the cabin's; see --channel.")
        try:
            while self._take(clips) or self._spool.seconds("sealed"):
                self._wait_until(lambda: not self._spool.seconds("sealed"))
        except _StoppedError:
            raise GazewayError("Stopped; run this again to carry on.") from None
        if self._source.is_file():  # whether it is a repeat next time is for the server to say
            self._spool.drop_notes("clip", list(clips))
        if self._spool.seconds("refused"):
            self._failures[""] = "The server refused a batch, which stays in the spool."
        if self._failures:
            raise GazewayError("\n".join(self._failures.values()))

    def _list(self) -> dict[str, Path]:
        """By the name of each one's note, which changes with the file."""
        self._source.stat()
        self._show(self._status)
        ours = self._link.given.channel, None
        cabin = (f for f in list_card(self._source) if f.is_drive and f.channel in ours)
        clips = {}
        for each in sorted(cabin, key=lambda f: f.clock.reading if f.clock else math.inf):
            with suppress(FileNotFoundError):  # the recorder has made room
                status = each.path.stat()
                about = each.path.relative_to(self._source.parent), status.st_size, status.st_mtime
                clips[hashlib.sha256(ascii(about).encode()).hexdigest()[:24]] = each.path
        if clips and not self._once:
            self._spool.drop_notes("clip", list(self._spool.notes("clip").keys() - clips.keys()))
        return clips

    def _take(self, clips: dict[str, Path]) -> bool:
        """Whether any was still to be done."""
        stored = self._spool.notes("clip")
        notes = {name: _Note.model_validate_json(stored.get(name, "{}")) for name in clips}
        due = [name for name in clips if not (notes[name].done or name in self._failures)]
        for name in due:
            try:
                self._watch(name, clips[name], notes[name])
            except (_StoppedError, SpoolError, RefusedError, ModelError):
                with suppress(SpoolError):  # which is no fault of the clip's
                    note = _Note.model_validate_json(self._spool.note("clip", name) or "{}")
                    self._note(name, note.model_copy(update={"tries": 0}))
                raise
            except (InputError, OSError) as error:
                self._give_up(name, f"{clips[name].name}: {error}", isinstance(error, InputError))
            except Exception:
                log.exception("%s met an error", clips[name].name)
                self._give_up(name, f"{clips[name].name} could not be watched.", False)
        return bool(due)

    def _give_up(self, name: str, problem: str, for_good: bool) -> None:
        if self._once:
            self._failures[name] = problem
            return
        self._link.complain(problem)
        if for_good:
            self._note(name, _Note(done=True))

    def _watch(self, name: str, path: Path, note: _Note) -> None:
        if note.tries >= MAX_TRIES:
            raise InputError(f"It is passed over after {MAX_TRIES} tries.")
        self._wait_for_room()
        self._note(name, _Note(batches=note.batches, tries=note.tries + 1))
        origin = self._link.origin().model_copy(
            update={"clip": name, "file_name": as_text(path.name)}
        )
        with path.open("rb") as file:
            clip = Clip(self._link, self._vision(), origin, path, file, self._alive)
            for warning in clip.warnings:
                self._link.complain(f"{path.name}: {warning}")
            seating, self._clip_at = clip.survey.seating, uptime()
            self._show("ok" if seating.driver else seating.absence or "no_face")
            periods = clip.periods()
            for index, period in list(enumerate(periods))[note.batches :]:
                self._wait_for_room()
                after = _Note(batches=index + 1, done=period == periods[-1])
                progress = partial(self._note, name, _Note(batches=index, tries=1))
                clip.watch(period, progress, partial(self._note, name, after))
                self._link.send_soon()

    def _note(self, name: str, note: _Note) -> None:
        self._spool.set_note("clip", name, note.model_dump_json(exclude_defaults=True))

    def _show(self, status: Sight) -> None:
        self._status = status
        self._link.show(Shown(status))

    def _wait_for_room(self) -> None:
        """The clips can wait where they are, which is better than dropping what was observed."""
        spool = self._spool
        self._wait_until(lambda: spool.size() < spool.cap_bytes / 2 or not spool.seconds("sealed"))

    def _wait_until(self, ready: Callable[[], bool]) -> None:
        while not ready():
            self._alive()
            self._stop.wait(0.1)

    def _alive(self) -> None:
        if self._stop.is_set():
            raise _StoppedError
        if self._once and (refusal := self._link.refusal):
            raise refusal
