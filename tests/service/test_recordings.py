import pytest

from gazeway_service.store.tables import Base
from tests.support.servers import eventually
from tests.support.service import at, film, scripted_service
from tests.support.timelines import ordinary

GLANCE = [(8, "road"), (4, "lap"), (8, "road")]
TRIP = [
    *ordinary(50),
    (8, "road"),
    (4, "lap"),
    (3, "road"),
    *ordinary(50),
    (3, "road"),
    (2, "shut"),
]


def videos(data_dir):
    return list(data_dir.glob("blobs/videos/*"))


def test_a_clip_gives_frames_glances_events_and_a_score(service, data_dir):
    recording = service.upload([*GLANCE, (20, "road")])
    path = f"/recordings/{recording['id']}"
    assert (recording["status"], recording["progress"]) == ("done", 1)
    assert (recording["calibration"], recording["estimator"]) == ("provisional", "geometry")
    assert recording["zone_seconds"] == {"road": 36, "lap": 4}
    assert [frame["t"] for frame in service.items(f"{path}/frames", limit=70)] == [
        n / 10 for n in range(400)
    ]
    assert [g["zone"] for g in service.items(f"{path}/glances", limit=1)] == ["road", "lap", "road"]
    [event] = service.items(f"{path}/events")
    assert (event["type"], event["start"], event["end"], event["speed_known"]) == (
        "long_glance",
        8,
        12,
        False,
    )
    distraction = service.distraction()
    assert distraction["score"] == recording["score"] == 38
    assert sum(factor["points"] for factor in distraction["factors"]) == 38
    assert distraction["score_interval"] == recording["score_interval"] == [5, 72]
    assert (distraction["events"], distraction["now"]) == ({"long_glance": 1}, None)
    assert videos(data_dir) == []


def test_the_same_driving_scores_the_same_as_one_clip_or_many_in_any_order(service):
    how = {"camera": (-32, 8), "noise": 2}
    service.upload(TRIP, "whole", 0, how=how)
    for first in (60, 20, 100, 0, 80, 40):
        service.upload(TRIP, "pieces", first, (first, first + 20), how)
    whole, pieces = (service.distraction(name) | {"driver_id": ""} for name in ("whole", "pieces"))
    assert pieces == whole
    assert whole["events"] == {"long_glance": 1, "eyes_closed": 1}
    assert service.fetch("/drivers/pieces/figures") == service.fetch("/drivers/whole/figures")
    assert {r["calibration"] for r in service.items("/drivers/pieces/recordings")} == {"learned"}


def test_a_glance_across_two_clips_is_one_glance_with_evidence(service):
    first = service.upload(GLANCE, start=0, part=(0, 10))
    assert service.items("/events") == []
    service.upload(GLANCE, start=10, part=(10, 20))
    [event] = service.items("/events")
    assert (event["recording_id"], event["start"], event["end"]) == (first["id"], 8, 12)
    assert service.get(event["evidence"]["still"]).content == b"[13.0, -50.0]"


@pytest.mark.thorough
def test_clips_without_a_time_are_never_joined(service):
    for part in ((0, 10), (10, 20)):
        service.upload(GLANCE, part=part)
    assert (service.distraction()["events"], service.distraction()["observed_seconds"]) == ({}, 20)


@pytest.mark.parametrize("starts", [(None, None), (0, 0), (None, 0)])
def test_a_clip_posted_twice_counts_once(service, starts):
    recordings = [service.upload(GLANCE, start=start) for start in starts]
    assert [len(service.items(f"/recordings/{r['id']}/events")) for r in recordings] == [1, 1]
    for doomed in (recordings[0], recordings[1]):
        distraction = service.distraction()
        assert (distraction["observed_seconds"], distraction["events"]) == (20, {"long_glance": 1})
        assert len(service.items("/events")) == 1
        assert service.delete(f"/recordings/{doomed['id']}").status_code == 204
    assert service.distraction()["score"] is None


