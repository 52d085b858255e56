"""`gazeway upload`."""

import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from time import sleep

from gazeway_models.errors import GazewayError, InputError
from gazeway_service.cli import options
from gazeway_service.cli.terminal import out, progress_bar
from gazeway_service.schemas import wall_time
from gazeway_workers.cards.details import FileDetails, gist
from gazeway_workers.cards.folder import Folder
from gazeway_workers.cards.plan import CardOptions, Planned
from gazeway_workers.client import Api, AwayError, Json, RefusedError

QUIET_SECONDS = 3.0  # for which a watched file must not have grown
RETRY_SECONDS = 15.0
JOIN_SECONDS = 600.0  # that a gateway may take to join a large file's parts
BUSY_TRIES = 60
FAILED = "not sent"
_ACTIONS = {"sent": "sent", "unchanged": "already there", "corrected": "corrected"}
_CHANGES = {"named_driver": "driver", "vehicle_id": "vehicle", "started_at": "time", "gps": "speed"}

log = logging.getLogger(__name__)


@dataclass
class _Row:
    """One file, and what became of it."""

    planned: Planned
    action: str
    reason: str
    recording: Json = field(default_factory=dict)


@dataclass(frozen=True)
class CardUpload:
    place: Path
    card: CardOptions
    url: str
    key: str | None
    fields: Mapping[str, object]  # of every clip
    wait: bool
    dry_run: bool
    as_json: bool

    def once(self) -> None:
        (folder := Folder(self.place)).scan()
        try:
            with self._api() as api:
                rows = self._round(api, folder, {})
        except AwayError as error:
            raise GazewayError(f"{error} Run this again to carry on where it stopped.") from error
        if not rows:
            raise InputError(f"There are no video files in {self.place}.")
        self._report(rows)
        tried = [row for row in rows if row.planned.fate in ("to send", FAILED)]
        if failed := sum(row.action == FAILED or bool(row.recording.get("error")) for row in tried):
            raise GazewayError(f"{failed} of {len(tried)} clips failed.")
        if not tried and any(row.reason.endswith(" camera") for row in rows):
            raise GazewayError("No file is the cabin's. If another camera is, give --channel.")

    def watch(self) -> None:
        """A card may be taken out and the gateway may be away. A wrong key ends it."""
        folder, done, due = Folder(self.place), dict[str, object](), False
        with suppress(KeyboardInterrupt), self._api() as api:
            while True:
                try:
                    due = folder.scan(patiently=True) or due
                    if due and (rows := self._round(api, folder, done)):
                        self._report(rows)
                    due = False
                except (OSError, AwayError) as error:
                    log.warning("Trying again shortly: %s", error)
                    sleep(RETRY_SECONDS)
                sleep(QUIET_SECONDS)

    @contextmanager
    def _api(self) -> Iterator[Api | None]:
        options.time_zone(self.card.stated_zone)
        if self.key:
            with closing(Api(self.url, self.key, JOIN_SECONDS, BUSY_TRIES)) as api:
                yield api
        elif self.dry_run:
            yield None
        else:
            raise GazewayError("Give a key that may publish, as --key or GAZEWAY_API_KEY.")

    def _round(self, api: Api | None, folder: Folder, done: dict[str, object]) -> list[_Row]:
        """Of the files whose plan is not as it stands in `done`, which it brings up to date."""
        vehicle = {name: v for name, v in self.fields.items() if name == "vehicle_id" and v}
        settings = api.call("GET", "/imports", "positions", params=vehicle) if api else {}
        planned = folder.plan(replace(self.card, vehicle_zone=settings.get("time_zone")))
        ready = [each for each in planned if each.fate != "waiting"]
        now = {p.path: (folder.stamps[p.path], p.fate, p.clip and gist(p.clip)) for p in ready}
        new = (each for each in ready if done.get(each.path) != now[each.path])
        rows = [_Row(each, each.fate.replace("to send", "would send"), each.reason) for each in new]
        clips = [row for row in rows if row.planned.fate == "to send"]
        if api:
            self._send_all(api, folder, clips, settings["positions"])
        if api and self.wait and not self.dry_run:
            _wait_for(api, [row.recording for row in clips])
        done |= now
        for gone in done.keys() - folder.stamps.keys():
            del done[gone]
        return rows

    def _send_all(self, api: Api, folder: Folder, rows: list[_Row], positions: bool) -> None:
        given = {name: value for name, value in self.fields.items() if value is not None}
        with progress_bar() as bar:
            task = bar.add_task("Sending", total=len(rows))
            for index, row in enumerate(rows):
                assert row.planned.clip
                bar.update(task, description=f"Sending {row.planned.video.name}", completed=index)
                about = given | FileDetails.of(row.planned.clip, positions=positions).as_json()
                about |= {"triggered": self._is_triggered(row), "dry_run": self.dry_run}
                try:
                    with folder.path_of(row.planned).open("rb") as file:
                        sent = api.import_file(file, about, lambda part: bar.advance(task, part))
                    self._note(row, *sent)
                except (InputError, OSError, RefusedError) as error:
                    if isinstance(error, RefusedError) and not error.of_this_one:
                        raise
                    row.action, row.reason = FAILED, str(error)

    def _note(self, row: _Row, state: Json, resumed: float) -> None:
        row.recording, row.action = (
            state["recording"] or {},
            _ACTIONS.get(state["state"], row.action),
        )
        notes = [f"resumed at {resumed:.0%}"] * bool(resumed)
        if state["changed"]:
            row.action = "would correct" if self.dry_run else "corrected"
            notes.append("another " + ", ".join(_CHANGES.get(n, n) for n in state["changed"]))
        row.reason = "; ".join([row.reason, *notes])

    def _is_triggered(self, row: _Row) -> bool:
        is_event = row.planned.video.kind == "event" or bool(self.fields["triggered"])
        return row.planned.fate == "to send" and is_event

    def _report(self, rows: list[_Row]) -> None:
        files = list(map(self._shown, rows))
        if self.as_json:
            print(json.dumps({"files": files}), flush=True)
            return
        for file in files:  # not as a table, since a card's paths leave no room for one
            parts = file["started_at"], file["reason"], _result(file["recording"])
            out.print(f"{file['path']}: {file['action']} ({'; '.join(filter(None, parts))})")
        sent = sum(row.action in ("sent", "corrected") for row in rows)
        out.print(f"\nNew or changed on the gateway: {sent} of {len(rows)} files.")
        clips = (row.planned.clip for row in rows)
        for warning in {warning for clip in clips if clip for warning in clip.told.warnings}:
            out.print(f"\n{warning}")

    def _shown(self, row: _Row) -> Json:
        clip, stored = row.planned.clip, row.recording
        start = f"{wall_time(clip.started_at):%FT%TZ}" if clip and clip.started_at else None
        return {
            "path": row.planned.path,
            "action": row.action,
            "reason": row.reason,
            "started_at": stored["started_at"] if stored.get("dated") else start,
            "triggered": self._is_triggered(row),
            "recording": stored or None,
        }


def _wait_for(api: Api, recordings: list[Json]) -> None:
    with progress_bar() as bar:
        task = bar.add_task("Waiting for the results", total=len(recordings))
        for recording in recordings:
            while recording.get("status") in ("queued", "processing") or recording.get("rescoring"):
                sleep(0.2 * recording["rescoring"])
                recording |= api.call("GET", f"/recordings/{recording['id']}?wait=5", "status")
                if recording["status"] == "queued" and recording["warnings"]:
                    bar.update(task, description=recording["warnings"][-1])
                elif place := recording["queue_position"]:
                    bar.update(task, description=f"Number {place} in the fleet's queue")
            bar.advance(task)


def _result(recording: Json | None) -> str:
    if not recording or recording["status"] != "done":
        return recording["error"] or recording["status"] if recording else ""
    score, interval = recording["score"], recording["score_interval"]
    unknown = ", motion unknown" * recording["unknown_motion"]
    return "score {} ({} to {})".format(score, *interval) + unknown if interval else "no score"
