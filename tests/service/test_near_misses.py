"""An event that only a rescoring finds has a still. A scripted still holds the gaze it shows."""

import io
import time
import zipfile

import cv2
import pytest
from sqlalchemy import select

from gazeway_models.attention.near_misses import PER_MINUTE
from gazeway_service.fleet import retention
from gazeway_service.ingest import cleanup
from gazeway_service.store.tables import Evidence, Still
from gazeway_workers.clips.tasks import StillsTask
from gazeway_workers.queue.jobs import Result
from tests.service.test_live_parts import play
from tests.support import clips
from tests.support.service import answer
from tests.support.timelines import PLACES

NEAR = [(8, "road"), (2, "lap"), (8, "road"), (0.8, "shut"), (8, "road")]
STRICT = {"long_glance_seconds": 1.8, "closure_seconds": 0.7}
LAP = list(PLACES["lap"])


def rescore(service, policy):
    service.put("/policy?rescore=true&wait=60", json=policy).raise_for_status()


def shown(service):
    events = reversed(service.items("/events"))
    return [service.fetch(e["evidence"]["still"]) if e["evidence"] else None for e in events]


def times(service, table=Still):
    with service.gateway.database.read() as session:
        return sorted(session.scalars(select(table.t)))


def test_a_stricter_policy_finds_their_stills_which_one_job_cut(service):
    jobs = []
    service.answer = lambda job, blobs: jobs.append(job.task.kind) or answer(job, blobs)
    service.upload(NEAR)
    assert (jobs, shown(service)) == (["survey", "watch", "stills"], [])
    rescore(service, STRICT)
    assert shown(service) == [LAP, [0, -22]]


def test_so_does_a_corrected_speed(service):
    recording = service.upload([(8, "road"), (4, "lap"), (8, "road")], speed_kmh=0)
    service.patch(f"/recordings/{recording['id']}?wait=60", json={"speed_kmh": 50})
    assert shown(service) == [LAP]


def test_and_a_rescoring_that_overtakes_their_job(service):
    def late(job, blobs):
        if isinstance(job.task, StillsTask):
            rescore(service, STRICT)
        return answer(job, blobs)

    service.answer = late
    service.upload(NEAR)
    assert shown(service) == [LAP, [0, -22]]


def test_each_piece_of_a_split_event_shows_its_own_driver(service):
    """The longer piece keeps the id, and would keep the still of the lap with it."""
    script = [(20, "road"), (4, "lap"), (2.5, "center_stack"), (2.5, "instrument_cluster")]
    service.upload([*script, (20, "road")], None, 0)
    [whole] = service.items("/events")
    assert shown(service) == [LAP]
    service.assign("first", 0, 24)
    service.assign("second", 24, 100)
    assert service.items("/events", driver_id="second")[0]["id"] == whole["id"]
    first, second = shown(service)
    assert first == LAP
    assert second in [list(PLACES[zone]) for zone in ("center_stack", "instrument_cluster")]


def test_a_failed_job_costs_only_the_stills(service):
    service.answer = lambda job, blobs: (
        Result(job_id=job.id, error="No.") if job.task.kind == "stills" else answer(job, blobs)
    )
    assert service.upload(NEAR)["status"] == "done"


def test_with_evidence_off_none_is_kept_or_lent(service):
    service.upload(NEAR)
    service.patch("/options", json={"evidence": "off"})
    service.upload(NEAR, "d2")
    rescore(service, STRICT)
    assert (len(times(service)), shown(service)) == (2, [None] * 4)


@pytest.mark.parametrize("lent", [True, False])
def test_they_expire_by_the_age_of_the_picture(service, lent):
    service.upload(NEAR)
    cut_by, database = time.time(), service.gateway.database
    retention.expire(database, cut_by + 29 * retention.DAY)
    rescore(service, STRICT if lent else {})
    assert (len(times(service)), len(times(service, Evidence))) == (2, 2 * lent)
    retention.expire(database, cut_by + 30 * retention.DAY)
    assert times(service) == times(service, Evidence) == []


def test_export_and_erasure_reach_one_drivers_alone(service):
    service.assign("first", 0, 15)
    service.assign("second", 15, 100)
    recording = service.upload(NEAR, None, 0)
    look, closure = times(service)
    archive = zipfile.ZipFile(io.BytesIO(service.get("/drivers/first/export").content))
    pictures = [name for name in archive.namelist() if name.endswith(".jpg")]
    assert pictures == [f"recordings/{recording['id']}/stills/{look:.3f}.jpg"]
    service.delete("/drivers/first")
    assert times(service) == [closure]
    service.delete(f"/recordings/{recording['id']}")
    assert times(service) == []


def test_one_that_is_cut_after_its_driver_was_erased_is_dropped(service):
    def late(job, blobs):
        if isinstance(job.task, StillsTask):
            service.delete("/drivers/first")
        return answer(job, blobs)

    service.answer = late
    service.assign("first", 0, 15)
    service.upload(NEAR, None, 0)
    assert [round(t) for t in times(service)] == [18]


def test_a_stream_keeps_them_too_up_to_the_cap(service):
    jpeg = cv2.imencode(".jpg", clips.cabin(0.6))[1].tobytes()
    script = [(8, "road"), *[(2, "lap"), (4, "road")] * 10, (7, "road")]
    path = f"/recordings/{play(service, script, jpeg=jpeg)[0]}"
    assert [round(t) for t in times(service)] == [*range(9, 60, 6)[:PER_MINUTE], 63]
    suspects = set()
    for _ in range(2):
        cleanup.end_orphaned_streams(service.gateway.database, suspects, time.time() + 61)
    assert service.fetch(path, wait=30)["status"] == "done"
    rescore(service, STRICT)
    assert sum(bool(event["evidence"]) for event in service.items("/events")) == PER_MINUTE + 1
