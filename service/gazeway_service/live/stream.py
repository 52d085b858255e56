"""One live stream, from its first frame to its last save."""

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from av import VideoFrame
from pydantic import TypeAdapter, ValidationError
from sqlalchemy.exc import SQLAlchemyError

from gazeway_models.attention.spans import NO_FRAMES, Span
from gazeway_models.errors import InputError, describe
from gazeway_models.observation import Observation, tick_of
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.reader import Reading
from gazeway_models.zones.sets import UNKNOWN
from gazeway_service.live.board import Message, driver_channel, stream_channel
from gazeway_service.live.guiding import Guide
from gazeway_service.live.judge import Judge
from gazeway_service.live.messages import Calibrate, SetSpeed, State
from gazeway_service.live.peer import Peer
from gazeway_service.live.recorder import Progress, Recorder
from gazeway_service.live.watching import Watcher
from gazeway_service.pipeline.calibrating import CalibrationRequest, store_calibration
from gazeway_service.store import keys, profiles
from gazeway_service.store.fleets import Rules
from gazeway_service.store.tables import Key, Recording
from gazeway_workers.frames import FrameResult
from gazeway_workers.queue.base import QueueUnavailableError
from gazeway_workers.queue.live import STALE_SECONDS
from gazeway_workers.watcher import STEADY_FPS

if TYPE_CHECKING:
    from gazeway_service.live.hub import Hub

IN_FLIGHT = 2  # frames of each stream, so that overload thins all streams alike
SAVE_SECONDS = 5.0
SILENT_SECONDS = 1.0  # without a decision, after which the state is `unknown`
GONE_SECONDS = 30.0  # without a frame, after which the peer has vanished
MAX_SECONDS = 12 * 3600.0
EVIDENCE_FRAMES = 80
_COMMANDS: TypeAdapter[SetSpeed | Calibrate] = TypeAdapter(SetSpeed | Calibrate)

Answer = tuple[FrameResult | None, np.ndarray]

log = logging.getLogger(__name__)


