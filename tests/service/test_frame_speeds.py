"""Frames show the speed that they were judged at, and the API lists the rules' event types."""


def test_a_speed_file_shows_on_the_frames_that_it_covers(service):
    path = f"/recordings/{service.upload([(10, 'road')])['id']}"
    assert {frame["speed_kmh"] for frame in service.items(f"{path}/frames")} == {None}
    service.put(f"{path}/speed", content="t,speed_kmh\n0,0\n4,80").raise_for_status()
    speeds = {frame["t"]: frame["speed_kmh"] for frame in service.items(f"{path}/frames")}
    assert (speeds[0], speeds[1], speeds[4], speeds[9]) == (0, 20, 80, None)


def test_event_types_come_with_their_factor_and_behaviour(service):
    types = {item["type"]: item for item in service.items("/policy/event-types")}
    assert types["camera_blocked"]["factor"] is None
    assert types["long_glance"]["factor"] == "long_glances"
    assert types["phone_glances"]["behaviour"] == "time_sharing"
