"""The parts of a worker's live process."""

import asyncio
import multiprocessing
import os
import signal
import time
from contextlib import ExitStack
from types import SimpleNamespace

import av
import cv2
import numpy as np
import pytest
import redis
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.publisher import encoded_loop
from gazeway_models import chunks
from gazeway_models.observation import Box, Observation
from gazeway_models.signals.columns import SIGNALS
from gazeway_models.vision.runtime import OnnxNetwork
from gazeway_models.vision.seating import Seating
from gazeway_workers.live import pictures, tracker
from gazeway_workers.live.held import HeldStream
from gazeway_workers.live.tracker import Tracker
from gazeway_workers.queue.frames import (
    AnyAnswer,
    Evidence,
    Sight,
    Start,
    Video,
    observation_of,
    signals_of,
)
from gazeway_workers.queue.live import MemoryFrameQueue, RedisFrameQueue
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.video.frame import Frame
from gazeway_workers.worker import live_process as process
from gazeway_workers.worker.batching import Batcher
from tests.support.clips import cabin
from tests.support.servers import eventually
from tests.support.timelines import FACE, observe

DRIVER, PASSENGER = Box(0.75, 0.4, 0.3), Box(0.25, 0.4, 0.3)
START = Start(
    estimator="e", codec="H264", seat="left", mirrored=False, seating=Seating(FACE), evidence="off"
)


def planes(picture):
    return Frame(0, av.VideoFrame.from_ndarray(picture, "bgr24")).planes()


def grey(level):
    return planes(np.full((8, 8, 3), level, np.uint8))


@pytest.fixture
def scripted(monkeypatch):
    """A vision that finds its `faces`, and an observer that sees its `seen`."""
    vision = SimpleNamespace(faces=[], seen=Observation(0), last=None, reseat=lambda _: None)
    vision.everyone, vision.observe = lambda _: vision.faces, lambda *_: vision.seen
    vision.behaviours, vision.behaviour_networks = [], None
    monkeypatch.setattr(tracker, "Observer", lambda *_, **__: vision)
    return vision


def test_a_passenger_does_not_become_the_driver_however_long_the_driver_is_gone(scripted):
    tracking = Tracker(scripted, "left", False, Seating(None))
    for t, scripted.faces in enumerate([[DRIVER, PASSENGER]] * 3 + [[PASSENGER]] * 60):
        tracking.observe(t, grey(t))
    assert tracking.seating.driver == DRIVER


@pytest.mark.parametrize("settled", [True, False])
def test_a_passer_by_does_not_unseat_the_driver_of_a_stream_taken_over(scripted, settled):
    tracking = Tracker(scripted, "left", False, Seating(FACE), settled)
    scripted.faces = [Box(0.95, 0.2, 0.18)]
    tracking.observe(0, grey(0))
    assert (tracking.seating.driver == FACE) == settled


def test_a_frozen_picture_becomes_unknown_before_it_can_be_a_long_glance(scripted):
    tracking, reasons = Tracker(scripted, "left", False, Seating(None)), []
    for scripted.seen in observe([(4, "lap")], fps=2):
        judged = tracking.observe(scripted.seen.t, grey(9 * (scripted.seen.t > 3)))
        reasons.append(None if judged.gaze else judged.absence)
    assert reasons == [None] * 4 + ["frozen"] * 3 + [None]


def test_an_error_costs_its_frame_alone(scripted):
    codec = av.CodecContext.create("libx264", "w")
    codec.width, codec.height, codec.pix_fmt = 16, 16, "yuv420p"
    data = bytes([*codec.encode(av.VideoFrame(16, 16, "yuv420p")), *codec.encode()][0])
    video = Video(
        gateway="g", stream="s", number=1, frames=[(n, data) for n in range(9)], start=START
    )
    stream, answers = HeldStream("w", video, START, lambda _: scripted), []
    stream.put(video, now := time.monotonic())
    stream.decode(now)
    for scripted.seen in (None, Observation(1, light=0.5)):
        answers.append(stream.look(now, leaving=False).signals)
    assert answers == [None, {"light": 0.5}]


def values_of(field):
    if field.name == "absence":
        return st.sampled_from(field.type.__args__)
    if field.type is bool:
        return st.booleans()
    number = st.floats(max(field.signal.range[0], 0), field.signal.range[1] * 0.99)
    known = st.builds(field.type, *[number] * len(field.parts)) if field.parts else number
    return known | st.just(field.default)


