"""An event that was dismissed as wrong holds back its like, and nothing else."""

import io
import time
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from sqlalchemy import func, select

from gazeway_models import chunks
from gazeway_models.vision.behaviours.behaviour import Judgement
from gazeway_models.vision.behaviours.memory import CELLS, FEATURES, MOST_PICTURES
from gazeway_service.fleet import retention
from gazeway_service.store import lessons
from gazeway_service.store.tables import StoredLook
from gazeway_workers.clips.tasks import SurveyTask, WatchTask
from tests.support.service import answer, at
from tests.support.timelines import as_table, during, observe

WRONG = {"status": "dismissed", "reason": "wrong"}


class Drives:
    """Each an hour after the last."""

    def __init__(self, service):
        self.service, self.hours = service, 0

    def send(self, step, lids=None, driver="ann", vehicle="car", **more):
        self.hours += 1
        seen = observe([(12, "road"), step, (8, "road")], fps=5, noise=self.hours / 100)
        seen = during(seen, 12, 12 + step[0], eye_openness=lids) if lids else seen
        query = {"started_at": at(3600 * self.hours), "wait": 60, "driver_id": driver, **more}
        path = f"/vehicles/{vehicle}/observations"
        return self.service.post(path, content=as_table(seen), params=query).json()

    def raised(self, *step, **how):
        return self.events(self.send(*step, **how))

    def events(self, recording):
        return self.service.items(f"/recordings/{recording['id']}/events")

    def dismiss(self, *step, verdict=WRONG, **how):
        [event] = self.raised(*step, **how)
        self.service.put(f"/events/{event['id']}/review", json=verdict).raise_for_status()
        return event


@pytest.fixture
def drives(service):
    return Drives(service)


def test_narrow_eyes_accuse_their_driver_once_and_shut_ones_always(service, drives):
    earlier = drives.send((2, "shut"), 0.2)
    wrong = drives.dismiss((2, "shut"), 0.2)
    later = drives.send((2.5, "shut"), 0.18, vehicle="van")
    assert (drives.events(later), later["score"] < earlier["score"]) == ([], True)
    assert wrong["id"] in later["warnings"][-1]
    assert len(service.fetch("/events/feed")["items"]) == 2
    assert drives.raised((2, "shut"))
    assert drives.raised((6, "shut"), 0.2)
    assert drives.raised((2, "shut"), 0.2, driver="ben")
    service.put("/policy?rescore=true&wait=60", json={"gap_seconds": 1.5}).raise_for_status()
    assert (len(drives.events(earlier)), drives.events(later)) == (1, [])
    [lesson] = service.items("/lessons")
    assert (lesson["id"], lesson["driver_id"], lesson["held_back"]) == (wrong["id"], "ann", 1)


def test_no_lesson_excuses_sleep(drives):
    drives.dismiss((4, "shut"))
    assert not drives.raised((2, "shut"))
    assert drives.raised((4, "shut"))


def test_a_gaze_is_excused_only_that_way_in_that_vehicle(drives):
    drives.dismiss((4, "center_stack"))
    assert not drives.raised((5, "center_stack"))
    assert drives.raised((4, "lap"))
    assert drives.raised((9, "center_stack"))
    assert drives.raised((4, "center_stack"), vehicle="van")


@pytest.mark.parametrize("reason", ["excused", "wrong_driver", "unclear", None])
def test_no_other_dismissal_teaches(service, drives, reason):
    drives.dismiss((4, "lap"), verdict=WRONG | {"reason": reason})
    assert drives.raised((4, "lap")) and not service.items("/lessons")


@pytest.mark.parametrize("undo", ["/lessons/{}", "/events/{}/review"])
def test_undoing_it_raises_what_it_held_back(service, drives, undo):
    wrong = drives.dismiss((4, "lap"))
    later = drives.send((4, "lap"))
    service.delete(undo.format(wrong["id"])).raise_for_status()
    service.settle()
    [event] = drives.events(later)
    assert event["id"] in [each["id"] for each in service.fetch("/events/feed")["items"]]
    assert not service.items("/lessons")
    assert service.delete(f"/lessons/{wrong['id']}").status_code == 404


