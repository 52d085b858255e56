"""Live frames as they really come: uneven, bunched, lost and late, with blinks and with errors."""

import asyncio
import random
import time
from dataclasses import replace
from itertools import accumulate, pairwise
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.publisher import lone_offer
from gazeway_models.attention.policy import Policy
from gazeway_models.zones.sets import FULL
from gazeway_service.ingest.live import capacity, frames, ice
from gazeway_service.ingest.live.bus import MemoryBus
from gazeway_service.ingest.live.capacity import Capacity, Usage
from gazeway_service.ingest.live.clock import CLOCK_RATE, StreamClock
from gazeway_service.ingest.live.codecs import Packet
from gazeway_service.ingest.live.messages import State
from gazeway_service.ingest.live.peer import Peer
from gazeway_service.ingest.live.relay import Relay
from gazeway_service.store.fleets import Options, Rules
from gazeway_workers.live.backlog import Backlog
from gazeway_workers.live.session import LiveSession
from gazeway_workers.queue.frames import Evidence, Sight, signals_of
from gazeway_workers.queue.roster import LiveLoad, WorkerStatus
from tests.support.servers import eventually
from tests.support.service import MORNING, scripted_service
from tests.support.sessions import session_of
from tests.support.timelines import PROFILE, observe

RULES = Rules(Policy(), FULL, Options())
ACTIONS = ["road", "shut", "lap", "left_mirror", "no_face", "half open"]
SLEEP = [(3, "road"), (0.2, "shut"), (2, "road"), (4.5, "shut"), (3, "road")]


def follow(observations):
    """As a stream does, with the state that the cab gets for each frame."""
    live, spans = session_of(PROFILE, RULES), []
    for seen in observations:
        spans += live.see(seen)
        State.of_decision(live.decision(), "r", "d1")
    return live, spans + live.finish()


@given(
    st.lists(
        st.tuples(
            st.sampled_from([0.001, 0.03, 0.07, 0.1, 0.13, 0.2, 0.3, 0.6, 1.2, 20]),
            st.sampled_from(ACTIONS),
        ),
        min_size=30,
        max_size=120,
    )
)
def test_any_frames_at_any_times_give_an_unbroken_timeline(steps):
    times, observations = accumulate(step for step, _ in steps), []
    for t, (_, action) in zip(times, steps, strict=True):
        how = {"open_eyes": 0.4} if action == "half open" else {}
        [seen] = observe([(0.1, "road" if how else action)], **how)
        observations.append(replace(seen, t=round(t, 3)))
    _, spans = follow(observations)
    assert (spans[0].start, spans[-1].end) == (0, pytest.approx(observations[-1].t + 0.1))
    assert all(a.end == b.start for a, b in pairwise(spans))


@given(st.integers(0, 10**6), st.sampled_from([0.005, 0.02, 0.15]), st.integers(0, 2**32 - 1))
def test_a_closure_is_whole_however_its_frames_arrive(seed, seconds_a_frame, first_stamp):
    """The network stalls for up to 2 s, then delivers all that it held. Workers may be slow."""
    chance, clock, backlog = random.Random(seed), StreamClock(), Backlog()
    arrived, free, analysed = 0.0, 0.0, []

    def work(until):
        nonlocal free
        while backlog and free <= until:
            frame = backlog.take(free := max(free, arrived))
            analysed.append(replace(frame.picture, t=frame.t))
            free += seconds_a_frame

    for index, seen in enumerate(observe(SLEEP, fps=30)):
        if index and chance.random() < 0.15:
            continue
        stalled = index and arrived < seen.t and chance.random() < 0.02
        work(now := max(arrived, seen.t + (chance.uniform(0.3, 2) if stalled else 0)))
        stamp, arrived = (first_stamp + round(seen.t * CLOCK_RATE)) % 2**32, now
        backlog.put(clock.time_of(stamp, arrived), seen, arrived)
    work(1e9)
    [event] = follow(analysed)[0].events()
    assert event.type == "eyes_closed"
    assert (event.start, event.end) == pytest.approx((5.2, 9.7), abs=0.36)


@pytest.mark.parametrize(
    ("sent", "arrived", "expected"),
    [
        (lambda t: t, lambda t: max(t, 18) if t > 10 else t, 30),  # held back for 8 s
        (lambda t: t + 3600 * (t > 10), lambda t: t, 30),  # its clock is set on
        (lambda t: t - 3600 * (t > 10), lambda t: t, 30),
        (lambda t: t, lambda t: t + 20 * (t > 10), 50),  # its clock stood still in a tunnel
    ],
)
def test_time_runs_on_whatever_a_senders_clock_does(sent, arrived, expected):
    clock, ticks = StreamClock(), [n / 10 for n in range(301)]
    times = [clock.time_of(round(sent(t) * CLOCK_RATE), 99 + arrived(t)) for t in ticks]
    assert times == sorted(set(times))
    assert times[:150] == pytest.approx(ticks[:150])
    assert times[-1] == pytest.approx(expected)


@pytest.fixture
def worker_errors():
    return []