def test_an_overlap_counts_once_and_the_event_keeps_its_review(service):
    service.upload(GLANCE, start=5, part=(5, 20))
    [event] = service.items("/events")
    service.put(f"/events/{event['id']}/review", json={"status": "coached"})
    service.upload(GLANCE, start=0, part=(0, 15))
    assert service.distraction()["observed_seconds"] == 20
    [same] = service.items("/events")
    assert (same["id"], same["review"]["status"]) == (event["id"], "coached")


def test_the_road_cameras_file_does_not_hide_the_cabins(service):
    service.upload([(20, "no_face")], start=0)
    service.upload(GLANCE, start=0)
    assert (service.distraction()["coverage"], service.distraction()["events"]) == (
        1,
        {"long_glance": 1},
    )


def test_a_window_counts_only_its_own_time(service):
    service.upload(GLANCE, start=0)
    service.upload([(20, "road")], start=8 * 86400)
    assert service.distraction()["score"] == 0
    old = service.distraction(**{"from": at(5), "to": at(15)})
    assert (old["observed_seconds"], old["events"]) == (10, {"long_glance": 1})
    assert service.distraction(to=at(-1))["score"] is None
    assert service.get("/drivers/d1/distraction?from=2026-05-04T10:00:00+02:00").status_code == 200
    assert (
        service.get("/drivers/d1/distraction", params={"from": at(9), "to": at(1)}).status_code
        == 422
    )


def test_speed_sent_later_withdraws_an_event_and_can_bring_it_back(service):
    path = f"/recordings/{service.upload(GLANCE, start=0)['id']}"
    [event] = service.items("/events")
    assert (
        service.put(f"{path}/speed", content="t;speed_kmh\n0;0\n14,9;0\n15;50\n20;50").json()[
            "score"
        ]
        == 0
    )
    assert (service.distraction()["observed_seconds"], service.items("/events")) == (5, [])
    assert service.fetch(f"/events/{event['id']}")["withdrawn"]
    service.patch(path, json={"speed_kmh": 80})
    [back] = service.items("/events")
    assert (back["id"], back["speed_kmh"]) == (event["id"], 80)
    elsewhen = service.put(f"{path}/speed", content=f"time,speed_kmh\n{at(7200)},0")
    assert (elsewhen.status_code, "time zone" in elsewhen.text) == (422, True)


def test_speed_can_come_with_the_clip(service):
    assert service.upload(GLANCE, speed_kmh=0)["score"] is None
    speeds = {"speed": f"time,speed_kmh\n{at(0)},60\n{at(10)},60\n{at(20)},60"}
    service.upload(GLANCE, "d2", 0, files=speeds)
    assert [event["speed_kmh"] for event in service.items("/events")] == [60]


def test_a_recording_moves_to_the_right_driver_with_its_reviews(service):
    recording = service.upload(GLANCE, "wrong")
    [event] = service.items("/events")
    service.put(f"/events/{event['id']}/review", json={"status": "confirmed"})
    change = {"driver_id": "right", "vehicle_id": "van", "started_at": at(0)}
    assert (
        service.patch(f"/recordings/{recording['id']}", json=change).json()["driver_id"] == "right"
    )
    assert service.distraction("wrong")["score"] is None
    assert service.distraction("right")["score"] == recording["score"]
    [moved] = service.items("/events", driver_id="right", vehicle_id="van")
    assert (moved["id"], moved["started_at"]) == (event["id"], "2026-05-04T08:00:08Z")
    assert moved["review"]["status"] == "confirmed"


