"""Sends a card's files to a gateway, in parts, from wherever the last try stopped."""

import hashlib
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import httpx

from gazeway_models.errors import GazewayError, InputError
from gazeway_service.cli.card import Entry

PART_BYTES = 4 * 2**20  # half a minute on a poor mobile link
BUSY_TRIES = 60
_ACTIONS = {"sent": "sent", "unchanged": "already there", "corrected": "corrected"}
_CHANGES = {"named_driver": "driver", "vehicle_id": "vehicle", "started_at": "time", "gps": "speed"}


class UnavailableError(GazewayError):
    """The gateway cannot take anything just now."""


class Sender:
    def __init__(self, client: httpx.Client, fields: Mapping[str, object], dry_run: bool) -> None:
        self._client, self._dry_run = client, dry_run
        self._fields = {name: value for name, value in fields.items() if value is not None}
        vehicle = {name: str(v) for name, v in self._fields.items() if name == "vehicle_id"}
        self.settings = self.call("GET", "/imports", params=vehicle)

    def send(self, entry: Entry, advance: Callable[[float], None]) -> None:
        """`advance` gets each part's share. Raises InputError for a fault of this one file."""
        with entry.path.open("rb") as file:
            path = f"/imports/{hashlib.file_digest(file, 'sha256').hexdigest()}"
            about = self._describe(entry, size := file.tell())
            state = self.call("PUT", path, json=about)
            resumed = received = state["received"]
            while state["state"] == "wanted" and not self._dry_run:
                file.seek(received)
                if part := file.read(min(PART_BYTES, max(0, size - received))):
                    self.call("PATCH", path, params={"offset": received}, content=part)
                    received += len(part)
                    advance(len(part) / size)
                elif (state := self.call("PUT", path, json=about))["state"] == "wanted":
                    raise InputError("It changed while it was being sent.")
        entry.recording = state["recording"] or {}
        entry.action = _ACTIONS.get(state["state"], "would send")
        notes = [f"resumed at {resumed / size:.0%}"] * bool(resumed)
        if state["changed"]:
            entry.action = "would correct" if self._dry_run else "corrected"
            notes.append("another " + ", ".join(_CHANGES.get(n, n) for n in state["changed"]))
        entry.reason = "; ".join(filter(None, [entry.reason, *notes]))

    def call(self, method: str, path: str, **request: Any) -> dict[str, Any]:
        for _ in range(BUSY_TRIES):
            response = self._client.request(method, path, **request)
            if response.status_code != 429:
                break
            with suppress(ValueError):
                time.sleep(min(60, float(response.headers.get("retry-after", 1))))
        if response.status_code in (408, 429, 502, 503, 504):
            raise UnavailableError(f"The server is busy ({response.status_code}); try again.")
        if "json" not in response.headers.get("content-type", ""):
            raise GazewayError(
                f"The server answered {response.status_code}, and not as Gazeway does."
            )
        if response.is_success:
            return dict(response.json())
        # Anything but a fault of this one file would meet every other file too.
        kind = InputError if response.status_code in (409, 413, 422) else GazewayError
        raise kind(response.json().get("detail", f"The server answered {response.status_code}."))

    def _describe(self, entry: Entry, size: int) -> dict[str, Any]:
        clip = entry.clip
        assert clip
        if not size:
            raise InputError("The file is empty.")
        if (speeds := clip.speeds) and not self.settings["positions"]:
            speeds = speeds.without_positions()
        return self._fields | {
            "file_name": entry.path.name.encode(errors="replace").decode()[-200:],
            "size": size,
            "claims": clip.claims.model_dump(mode="json", exclude_defaults=True),
            "triggered": self._fields.get("triggered") or clip.file.kind == "event",
            "speeds": speeds and speeds.model_dump(exclude_none=True),
            "dry_run": self._dry_run,
        }
