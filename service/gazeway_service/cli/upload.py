"""`gazeway upload`."""

import hashlib
import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import httpx

from gazeway_models.errors import GazewayError, InputError
from gazeway_service.cli.terminal import out, progress_bar, show, table
from gazeway_workers.video.container import open_video

SUFFIXES = {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".ts", ".mts", ".m2ts"}
# 20260504_083000, 2026-05-04 08.30.00, 2026_0504_083000, 20260504083000 and the like
_LONG_DATE = re.compile(
    r"(?<!\d)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)\D{0,4}(\d\d)[-_.:h]?(\d\d)[-_.:m]?(\d\d)(Z\b)?"
)
_SHORT_DATE = re.compile(
    r"(?<!\d)(\d\d)(\d\d)(\d\d)[-_](\d\d)(\d\d)(\d\d)(?!\d)()"
)  # 260504_083000
EARLIEST = datetime(2005, 1, 1, tzinfo=UTC)  # a camera that lost its clock starts before this


def run(
    folder: Path,
    url: str,
    key: str,
    owner: str,
    fields: Mapping[str, object],
    timezone: str | None,
    wait: bool,
) -> None:
    clips, zone = find_clips(folder), _zone(timezone)
    form = {name: str(value) for name, value in fields.items() if value is not None}
    path = f"{owner}/recordings"
    sent: dict[Path, tuple[str, dict[str, Any]]] = {}
    try:
        with (
            httpx.Client(
                base_url=url, headers={"Authorization": f"Bearer {key}"}, timeout=90
            ) as client,
            progress_bar() as bar,
        ):
            task = bar.add_task("Sending", total=sum(clip.stat().st_size for clip in clips))
            for clip in clips:
                bar.update(task, description=f"Sending {clip.name}")
                try:
                    sent[clip] = _send(client, path, clip, form, zone)
                except (InputError, OSError) as error:
                    sent[clip] = "not sent", {"error": str(error)}
                bar.advance(task, clip.stat().st_size)
            bar.reset(task, description="Waiting for the results", total=len(sent))
            for _, recording in sent.values() if wait else ():
                while recording.get("status") in ("queued", "processing"):
                    recording |= _json(client.get(f"/recordings/{recording['id']}?wait=5"))
                    if recording["status"] == "queued" and recording["warnings"]:
                        bar.update(task, description=recording["warnings"][-1])
                    elif place := recording["queue_position"]:
                        bar.update(task, description=f"Number {place} in the fleet's queue")
                bar.advance(task)
    except (httpx.TransportError, httpx.InvalidURL, UnicodeError) as error:
        raise GazewayError(
            f"No answer from {url} ({error}); run this again to carry on where it stopped."
        ) from error
    _summarise(folder, sent)


def find_clips(folder: Path) -> list[Path]:
    folder.stat()
    if folder.is_file():
        return [folder]
    clips = [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in SUFFIXES and path.is_file()
        # Cards collect hidden folders of rubbish, and macOS's ._ twin of each file.
        if not any(part.startswith((".", "$")) for part in path.relative_to(folder).parts)
    ]
    if not clips:
        raise InputError(f"There are no video files in {folder}.")
    return clips


def start_time(clip: Path, zone: tzinfo | None) -> datetime | None:
    """From the name, where cameras are most careful with it, or else the file's own tag.

    Never from the time of modification: copying changes it, and a wrong time would join clips.
    """
    with clip.open("rb") as file, open_video(file) as (container, _):
        tagged = {name.lower(): value for name, value in container.metadata.items()}
    candidates = []
    for match in filter(None, (_LONG_DATE.search(clip.stem), _SHORT_DATE.search(clip.stem))):
        year, month, day, hour, minute, second, utc = match.groups("")
        candidates.append(f"20{year[-2:]}-{month}-{day}T{hour}:{minute}:{second}{utc}")
    for text in (*candidates, tagged.get("creation_time", "")):
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            continue
        moment = moment.replace(tzinfo=moment.tzinfo or zone)
        if moment.year > 2000 and EARLIEST < moment.astimezone() < datetime.now(UTC) + timedelta(1):
            return moment.astimezone(moment.tzinfo)
    return None


def _send(
    client: httpx.Client, path: str, clip: Path, form: dict[str, str], zone: tzinfo | None
) -> tuple[str, dict[str, Any]]:
    started_at = start_time(clip, zone)
    with clip.open("rb") as file:
        found = client.get(path, params={"sha256": hashlib.file_digest(file, "sha256").hexdigest()})
        for earlier in [] if found.status_code == 404 else _json(found)["items"]:
            same_time = not (
                started_at and earlier["dated"]
            ) or started_at == datetime.fromisoformat(earlier["started_at"])
            if earlier["status"] != "failed" and same_time:
                return "already there", earlier
        file.seek(0)
        dated = {"started_at": started_at.isoformat()} if started_at else {}
        return "sent", _json(client.post(path, data=form | dated, files={"video": ("clip", file)}))


def _json(response: httpx.Response) -> dict[str, Any]:
    if "json" not in response.headers.get("content-type", ""):
        raise GazewayError(f"The server answered {response.status_code}, and not as Gazeway does.")
    if response.is_success:
        return dict(response.json())
    # Anything but a fault of this one file would meet every other file too.
    kind = InputError if response.status_code == 413 else GazewayError
    raise kind(response.json().get("detail", f"The server answered {response.status_code}."))


def _zone(name: str | None) -> tzinfo | None:
    try:
        return ZoneInfo(name) if name else None
    except (KeyError, ValueError, OSError) as error:
        raise InputError(f"--timezone must be like Europe/Berlin, not {name!r}.") from error


def _summarise(folder: Path, sent: dict[Path, tuple[str, dict[str, Any]]]) -> None:
    results = table("Clip", "Start", "Upload", "Result")
    for clip, (action, recording) in sent.items():
        result = recording["error"] or recording["status"]
        if recording.get("status") == "done":
            score, interval = recording["score"], recording["score_interval"]
            result = "score {} ({} to {})".format(score, *interval) if interval else "no score"
        start = recording["started_at"] if recording.get("dated") else "unknown"
        results.add_row(str(clip.relative_to(folder.parent)), start, action, result)
    show(results)
    if any(recording.get("dated") is False for _, recording in sent.values()):
        out.print("\nClips with no time in their name or tags are dated at their upload.")
    if failed := sum(recording["error"] is not None for _, recording in sent.values()):
        raise GazewayError(f"{failed} of {len(sent)} clips failed.")
