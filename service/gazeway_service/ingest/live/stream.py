"""One live stream, from its first frame to its last save."""

import asyncio
import logging
import time
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter, ValidationError
from starlette.concurrency import run_in_threadpool

from gazeway_models.attention.spans import Span
from gazeway_models.errors import InputError, describe
from gazeway_models.observation import Observation
from gazeway_models.zones.profile import Profile
from gazeway_service.ingest.live.bus import (
    Bus,
    Message,
    driver_channel,
    stream_channel,
    vehicle_channel,
)
from gazeway_service.ingest.live.frames import FrameFlow
from gazeway_service.ingest.live.guide import Guide
from gazeway_service.ingest.live.handover import Hosts
from gazeway_service.ingest.live.messages import Calibrate, SetSpeed, State
from gazeway_service.ingest.live.peer import Peer
from gazeway_service.ingest.live.recorder import Cuts, Progress, Recorder
from gazeway_service.ingest.live.relay import Relay
from gazeway_service.ingest.live.schedule import Schedule
from gazeway_service.scoring.calibration import CalibrationRequest, store_calibration
from gazeway_service.store import keys, profiles
from gazeway_service.store.database import DATABASE_AWAY, Database
from gazeway_service.store.fleets import Rules
from gazeway_service.store.tables import Key, Recording
from gazeway_workers.live.decision import LiveDecision
from gazeway_workers.live.pictures import KEPT_SECONDS
from gazeway_workers.live.session import LiveSession
from gazeway_workers.queue.base import QueueUnavailableError

SAVE_SECONDS = 5.0
LAST_SAVE_TRIES = 6  # so that the end of a drive outlasts a restart of the database
SILENT_SECONDS = 1.0  # without a decision, after which the state is `unknown`
GONE_SECONDS = 30.0  # without a frame, after which the peer has vanished
MAX_SECONDS = 12 * 3600.0
BROKEN = "The server met an error; its log has the details."
_COMMANDS: TypeAdapter[SetSpeed | Calibrate] = TypeAdapter(SetSpeed | Calibrate)

log = logging.getLogger(__name__)


