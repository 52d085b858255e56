import pytest

from tests.support.servers import eventually
from tests.support.service import film
from tests.support.timelines import ordinary

OFF_AXIS = {"camera": (-38, 10), "noise": 1}
ZONES = ["road", "center_stack", "instrument_cluster", "rear_mirror", "left_mirror", "right_mirror"]
TOUR = [(3, zone) for zone in ZONES]
LABELS = "Zone;Start;End\n" + "".join(
    f"{z.upper()};0:{3 * i:02};{3 * i + 3},0\n" for i, z in enumerate(ZONES)
)
MIRROR_CHECK = [(8, "road"), (1, "right_mirror"), (6, "road")]


def calibrate(service, driver="d1", script=TOUR, labels=LABELS, how=OFF_AXIS, **form):
    files = {"video": film(script, **how), "labels": labels}
    return service.post(f"/drivers/{driver}/calibrations", files=files, data=form)


def test_a_calibration_rescores_provisional_recordings(service):
    small_cabin = OFF_AXIS | {"gain": 0.6}
    before = service.upload(MIRROR_CHECK, how=small_cabin)
    assert before["zone_seconds"] != {"road": 14, "right_mirror": 1}
    answer = calibrate(service, how=small_cabin)
    assert (answer.status_code, answer.json()["quality"]["verdict"]) == (201, "good")
    [after] = service.items("/drivers/d1/recordings")
    assert (after["calibration"], after["zone_seconds"]) == (
        "guided",
        {"road": 14, "right_mirror": 1},
    )
    assert (service.distraction()["observed_seconds"], service.items("/events")) == (15, [])


def test_a_useless_calibration_or_bad_labels_are_refused_with_the_reason(service):
    for answer, cause in (
        (calibrate(service, script=[(18, "road")]), "cannot be told apart"),
        (calibrate(service, labels="zone,start,end\nrood,0,3"), "did you mean `road`"),
        (calibrate(service, classifier="forest"), "`forest` backend"),
        (calibrate(service, script=[*TOUR, (900, "no_face")]), "15 minutes at most"),
    ):
        assert (answer.status_code, cause in answer.json()["detail"]) == (422, True)
    assert service.items("/drivers/d1/profiles") == []


def test_profiles_are_versioned_exported_imported_and_deleted(service):
    first, second = (calibrate(service, classifier=c).json()["profile"] for c in ("tree", "knn"))
    assert service.items("/drivers/d1/profiles") == [second, first]
    assert (first["version"], second["version"]) == (1, 2)
    exported = service.fetch(f"/profiles/{second['id']}/export")
    assert service.post("/drivers/d2/profiles", json=exported).json()["origin"] == "imported"
    assert service.upload(MIRROR_CHECK, "d2", how=OFF_AXIS)["classifier"] == "knn"
    for change, cause in (
        ({"estimator": "another"}, "is for `another`"),
        ({"format": 2}, "`format`"),
    ):
        assert (
            cause in service.post("/drivers/d2/profiles", json=exported | change).json()["detail"]
        )
    assert service.delete(f"/profiles/{second['id']}").status_code == 204
    assert service.upload(MIRROR_CHECK, how=OFF_AXIS)["classifier"] == "tree"


def test_short_clips_of_ordinary_driving_add_up_to_a_profile(service):
    clips = [service.upload(ordinary(25), start=n * 3600, how=OFF_AXIS) for n in range(3)]
    assert [clip["calibration"] for clip in clips] == ["provisional", "provisional", "learned"]
    assert {clip["calibration"] for clip in service.items("/drivers/d1/recordings")} == {"learned"}
    [profile] = service.items("/drivers/d1/profiles")
    assert profile["road"] == pytest.approx([-38, 10], abs=1)
    assert service.items("/events") == []
    service.delete(f"/profiles/{profile['id']}")
    assert (
        service.upload(ordinary(25), start=9 * 3600, how=OFF_AXIS)["calibration"] == "provisional"
    )


def test_triggered_clips_teach_nothing(service):
    for n in range(3):
        service.upload([(25, "lap")], start=n * 3600, triggered=True)
    assert service.items("/drivers/d1/profiles") == []
    assert service.distraction()["events"] == {"long_glance": 3}


def test_a_moved_camera_is_noticed_and_learned_again(service):
    service.upload(ordinary(75), start=0, how=OFF_AXIS)
    moved = {"camera": (25, -10), "noise": 1, "face": (0.45, 0.5, 0.4)}
    first = service.upload(ordinary(25), start=3600, how=moved)
    assert (first["calibration"], "moved" in first["warnings"][0]) == ("provisional", True)
    service.upload(ordinary(50), start=7200, how=moved)
    assert service.fetch(f"/recordings/{first['id']}")["calibration"] == "learned"
    assert service.items("/drivers/d1/profiles")[0]["road"] == pytest.approx([25, -10], abs=1)
    assert service.items("/events") == []


def test_a_first_trip_starts_from_what_is_known_of_the_car(service):
    service.upload(ordinary(75), "regular", vehicle_id="shared", how=OFF_AXIS)
    service.put("/vehicles/mounted", json={"camera": {"yaw": 35, "pitch": -8}})
    for vehicle in ("shared", "mounted"):
        first = service.upload(MIRROR_CHECK, f"new-{vehicle}", vehicle_id=vehicle, how=OFF_AXIS)
        assert first["zone_seconds"] == {"road": 14, "right_mirror": 1}


def test_a_known_driver_brings_their_own_eyes_to_a_new_car(service):
    narrow = {"open_eyes": 0.13}
    assert "eyes_closed" in service.upload([(10, "road")], "stranger", how=narrow)["zone_seconds"]
    service.upload(ordinary(75), vehicle_id="old", how={"open_eyes": 0.3})
    assert service.upload([(10, "road")], vehicle_id="new", how=narrow)["zone_seconds"] == {
        "road": 10
    }


def test_the_forest_backend_goes_from_geometry_to_a_drivers_forest_to_the_fleets(service):
    def classify(driver, seconds):
        clip = service.upload([(seconds, "road"), (2, "left_mirror")], driver, backend="forest")
        assert clip["zone_seconds"] == {"road": seconds, "left_mirror": 2}
        return clip["classifier"]

    assert classify("a", 4) == "default"
    profile = calibrate(service, "a", how={}, backend="forest").json()["profile"]
    assert classify("a", 5) == "forest"
    exported = service.fetch(f"/profiles/{profile['id']}/export")
    for driver in "bc":
        service.post(f"/drivers/{driver}/profiles", json=exported).raise_for_status()
    eventually(
        lambda: 'gazeway_jobs{estimator="forest-mesh"} 1' not in service.get("/metrics").text
    )
    assert (classify("b", 4), classify("stranger", 4)) == ("forest", "fleet_forest")
    service.delete("/drivers/c")
    assert classify("stranger", 5) == "default"