def test_it_expires(service, drives, monkeypatch):
    drives.dismiss((4, "lap"))
    monkeypatch.setattr(lessons, "SECONDS", 0)
    assert drives.raised((4, "lap")) and not service.items("/lessons")


def with_pictures(service):
    """A clip's length picks its picture, which has a phone. Returns each survey's memory."""
    memories = []

    def seeing(job, blobs):
        result, task = answer(job, blobs), job.task
        if isinstance(task, SurveyTask):
            memories.append(task.memory)
            return result.model_copy(update={"memory": task.memory})
        if not isinstance(task, WatchTask):
            return result
        seen = chunks.decode(result.files["chunk"])
        seen = [replace(o, phone=0.9 * (2 <= o.t < 8)) for o in seen]
        look = np.full((CELLS, FEATURES), round(task.segment.end), np.int8).tobytes()
        memory = task.memory.with_verdict(look, "phones", Judgement(3.0), 5)
        return result.model_copy(update={"files": {"chunk": chunks.encode(seen)}, "memory": memory})

    service.answer = seeing
    return memories


def stored_looks(service):
    with service.gateway.database.read() as session:
        return session.scalar(select(func.count()).select_from(StoredLook))


def test_a_false_picture_is_the_cameras_and_goes_with_its_driver(service, drives):
    def clip(seconds, driver, vehicle="car", **more):
        drives.hours += 1
        start = 3600 * drives.hours
        return service.upload([(seconds, "road")], driver, start, vehicle_id=vehicle, **more)

    with_pictures(service)
    [wrong] = drives.events(clip(10, "ann"))
    service.put(f"/events/{wrong['id']}/review", json=WRONG).raise_for_status()
    like = clip(11, "ben", alarm="phone")
    assert (drives.events(like), like["alarm"]["verdict"]) == ([], "unclear")
    assert drives.events(clip(25, "ben")) and drives.events(clip(12, "ben", "van"))
    service.delete("/drivers/ann").raise_for_status()
    retention.expire(service.gateway.database)
    service.settle()
    [event] = drives.events(like)
    assert event["evidence"]["still"] and not service.items("/lessons")


def test_a_camera_remembers_its_pictures_as_its_drivers_data(service):
    memories = with_pictures(service)
    for hour, (driver, more) in enumerate([("ann", {}), ("ben", {}), ("ben", {"alarm": "yawn"})]):
        service.upload([(10 + hour, "road")], driver, 3600 * hour, vehicle_id="car", **more)
    service.upload([(20, "road")], "ben", 20_000, vehicle_id="van")
    assert [len(memory.pictures) for memory in memories] == [0, 1, 0, 0]
    assert memories[1].calm == {"phones": -1}
    export = zipfile.ZipFile(io.BytesIO(service.get("/drivers/ann/export").content))
    assert sum(name.endswith("/looks/5.000.json") for name in export.namelist()) == 1
    service.delete("/drivers/ann").raise_for_status()
    assert stored_looks(service) == 3
    retention.expire(service.gateway.database, time.time() + 31 * retention.DAY)
    assert stored_looks(service) == 0


def test_a_cameras_memory_is_bounded(service):
    def seeing(job, blobs):
        result, memory = answer(job, blobs), job.task.memory
        for t in range(20 * isinstance(job.task, WatchTask)):
            look = np.random.default_rng([t, stored_looks(service)]).bytes(CELLS * FEATURES)
            memory = memory.with_verdict(look, "phones", Judgement(-3.0), t)
        return result.model_copy(update={"memory": memory})

    service.answer = seeing
    for hour in range(5):
        service.upload([(20 + hour, "road")], start=3600 * hour)
    assert stored_looks(service) == 2 * MOST_PICTURES
