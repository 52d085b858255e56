"""`gazeway upload`."""

import json
import logging
from collections.abc import Mapping, Set
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import sleep
from typing import Any

import httpx

from gazeway_models.errors import GazewayError, InputError
from gazeway_service.cli import options
from gazeway_service.cli.card import FAILED, Entry, Selection, plan, stamp
from gazeway_service.cli.sender import Sender, UnavailableError
from gazeway_service.cli.terminal import out, progress_bar
from gazeway_service.schemas import wall_time
from gazeway_workers.cards.names import list_card

QUIET_SECONDS = 3.0  # for which a watched file must not have grown
RETRY_SECONDS = 15.0
_NO_ANSWER = httpx.TransportError, httpx.InvalidURL, UnicodeError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Upload:
    selection: Selection
    url: str
    key: str | None
    fields: Mapping[str, object]
    timezone: str | None
    wait: bool
    dry_run: bool
    as_json: bool

    def once(self) -> None:
        self.selection.folder.stat()
        if not list_card(self.selection.folder):
            raise InputError(f"There are no video files in {self.selection.folder}.")
        try:
            entries = self._round()
        except _NO_ANSWER as error:
            raise GazewayError(
                f"No answer from {self.url} ({error}); run this again to carry on where it stopped."
            ) from error
        self._report(entries)
        tried = [entry for entry in entries if entry.clip or entry.action == FAILED]
        if failed := sum(e.action == FAILED or bool(e.recording.get("error")) for e in tried):
            raise GazewayError(f"{failed} of {len(tried)} clips failed.")
        if not tried and any(entry.reason.endswith(" camera") for entry in entries):
            raise GazewayError("No file is the cabin's. If another camera is, give --channel.")

    def watch(self) -> None:
        """A card may be taken out and the gateway may be away. A wrong key ends it."""
        seen: dict[Path, tuple[int, int]] = {}
        done: dict[Path, tuple[int, int]] = {}
        with suppress(KeyboardInterrupt):
            while True:
                try:
                    now = {file.path: stamp(file.path) for file in list_card(self.selection.folder)}
                    whole = {path for path in now if seen.get(path) == now[path]}
                    if new := {path for path in whole if done.get(path) != now[path]}:
                        self._report(self._round(new, growing=now.keys() - whole))
                    seen, done = now, {path: now[path] for path in whole}
                except (OSError, httpx.TransportError, UnavailableError) as error:
                    log.warning("Trying again shortly: %s", error)
                    sleep(RETRY_SECONDS)
                sleep(QUIET_SECONDS)

    def _round(
        self, only: set[Path] | None = None, growing: Set[Path] = frozenset()
    ) -> list[Entry]:
        options.time_zone(self.timezone)
        if not (self.key or self.dry_run):
            raise GazewayError("Give a key that may publish, as --key or GAZEWAY_API_KEY.")
        headers = {"Authorization": f"Bearer {self.key}"}
        with httpx.Client(base_url=self.url, headers=headers, timeout=600) as client:
            sender = Sender(client, self.fields, self.dry_run) if self.key else None
            zone = sender.settings["time_zone"] if sender else None
            files = [f for f in list_card(self.selection.folder) if f.path not in growing]
            planned = plan(self.selection, files, self.timezone, zone)
            entries = [e for e in planned if not only or e.path in only]
            clips = [entry for entry in entries if entry.clip]
            for entry in clips:
                entry.action, entry.reason = "would send", _why(entry)
            if sender:
                _send_all(sender, clips)
            if sender and self.wait and not self.dry_run:
                _wait_for(sender, [entry.recording for entry in clips])
        return entries

    def _report(self, entries: list[Entry]) -> None:
        rows = [self._row(entry) for entry in entries]
        if self.as_json:
            print(json.dumps({"files": rows}), flush=True)
            return
        for row in rows:  # not as a table, since a card's paths leave no room for one
            parts = row["started_at"], row["reason"], _result(row["recording"])
            out.print(f"{row['path']}: {row['action']} ({'; '.join(filter(None, parts))})")
        sent = sum(entry.action in ("sent", "corrected") for entry in entries)
        out.print(f"\nNew or changed on the gateway: {sent} of {len(entries)} files.")
        for warning in {w for entry in entries if entry.clip for w in entry.clip.told.warnings}:
            out.print(f"\n{warning}")

    def _row(self, entry: Entry) -> dict[str, Any]:
        clip, folder, stored = entry.clip, self.selection.folder, entry.recording
        start = f"{wall_time(clip.started_at):%FT%TZ}" if clip and clip.started_at else None
        return {
            "path": entry.path.relative_to(folder if folder.is_dir() else folder.parent).as_posix(),
            "action": entry.action,
            "reason": entry.reason,
            "started_at": stored["started_at"] if stored.get("dated") else start,
            "triggered": bool(clip and (clip.file.kind == "event" or self.fields["triggered"])),
            "recording": stored or None,
        }


def _why(entry: Entry) -> str:
    clip = entry.clip
    assert clip
    source = "GPS" if clip.claims.gps else "the camera's clock"
    when = f"dated by {source}" if clip.started_at else "no sure time, so dated at its upload"
    kind = ["an event clip"] * (clip.file.kind == "event")
    return "; ".join([*kind, when, *["no speed"] * (clip.speeds is None)])


def _send_all(sender: Sender, entries: list[Entry]) -> None:
    with progress_bar() as bar:
        task = bar.add_task("Sending", total=len(entries))
        for index, entry in enumerate(entries):
            bar.update(task, description=f"Sending {entry.path.name}", completed=index)
            try:
                sender.send(entry, lambda share: bar.advance(task, share))
            except (InputError, OSError) as error:
                entry.action, entry.reason = FAILED, str(error)


def _wait_for(sender: Sender, recordings: list[dict[str, Any]]) -> None:
    with progress_bar() as bar:
        task = bar.add_task("Waiting for the results", total=len(recordings))
        for recording in recordings:
            while recording.get("status") in ("queued", "processing") or recording.get("rescoring"):
                sleep(0.2 * recording["rescoring"])
                recording |= sender.call("GET", f"/recordings/{recording['id']}?wait=5")
                if recording["status"] == "queued" and recording["warnings"]:
                    bar.update(task, description=recording["warnings"][-1])
                elif place := recording["queue_position"]:
                    bar.update(task, description=f"Number {place} in the fleet's queue")
            bar.advance(task)


def _result(recording: dict[str, Any] | None) -> str:
    if not recording or recording["status"] != "done":
        return recording["error"] or recording["status"] if recording else ""
    score, interval = recording["score"], recording["score_interval"]
    unknown = ", motion unknown" * recording["unknown_motion"]
    return "score {} ({} to {})".format(score, *interval) + unknown if interval else "no score"