def test_a_vehicle_starts_from_its_first_clips_camera_and_no_later_clip_changes_it(service):
    service.upload(GLANCE, vehicle_id="cab", seat="Right", mirrored="true", backend="forest")
    odd = service.upload([(6, "road")], vehicle_id="cab", seat="left", backend="forest")
    assert (odd["seat"], odd["mirrored"], odd["backend"]) == ("left", True, "forest")
    again = service.upload([(5, "road")], vehicle_id="cab")
    assert (again["seat"], again["mirrored"], again["backend"]) == ("right", True, "onnx")
    changed = service.put("/vehicles/cab", json={"camera": "dash_center"}).json()
    assert (changed["seat"], changed["camera"]) == ("right", {"yaw": -30, "pitch": -10})
    assert service.items("/vehicles") == [changed]


@pytest.mark.parametrize(
    ("files", "form", "cause"),
    [
        ({"video": b""}, {}, "empty"),
        ({"clip": b"x"}, {}, "`video` is missing"),
        ({"video": b"x"}, {"seet": "right"}, "`seet`"),
        ({"video": b"x"}, {"seat": "middle"}, "'left' or 'right'"),
        ({"video": b"x"}, {"started_at": "2026-05-04T08:00:00"}, "timezone"),
        ({"video": b"x"}, {"started_at": "2099-01-01T08:00:00Z"}, "future"),
        ({"video": b"x"}, {"speed_kmh": "nan"}, "`speed_kmh`"),
        ({"video": b"x", "speed": f"t,kmh\n{at(0)},5"}, {}, "need the recording's `started_at`"),
    ],
)
def test_a_bad_upload_is_refused_and_leaves_nothing(data_dir, files, form, cause):
    with scripted_service() as service:
        answer = service.post("/drivers/d1/recordings", files=files, data=form)
        assert (answer.status_code, answer.headers["content-type"]) == (
            422,
            "application/problem+json",
        )
        assert cause in answer.json()["detail"]
        assert service.items("/drivers") == []
        eventually(lambda: not videos(data_dir))


def test_bodies_that_are_too_large_or_cut_off_are_refused(data_dir):
    with scripted_service(max_upload_bytes=1000) as service:
        path, form = "/drivers/d1/recordings", {"content-type": "multipart/form-data; boundary=b"}
        begun = b'--b\r\nContent-Disposition: form-data; name="video"\r\n\r\nxx'
        assert service.post(path, files={"video": b"x" * 2000}).status_code == 413
        assert (
            service.post(path, content=iter([begun, b"x" * 2000]), headers=form).status_code == 413
        )
        assert service.post(path, content=begun, headers=form).status_code == 400
        assert service.post(path, content=b"raw video").status_code == 415
        assert service.put("/policy", content=b" " * 2**26).status_code == 413
        eventually(lambda: not videos(data_dir))


def test_an_accepted_clip_survives_a_restart(database_url):
    with scripted_service(database_url=database_url) as service:
        service.working.clear()
        path = service.post("/drivers/d1/recordings", files={"video": film(GLANCE)}).headers[
            "location"
        ]
    with scripted_service(database_url=database_url) as service:
        assert service.fetch(path, wait=60)["status"] == "done"
        assert service.distraction()["events"] == {"long_glance": 1}


def test_erasing_a_driver_leaves_nothing_also_while_jobs_run(service, data_dir):
    service.upload(TRIP)
    service.working.clear()
    service.post("/drivers/d1/recordings", files={"video": film(GLANCE)})
    assert service.delete("/drivers/d1").status_code == 204
    service.working.set()
    assert service.get("/drivers/d1/distraction").status_code == 404
    assert videos(data_dir) == []
    with service.gateway.database.read() as session:
        filled = {
            t.name for t in Base.metadata.sorted_tables if session.execute(t.select()).first()
        }
    assert filled == {"fleets", "keys", "audit", "erasures", "erased_events"}


def test_hidden_eyes_are_not_passed_off_as_open(service):
    assert service.upload(GLANCE)["warnings"] == []
    [warning] = service.upload(GLANCE, "d2", how={"open_eyes": None})["warnings"]
    assert "eyes were mostly hidden" in warning
