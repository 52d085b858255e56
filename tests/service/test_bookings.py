"""A booking export lands on the assignments that it is about, however often it comes."""

import random
from itertools import combinations

import pytest
from sqlalchemy import select

from gazeway_service.fleet.bookings import steps
from gazeway_service.store import database
from gazeway_service.store.tables import Base
from tests.support.service import at
from tests.support.workbooks import workbook

HEADER = "booking,driver,car,from,to,status"


def row(reference, driver, car, start, end, status=""):
    """In hours of 4 May 2026, on the wall's clock."""
    times = ("" if hour is None else at(3600 * (hour - 8))[:16] for hour in (start, end))
    return ",".join([reference, driver, car, *times, status])


def post(api, *rows, header=HEADER, key=None, **query):
    text = "\n".join([header, *(each if isinstance(each, str) else row(*each) for each in rows)])
    query = {"timezone": "UTC", "wait": 0} | query
    return api.post("/assignments/import", content=text, params=query, headers=key)


def fates(api, *rows, **query):
    """The preview must say just the same."""
    preview, answer = (post(api, *rows, **query, preview=only) for only in (True, False))
    assert (answer.status_code, preview.json()) == (200, answer.json()), answer.text
    return [each["fate"] for each in answer.json()["rows"]]


def stored(api):
    def hour(time):
        return time and 24 * (int(time[8:10]) - 4) + int(time[11:13]) + int(time[14:16]) / 60

    return [
        (a["reference"] or "", a["driver_id"], a["vehicle_id"], hour(a["from"]), hour(a["to"]))
        for a in api.items("/assignments")[::-1]
    ]


def held_key(api, **to):
    made = api.post("/keys", json={"name": "held", "scopes": ["assign", "read"]} | to)
    return {"Authorization": f"Bearer {made.json()['key']}"}


@pytest.mark.parametrize(
    ("first", "later", "fate"),
    [
        (("B7", "ann", "car", 9, 10), ("B7", "ann", "car", 57, 58), "corrected"),
        (("B7", "ann", "car", 9, 10), ("B7", "ann", "van", 14, 15), "corrected"),
        (("B1042", "ann", "car", 9, 10), ("B1042", "ben", "van", 9, 10), "corrected"),
        (("", "ann", "car", 9, 13), ("", "ann", "car", 10, 14), "corrected"),
        (("", "ann", "car", 9, 10), ("", "ann", "car", 11, 12), "created"),
        (("Night", "ann", "car", 9, 10), ("Night", "ann", "car", 33, 34), "created"),
        (("Route 7", "ann", "car", 9, 10), ("Route 7", "ann", "car", 33, 34), "created"),
        (("12", "ann", "car", 9, 10), ("12", "ben", "van", 9, 10), "created"),
        (("B7", "ann", "car", 9, 10), ("B7", "ann", "van", 10, 11), "created"),  # its next leg
    ],
)
def test_a_booking_that_changed_is_corrected_and_another_is_added(api, first, later, fate):
    assert fates(api, first) + fates(api, later) == ["created", fate]
    assert set(stored(api)) == ({later} if fate == "corrected" else {first, later})


@pytest.mark.parametrize("reference", ["B{}", "Early", ""])
def test_the_same_export_in_the_right_zone_moves_each_booking(service, reference):
    rows = [(reference.format(hour), "ann", "car", hour, hour + 1) for hour in range(9, 14)]
    fates(service, *rows)
    ids = [a["id"] for a in service.items("/assignments")]
    assert fates(service, *rows, timezone="Europe/Berlin") == ["corrected"] * 5
    assert stored(service) == [(*names, start - 2, end - 2) for *names, start, end in rows]
    assert [a["id"] for a in service.items("/assignments")] == ids


