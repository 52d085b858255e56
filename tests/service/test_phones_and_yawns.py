import json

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
