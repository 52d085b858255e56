from sqlalchemy import select

from gazeway_service.api import parsing
from gazeway_service.store.tables import Recording, VehicleSpeeds
from tests.support.service import at

STARE = [(20, "road"), (5, "shut"), (5, "road")]


def export(*speeds, vehicle="car", start=0, step=1):
    return "".join(f"{vehicle},{at(start + n * step)},{kmh}\n" for n, kmh in enumerate(speeds))


def post(service, rows, **query):
    answer = service.post("/telematics", content=f"vehicle,time,speed_kmh\n{rows}", params=query)
    assert answer.status_code == 200, answer.text
    return answer.json()


def event_speeds(service):
    return {e["vehicle_id"]: e["speed_kmh"] for e in service.items("/events")}


def test_it_lands_on_each_vehicles_timeline_before_or_after_the_video(service):
    service.upload(STARE, None, 0, vehicle_id="car")
    rows = export(0, 0, 0, step=30) + export(*[70] * 31, 999, vehicle="van")
    assert post(service, rows, preview=True)["used"] == 34
    assert event_speeds(service) == {"car": None}
    car, van = post(service, rows)["vehicles"]
    assert (car["seconds"], car["recordings"], car["new_vehicle"]) == (60, 1, False)
    assert (van["used"], van["left_out"], van["new_vehicle"]) == (31, {"impossible_speed": 1}, True)
    recording = service.upload([(19, "road"), *STARE[1:]], None, 0, vehicle_id="van")
    assert event_speeds(service) == {"van": 70}
    assert {f["speed_kmh"] for f in service.items(f"/recordings/{recording['id']}/frames")} == {70}
    service.patch(f"/recordings/{recording['id']}", json={"speed_kmh": 40})
    assert service.delete("/vehicles/car/telematics").status_code == 204
    assert event_speeds(service) == {"van": 40, "car": None}


def test_the_same_file_in_another_zone_replaces_itself(service, monkeypatch):
    monkeypatch.setattr(parsing, "SMALL_BYTES", 1e9 if service.gateway.settings.database_url else 0)
    service.upload(STARE, None, 0)
    rows = export(0, 0, 0, step=30).replace("+00:00", "")
    refused = service.post("/telematics", content=f"vehicle,time,speed_kmh\n{rows}")
    monkeypatch.setattr(parsing, "SMALL_BYTES", 1e9)
    assert "Line 2" in refused.json()["detail"]
    post(service, rows, timezone="UTC")
    assert event_speeds(service) == {}
    assert post(service, rows, timezone="Asia/Tokyo")["vehicles"][0]["recordings"] == 0
    assert event_speeds(service) == {"car": None}


def test_a_growing_export_and_a_days_log_are_not_stored_over_and_over(service):
    for minutes in (10, 20, 90):
        post(service, export(*[50] * 6 * minutes, step=10))
    day = "time,kmh\n" + export(*[50] * 2000, step=10).replace("car,", "")
    service.upload(STARE, start=5000, files={"speed": day})
    with service.gateway.database.read() as session:
        assert session.scalars(select(VehicleSpeeds.points)).all() in ([360, 180], [180, 360])
        assert len(session.scalar(select(Recording.speeds))["times"]) < 70


def test_a_key_held_to_a_vehicle_posts_no_others(service):
    made = service.post("/keys", json={"name": "k", "scopes": ["assign"], "vehicle_id": "car"})
    held, rows = {"Authorization": f"Bearer {made.json()['key']}"}, "vehicle,time,speed_kmh\n"
    rows += export(0, 0) + export(0, 0, vehicle="van")
    assert service.post("/telematics", content=rows, headers=held).status_code == 403
    answer = service.post("/vehicles/car/telematics", content=rows, headers=held).json()
    assert [v["left_out"] for v in answer["vehicles"]] == [{}, {"other_vehicle": 2}]


def test_chosen_columns_their_unit_and_the_spelling_of_ids_are_remembered(api):
    api.put("/vehicles/60-4714", json={"time_zone": "Europe/Berlin"})
    api.upload(STARE, None, 0, vehicle_id="60-4714")

    def send(speed, **query):
        rows = (f"604714;04.05.2026;10:00:{second:02};{speed}" for second in range(0, 40, 10))
        content = "\n".join(["Wagen;Tag;Zeit;Tempo am Punkt", *rows])
        return api.post("/telematics", content=content, params=query).json()

    given = {"column": ["vehicle_id:Wagen", "time:Tag", "time:Zeit", "speed:Tempo am Punkt"]}
    assert send(50)["question"] == "columns"
    assert send(50, **given)["question"] == "unit"
    assert send(50, **given, unit="mph", default_timezone="UTC")["question"] == "similar_ids"
    assert send(50, **given, unit="mph", similar_ids="same")["matched_vehicles"] == {
        "604714": "60-4714"
    }
    send(40)
    assert (event_speeds(api), len(api.items("/vehicles"))) == ({"60-4714": 64.4}, 1)
    plain = f"vehicle,time,speed\n{export(50, 50)}"
    api.post("/telematics?unit=mph", content=plain).raise_for_status()
    assert api.post("/telematics", content=plain).status_code == 422  # it may be another system's