def test_references_that_come_back_each_day_are_asked_about_once(api):
    days = [[(f"J{n}", f"d{n}", f"v{n}", h, h + 1) for n in range(3)] for h in (9, 33, 57)]
    fates(api, *days[0])
    assert post(api, *days[1]).json()["question"] == "references"
    assert fates(api, *days[1], references="reused") + fates(api, *days[2]) == ["created"] * 6


@pytest.mark.parametrize(
    ("cancelled", "fate"),
    [
        (("B7", "ann", "car", 15, 16), "removed"),
        (("B7", "ann", "", 9, 12), "removed"),
        (("B7", "", "", None, None), "removed"),
        (("", "ann", "car", 9, 12), "removed"),
        (("", "ann", "", 10, 12), "removed"),
        (("B6", "ann", "car", 9, 12), "cancelled"),  # and then booked again, as B7
        (("B7", "ben", "car", 9, 12), "cancelled"),  # and then given to ann
        (("", "", "car", 9, 12), "cancelled"),
    ],
)
def test_a_cancellation_removes_its_own_booking_only(api, cancelled, fate):
    fates(api, ("B7", "ann", "car", 9, 12))
    assert fates(api, (*cancelled, "void")) == [fate]
    assert len(stored(api)) == (fate == "cancelled")


def test_a_file_with_no_references_keeps_the_stored_ones(api):
    fates(api, ("B7", "ann", "car", 9, 12), ("B8", "ben", "car", 12, None))
    rows = [("", "ann", "car", 9, 12), ("", "ben", "car", 12, 13), ("", "ben", "car", 12, 13)]
    header = HEADER.replace("booking", "note")
    assert fates(api, *rows, header=header) == ["unchanged", "corrected", "repeated"]
    assert stored(api) == [("B7", "ann", "car", 9, 12), ("B8", "ben", "car", 12, 13)]


def test_an_erased_driver_does_not_come_back(api):
    rows = [("B7", "erna", "car", 9, 12), ("B8", "ben", "car", 12, 13)]
    fates(api, *rows)
    api.delete("/drivers/erna")
    rows += [("B9", "erna", "van", 20, 21), ("B10", "new", "car", 8, 9.5)]
    assert fates(api, *rows) == ["erased", "unchanged", "erased_driver", "created"]
    with api.gateway.database.read() as session:
        tables = [table for table in Base.metadata.sorted_tables if table.name != "audit"]
        assert [t.name for t in tables if "erna" in str(session.execute(select(t)).all())] == []
    assert [e["action"] for e in api.items("/audit") if "erna" in str(e)] == ["erased_driver"]
    assert fates(api, ("B7", "ben", "car", 9.5, 12)) == ["created"]


def test_columns_and_statuses_are_remembered_for_the_header_and_the_fleet(api):
    header, rows = "Nr,Wer,Wagen,Von,Bis,Stand", [("B7", "ann", "car", 9, 10, "wartet")]
    asked = post(api, *rows, header=header).json()
    assert (asked["question"], asked["header"]) == ("columns", header.split(","))
    names = "reference", "driver_id", "vehicle_id", "from", "to", "status"
    column = [f"{name}:{title}" for name, title in zip(names, asked["header"], strict=True)]
    assert post(api, *rows, header=header, column=column).json()["statuses"] == {"wartet": 1}
    post(api, *rows, header=header, column=column, driven="wartet", preview=True)
    assert post(api, *rows, header=header).status_code == 422
    fates(api, *rows, header=header, column=column, driven="Wartet")
    assert fates(api, *rows, header=header) == ["unchanged"]
    assert post(api, *rows, header=header, key=api.key_of("other", "admin")).status_code == 422
    held = held_key(api, vehicle_id="car")
    assert fates(api, *rows, header=header, key=held, cancelled="wartet") == ["removed"]
    assert fates(api, *rows, header=header) == ["created"]  # so that key spoke only for itself


