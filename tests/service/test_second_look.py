"""An upload's doubtful seconds are watched again before anything of them is kept."""

import threading
from contextlib import contextmanager

import numpy as np
import pytest
from sqlalchemy import select

from gazeway_models import chunks
from gazeway_models.attention.detection import Detection
from gazeway_service.ingest import collect
from gazeway_service.scoring import scorer
from gazeway_service.store import observations
from gazeway_service.store.ledger import Lane
from gazeway_service.store.tables import Job
from gazeway_workers.clips.tasks import SecondLookTask
from gazeway_workers.offline import drive
from gazeway_workers.offline.footage import Camera
from gazeway_workers.queue.jobs import Result
from gazeway_workers.worker.jobs import do_job
from tests.support import clips
from tests.support.servers import eventually
from tests.support.service import answer, at, film, scripted_service
from tests.support.timelines import observe

# The second look at the lap crosses from one segment into the next, and is none in TRUTH.
SEEN = [(8, "road"), (3.2, "lap"), (16.8, "road"), (3.2, "lap"), (18.8, "road")]
TRUTH = [(8, "road"), (3.5, "lap"), (38.5, "road")]


def feed(service):
    return [(e["start"], e["end"]) for e in service.fetch("/events/feed")["items"]]


def watching(service, spoil=lambda job: None):
    """Returns the list of the periods that are watched again. `spoil` may answer in its place."""
    periods = []

    def noting(job, blobs):
        if not isinstance(job.task, SecondLookTask):
            return answer(job, blobs)
        periods.append((job.task.segment.start, job.task.segment.end))
        return spoil(job) or answer(job, blobs)

    service.answer = noting
    return periods


@contextmanager
def during_the_second_look(service):
    """Of a clip of the vehicle `car`, whose path it gives."""
    release = threading.Event()
    periods = watching(service, lambda _: release.wait(60) and None)
    files = {"video": film(SEEN, truth=TRUTH)}
    posted = service.post("/vehicles/car/recordings", files=files, data={"started_at": at(0)})
    eventually(lambda: periods)
    try:
        yield posted.headers["location"]
    finally:
        release.set()
    assert service.fetch(posted.headers["location"], wait=60)["status"] == "done"


@pytest.mark.parametrize("backend", ["onnx", "forest"])
def test_an_event_that_it_does_not_bear_out_never_appears(service, backend):
    periods = watching(service)
    recording = service.upload(SEEN, how={"truth": TRUTH}, backend=backend)
    assert sorted(periods) == [(7, 12), (27, 30), (30, 32)]
    assert (feed(service), recording["zone_seconds"]) == ([(8, 11.5)], {"road": 46.5, "lap": 3.5})
    with service.gateway.database.read() as session:
        stored = list(observations.load(session, recording["id"]))
    assert [seen.t for seen in stored] == [n / 10 for n in range(500)]
    assert {seen.landmarks is not None for seen in stored} == {backend == "forest"}


def test_a_clip_that_leaves_no_doubt_is_watched_once_and_no_clip_a_third_time(service):
    periods = watching(service)
    service.upload(
        [
            (8, "road"),
            (2, "lap"),
            (5, "road"),
            (8, "camera_blocked"),
            (5, "lap"),
            (5, "road"),
            (4, "shut"),
        ],
        "d2",
    )
    assert periods == []
    longer = [(8, "road"), (12, "lap"), (10, "road")]
    service.upload([(8, "road"), (3.2, "lap"), (18.8, "road")], how={"truth": longer})
    service.put("/policy?rescore=true&wait=60", json={"long_glance_seconds": 1.5})
    assert periods == [(7, 12)]


@pytest.mark.parametrize(
    "content",
    [{"error": "It is no video."}, {"files": {"chunk": chunks.encode([])}}],
    ids=["failed", "empty"],
)
def test_where_it_gives_nothing_the_first_look_stands(service, content):
    watching(service, lambda job: job.task.segment.start > 20 and Result(job_id=job.id, **content))
    assert service.upload(SEEN, how={"truth": TRUTH})["status"] == "done"
    assert sorted(feed(service)) == [(8, 11.5), (28, 31.2)]


