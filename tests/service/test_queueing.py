"""The order in which clips are analysed, and how each job ends whatever its worker answers."""

import time

import pytest
from sqlalchemy import delete

from gazeway_service.fleet import retention
from gazeway_service.ingest import dispatch
from gazeway_service.store.tables import Job
from gazeway_workers.blobs import StoreUnavailableError
from gazeway_workers.clips.tasks import EvidenceTask, SurveyTask, WatchTask
from gazeway_workers.queue.jobs import Result
from gazeway_workers.queue.roster import Roster
from tests.support.servers import eventually
from tests.support.service import WORKER, answer, at, scripted_service
from tests.support.timelines import as_table, observe

GLANCE = [(8, "road"), (4, "lap"), (8, "road")]
MINUTE = [(60, "road")]  # a survey, and two segments


def videos(data_dir):
    return list(data_dir.glob("blobs/videos/*"))


@pytest.fixture
def paused(database_url):
    """A service whose worker has not yet started. `served` then lists each job's recording."""
    with scripted_service(working=False, database_url=database_url) as service:
        service.served = []

        def noting(job, blobs):
            if not isinstance(job.task, EvidenceTask):
                service.served.append(f"/recordings/{job.task.video.removeprefix('videos/')}")
            return answer(job, blobs)

        service.answer = noting
        yield service


def work(service, jobs):
    service.working.set()
    eventually(lambda: len(service.served) == jobs)
    return service.served


def test_what_was_started_is_finished_first_and_each_clip_knows_its_place(paused):
    paths = [paused.queue(MINUTE, f"d{n % 3}", vehicle_id=f"car{n % 3}") for n in range(6)]
    assert [paused.fetch(path)["queue_position"] for path in paths] == [1, 2, 3, 4, 5, 6]
    assert work(paused, 18) == [path for path in paths for _ in range(3)]
    assert paused.fetch(paths[-1], wait=30)["queue_position"] is None


def test_a_card_holds_up_neither_a_triggered_clip_nor_another_vehicle(paused):
    card = [paused.queue(MINUTE, vehicle_id="full") for _ in range(4)]
    other = paused.queue(MINUTE, vehicle_id="other")
    crash = paused.queue(MINUTE, vehicle_id="full", triggered="true")
    assert [paused.fetch(path)["queue_position"] for path in (crash, other, card[3])] == [1, 3, 6]
    assert work(paused, 18)[::3] == [crash, card[0], other, *card[1:]]


def test_hours_of_video_take_turns_with_another_vehicle(paused, monkeypatch):
    monkeypatch.setattr("gazeway_service.store.ledger.TURN_SEGMENTS", 2)
    long, after = (paused.queue([(s, "road")], vehicle_id="full") for s in (180, 30))
    first, second = (paused.queue([(30, "road")], vehicle_id="other") for _ in range(2))
    assert work(paused, 13) == [
        *[long] * 3,
        *[first] * 2,
        *[long] * 2,
        *[second] * 2,
        *[long] * 2,
        *[after] * 2,
    ]


def test_fleets_share_the_workers_whatever_one_has_queued_or_calls_triggered(paused):
    for n in range(6):
        paused.queue(MINUTE, vehicle_id=f"car{n}", triggered="true")
    theirs = paused.queue(MINUTE, headers=paused.key_of("north", "admin"))
    assert work(paused, 21)[:7].count(theirs) == 3


def test_a_failed_clip_keeps_its_video_for_a_week_and_can_be_retried(service, data_dir):
    crashing = {"error": "The decoder crashed.", "final": False}
    service.answer = lambda job, blobs: (
        Result(job_id=job.id, **crashing)
        if isinstance(job.task, WatchTask) and job.task.segment.start
        else answer(job, blobs)
    )
    kept, lapsed = (service.queue([*GLANCE, (20, "road")], name) for name in ("d1", "d2"))
    assert service.upload(GLANCE, "d3")["status"] == "done"
    for path in (kept, lapsed):
        failed = service.fetch(path, wait=60)
        assert (failed["status"], failed["video_kept"]) == ("failed", True)
    service.answer = answer
    while retention.expire(service.gateway.database, time.time() + 6.9 * 86400):
        pass
    again = service.post(f"{kept}/retry?wait=60")
    assert (again.status_code, again.json()["status"], again.json()["error"]) == (200, "done", None)
    assert service.distraction()["events"] == {"long_glance": 1}
    assert service.distraction()["observed_seconds"] == 40
    assert service.post(f"{kept}/retry").status_code == 409
    assert len(videos(data_dir)) == 1

    retention.expire(service.gateway.database, time.time() + 7.1 * 86400)
    eventually(lambda: not videos(data_dir))
    assert "not kept" in service.post(f"{lapsed}/retry").json()["detail"]