def test_an_id_in_another_spelling_is_asked_about_once(api):
    fates(api, ("", "Ann Lee", "60-4714", 9, 10))
    asked = post(api, ("", "ann-lee", "604714", 10, 11)).json()
    assert [doubt["like"] for doubt in asked["similar_ids"]] == [["60-4714"], ["Ann Lee"]]
    assert post(api, ("", "ben", "AB 1", 9, 10), ("", "ben", "ab1", 10, 11)).status_code == 422
    fates(api, ("", "ben", "604-714", 9, 10), similar_ids="different")
    fates(api, ("", "ann-lee", "60-4714", 10, 11), similar_ids="same")
    answer = post(api, ("", "ANNLEE", "bus", 11, 12)).json()
    assert (answer["matched_drivers"], answer["new_vehicles"]) == ({"ANNLEE": "Ann Lee"}, ["bus"])
    assert "`60-4714` and `604-714`" in post(api, ("", "ben", "604714", 20, 21)).json()["detail"]
    assert [driver["id"] for driver in api.items("/driver-names")] == ["Ann Lee", "ben"]


def test_our_own_export_imports_back_unchanged(api):
    names = ["-a", "'-a", "=1;+b", "12.0", "1E+5", "NA", "# 1", 'a "b", c', "'a"]
    for n, name in enumerate(names):
        api.assign(name, n + 0.125, None if n % 2 else n + 1, name, reference=name)
    answer = api.post("/assignments/import", content=api.get("/assignments.csv").content)
    assert [each["fate"] for each in answer.json()["rows"]] == ["unchanged"] * len(names)


def test_ubers_trips_follow_one_another_though_their_requests_overlap(api):
    header = "Trip UUID,Driver UUID,Number plate,Trip request time,Trip drop-off time,Trip status"
    trips = [(f"f0{n}", "ann", "car", 9 + n, 10.25 + n, "completed") for n in range(3)]
    called_off = "f09", "ann", "car", 9.5, None, "rider_cancelled"
    assert fates(api, *trips[:2], called_off, header=header) == ["created"] * 2 + ["cancelled"]
    assert fates(api, *trips[1:], header=header) == ["unchanged", "created"]
    assert [times[3:] for times in stored(api)] == [(9, 10.25), (10.25, 11.25), (11.25, 12.25)]


def test_a_workbook_is_imported_in_a_process_of_its_own(api):
    content = workbook({"May": [HEADER.split(","), row("B7", "ann", "car", 9, 10).split(",")]})
    assert api.post("/assignments/import?timezone=UTC", content=content).json()["created"] == 1
    assert stored(api) == [("B7", "ann", "car", 9, 10)]


def test_a_clash_names_both_sides_and_a_way_out(api):
    path = api.assign("ben", 0, None, reference="B1")
    rows = [("B7", "ann", "car", 9, 10), ("B8", "cem", "van", 9, 11), ("B9", "dan", "van", 10, 12)]
    refused = post(api, *rows).json()
    assert [(c["wanted"]["line"], c["other"]["reference"]) for c in refused["clashes"]] == [
        (2, "B1"),
        (4, "B8"),
    ]
    assert path in refused["detail"] and "?skip=2" in refused["detail"]
    assert (len(stored(api)), len(api.items("/vehicles"))) == (1, 1)
    assert fates(api, *rows, skip=[2, 4]) == ["skipped", "created", "skipped"]


