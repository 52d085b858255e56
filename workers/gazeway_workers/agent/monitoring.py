"""Watches a camera as it runs: sounds the alerts, and spools what it observes."""

import logging
import math
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from queue import Empty, Full, Queue
from threading import Event, Thread

from gazeway_models.observation import Observation
from gazeway_models.vision.observer import Vision
from gazeway_models.vision.seating import Seating
from gazeway_workers.agent.alerts import Alerts
from gazeway_workers.agent.cab import Cab
from gazeway_workers.agent.clock import uptime
from gazeway_workers.agent.gps import Fix
from gazeway_workers.agent.messages import AgentState, Sight
from gazeway_workers.agent.spool import MAX_GAP, Provenance, SpoolError
from gazeway_workers.agent.uplink import Shown, Uplink
from gazeway_workers.clips.moments import Stills
from gazeway_workers.clips.watcher import STEADY_FPS
from gazeway_workers.live.decision import LiveDecision
from gazeway_workers.live.pictures import Pictures, cut
from gazeway_workers.live.tracker import Tracker
from gazeway_workers.video.frame import Frame

PIECE_SECONDS = 1.5  # between writes to the spool, and so the most that a power cut loses
HELD_SECONDS = 4.0  # stay in the open batch: a near miss is known a second or two after its moment
WAITING_FRAMES = 10  # beyond these, a machine that is too slow skips frames
BLIND_SECONDS = 10.0  # after which it is reported, as Euro NCAP asks
STARTING_SECONDS = 5.0  # without a frame, after which the camera gives no picture
LONGEST_BATCH = 600.0  # seconds, while the server is away; a weak link must get each through
# A batch goes this long after an alert begins or ends, but no sooner after the last one.
EVENT_SECONDS, SPACING_SECONDS = 8.0, 30.0

log = logging.getLogger(__name__)


@dataclass
class _Drive:
    """All that begins anew after a gap, or with another seat."""

    origin: Provenance
    tracker: Tracker
    pictures: Pictures
    alerts: Alerts

    def take_stills(self) -> Stills:
        shots, seated = self.pictures.at_hand()
        return {
            wanted.moment: files["still"]
            for wanted in self.alerts.session.take_moments(HELD_SECONDS)
            if (files := cut(shots, seated, wanted.moment.t, wanted.reach))
        }