def test_a_damaged_result_is_another_try_and_a_repeated_one_is_dropped(service):
    first = []

    def damage_the_first(job):
        first.append(job)
        return len(first) == 1 and Result(job_id=job.id, files={"chunk": b"damaged"})

    watching(service, damage_the_first)
    path = f"/recordings/{service.upload(SEEN, how={'truth': TRUTH})['id']}"
    frames = service.items(f"{path}/frames")
    late = Result(job_id=first[0].id, files={"chunk": chunks.encode(observe([(9, "shut")]))})
    collect.store_result(service.gateway.database, late)
    assert (len(first), feed(service), service.items(f"{path}/frames")) == (4, [(8, 11.5)], frames)


@pytest.mark.parametrize("order", [1, -1])
def test_each_clip_of_a_trip_checks_its_part_of_an_event(service, order):
    periods = watching(service)
    seen = [(19, "road"), (3.2, "lap"), (17.8, "road")]
    truth = [(19.9, "road"), (1.1, "lap"), (19, "road")]
    for part in ((0, 20), (20, 40))[::order]:
        service.upload(seen, start=part[0], part=part, how={"truth": truth})
    assert (feed(service), periods) == ([], [(0, 3) if order == 1 else (18, 20)])


def test_meanwhile_nothing_shows_and_a_new_driver_is_followed(service):
    with during_the_second_look(service) as path:
        waiting = service.fetch(path)
        assert (waiting["status"], waiting["score"], feed(service)) == ("processing", None, [])
        with service.gateway.database.read() as session:
            assert set(session.scalars(select(Job.lane))) == {Lane.PROMPT}
        service.assign("late", 0, 100)
    assert service.distraction("late")["events"] == {"long_glance": 1}


def test_it_does_not_bring_back_erased_time(service):
    service.assign("stays", 0, 27)
    service.assign("leaves", 27, 100)
    with during_the_second_look(service) as path:
        service.delete("/drivers/leaves").raise_for_status()
    assert service.items(f"{path}/frames")[-1]["t"] == 26.9
    assert feed(service) == [(8, 11.5)]


@pytest.mark.thorough
def test_a_retry_gets_a_second_look_of_its_own(service, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(scorer, "store_outcomes", None)
        failed = service.upload(SEEN, how={"truth": TRUTH})
    assert failed["status"] == "failed"
    service.post(f"/recordings/{failed['id']}/retry?wait=60").raise_for_status()
    assert feed(service) == [(8, 11.5)]


def test_on_real_video_it_sees_every_frame_and_analyze_sees_the_same(vision, tmp_path, monkeypatch):
    def accusing(analyze):
        def wrapped(*arguments):
            analysis = analyze(*arguments)
            analysis.events[:] = [
                Detection("eyes_closed", None, 9, 10, "medium", 1, None, "", marginal=True)
            ]
            return analysis

        return wrapped

    monkeypatch.setattr(scorer, "analyze_legs", accusing(scorer.analyze_legs))
    monkeypatch.setattr(drive, "analyze", accusing(drive.analyze))
    clip = clips.write(tmp_path / "clip.mp4", [(10, clips.cabin(0.7))], fps=30)
    footage, _ = drive.analyze_drive(clip, Camera("onnx", "left", False))
    times = np.array([seen.t for seen in footage.observations])
    assert (len(footage.segments), sum(times >= 8)) == (2, 2 * 30)
    assert sum(times < 7) < 7 * 20
    with scripted_service() as service:
        service.answer = lambda job, blobs: do_job(job, vision, blobs, lambda: None)
        posted = service.post("/drivers/d1/recordings?wait=60", files={"video": clip.read_bytes()})
        with service.gateway.database.read() as session:
            stored = list(observations.load(session, posted.json()["id"]))
    assert stored == list(footage.observations)


def test_an_event_waits_for_a_clip_beyond_the_scorers_batch(service, monkeypatch):
    monkeypatch.setattr("gazeway_service.scoring.trips.BATCH_SECONDS", 10)
    periods = watching(service)
    seen, truth = [(19, "road"), (3.2, "lap"), (17.8, "road")], [(40, "road")]
    for part in ((0, 20), (20, 40)):
        service.upload(seen, start=part[0], part=part, how={"truth": truth})
    assert (feed(service), periods) == ([], [(0, 3)])
