"""One stream in a worker's hands. Only its seating matters beyond it, and the gateway has that."""

import logging
import time
from collections import deque
from collections.abc import Callable

import av

from gazeway_models.vision.observer import Vision
from gazeway_workers.live.backlog import Backlog
from gazeway_workers.live.decoder import Decoder
from gazeway_workers.live.pictures import Pictures
from gazeway_workers.live.tracker import Tracker
from gazeway_workers.queue.frames import Lost, Sight, Start, Video, signals_of
from gazeway_workers.video.frame import Frame

TURN_SECONDS = 0.03  # of CPU for decoding, so that one dear stream does not hold up the others
MAX_BEHIND = 3.0  # seconds that video may wait undecoded. Past that, only a key frame helps

log = logging.getLogger(__name__)


class HeldStream:
    def __init__(
        self, worker: str, first: Video, start: Start, load: Callable[[str], Vision]
    ) -> None:
        self.gateway, self.heard = first.gateway, 0.0
        self.pictures = Pictures(start.evidence)
        self._worker, self._id, self._start, self._load = worker, first.stream, start, load
        self._waiting: deque[tuple[float, Video]] = deque()
        self._backlog: Backlog[Frame] = Backlog()
        self._decoder = Decoder(start.codec)
        self._tracker: Tracker | None = None
        self._follows: int | None = None  # the number that can be decoded next
        self._seating, self._failed = start.seating, 0

    @property
    def busy(self) -> bool:
        return bool(self._waiting or self._backlog)

    def put(self, video: Video, now: float) -> None:
        self.heard = now
        self._waiting.append((now, video))

    def decode(self, now: float) -> Lost | None:
        """All that waits is decoded, since each frame is built on those before it."""
        lost, until = None, time.thread_time() + TURN_SECONDS
        while self._waiting and time.thread_time() < until:
            received, video = self._waiting.popleft()
            whole = now - received < MAX_BEHIND and self._decode(video, received)
            self._follows = video.number + 1 if whole else None
            lost = None if whole else video.number
        return None if lost is None else Lost(worker=self._worker, stream=self._id, number=lost)

    def look(self, now: float, leaving: bool) -> Sight | None:
        """Never raises: an error costs this frame, and not the process with its other streams."""
        if not self._backlog:
            return None
        frame, signals, seating = self._backlog.take(now), None, None
        try:
            start, picture = self._start, frame.picture.planes()
            self._tracker = tracker = self._tracker or Tracker(
                self._load(start.estimator), start.seat, start.mirrored, start.seating, settled=True
            )
            seen = tracker.observe(frame.t, picture)
            self.pictures.add(seen, picture, tracker.seating.driver)
            signals = signals_of(seen)
            if tracker.seating != self._seating:
                self._seating = seating = tracker.seating
        except Exception:
            self._failed += 1
            if self._failed.bit_count() == 1:  # ever more seldom, so that no log is flooded
                log.exception("A live frame failed", extra={"recording_id": self._id})
        return Sight(
            worker=self._worker,
            stream=self._id,
            t=frame.t,
            signals=signals,
            seating=seating,
            leaving=leaving,
        )

    def _decode(self, video: Video, received: float) -> bool:
        if video.start is None and video.number != self._follows:
            return False
        if video.start and video.start.codec != self._decoder.codec:
            self._decoder = Decoder(video.start.codec)
        try:
            for t, data in video.frames:
                for frame in self._decoder.decode(t, data):
                    self._backlog.put(frame.t, frame, received)
        except av.FFmpegError:
            return False
        return True