def test_erasure_reaches_a_failed_clips_video(service, data_dir):
    service.answer = lambda job, _: Result(job_id=job.id, error="It is no video.")
    assert service.upload(GLANCE)["video_kept"]
    service.delete("/drivers/d1")
    assert videos(data_dir) == []


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        (SurveyTask, {}),
        (WatchTask, {}),
        (WatchTask, {"files": {"chunk": b"damaged"}}),
    ],
)
@pytest.mark.parametrize(("times", "status"), [(1, "done"), (99, "failed")])
def test_a_result_that_makes_no_sense_is_a_failed_try(kind, content, times, status):
    spoiled = iter(range(times))
    with scripted_service() as service:
        service.answer = lambda job, blobs: (
            Result(job_id=job.id, **content)
            if isinstance(job.task, kind) and next(spoiled, None) is not None
            else answer(job, blobs)
        )
        assert service.upload(GLANCE)["status"] == status
        assert 'gazeway_jobs{estimator="geometry"} 0' in service.get("/metrics").text


def test_a_workers_word_that_a_video_is_missing_counts_only_if_the_gateway_agrees(data_dir):
    tries = []

    def blind(job, _):
        tries.append(job.id)
        return Result(job_id=job.id, error="It cannot be found.", final=False, missing=True)

    with scripted_service() as service:
        service.answer = blind
        path = service.queue(GLANCE)
        eventually(lambda: len(tries) > 4)
        assert service.fetch(path)["status"] == "queued"
        videos(data_dir)[0].unlink()
        assert service.fetch(path, wait=60)["error"] == "It cannot be found."


def test_results_do_not_wait_for_a_blob_store_that_cannot_delete(data_dir, monkeypatch):
    def away(_):
        raise StoreUnavailableError("The blob store cannot be reached.")

    monkeypatch.setattr("gazeway_service.ingest.cleanup.RETRY_SECONDS", 0.1)
    with scripted_service() as service:
        with monkeypatch.context() as patch:
            patch.setattr(service.gateway.blobs, "delete", away)
            assert service.upload(GLANCE)["status"] == "done"
            assert len(videos(data_dir)) == 1
        eventually(lambda: not videos(data_dir))


@pytest.mark.parametrize(("scoring", "sent"), [(True, 1), (False, 2)])
def test_a_worker_is_kept_for_a_light_fleet_while_its_clip_is_scored(monkeypatch, scoring, sent):
    monkeypatch.setattr("gazeway_service.scoring.process.score_next", lambda database: False)
    monkeypatch.setattr(dispatch, "HOLD_SECONDS", 600)
    with scripted_service(working=False) as service:
        database, north = service.gateway.database, service.key_of("north", "admin")
        dispatcher = dispatch.Dispatcher(database, service.gateway.queue)
        roster = Roster([WORKER, WORKER.model_copy(update={"id": "second"})])

        def one_round():
            dispatcher.send_next(roster)
            with database.write(None) as session:
                return session.execute(delete(Job).filter_by(state="sent")).rowcount

        service.queue(MINUTE, headers=north)
        for n in range(9):
            service.queue(MINUTE, vehicle_id=f"car{n}")
        assert [one_round() for _ in range(4)] == [2] * 4
        if scoring:
            table, query = as_table(observe(GLANCE)), {"started_at": at(0)}
            service.post("/vehicles/v/observations", content=table, params=query, headers=north)
        assert one_round() == sent
