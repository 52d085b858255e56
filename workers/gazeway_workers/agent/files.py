"""Works through a file or a recorder's folder, as the card planner says."""

import logging
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from threading import Event

from gazeway_models.errors import GazewayError, InputError, ModelError
from gazeway_models.vision.observer import Vision
from gazeway_workers.agent.clip import begin, spool_stretch, stretches_of
from gazeway_workers.agent.clock import uptime
from gazeway_workers.agent.messages import Sight
from gazeway_workers.agent.notes import ClipNote, change_note, clip_notes
from gazeway_workers.agent.spool import SpoolError
from gazeway_workers.agent.uplink import Shown, Uplink
from gazeway_workers.cards.dating import Clip
from gazeway_workers.cards.details import gist
from gazeway_workers.cards.facts import Facts
from gazeway_workers.cards.folder import Folder, digest
from gazeway_workers.cards.notes import MAX_TRIES, PASSED_OVER
from gazeway_workers.cards.places import Disk
from gazeway_workers.cards.plan import CardOptions
from gazeway_workers.client import AwayError, RefusedError
from gazeway_workers.clips.runner import ClipRun, OpenFile
from gazeway_workers.video.plan import plan_video

SCAN_SECONDS = 10.0  # a clip that has not changed for this long is no longer being written
NO_CLIP_SECONDS = 900.0  # recorders close a clip every 1 to 10 minutes

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Drive:
    """One of the cabin's clips."""

    name: str  # of its note, which changes with the file
    path: Path
    clip: Clip
    said: str  # as in that note, once the server is up to date


class _StoppedError(Exception):
    pass


