"""Sends the cabin's clips of an inbox's folders, and notes what the server was told of each.

A note is written after the server has answered, and the server knows a file by its bytes and
name. So a sender that is killed asks again, and neither loses a clip nor sends one twice.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from gazeway_models.errors import InputError
from gazeway_workers.cards.details import FileDetails, gist
from gazeway_workers.cards.folder import digest
from gazeway_workers.cards.inbox import Inbox, Tray
from gazeway_workers.cards.plan import CardOptions, Planned
from gazeway_workers.client import Api, AwayError, Json, RefusedError, path_of
from gazeway_workers.message import Message

FAILED = "not sent"
MAX_REFUSALS = 3  # of one file, since a refusal can come of a try that was cut off
_ACTIONS = {"sent": "sent", "unchanged": "already there", "corrected": "corrected"}
_CHANGES = {"named_driver": "driver", "vehicle_id": "vehicle", "started_at": "time", "gps": "speed"}

Progress = Callable[
    [str, float], None
]  # gets a clip's path, and the share of its folder that is done


@dataclass(slots=True)
class Handled:
    """What became of one file."""

    path: str
    action: str
    reason: str
    tried: bool = True  # or it was left out
    started_at: float | None = None
    triggered: bool = False
    warnings: tuple[str, ...] = ()
    recording: Json = field(default_factory=dict)


class _FileNote(Message):
    said: str = ""  # a digest of its plan
    sha256: str = ""  # once the server has it
    failure: str = ""  # while it is to be tried again
    refusals: int = 0


@dataclass(frozen=True)
class Sender:
    api: Api | None  # None for a dry run with no key
    inbox: Inbox
    card: CardOptions
    fields: Mapping[str, object]  # of every clip
    dry_run: bool
    news_only: bool  # whether it trusts its notes, where it otherwise asks about every clip

    def send(self, tray: Tray, progress: Progress) -> Iterator[Handled]:
        """In an inbox of many, a vehicle's own trouble stops no other."""
        try:
            if not self.news_only:
                tray.folder.scan()
            yield from self._round(tray, progress)
        except (OSError, InputError, RefusedError, AwayError) as error:
            if not tray.vehicle or (isinstance(error, AwayError) and error.status != 500):
                raise
            if self.api and isinstance(error, RefusedError):
                self.api.call("GET", "/imports", "positions")  # it raises if the key is at fault
            self.inbox.end(tray, settled=False)
            yield Handled(f"{tray.vehicle}/", FAILED, str(error))

    def _round(self, tray: Tray, progress: Progress) -> Iterator[Handled]:
        folder, notes = tray.folder, self.inbox.notes
        given = {name: value for name, value in self.fields.items() if value is not None}
        if tray.vehicle and folder.stamps:
            path_of("vehicle", tray.vehicle, "The name of a vehicle's folder")
            given["vehicle_id"] = tray.vehicle
        keys = {path: f"file {folder.id_of(path)}" for path in folder.stamps}
        noted = {
            path: _FileNote.model_validate_json(notes.note(tray.kind, key) or "{}")
            for path, key in keys.items()
        }
        options = self._options(given, {path for path, note in noted.items() if note.sha256})
        planned = folder.plan(options)
        settled = not folder.unreadable
        for index, each in enumerate(planned):
            if each.fate == "waiting":
                settled = False
                continue
            said = digest((self.inbox.terms, each.fate, each.clip and gist(each.clip)))
            note = before = noted[each.path]
            if note.said != said or not self.news_only:
                note = _FileNote(said=said, sha256=note.sha256)
            elif not note.failure:
                continue
            outcome = self._planned(tray, each)
            if self.api and each.clip and each.fate == "to send":
                about = given | FileDetails.of(each.clip, positions=options.positions).as_json()
                about |= {"triggered": outcome.triggered, "dry_run": self.dry_run}
                advance = partial(_advance, progress, outcome.path, index, len(planned))
                note = self._deliver(self.api, tray, each.path, about, note, outcome, advance)
            notes.set_note(tray.kind, keys[each.path], note.model_dump_json(exclude_defaults=True))
            settled &= not note.failure
            if not (self.news_only and outcome.reason == before.failure != ""):
                yield outcome
        notes.keep_notes(tray.kind, folder.is_current)
        self.inbox.end(tray, settled=settled)

    def _options(self, given: Json, sent: set[str]) -> CardOptions:
        vehicle = {name: value for name, value in given.items() if name == "vehicle_id" and value}
        told = self.api.call("GET", "/imports", "positions", params=vehicle) if self.api else {}
        zone, positions = told.get("time_zone"), told.get("positions", False)
        return replace(self.card, vehicle_zone=zone, positions=positions, sent=sent)

    def _planned(self, tray: Tray, planned: Planned) -> Handled:
        clip, is_cabin = planned.clip, planned.fate == "to send"
        return Handled(
            f"{tray.vehicle}/{planned.path}" if tray.vehicle else planned.path,
            "would send" if is_cabin else planned.fate,
            planned.reason,
            tried=is_cabin or planned.fate == FAILED,
            started_at=clip.started_at if clip else None,
            triggered=is_cabin and (planned.video.is_triggered or bool(self.fields["triggered"])),
            warnings=clip.told.warnings if clip else (),
        )

    def _deliver(
        self,
        api: Api,
        tray: Tray,
        path: str,
        about: Json,
        note: _FileNote,
        outcome: Handled,
        advance: Callable[[float], None],
    ) -> _FileNote:
        """Fills in `outcome`, and returns the next note. A known checksum spares reading it."""
        advance(0)
        try:
            size, resumed = tray.folder.stamps[path][0], 0.0
            state = api.describe(note.sha256, about | {"size": size}) if note.sha256 else None
            if state is None or state["state"] == "wanted":
                with tray.folder.place.file(path) as copy, copy.open("rb") as file:
                    state, resumed = api.import_file(file, about, advance)
        except (InputError, OSError, RefusedError) as error:
            if isinstance(error, RefusedError) and not error.of_this_one:
                raise
            outcome.action, outcome.reason = FAILED, str(error)
            refusals = note.refusals + (not isinstance(error, OSError))
            failure = outcome.reason if refusals < MAX_REFUSALS else ""
            return note.model_copy(update={"refusals": refusals, "failure": failure})
        outcome.recording = state["recording"] or {}
        outcome.action = _ACTIONS.get(state["state"], outcome.action)
        remarks = [f"resumed at {resumed:.0%}"] * bool(resumed)
        if state["changed"]:
            outcome.action = "would correct" if self.dry_run else "corrected"
            remarks.append("another " + ", ".join(_CHANGES.get(n, n) for n in state["changed"]))
        outcome.reason = "; ".join([outcome.reason, *remarks])
        return _FileNote(said=note.said, sha256=outcome.recording.get("sha256") or "")


def _advance(progress: Progress, path: str, index: int, count: int, share: float) -> None:
    progress(path, (index + share) / count)
