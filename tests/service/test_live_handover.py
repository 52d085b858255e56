"""A gateway's streams and real workers' hosts in one thread, on a clock of the test's own."""

import asyncio
import io
from collections import defaultdict
from contextlib import asynccontextmanager
from fractions import Fraction
from types import SimpleNamespace

import av
import pytest
from prometheus_client import CollectorRegistry

from gazeway_models.observation import Observation
from gazeway_models.vision.seating import Seating
from gazeway_service.ingest.live import frames
from gazeway_service.ingest.live.codecs import Packet
from gazeway_service.ingest.live.frames import FrameFlow
from gazeway_service.ingest.live.relay import Relay
from gazeway_service.store.tables import Recording
from gazeway_workers.live import held, host
from gazeway_workers.live.host import Host
from gazeway_workers.queue.roster import WorkerStatus
from tests.support.timelines import FACE

FPS = 20


class Camera:
    """It gives a key frame only when it is asked."""

    def __init__(self, name, relay, hosts):
        self.codec = codec = av.CodecContext.create("libx264", "w")
        codec.width, codec.height, codec.pix_fmt = 32, 32, "yuv420p"
        codec.time_base, codec.gop_size, codec.thread_count = Fraction(1, FPS), 10**6, 1
        codec.options = {"tune": "zerolatency", "preset": "ultrafast", "forced-idr": "1"}
        row = Recording(id=name, estimator="e", seat="left", mirrored=False)
        self.flow = FrameFlow(relay, hosts, row, "clip", self.ask)
        self.times, self.asked, self.keys, self.spoil = [], False, 0, lambda data: data

    def ask(self):
        self.asked = True

    def shoot(self, tick):
        frame = av.VideoFrame(32, 32, "yuv420p")
        for plane in frame.planes:
            plane.update(bytes([128]) * plane.buffer_size)
        frame.pts, frame.pict_type, self.asked = tick, int(self.asked), False
        [packet] = self.codec.encode(frame)
        self.keys += packet.is_keyframe
        self.flow.put(tick / FPS, Packet("H264", self.spoil(bytes(packet)), packet.is_keyframe))

    def longest_gap(self):
        return max(b - a for a, b in zip(self.times, self.times[1:], strict=False))


class Cluster:
    """Each worker has a core of its own, and takes `look_seconds` over a frame."""

    def __init__(self):
        self.tick, self.now, self.look_seconds = 0, 0.0, 0.005
        self.hosts, self.inboxes, self.free = {}, defaultdict(list), defaultdict(float)
        self.stopped, self.losing, self.seatings = set(), False, []
        self.relay, self.cameras = Relay(self, CollectorRegistry()), []

    @asynccontextmanager
    async def open(self, _gateway, _hear):
        yield lambda worker, order: self.losing or self.inboxes[worker].append(order)

    def add_worker(self, name):
        port = SimpleNamespace(
            take=lambda _: self.inboxes.pop(name, []),
            answer=lambda _, answer: self.relay.hear(answer),
        )
        cutter = SimpleNamespace(submit=lambda work, *arguments: work(*arguments))
        self.hosts[name] = Host(name, port, lambda _: None, cutter)

    def roster(self):
        hosts = self.hosts.items()
        return [WorkerStatus(id=name, estimators=["e"], live=h.review()) for name, h in hosts]

    def held(self):
        return [sum(worker.live.streams.values()) for worker in self.roster()]

    def tracker(self, _vision, _seat, _mirrored, seating, settled):
        def observe(t, _):
            self.now += self.look_seconds
            return Observation(t)

        self.seatings.append(seating)
        return SimpleNamespace(observe=observe, seating=Seating(FACE))

    async def add_cameras(self, count):
        for n in range(count):
            self.cameras.append(camera := Camera(f"s{n}", self.relay, self.roster))
            use = lambda seen, camera=camera: camera.times.append(seen.t)  # noqa: E731
            camera.task = asyncio.create_task(camera.flow.deliver(use))
        await asyncio.sleep(0)
        return self.cameras

    def run(self, seconds):
        for _ in range(round(seconds * FPS)):
            self.now = start = self.tick / FPS
            for camera in self.cameras:
                camera.shoot(self.tick)
            self.tick += 1
            for name in self.hosts.keys() - self.stopped:
                self.now = max(start, self.free[name])
                for _ in range(2 * len(self.cameras) + 1):
                    if self.now < self.tick / FPS:
                        self.hosts[name].step(0)
                self.free[name] = self.now