class Files:
    def __init__(
        self, link: Uplink, vision: Callable[[], Vision], source: Path, stop: Event
    ) -> None:
        self._link, self._spool, self._vision, self._stop = link, link.spool, vision, stop
        self._source, self._disk = source, Disk(source)
        self._folder = Folder(self._disk, vision, self._remembered)
        self._status: Sight = "ok"
        self._clip_at = uptime()
        self._failures: dict[str, str] = {}
        self._told: set[str] = set()  # the clips that this run has sent or described
        self._once = False
        self._last: ClipRun | None = None

    def follow(self) -> None:
        """Takes each clip once the recorder has closed it, until it is stopped."""
        drives: list[_Drive] | None = None
        with suppress(_StoppedError):
            while True:
                scanned = uptime()
                try:
                    self._show(self._status)
                    if self._folder.scan(patiently=True) or drives is None:
                        drives = None  # so that a plan which fails is made again
                        drives = self._plan()
                    self._take(drives)
                    self._correct(drives)
                except (OSError, SpoolError, RefusedError) as error:
                    self._link.complain(f"The clips cannot be worked through ({error}).")
                if uptime() - self._clip_at > NO_CLIP_SECONDS:
                    self._show("no_picture")
                self._stop.wait(max(0, scanned + SCAN_SECONDS - uptime()))
                self._alive()

    def send_all(self) -> None:
        """Returns once the server has all that is there now, as it is now described."""
        self._once = True
        self._show(self._status)
        self._folder.scan()
        try:
            if not ((drives := self._plan()) or self._failures):
                raise InputError(f"No clip in {self._source} is the cabin's; see --channel.")
            while self._take(drives) or self._spool.seconds("sealed") or self._correct(drives):
                self._stop.wait(0.1)
                self._wait_until(lambda: not self._spool.seconds("sealed"))
                self._alive()
        except _StoppedError:
            raise GazewayError("Stopped; run this again to carry on.") from None
        if self._spool.seconds("refused"):
            self._failures[""] = "The server refused a batch, which stays in the spool."
        if self._failures:
            raise GazewayError("\n".join(self._failures.values()))

    def _plan(self) -> list[_Drive]:
        """Oldest first."""
        given, folder, drives = self._link.given, self._folder, []
        zone = self._link.setup.time_zone
        options = CardOptions(
            given.channel, stated_zone=given.time_zone, vehicle_zone=zone, positions=False
        )
        top = self._disk.top
        planned = {self._note_name(top, each.path): each for each in folder.plan(options)}
        for name, each in planned.items():
            if each.fate == "not sent":
                self._fail(name, f"{each.video.name}: {each.reason}")
            elif each.fate == "to send" and (clip := each.clip):
                if start := given.started_at:
                    clip = replace(clip, claims=clip.claims.but(given=start), started_at=start)
                said = _digest((gist(clip), start, given.seat, given.mirrored))
                drives.append(_Drive(name, top / each.path, clip, said))
        if planned:  # or the card may just be out
            self._spool.keep_notes("facts", folder.is_current)
            self._spool.keep_notes("clip", lambda name: self._once or name in planned)
        return sorted(drives, key=lambda drive: drive.clip.reading or math.inf)

    def _note_name(self, top: Path, path: str) -> str:
        return _digest(((top / path).relative_to(self._source.parent), *self._folder.stamps[path]))

    def _remembered(self, key: str, read: Callable[[], Facts]) -> Facts:
        self._alive()
        return self._spool.remembered("facts", key, read)

    def _take(self, drives: list[_Drive]) -> bool:
        """Whether any was still to be watched."""
        due = [(drive, note) for drive, note in self._noted(drives) if not note.done]
        for drive, note in due:
            with self._failing_alone(drive):
                self._watch(drive, note)
        return bool(due)

    def _correct(self, drives: list[_Drive]) -> bool:
        """Describes again each clip whose options or GPS have changed. Whether there was any.

        A run that ends asks about every clip, as `upload` does, since the server may lack it.
        """
        due = [
            drive
            for drive, note in self._noted(drives)
            if note.done
            and (drive.name not in self._told if self._once else note.said != drive.said)
        ]
        with suppress(AwayError):
            for drive in due if self._link.is_up_to_date() else ():
                self._alive()
                with self._failing_alone(drive):
                    self._describe(drive)
        return bool(due)

    def _noted(self, drives: list[_Drive]) -> list[tuple[_Drive, ClipNote]]:
        notes, failed = clip_notes(self._spool), self._failures if self._once else ()
        return [(d, notes.get(d.name, ClipNote())) for d in drives if d.name not in failed]

    @contextmanager
    def _failing_alone(self, drive: _Drive) -> Iterator[None]:
        try:
            yield
        except (InputError, RefusedError) as error:
            if isinstance(error, RefusedError) and not error.of_this_one:
                change_note(self._spool, drive.name, tries=0)
                raise
            self._fail(drive.name, f"{drive.clip.file.name}: {error}")
            change_note(self._spool, drive.name, done=True, said=drive.said)
        except (_StoppedError, SpoolError, ModelError, AwayError):  # no fault of the clip's
            with suppress(SpoolError):
                change_note(self._spool, drive.name, tries=0)
            raise
        except Exception as error:
            if not isinstance(error, OSError):
                log.exception("%s met an error", drive.clip.file.name)
            self._fail(drive.name, f"{drive.clip.file.name}: {error}")

    def _fail(self, name: str, problem: str) -> None:
        if not self._once and name not in self._failures:
            self._link.complain(problem)
        self._failures[name] = problem

    def _watch(self, drive: _Drive, before: ClipNote) -> None:
        link, note = self._link, partial(change_note, self._spool, drive.name)
        if before.tries >= MAX_TRIES:
            raise InputError(PASSED_OVER)
        self._wait_for_room()
        note(tries=before.tries + 1)
        origin = link.origin().model_copy(update={"clip": drive.name})
        with drive.path.open("rb") as file:
            execute = OpenFile(file, self._vision(), self._alive)
            run = self._last = begin(link, execute, origin, drive.clip, self._last)
            for warning in (*run.survey.warnings, *drive.clip.told.warnings):
                link.complain(f"{drive.clip.file.name}: {warning}")
            seating, self._clip_at = run.survey.seating, uptime()
            self._show("ok" if seating.driver else seating.absence or "no_face")
            claims = drive.clip.claims.but(overlay=run.survey.overlay.clocks)
            stretches = stretches_of(replace(drive.clip, claims=claims), file, run.survey.duration)

            def advance(index: int, sealed: bool) -> None:
                done = index + sealed == len(stretches)
                # What an earlier run sealed may have been described otherwise.
                said = "" if before.batches else drive.said
                note(batches=index + sealed, tries=int(not done), done=done, said=said)

            for index, stretch in list(enumerate(stretches))[before.batches :]:
                self._wait_for_room()
                spool_stretch(link, run, origin, stretch, partial(advance, index))
                link.send_soon()
        if not before.batches:
            self._told.add(drive.name)

    def _describe(self, drive: _Drive) -> None:
        """One that was read with another seat is watched again."""
        with drive.path.open("rb") as file:
            stretches = stretches_of(drive.clip, file, plan_video(file).duration)
        size = drive.path.stat().st_size // len(stretches)
        states = [self._link.describe(each.sha256, size, each.details) for each in stretches]
        # A recorder's old clip that the server lacks was deleted there, or is another fleet's.
        if any(s["state"] == "wanted" and (s["changed"] or self._once) for s in states):
            self._spool.drop_notes("clip", [drive.name])
            return
        if any(state["state"] == "corrected" for state in states):
            self._link.say(f"{drive.clip.file.name} is corrected")
        change_note(self._spool, drive.name, said=drive.said)
        self._told.add(drive.name)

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


def _digest(about: object) -> str:
    return digest(about, 24)
