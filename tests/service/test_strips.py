"""Each event's strip. A scripted worker's picture is the gaze of its frame, as JSON."""

import io
import json
import time
import zipfile
from base64 import b64decode

import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import select

from gazeway_service.fleet import retention
from gazeway_service.store import strips
from gazeway_service.store.tables import Evidence, Still
from gazeway_workers.clips.strips import strip_times
from tests.service.test_live_parts import play
from tests.support import clips
from tests.support.released import bearer
from tests.support.service import answer
from tests.support.timelines import PLACES

GLANCE = [(20, "road"), (4, "lap"), (20, "road")]
LAP = list(PLACES["lap"])


def at_the_lap(strip):
    return [json.loads(b64decode(frame["jpeg"])) == LAP for frame in strip["frames"]]


def span(strip):
    times = [item["t"] for item in strip["frames"] + strip["samples"]]
    return min(times), max(times)


@given(st.floats(0, 60), st.floats(0.5, 40), st.floats(0, 60), st.floats(1, 60))
def test_a_strips_times_rise_within_the_video(start, length, first, seconds):
    times = strip_times(start, start + length, first, first + seconds)
    assert len(times) <= 6 and times == sorted(set(times))
    assert all(first - 0.001 <= t < first + seconds for t in times)
    assert strip_times(start, start + length)[0] == strip_times(start, start + 99)[0]


def test_one_job_cuts_the_still_and_a_strip_that_outlives_the_observations(service):
    jobs = []
    service.answer = lambda job, blobs: jobs.append(job.task.kind) or answer(job, blobs)
    service.patch("/options", json={"observation_days": 1, "landmark_days": 1})
    recording = service.upload(GLANCE)
    [event] = service.items("/events")
    assert (jobs[jobs.index("stills") :], "evidence" in jobs) == (["stills"], False)
    assert service.fetch(event["evidence"]["still"]) == LAP
    retention.expire(service.gateway.database, time.time() + 29 * retention.DAY)
    assert service.items(f"/recordings/{recording['id']}/frames") == []
    found = service.get(event["strip"])
    strip = found.json()
    assert at_the_lap(strip) == [False, True, True, True, True, False]
    low = [sample["t"] for sample in strip["samples"] if sample["gaze_pitch"] == LAP[1]]
    assert (round(low[0]), round(low[-1]), round(strip["duration"])) == (0, 4, 4)
    assert strip["samples"][0]["eye_openness"] > 0.5
    assert found.headers["cache-control"] == "no-store"
    assert [entry["action"] for entry in service.items("/audit")].count("viewed_evidence") == 2
    retention.expire(service.gateway.database, time.time() + 31 * retention.DAY)
    assert service.items("/events")[0]["strip"] is None
    assert service.get(event["strip"]).status_code == 404


def test_an_event_across_two_clips_has_one_strip(api):
    api.upload(GLANCE, start=0, part=(0, 22))
    api.upload(GLANCE, start=22, part=(22, 44))
    [event] = api.items("/events")
    strip = api.fetch(event["strip"])
    assert (at_the_lap(strip)[-3:], span(strip)[1] > 5) == ([True, True, False], True)
    assert max(np.diff([sample["t"] for sample in strip["samples"]])) < 0.2


def test_a_link_an_export_and_an_erasure_keep_to_one_drivers_time(api):
    api.assign("first", 0, 20)
    api.assign("second", 20, 100)
    api.upload(GLANCE, None, 0)
    [event] = api.items("/events", driver_id="second")
    link = bearer(api.post("/drivers/second/links").json()["token"])
    [own] = api.get("/own/events", headers=link).json()["items"]
    theirs = api.get(own["strip"], headers=link).json()
    assert api.fetch(event["strip"]) == theirs and span(theirs)[0] > -0.1
    archive = zipfile.ZipFile(io.BytesIO(api.get("/drivers/second/export").content))
    assert json.loads(archive.read(f"strips/{event['id']}.json")) == theirs
    other = bearer(api.post("/drivers/first/links").json()["token"])
    assert api.get(own["strip"], headers=other).status_code == 404

    def stored_from():
        with api.gateway.database.read() as session:
            stored = session.get_one(Evidence, (event["id"], f"strip:{event['recording_id']}"))
            return span(strips._unpacked(stored).model_dump())[0]

    assert stored_from() < 19
    api.delete("/drivers/first")
    assert stored_from() >= 20


def test_with_evidence_off_none_is_kept(service):
    service.patch("/options", json={"evidence": "off"})
    service.upload(GLANCE)
    with service.gateway.database.read() as session:
        assert session.scalars(select(Still.t).union(select(Evidence.t))).all() == []


def test_a_stream_has_the_strip_of_an_event_soon_after_it(service):
    jpeg = cv2.imencode(".jpg", clips.cabin(0.6))[1].tobytes()
    recording_id = play(service, [(20, "road"), (12, "lap"), (10, "road")], jpeg=jpeg)[0]
    event = service.items("/events", type="long_glance")[0]
    assert service.fetch(f"/recordings/{recording_id}")["status"] == "live"
    frames = service.fetch(event["strip"])["frames"]
    assert [round(frame["t"]) for frame in frames] == [-1, 0, 4, 8, 12, 13]