@pytest.fixture
def play(monkeypatch):
    cluster = Cluster()
    clock = SimpleNamespace(monotonic=lambda: cluster.now, time=lambda: 1e9, thread_time=int)
    for module in (frames, held, host):
        monkeypatch.setattr(module, "time", clock)
    monkeypatch.setattr(held, "Tracker", cluster.tracker)

    def run(story, workers="ab", cameras=1):
        async def main():
            for name in workers:
                cluster.add_worker(name)
            async with cluster.relay.open():
                await cluster.add_cameras(cameras)
                cluster.run(2)
                await story(cluster, cluster.cameras[0])

        asyncio.run(main())

    return run


def test_another_worker_goes_on_from_a_key_frame_with_the_seating_when_one_dies(play):
    async def story(cluster, camera):
        assert (cluster.held(), camera.keys, len(camera.times)) == ([1, 0], 1, 20)
        cluster.stopped.add("a")
        cluster.run(3)
        assert (camera.keys, camera.times[-1]) == (2, 4.9)
        assert 1 < camera.longest_gap() < 1.4
        assert cluster.seatings == [Seating(None), Seating(FACE)]

    play(story)


def test_a_worker_that_drains_hands_its_streams_over_with_no_gap(play):
    async def story(cluster, _):
        assert cluster.held() == [2, 2]  # though they began at once
        cluster.hosts["a"].leaving = True
        cluster.run(0.5)
        assert cluster.held() == [0, 4]
        assert all(camera.longest_gap() < 0.16 for camera in cluster.cameras)

    play(story, cameras=4)


def test_a_lone_worker_that_stalls_loses_nothing_and_a_dead_one_is_sent_little(play):
    async def story(cluster, camera):
        cluster.stopped.add("a")
        cluster.run(1.2)
        cluster.stopped.clear()
        cluster.run(1)
        assert (camera.keys, camera.times[-1], camera.longest_gap() < 0.11) == (1, 4.1, True)
        del cluster.hosts["a"]
        cluster.run(40)
        assert len(cluster.inboxes["a"]) <= 41
        assert cluster.now - camera.flow.received < 1  # the sender is not taken for gone
        cluster.add_worker("b")
        cluster.run(0.5)
        assert camera.times[-1] == 44.6

    play(story, workers="a")


@pytest.mark.parametrize("fault", ["a lost message", "a damaged frame", "a new process"])
def test_nothing_is_built_on_a_missing_frame(play, fault):
    async def story(cluster, camera):
        cluster.losing = fault == "a lost message"
        if fault == "a damaged frame":
            camera.spoil = lambda _: b"\0\0\0\1\x41"
        if fault == "a new process":
            cluster.add_worker("a")
        cluster.run(0.1)
        cluster.losing, camera.spoil = False, lambda data: data
        cluster.run(1)
        assert (camera.keys, cluster.held(), camera.flow.failed) == (2, [1, 0], 0)
        assert (2.0 in camera.times, camera.times[-1]) == (False, 3.0)

    play(story)


def test_a_sender_of_nothing_decodable_counts_as_gone(play):
    async def story(cluster, camera):
        camera.spoil = lambda _: b"\0\0\0\1\x41"
        cluster.run(5)
        assert camera.flow.received < 2.2

    play(story)


def test_an_overload_thins_all_streams_alike_until_a_new_worker_takes_some(play):
    async def story(cluster, _):
        cluster.look_seconds = 0.035
        cluster.run(6)
        rates = [sum(t >= 4 for t in camera.times) / 4 for camera in cluster.cameras]
        assert 6 < min(rates) <= max(rates) < min(rates) + 0.6 < 8.5
        assert all(camera.longest_gap() < 0.45 for camera in cluster.cameras)
        assert [camera.keys for camera in cluster.cameras] == [1] * 4
        cluster.add_worker("b")
        cluster.run(20)
        assert cluster.held() == [2, 2]
        assert sum(camera.keys for camera in cluster.cameras) == 6  # none went to and fro

    play(story, workers="a", cameras=4)


def test_evidence_comes_from_the_workers_last_seconds(play):
    async def story(cluster, camera):
        async def cut(moment, clip):
            asking = asyncio.create_task(camera.flow.cut(moment, 0.15, clip))
            await asyncio.sleep(0)
            cluster.hosts["a"].step(0)
            return await asking

        cluster.run(10)
        assert await cut(2, False) == {}
        assert list(await cut(6, False)) == ["still"]
        with av.open(io.BytesIO((await cut(11, True))["clip"])) as clip:
            assert len(list(clip.decode())) == 80
        camera.flow.close()
        cluster.hosts["a"].step(0)
        assert cluster.held() == [0, 0]

    play(story)