@given(st.fixed_dictionaries({name: values_of(f) for name, f in SIGNALS.items()}), st.booleans())
def test_a_gateway_judges_what_a_chunk_will_store(values, with_landmarks):
    landmarks = np.random.default_rng(0).random((56, 2)) if with_landmarks else None
    seen = Observation(1.5, **values, landmarks=landmarks)
    line = Sight(worker="w", stream="s", t=seen.t, signals=signals_of(seen)).model_dump_json()
    sight = AnyAnswer.model_validate_json(line).root
    judged, [stored] = observation_of(sight.t, sight.signals), chunks.decode(chunks.encode([seen]))
    assert judged == stored
    assert np.array_equal(judged.landmarks, stored.landmarks)


@pytest.mark.parametrize("zoom", [1, 3])
def test_a_still_shows_the_driver_alone_and_nobody_before_one_is_found(zoom):
    picture = np.zeros((360, 640, 3), np.uint8)
    picture[:, :250], picture[:, 250:] = (0, 0, 255), (200, 90, 30)  # the passenger's side is red
    picture = cv2.resize(picture, None, fx=zoom, fy=zoom)
    kept = pictures.Pictures("still")

    def still(t):
        files = pictures.cut(*kept.at_hand(), t, 0.15)
        return files and cv2.imdecode(np.frombuffer(files["still"], np.uint8), cv2.IMREAD_COLOR)

    kept.add(Observation(0), planes(picture), None)
    assert max(still(0).shape) == 96
    kept.add(Observation(1), planes(picture), Box(0.75, 0.5, 0.2))
    assert still(0) == {}
    assert still(1).shape[0] == pytest.approx(min(480, 358 * zoom), abs=2)
    assert np.abs(still(1).astype(int) - (200, 90, 30)).max() < 8


@pytest.mark.parametrize("kind", ["memory", "redis"])
def test_both_queues_carry_video_in_order_to_one_worker_and_store_none(kind, request):
    url = request.getfixturevalue("redis_url") if kind == "redis" else None
    queue = RedisFrameQueue(url) if url else MemoryFrameQueue()
    ours, theirs = (queue.port(name)() for name in "ab")
    frames = [(0.1, cabin().tobytes())]
    videos = [Video(gateway="g", stream="s", number=n, frames=frames, start=START) for n in (1, 2)]
    taken, heard, answer = [], [], Evidence(id="1", files={"still": b"\xff\n"})

    def work():
        eventually(lambda: taken.extend(ours.take(0.05)) or len(taken) == 2)
        eventually(lambda: ours.answer("g", answer) or heard)

    async def main():
        async with queue.open("g", heard.append) as send:
            for video in videos:
                send("a", video)
            send("nobody", videos[0])
            await asyncio.to_thread(work)

    assert [*ours.take(0.05), *theirs.take(0.05)] == []
    asyncio.run(main())
    assert (taken, heard[0], list(theirs.take(0))) == (videos, answer, [])
    if url:
        with redis.Redis.from_url(url) as client:
            assert client.keys() == []


def test_a_live_process_that_hangs_is_replaced_by_one_that_shares_the_batcher(monkeypatch):
    monkeypatch.setattr(process, "SILENT_SECONDS", 0.3)
    monkeypatch.setattr(process, "HUNG_SECONDS", 1)
    queue, batcher, heard = MemoryFrameQueue(), Batcher(OnnxNetwork, lambda: None), []
    files = WorkerSettings().fetch_models("forest")
    live = process.LiveProcess(queue, [files], connect=lambda: batcher.connect(0.001))
    start = START.model_copy(update={"estimator": files.estimator, "seating": Seating(None)})
    frames = [(0, bytes(next(encoded_loop([cabin(0.7)], 10)())[1]))]

    async def ask():
        async with queue.open("g", heard.append) as send:
            send(live.worker, Video(gateway="g", stream="s", number=1, frames=frames, start=start))
            await asyncio.to_thread(eventually, lambda: heard)

    with batcher.running(), ExitStack() as stack:
        stack.callback(live.stop)
        live.ready()
        assert live.load.streams == {}
        [child] = multiprocessing.active_children()
        os.kill(child.pid, signal.SIGSTOP)
        eventually(lambda: live.step() or live.load is None)
        assert child.is_alive()  # it is offered nothing, but may yet come back
        eventually(lambda: live.step() or not child.is_alive())
        live.ready()
        asyncio.run(ask())
    assert heard[0].seating.driver.x == pytest.approx(0.7, abs=0.05)
    assert ("landmarks" in heard[0].signals, batcher.sizes.total() > 0) == (True, True)
