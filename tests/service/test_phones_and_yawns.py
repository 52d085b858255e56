import json

import pytest

from gazeway_service.scoring import scorer
from tests.support.servers import gazeway
from tests.support.service import at

YAWNS = [(10, 14), (30, 34), (50, 54)]


def table():
    """A minute on the road, with three yawns and a call from 20 s to 26 s."""
    rows = [
        f"{n / 10},0,0,{0.8 * any(a <= n / 10 < b for a, b in YAWNS)},{0.9 * (200 <= n < 260)}"
        for n in range(600)
    ]
    return "\n".join(["t,gaze_yaw,gaze_pitch,mouth_openness,phone", *rows])


def test_a_table_drives_both_rules_and_an_erased_driver_takes_their_yawns_along(service):
    service.assign("a", 0, None)
    params = {"wait": 60, "started_at": at(0)}
    path = service.post("/vehicles/car/observations", content=table(), params=params)
    path = path.headers["location"]

    def yawns():
        return [(y["start"], y["end"]) for y in service.items(f"{path}/yawns")]

    assert yawns() == YAWNS
    page = service.fetch(f"{path}/yawns", limit=2)
    assert service.fetch(f"{path}/yawns", cursor=page["next"])["items"] == [
        {"start": 50, "end": 54}
    ]
    events = service.items(f"{path}/events")
    assert [(e["type"], e["start"]) for e in events] == [("drowsiness", 10), ("phone_in_hand", 20)]
    factors = {f["name"]: f["points"] for f in service.distraction("a")["factors"]}
    assert factors["phone_in_hand"] > factors["drowsiness"] > 0
    [assignment] = service.items("/assignments")
    service.patch(f"/assignments/{assignment['id']}", json={"to": at(25)})
    service.assign("b", 25, None)
    service.delete("/drivers/a")
    assert yawns() == YAWNS[1:]


def test_evaluate_counts_found_missed_and_false_behaviours(tmp_path):
    (tmp_path / "drive.csv").write_text(table())
    labels = "zone,start,end\nphone_in_hand,19.5,26\nphone_in_hand,40,45\nyawn,10,14\nyawn,24,35"
    (tmp_path / "drive.labels.csv").write_text(labels)
    result = gazeway("evaluate", tmp_path / "drive.csv", "--json", "--html", tmp_path / "out.html")
    assert json.loads(result.stdout)["behaviours"] == {
        "phone_in_hand": {"labelled": 2, "found": 1, "false": 0, "worst_edge_seconds": 0.5},
        "yawn": {"labelled": 2, "found": 2, "false": 1, "worst_edge_seconds": 6},
    }
    assert "<th>phone_in_hand</th><td>2</td><td>1</td>" in (tmp_path / "out.html").read_text()


def test_smoking_and_the_belt_are_counted_on_a_rental_but_not_scored(service):
    rows = [
        f"{n / 5},0,0,{0 if n < 100 else 50},{0.9 * (25 <= n < 50)},{'' if n > 200 else n // 150}"
        for n in range(300)
    ]
    table = "\n".join(["t,gaze_yaw,gaze_pitch,speed_kmh,cigarette,belt", *rows])
    rental = service.assign("a", 0, 60)
    params = {"wait": 60, "started_at": at(0)}
    path = service.post("/vehicles/car/observations", content=table, params=params)
    smoking, undone = service.fetch("/events/feed")["items"]
    assert [(e["type"], e["start"], e["end"]) for e in (smoking, undone)] == [
        ("smoking", 5, 10),
        ("no_seat_belt", 20, 30),
    ]
    frames = service.items(f"{path.headers['location']}/frames")
    assert [(frames[n]["cigarette"], frames[n]["belt"]) for n in (30, 180, 250)] == [
        (0.9, 0),
        (0, 1),
        (0, None),
    ]
    scored = service.fetch(f"{rental}/distraction")
    assert (scored["score"], scored["events"]) == (0, {"smoking": 1, "no_seat_belt": 1})
    service.put(f"/events/{undone['id']}/review", json={"status": "dismissed"}).raise_for_status()
    [line] = service.sheet("/assignments.csv")
    assert [line[name] for name in ("smoking", "no_seat_belt", "phone_in_hand")] == ["1", "0", "0"]
    kinds = {kind["type"]: kind for kind in service.items("/policy/event-types")}
    assert (kinds["smoking"]["accuses"], kinds["camera_blocked"]["accuses"]) == (True, False)


@pytest.mark.thorough
def test_an_unbelted_drive_in_many_clips_is_one_event_and_grows_no_dearer(service, monkeypatch):
    analysed, analyze = [], scorer.analyze_legs

    def measuring(legs, *rules):
        analysed.append(legs[-1].end - legs[0].start)
        return analyze(legs, *rules)

    monkeypatch.setattr(scorer, "analyze_legs", measuring)
    for start in range(0, 2400, 200):
        rows = (f"{t},{start / 1000},0,0" for t in range(200))
        table = "\n".join(["t,gaze_yaw,gaze_pitch,belt", *rows])
        params = {"wait": 60, "started_at": at(start)}
        service.post("/vehicles/car/observations", content=table, params=params).raise_for_status()
    events = service.items("/events")
    assert [(e["type"], e["start"], e["end"]) for e in events] == [("no_seat_belt", 0, 600)]
    assert max(analysed) <= 1200
