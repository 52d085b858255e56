"""`gazeway upload`."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from time import sleep

from gazeway_models.errors import GazewayError, InputError
from gazeway_service.cli import options
from gazeway_service.cli.terminal import progress_bar
from gazeway_service.cli.upload_report import Report
from gazeway_workers.blobs import StoreUnavailableError
from gazeway_workers.cards.folder import digest
from gazeway_workers.cards.inbox import Inbox, Tray
from gazeway_workers.cards.notes import NoteFile
from gazeway_workers.cards.places import place_at
from gazeway_workers.cards.plan import CardOptions
from gazeway_workers.cards.sender import Handled, Sender
from gazeway_workers.client import Api, AwayError, Json, RefusedError
from gazeway_workers.settings import WorkerSettings

RETRY_SECONDS = 15.0
JOIN_SECONDS = 600.0  # that a gateway may take to join a large file's parts
BUSY_TRIES = 60

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CardUpload:
    place: Path | str  # or an address in S3
    card: CardOptions
    url: str
    key: str | None
    fields: Mapping[str, object]  # of every clip
    wait: bool
    dry_run: bool
    as_json: bool
    by_vehicle: bool = False  # whether each subfolder is a vehicle

    def once(self) -> None:
        report, awaited = Report(self.as_json), list[Handled]()
        try:
            with self._sender(news_only=False) as sender:
                for outcome in _sent(sender, sender.inbox.trays()):
                    if self.wait and not self.dry_run and _is_under_way(outcome.recording):
                        awaited.append(_slim(outcome))
                    else:
                        report.add(outcome)
                if sender.api:
                    _report_when_ended(sender.api, awaited, report)
        except (AwayError, StoreUnavailableError) as error:
            raise GazewayError(f"{error} Run this again to carry on where it stopped.") from error
        if not report.files:
            where = "the subfolders of " * self.by_vehicle
            raise InputError(f"There are no video files in {where}{self.place}.")
        report.end()
        if report.failed:
            raise GazewayError(f"{report.failed} of {report.tried} clips failed.")
        if not report.tried and report.other_cameras:
            raise GazewayError("No file is the cabin's. If another camera is, give --channel.")

    def watch(self) -> None:
        """A card may be taken out and the gateway may be away. A wrong key ends it."""
        report, awaited = Report(self.as_json), deque[Handled]()
        with suppress(KeyboardInterrupt), self._sender(news_only=True) as sender:
            while True:
                try:
                    for tray in sender.inbox.due():
                        for outcome in _sent(sender, [tray]):
                            report.add(outcome)
                            if self._awaits_verdict(outcome.recording):
                                awaited.append(_slim(outcome))
                        report.end()
                    if sender.api:
                        _report_those_ended(sender.api, awaited, report)
                except (OSError, AwayError, StoreUnavailableError) as error:
                    log.warning("Trying again shortly: %s", error)
                    sleep(RETRY_SECONDS)
                report.end()
                sender.inbox.pause()

    def _awaits_verdict(self, recording: Json) -> bool:
        return self.wait and bool(recording.get("alarm")) and _is_under_way(recording)

    @contextmanager
    def _sender(self, news_only: bool) -> Iterator[Sender]:
        options.time_zone(self.card.stated_zone)
        if not (self.key or self.dry_run):
            raise GazewayError("Give a key that may publish, as --key or GAZEWAY_API_KEY.")
        with ExitStack() as stack:
            api = Api(self.url, self.key, JOIN_SECONDS, BUSY_TRIES) if self.key else None
            if api:
                stack.callback(api.close)
            notes = stack.enter_context(closing(NoteFile(self._notes_path())))
            terms = digest((self.key, self.card, sorted(self.fields.items())))
            inbox = Inbox(place_at(str(self.place)), self.by_vehicle, notes, terms)
            yield Sender(api, inbox, self.card, self.fields, self.dry_run, news_only)

    def _notes_path(self) -> Path | None:
        """Nothing of a single card stays on the machine that read it."""
        if self.dry_run or not self.by_vehicle:
            return None
        root = str(self.place).rstrip("/")
        where = root if root.startswith("s3://") else Path(self.place).resolve(), self.url
        return WorkerSettings().data_folder() / f"inbox-{digest(where)}.db"


def _sent(sender: Sender, trays: Iterable[Tray]) -> Iterator[Handled]:
    with progress_bar() as bar:
        task = bar.add_task("Reading", total=1)

        def show(path: str, share: float) -> None:
            bar.update(task, description=f"Sending {path}", completed=share)

        for tray in trays:
            yield from sender.send(tray, show)


def _slim(outcome: Handled) -> Handled:
    """Tens of thousands may wait."""
    return replace(outcome, recording={"id": outcome.recording["id"]})


def _is_under_way(recording: Json) -> bool:
    return recording.get("status") in ("queued", "processing") or bool(recording.get("rescoring"))


def _fetch(api: Api, outcome: Handled, wait: int) -> Json:
    """Empty if it has been deleted or replaced meanwhile."""
    try:
        return api.call("GET", f"/recordings/{outcome.recording['id']}?wait={wait}", "status")
    except RefusedError as error:
        if error.status != 404:
            raise
        return {}


def _report_when_ended(api: Api, awaited: list[Handled], report: Report) -> None:
    """Each is fetched again at the end, since a later clip can change an earlier one's result."""
    with progress_bar() as bar:
        task = bar.add_task("Waiting for the results", total=len(awaited))

        def ended(outcome: Handled) -> Json:
            while _is_under_way(recording := _fetch(api, outcome, 5)):
                sleep(0.2 * recording["rescoring"])
                if recording["status"] == "queued" and recording["warnings"]:
                    bar.update(task, description=recording["warnings"][-1])
                elif place := recording["queue_position"]:
                    bar.update(task, description=f"Number {place} in the fleet's queue")
            return recording

        for outcome in awaited:
            ended(outcome)
            bar.advance(task)
    for outcome in awaited:
        report.add(replace(outcome, recording=ended(outcome)))


def _report_those_ended(api: Api, awaited: deque[Handled], report: Report) -> None:
    """They end in about the order in which they came."""
    while awaited and not _is_under_way(recording := _fetch(api, awaited[0], 0)):
        report.add(replace(awaited.popleft(), action="judged", recording=recording))