@pytest.fixture
def scripted_stream(monkeypatch, worker_errors):
    """Plays SLEEP through a real stream, with no network and no video. Gives the recording."""
    seen, said = {o.t: o for o in observe(SLEEP)}, []

    async def play(_, use):
        await asyncio.sleep(0)
        for t in seen:
            use(t, Packet("H264", b"", key=True))
            await asyncio.sleep(0.005)

    def send(relay, worker, order):
        if order.kind == "cut":
            relay.hear(Evidence(id=order.id, files={}))
        for t, _ in order.frames if order.kind == "video" else ():
            signals = None if t in worker_errors else signals_of(seen[t])
            relay.hear(Sight(worker=worker, stream=order.stream, t=t, signals=signals))

    monkeypatch.setattr(Peer, "receive", play)
    monkeypatch.setattr(Peer, "send", lambda _, message: said.append(message))
    monkeypatch.setattr(Relay, "send", send)

    def run(service, owner="/drivers/d1"):
        ice.offer_only("127.0.0.1")
        eventually(lambda: service.gateway.running)
        sdp = {"content": lone_offer(), "headers": {"Content-Type": "application/sdp"}}
        name = service.post(f"{owner}/live", **sdp).headers["location"].rpartition("/")[2]
        recording = service.fetch(f"/recordings/{name}", wait=60)
        return recording, eventually(lambda: [m for m in said if m["type"] == "ended"])[0]

    return run


def failing(monkeypatch, owner, name, when):
    real, calls = getattr(owner, name), iter(range(10**6))

    def method(*arguments, **options):
        if when(next(calls)):
            raise StopIteration if name == "see" else ValueError
        return real(*arguments, **options)

    monkeypatch.setattr(owner, name, method)


def test_an_error_costs_one_frame_and_is_counted(scripted_stream, monkeypatch, worker_errors):
    worker_errors += 1.5, 7.5
    failing(monkeypatch, frames, "observation_of", lambda call: call in (10, 70))
    failing(monkeypatch, LiveSession, "see", lambda call: call in (20, 80))
    failing(monkeypatch, LiveSession, "_refit", lambda call: call == 1)
    with scripted_service() as service:
        recording, ended = scripted_stream(service)
        [event] = service.items("/events")
        assert 'frames_total{outcome="failed"} 6' in service.get("/metrics").text
    assert (event["start"], event["end"]) == pytest.approx((5.2, 9.7), abs=0.36)
    assert recording["warnings"] == ["An error on the server cost 6 of its frames."]
    assert (recording["duration"], recording["interruption"], ended["error"]) == (12.7, None, None)


def test_a_stream_that_we_broke_says_so(scripted_stream, monkeypatch):
    monkeypatch.setattr(frames, "MAX_FAILED_IN_A_ROW", 20)
    failing(monkeypatch, LiveSession, "see", lambda call: call > 40)
    with scripted_service() as service:
        recording, ended = scripted_stream(service)
    assert "met an error" in recording["interruption"]
    assert ended["error"] == recording["interruption"]
    assert "cut short" in recording["warnings"][-1]


def test_a_stream_follows_its_vehicles_assignments(scripted_stream, monkeypatch):
    """The change of driver falls in the middle of the closure."""
    said = []
    monkeypatch.setattr(
        MemoryBus, "post", lambda _, channel, message, __: said.append((channel, message))
    )
    with scripted_service() as service:
        began = time.time() + 15  # within what a stream reads ahead
        monkeypatch.setattr(
            frames, "time", SimpleNamespace(time=lambda: began, monotonic=time.monotonic)
        )
        handover = began + 7.45 - MORNING.timestamp()
        service.assign("early", 0, handover)
        service.assign("late", handover, None)
        recording, _ = scripted_stream(service, "/vehicles/car")
        found = [(e["driver_id"], e["start"], e["end"]) for e in service.items("/events")]
    assert (recording["driver_id"], recording["vehicle_id"]) == (None, "car")
    assert found == [
        ("late", pytest.approx(7.45, abs=0.01), pytest.approx(9.7, abs=0.36)),
        ("early", pytest.approx(5.2, abs=0.36), pytest.approx(7.45, abs=0.01)),
    ]
    states = [(channel.rpartition(":")[2], m) for channel, m in said if m["type"] == "state"]
    assert {(name, m["driver_id"], m["t"] > 7.45) for name, m in states if m["gaze"]} == {
        *(("early", "early", False), ("car", "early", False)),
        *(("late", "late", True), ("car", "late", True)),
    }


def room(
    loop=0.002, frame_seconds=0.006, delay=0.02, elsewhere=0.0, running=4, host="", workers="ab"
):
    """How many streams fit beside the workers, once some have run for 4 s at these costs."""
    meter, count = Capacity("ours"), 40 * running
    meter.note_usage(Usage(0, 0))
    for n in range(count):
        meter.note_frame(4 * n / count, delay)
    meter.note_usage(Usage(4, loop * count))
    streams = {"ours": running // 2, "theirs": round(elsewhere / frame_seconds / 10)}
    share = 10 * frame_seconds * sum(streams.values())
    live = LiveLoad(streams=streams, share=share, frame_seconds=frame_seconds if running else None)
    workers = [WorkerStatus(id=name, estimators=["e"], host=host, live=live) for name in workers]
    return sum(meter.fits(streams, workers) for streams in range(1, 99))


def test_room_for_streams_goes_by_whichever_part_is_fullest(monkeypatch):
    monkeypatch.setattr(capacity, "cores", lambda: 2)
    usual = room()
    assert 1 < room(running=0) < usual  # offers that come at once have no history
    assert room(host=capacity.socket.gethostname()) >= 16
    assert room(workers="abc", loop=0.001) > room(loop=0.001)
    for worse in (
        {"loop": 0.012},
        {"frame_seconds": 0.02},
        {"elsewhere": 0.4},
        {"host": capacity.socket.gethostname()},
    ):
        assert 1 <= room(**worse) < usual, worse
    assert room(delay=0.2) == 1
    assert room(elsewhere=0.9) == 0