class Stream:
    def __init__(
        self,
        database: Database,
        bus: Bus,
        relay: Relay,
        hosts: Hosts,
        peer: Peer,
        key: Key,
        recording: Recording,
        schedule: Schedule,
        rules: Rules,
    ) -> None:
        self._database, self._bus, self._peer = database, bus, peer
        self._key, self._recording = key, recording
        self._schedule = schedule
        self._driver_id, prior = schedule.first
        self._flow = FrameFlow(relay, hosts, recording, rules.options.evidence, peer.ask_for_key)
        self._live = LiveSession(prior, rules.zones, rules.policy)
        self._guide = Guide(rules.zones)
        self._recorder = Recorder(database, recording, rules)
        self._evidence = rules.options.evidence
        self._unsaved: list[Span] = []
        self._cuts: Cuts = {}
        self._decided = time.monotonic()
        self._interruption: str | None = None
        self._save_now = asyncio.Event()
        self._tasks: set[asyncio.Task[Any]] = set()
        self._about = {"recording_id": recording.id}
        peer.on_message = self._on_message

    def stop(self, interruption: str | None = None) -> None:
        """`interruption` is the cause, if it lies with us."""
        if not self._peer.ended.is_set():
            self._interruption = interruption
        self._peer.ended.set()

    async def run(self) -> None:
        receiving = self._spawn(self._receive())
        for work in (self._flow.deliver(self._decide), self._watch_silence(), self._obey()):
            self._spawn(work)
        saving = asyncio.create_task(self._keep_saving())
        try:
            await self._peer.ended.wait()
            receiving.cancel()
            with suppress(TimeoutError):  # the frames in flight still count
                await asyncio.wait_for(self._flow.idle.wait(), 1)
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
            self._save_now.set()
            await saving
            await self._save_last()
            self._say({"type": "ended", **self._about, "error": self._interruption}, True)
        finally:
            self._flow.close()
            await self._peer.close()

    def _spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        def finished(task: asyncio.Task[Any]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (error := task.exception()):
                log.error("A stream failed", exc_info=error, extra=self._about)
                self.stop(BROKEN)

        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(finished)
        return task

    async def _receive(self) -> None:
        await self._peer.receive(self._flow.put)
        self.stop()

    def _decide(self, seen: Observation) -> None:
        live, alert = self._live, self._live.alert
        at = (self._flow.started_at or 0) + seen.t
        if change := self._schedule.change_at(at, self._driver_id):
            self._driver_id, prior = change
            self._unsaved += live.change_driver(prior, seen.t)
        self._guide.see(seen)
        self._unsaved += live.see(seen, calibrating=self._guide.active)
        if live.alert != alert:
            self._save_now.set()
        self._say_state(live.decision())
        self._decided = time.monotonic()

    async def _watch_silence(self) -> None:
        flow = self._flow
        while time.monotonic() - flow.received < GONE_SECONDS and self._live.t < MAX_SECONDS:
            await asyncio.sleep(
                max(SILENT_SECONDS / 4, self._decided + SILENT_SECONDS - time.monotonic())
            )
            if time.monotonic() - self._decided > SILENT_SECONDS:
                self._say_state(self._live.decision(time.time() - (flow.started_at or time.time())))
        self.stop()

    def _say_state(self, decision: LiveDecision) -> None:
        state = State.of_decision(decision, self._recording.id, self._driver_id)
        self._say(state.model_dump(mode="json"), keep=True)

    def _say(self, message: Message, keep: bool = False) -> None:
        self._peer.send(message)
        row = self._recording
        for channel, name in ((driver_channel, self._driver_id), (vehicle_channel, row.vehicle_id)):
            if name:
                self._bus.post(channel(row.fleet_id, name), message, keep)

    async def _keep_saving(self) -> None:
        while not self._peer.ended.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._save_now.wait(), SAVE_SECONDS)
            self._save_now.clear()
            await self._save(last=False)

    async def _save_last(self) -> None:
        try:
            if self._live.t:
                self._unsaved += self._live.finish()
        except Exception:
            log.exception("A stream's last frames failed", extra=self._about)
        for _ in range(LAST_SAVE_TRIES):
            if await self._save(last=True):
                return
            await asyncio.sleep(SAVE_SECONDS)
        self._interruption = self._interruption or "The end of the stream could not be saved."

    async def _save(self, last: bool) -> bool:
        """If it fails the driver is still warned, and the next save catches up."""
        live, spans = self._live, list(self._unsaved)
        try:
            progress = Progress(
                spans,
                live.glances(),
                live.events(),
                live.fit,
                live.speed.applied(),
                self._flow.started_at or self._recording.started_at,
                self._flow.seating.driver,
                last,
                self._driver_id,
                self._flow.failed,
                self._interruption,
            )
            if spans and self._evidence != "off":
                await self._cut_evidence()
            progress = replace(progress, cuts=self._cuts)
            allowed = await run_in_threadpool(self._reread)
            raised = await run_in_threadpool(self._recorder.save, progress)
        except Exception as error:
            trace = None if isinstance(error, DATABASE_AWAY) else error
            log.warning("A stream could not be saved", exc_info=trace, extra=self._about)
            return False
        del self._unsaved[: len(spans)]
        self._cuts = {}
        if raised is None:
            self.stop("Its recording was deleted, or ended elsewhere.")
        elif not allowed:
            self.stop("Its key was revoked.")
        for event in raised or ():
            self._say({"type": "event", "event": event.model_dump(mode="json")})
        return True

    async def _cut_evidence(self) -> None:
        for wanted in self._live.take_moments(KEPT_SECONDS):
            clip = bool(wanted.event) and self._evidence == "clip"
            if files := await self._flow.cut(wanted.moment.t, wanted.reach, clip):
                self._cuts[wanted] = files

    def _reread(self) -> bool:
        """Pick up new assignments, and a forest that has grown. False if the key was revoked."""
        with self._database.read() as session:
            if self._live.prior.awaits_training:
                self._live.prior = profiles.prior_for(session, self._recording, self._driver_id)
            self._schedule.read(session, self._driver_id)
            return keys.still_valid(session, self._key.id)

    async def _obey(self) -> None:
        """Commands from the API, which may have reached another gateway."""
        ended = self._peer.ended  # Redis's client can swallow a cancellation as it reconnects
        while not ended.is_set():
            try:
                async with self._bus.listen(stream_channel(self._recording.id)) as receive:
                    while not ended.is_set():
                        if command := await receive(10):
                            await self.command(command)
            except QueueUnavailableError:
                pass
            except Exception:
                log.exception("A command to a stream failed", extra=self._about)
            await asyncio.sleep(1)

    async def command(self, command: Message) -> None:
        if command["type"] == "stop":
            self.stop()
        elif command["type"] == "candidates":
            await self._peer.add_candidates(command["lines"])
        else:
            self._spawn(self._calibrate(Calibrate.model_validate(command)))

    def _on_message(self, text: str | bytes) -> None:
        try:
            command = _COMMANDS.validate_json(text)
        except ValidationError as error:
            self._peer.send({"type": "error", "detail": describe(error.errors())})
            return
        if isinstance(command, SetSpeed):
            self._live.set_speed(command.speed_kmh)
        elif keys.allows(self._key, "calibrate"):
            self._spawn(self._calibrate(command))
        else:  # or a driver could teach it that their lap is the road
            self._peer.send(
                {"type": "error", "detail": "This needs a key with the scope `calibrate`."}
            )

    async def _calibrate(self, request: Calibrate) -> None:
        if self._guide.active:
            self._peer.send({"type": "error", "detail": "A calibration is already under way."})
            return

        def store(seen: list[Observation], wanted: CalibrationRequest) -> tuple[Profile, Message]:
            with self._database.write(self._recording.fleet_id) as session:
                row = store_calibration(
                    session, session.get_one(Recording, self._recording.id), driver_id, seen, wanted
                )
                return row.whole(), {"profile_id": row.id, "quality": row.quality, "error": None}

        self._guide.active, driver_id = True, self._driver_id
        try:
            if not driver_id:
                raise InputError(
                    "Nobody is assigned to this vehicle now, so assign its driver first."
                )
            if (self._live.speed.at(self._live.t) or 0) > 0:
                raise InputError("Park the car before calibrating.")
            seen, labels = await self._guide.run(request, self._say)
            profile, outcome = await run_in_threadpool(
                store, seen, CalibrationRequest(labels=labels)
            )
            self._live.start_from(profile)
        except InputError as error:
            outcome = {"profile_id": None, "quality": None, "error": str(error)}
        except Exception:
            log.exception("A calibration failed", extra=self._about)
            outcome = {"profile_id": None, "quality": None, "error": BROKEN}
        self._guide.active = False
        self._say({"type": "calibration", **outcome})