class Stream:
    def __init__(
        self, hub: "Hub", peer: Peer, key: Key, recording: Recording, prior: Profile, rules: Rules
    ) -> None:
        self._hub, self._peer, self._key, self._recording = hub, peer, key, recording
        self._channel = driver_channel(recording.fleet_id, recording.driver_id)
        self._watcher = Watcher(recording, hub.id)
        self._judge = Judge(prior, rules)
        self._guide = Guide(rules.zones)
        self._recorder = Recorder(hub.database, recording, rules)
        self._answers: asyncio.Queue[tuple[float, asyncio.Task[Answer]]] = asyncio.Queue()
        self._in_flight = 0
        self._unsaved: list[Span] = []
        self._pictures: deque[tuple[float, bytes]] = deque(maxlen=EVIDENCE_FRAMES)
        self._started_at: float | None = None
        self._received = self._decided = time.monotonic()
        self._save_now = asyncio.Event()
        self._tasks: set[asyncio.Task[Any]] = set()
        peer.on_message = self._on_message

    def stop(self) -> None:
        self._peer.ended.set()

    async def run(self) -> None:
        for work in (self._receive(), self._decide(), self._watch_silence(), self._obey()):
            self._spawn(work)
        saving = asyncio.create_task(self._keep_saving())
        await self._peer.ended.wait()
        with suppress(TimeoutError):  # the frames in flight still count
            await asyncio.wait_for(self._answers.join(), 1)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._save_now.set()
        await saving
        if self._judge.t:
            self._unsaved += self._judge.monitor.finish(self._judge.t + 1 / STEADY_FPS)
        await self._save(last=True)
        await self._say({"type": "ended", "recording_id": self._recording.id}, keep=True)
        await self._peer.close()

    def _spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        def finished(task: asyncio.Task[Any]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (error := task.exception()):
                log.error("Stream %s failed", self._recording.id, exc_info=error)
                self.stop()

        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(finished)
        return task

    async def _receive(self) -> None:
        last_tick, usual_delay = -1, math.inf
        async for t, frame in self._peer.frames():
            self._received = time.monotonic()
            self._started_at = self._started_at or round(time.time(), 3)
            if (tick := tick_of(t, STEADY_FPS)) <= last_tick:
                continue
            last_tick = tick
            # The shortest delay so far, which creeps up for a slow clock or a longer route.
            delay = self._received - t
            usual_delay = min(delay, usual_delay + 0.002)
            if self._in_flight >= IN_FLIGHT or delay - usual_delay > STALE_SECONDS:
                self._hub.count("dropped")
                continue
            self._in_flight += 1
            self._answers.put_nowait((self._received, self._spawn(self._ask(round(t, 3), frame))))
        self.stop()

    async def _ask(self, t: float, frame: VideoFrame) -> Answer:
        jpeg, grey = await asyncio.to_thread(self._watcher.compress, frame)
        self._pictures.append((t, jpeg))
        return await self._hub.ask(self._watcher.job(t, jpeg)), grey

    async def _decide(self) -> None:
        """Takes the answers in the order of their frames, whichever worker was first."""
        judge = self._judge
        while True:
            received, answer = await self._answers.get()
            result, grey = await answer
            self._in_flight -= 1
            self._hub.count("analysed" if result else "dropped")
            if result:
                seen, alert = self._watcher.observation(result, grey), judge.monitor.rules.alert
                self._guide.see(seen)
                self._unsaved += judge.push(seen, calibrating=self._guide.active)
                await self._say_state(seen.t, judge.monitor.reader.latest(), received)
                if judge.monitor.rules.alert != alert:
                    self._save_now.set()
                if recent := judge.due_for_fitting():
                    self._spawn(self._refit(recent))
            self._answers.task_done()

    async def _refit(self, recent: list[Observation]) -> None:
        prior = self._judge.prior
        fit = await asyncio.to_thread(self._judge.refit, recent)
        if self._judge.prior is prior:  # no calibration came between
            self._judge.use(fit)

    async def _watch_silence(self) -> None:
        while time.monotonic() - self._received < GONE_SECONDS and self._judge.t < MAX_SECONDS:
            await asyncio.sleep(SILENT_SECONDS / 4)
            if time.monotonic() - self._decided > SILENT_SECONDS:
                t = time.time() - (self._started_at or time.time())
                await self._say_state(t, None, None)
        self.stop()

    async def _say_state(self, t: float, reading: Reading | None, received: float | None) -> None:
        reading = reading or Reading(Observation(t), UNKNOWN, reason=NO_FRAMES)
        alert, profile = self._judge.monitor.rules.alert, self._judge.fit.profile
        state = State.now(self._recording.id, t, reading, alert, profile.calibration)
        if received:
            self._decided = time.monotonic()
            self._hub.latency.observe(self._decided - received)
        await self._say(state.model_dump(mode="json"), keep=True)

    async def _say(self, message: Message, keep: bool = False) -> None:
        self._peer.send(message)
        with suppress(QueueUnavailableError):
            await self._hub.board.publish(self._channel, message, keep)

    async def _keep_saving(self) -> None:
        while not self._peer.ended.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._save_now.wait(), SAVE_SECONDS)
            self._save_now.clear()
            await self._save(last=False)

    async def _save(self, last: bool) -> None:
        judge, spans = self._judge, list(self._unsaved)
        glances = judge.monitor.glances.glances
        progress = Progress(
            spans,
            [*glances[:-1], *map(replace, glances[-1:])],  # the last one is still growing
            judge.monitor.rules.events(),
            judge.fit,
            judge.speeds(),
            self._started_at or self._recording.started_at,
            self._watcher.seating.driver,
            list(self._pictures),
            last,
        )
        try:
            allowed = await asyncio.to_thread(self._reread)
            raised = await asyncio.to_thread(self._recorder.save, progress)
        except SQLAlchemyError as error:  # the driver is still warned, and the next save catches up
            log.warning(
                "Stream %s could not be saved: %s", self._recording.id, type(error).__name__
            )
            return
        del self._unsaved[: len(spans)]
        if raised is None or not allowed:
            self.stop()
        for event in raised or ():
            await self._say({"type": "event", "event": event.model_dump(mode="json")})

    def _reread(self) -> bool:
        """Pick up a forest that has finished growing. False if the stream's key was revoked."""
        with self._hub.database.read() as session:
            if self._judge.prior.classifier == "forest" and not self._judge.prior.forest:
                self._judge.prior = profiles.prior_for(session, self._recording)
            return session.get(Key, self._key.id) is not None

    async def _obey(self) -> None:
        """Commands from the API, which may have reached another gateway."""
        while True:
            with suppress(QueueUnavailableError):
                async with self._hub.board.listen(stream_channel(self._recording.id)) as receive:
                    while True:
                        if command := await receive(1):
                            await self.command(command)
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
            self._judge.set_speed(command.speed_kmh)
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
            with self._hub.database.write(self._recording.fleet_id) as session:
                row = store_calibration(
                    session, session.get_one(Recording, self._recording.id), seen, wanted
                )
                return row.whole(), {"profile_id": row.id, "quality": row.quality, "error": None}

        self._guide.active = True
        try:
            if (self._judge.speed or 0) > 0:
                raise InputError("Park the car before calibrating.")
            seen, labels = await self._guide.run(request, self._say)
            profile, outcome = await asyncio.to_thread(
                store, seen, CalibrationRequest(labels=labels)
            )
            self._judge.start_from(profile)
        except InputError as error:
            outcome = {"profile_id": None, "quality": None, "error": str(error)}
        self._guide.active = False
        await self._say({"type": "calibration", **outcome})