@pytest.mark.parametrize("to", [{"vehicle_id": "car"}, {"groups": ["north"]}])
def test_a_held_key_learns_nothing_outside_its_reach(api, to):
    api.put("/vehicles/car", json={"groups": ["north"]})
    api.put("/vehicles/secret-van", json={"time_zone": "Asia/Tokyo"})
    api.put("/drivers/ann", json={"name": "secret name"})
    api.assign("ann", 4271, 9000, "secret-van", reference="secret-7")
    key, own = held_key(api, **to), api.assign("ann", 0, 60)
    wanted = {"driver_id": "ann", "vehicle_id": "car", "from": at(3600)}
    for answer in (
        api.post("/assignments", json=wanted, headers=key),
        api.patch(own, json={"to": None}, headers=key),
        post(api, ("", "ann", "car", 9, 12), key=key, preview=True),
    ):
        assert answer.status_code == 409
        assert [word for word in ("secret", "09:11", "10:30") if word in answer.text] == []
    assert "secret" not in api.get("/assignments.csv", headers=key).text

    def told(vehicle, reference):
        speeds = f"vehicle,time,kmh\ncar,{at(0)},9\n{vehicle},{at(0)},\n"
        answers = (
            post(api, (reference, "", "", None, None, "void"), key=key),
            post(api, ("", "ben", vehicle.upper(), 20, 21), key=key),
            api.post("/telematics?preview=true", content=speeds, headers=key),
            api.post("/telematics", content=f"{speeds}{vehicle},{at(0)[:16]},9", headers=key),
        )
        return [answer.text.lower().replace("absent", "secret") for answer in answers]

    assert told("secret-van", "secret-7") == told("absent-van", "absent-7")


@pytest.fixture
def step_by_step(monkeypatch):
    """Each step in its own transaction. What is put in the list runs before the next one."""
    monkeypatch.setattr(steps, "CHANGES_AT_ONCE", 1)
    monkeypatch.setattr(steps, "NEW_AT_ONCE", 1)
    monkeypatch.setattr(database, "TURN_SECONDS", 0)
    take_turn, between = database.Database._take_turn, []

    def interrupted(*arguments):
        if between and (other_call := between.pop(0)):
            other_call()
        take_turn(*arguments)

    monkeypatch.setattr(database.Database, "_take_turn", interrupted)
    return between


def test_an_import_that_is_cut_off_anywhere_is_safe_to_send_again(service, step_by_step):
    def cut_off():
        raise OSError("The power failed")

    chance = random.Random(0)
    for turns in range(12):
        hours = chance.sample(range(9, 19, 2), 3)
        rows = [
            (f"B{n}{m}", driver, f"v{m}", hour, hour + chance.choice((0.5, 1)))
            for n, hour in enumerate(hours)
            for m, driver in enumerate(chance.sample(["ann", "ben", "cem"], 2))
        ]
        ids = {a["id"] for a in service.items("/assignments")}
        step_by_step[:] = [*[None] * turns, cut_off]
        post(service, *rows)
        step_by_step.clear()
        for a, b in combinations([each for each in stored(service) if each[4] > each[3]], 2):
            assert not (a[1] == b[1] or a[2] == b[2]) or a[4] <= b[3] or b[4] <= a[3]
        post(service, *rows).raise_for_status()
        assert sorted(stored(service)) == sorted(rows)
        assert ids <= {a["id"] for a in service.items("/assignments")}


@pytest.mark.parametrize("change", ["clash", "correction", "erasure"])
def test_a_change_during_an_import_is_not_overwritten(api, step_by_step, change):
    path = api.assign("ann", 0, 60, reference="B7")
    api.put("/drivers/ben", json={})
    other_call = {
        "clash": lambda: api.assign("cem", 3600, 9000, "van"),
        "correction": lambda: api.patch(path, json={"to": at(90)}),
        "erasure": lambda: api.delete("/drivers/ben"),
    }[change]
    step_by_step[:] = [None, other_call]
    answer = post(api, ("B7", "ann", "car", 8, 9), ("B8", "ben", "van", 9, 10))
    assert (answer.status_code, "Send it again" in answer.text) == (409, True)
    assert "B8" not in str(stored(api))


def test_a_plan_that_is_outdated_before_anything_is_stored_is_made_again(api, step_by_step):
    step_by_step[:] = [lambda: api.assign("ann", 3600, 7200, reference="B7")]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "TURN_SECONDS", 60)
        assert post(api, ("B7", "ann", "car", 9, 10)).json()["unchanged"] == 1