class Monitoring:
    def __init__(
        self, link: Uplink, vision: Callable[[], Vision], cab: Cab, fix: Callable[[], Fix | None]
    ) -> None:
        self._link, self._vision, self._cab, self._fix = link, vision, cab, fix
        self._writer = ThreadPoolExecutor(1)  # a memory card can take a second over a write
        self._drive: _Drive | None = None
        self._piece: list[Observation] = []
        self._sights: deque[tuple[float, Sight]] = deque()
        self._status: Sight = "ok"
        self._alerting = False
        self._last = uptime()
        self._hurry_at, self._sealed_at = math.inf, -math.inf

    def run(self, source: Iterator[Frame], stop: Event) -> None:
        """Until it is stopped, or a file that plays as a camera ends."""
        waiting: Queue[Frame] = Queue(WAITING_FRAMES)

        def read() -> None:
            for frame in source:
                with suppress(Full):
                    waiting.put_nowait(frame)

        reader = Thread(target=read, daemon=True)
        reader.start()
        try:
            while not stop.is_set() and (reader.is_alive() or not waiting.empty()):
                try:
                    frame = waiting.get(timeout=0.5)
                except Empty:
                    self._idle()
                else:
                    self.see(frame)
        finally:
            self.finish()

    def see(self, frame: Frame) -> None:
        t, origin = round(frame.t, 3), self._link.origin()
        if self._piece and t - self._piece[0].t >= PIECE_SECONDS:
            self._write(min(t, self._last + 0.5))
        drive, camera = self._drive, origin.camera
        if not drive or drive.origin.camera != camera or t - self._last > MAX_GAP:
            self._write(self._last + 1 / STEADY_FPS)
            tracker = Tracker(self._vision(), camera.seat, camera.mirrored, Seating(None))
            drive = _Drive(origin, tracker, Pictures("still"), Alerts(self._link, camera, t))
        self._drive, drive.origin, self._last = drive, origin, t
        seen = drive.tracker.observe(t, picture := frame.planes())
        if fix := self._fix():
            seen = replace(seen, speed_kmh=round(fix.kmh, 1), course=fix.course)
        drive.pictures.add(seen, picture, drive.tracker.seating.driver)
        drive.alerts.see(seen)
        self._piece.append(seen)
        self._announce(seen, drive.alerts.session.decision())

    def finish(self) -> None:
        self._end_batch()
        self._writer.shutdown()

    def _announce(self, seen: Observation, decision: LiveDecision) -> None:
        self._cab.show(alert := decision.alert, decision.zone)
        if bool(alert) != self._alerting:
            due = max(seen.t + EVENT_SECONDS, self._sealed_at + SPACING_SECONDS)
            self._alerting, self._hurry_at = bool(alert), min(self._hurry_at, due)
        state = partial(AgentState.of, decision)
        self._link.show(Shown(self._status_after(seen), alert, state, self._health()))

    def _status_after(self, seen: Observation) -> Sight:
        """A fault is the usual reason of a whole stretch with no face."""
        sights = self._sights
        sights.append((seen.t, "ok" if seen.gaze else seen.absence))
        if seen.gaze or self._status == "no_picture":
            self._status = "ok"
        if seen.t - sights[0][0] >= BLIND_SECONDS:
            counts = Counter(sight for _, sight in sights)
            if not counts["ok"] and counts[self._status] < len(sights) / 4:
                self._status = counts.most_common(1)[0][0]
            while seen.t - sights[0][0] >= BLIND_SECONDS:
                sights.popleft()
        return self._status

    def _health(self) -> dict[str, object]:
        seconds = self._sights[-1][0] - self._sights[0][0] if self._sights else 0
        return {
            "fps": round((len(self._sights) - 1) / seconds, 1) if seconds else None,
            "speed_known": self._fix() is not None,
            "audible": self._cab.audible,
        }

    def _idle(self) -> None:
        self._write(self._last + 1 / STEADY_FPS)
        if (idle := uptime() - self._last) > STARTING_SECONDS:
            self._status = "no_picture"
            self._sights.clear()
            self._link.show(Shown("no_picture", health=self._health()))
        if idle > MAX_GAP and self._sealed_at < self._last + MAX_GAP:
            self._sealed_at = uptime()
            self._end_batch()

    def _end_batch(self) -> None:
        self._write(self._last + 1 / STEADY_FPS)
        self._in_writer(self._seal, 0)

    def _write(self, end: float) -> None:
        if not (self._piece and self._drive):
            return
        stills = self._drive.take_stills() if self._link.setup.stills else {}
        if hurry := end >= self._hurry_at and self._link.reachable.is_set():
            self._hurry_at, self._sealed_at = math.inf, end
        self._in_writer(self._spool, self._drive.origin, self._piece, end, stills, hurry)
        self._piece = []

    def _in_writer(self, work: Callable[..., None], *arguments: object) -> None:
        def guarded() -> None:
            try:
                work(*arguments)
            except SpoolError as error:  # the driver is still warned
                self._link.complain(f"{error} Observations are being lost.")
            except Exception:
                log.exception("The spool could not be written")

        self._writer.submit(guarded)

    def _spool(
        self, origin: Provenance, run: list[Observation], end: float, stills: Stills, hurry: bool
    ) -> None:
        link = self._link
        seconds = link.spool.extend(origin, link.clock.boot, run, end, stills) - HELD_SECONDS
        usual = link.setup.batch_seconds if link.reachable.is_set() else LONGEST_BATCH
        if hurry or seconds >= min(usual, LONGEST_BATCH):
            self._seal(HELD_SECONDS)

    def _seal(self, keep_seconds: float) -> None:
        self._link.spool.seal(keep_seconds)
        self._link.send_soon()
