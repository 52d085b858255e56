"""Cameras that push, through the real MediaMTX."""

import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import count
from threading import Event

import av
import httpx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deploy import servers
from gazeway_service.ingest.live.mediamtx import path_of, vehicle_in
from tests.support import clips
from tests.support.agents import key_for
from tests.support.servers import KEY, eventually, gazeway, program, serving

pytestmark = pytest.mark.live


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    program("mediamtx")
    folder, (port, *ports) = tmp_path_factory.mktemp("pushes"), servers.free_ports(4)
    data = {"GAZEWAY_DATA_DIR": str(folder / "data")}
    with (
        servers.mediamtx(port, ports, folder) as told,
        (folder / "gateway.log").open("w") as log,
        serving(1, port=port, log=log, GAZEWAY_LOG_LEVEL="debug", **told, **data) as client,
    ):
        made = gazeway("keys", "create", "k", "--fleet", "Rival Ltd", "--new-fleet", **data)
        client.rival, client.told, client.ports = made.stdout.strip(), told, ports
        client.logs = lambda: "".join(path.read_text() for path in folder.glob("*.log"))
        eventually(lambda: client.get("/readyz").json()["estimators"])
        yield client


def push(address, stop):
    """By FFmpeg's libraries, with B-frames and sound: the driver for 4 s, then a covered lens."""
    with av.open(address, "w", format="flv") as container:
        options = {"preset": "veryfast", "bf": "2", "g": "10", "rc-lookahead": "0", "threads": "1"}
        video = container.add_stream("libx264", 20, options, width=640, height=360)
        audio = container.add_stream("aac", 16_000, layout="mono")
        began, driver = time.monotonic(), clips.cabin(0.7)
        for tick in count():
            picture = np.roll(driver, tick % 3, axis=1) * (tick < 80)
            frame = av.VideoFrame.from_ndarray(picture, "bgr24")
            frame.pts, frame.time_base = tick, Fraction(1, 20)
            sound = av.AudioFrame.from_ndarray(np.zeros((1, 800), "f4"), "fltp", "mono")
            sound.rate = 16_000
            container.mux([*video.encode(frame), *audio.encode(sound)])
            if stop.wait(began + tick / 20 - time.monotonic()):
                return


def test_a_stream_pushed_over_rtmp_raises_its_event_and_cannot_be_read_back(server):
    server.put("/policy", json={"blocked_seconds": 1})
    server.put("/vehicles/van 7", json={}).raise_for_status()
    key, stop, (rtmp, rtsp, _) = key_for(server, "van 7"), Event(), server.ports
    address = f"rtmp://127.0.0.1:{rtmp}/default/van.207?user=camera&pass={key}"

    def read(address):
        with pytest.raises(av.FFmpegError):
            av.open(address, timeout=10).close()

    with ThreadPoolExecutor() as pool:
        pushing = pool.submit(push, address, stop)
        try:
            eventually(lambda: pushing.done() or server.get("/live").json()["items"], 30)
            list(pool.map(read, [address, f"rtsp://a:{KEY}@127.0.0.1:{rtsp}/default/van.207"]))
            [event] = eventually(lambda: server.get("/events").json()["items"], 30)
        finally:
            stop.set()
        pushing.result()
    assert (event["type"], event["vehicle_id"]) == ("camera_blocked", "van 7")
    recording = server.get(f"/recordings/{event['recording_id']}?wait=30").json()
    assert (recording["status"], recording["zone_seconds"]["road"] > 0.5) == ("done", True)
    assert httpx.get(f"{server.told['GAZEWAY_MEDIAMTX_API']}/v3/rtmpconns/list").status_code == 401
    assert key not in server.logs() and server.told["GAZEWAY_MEDIAMTX_SECRET"] not in server.logs()


def test_a_key_publishes_only_to_its_own_fleet_and_reach(server):
    def answer(key, path, action="publish", secret=server.told["GAZEWAY_MEDIAMTX_SECRET"]):
        attempt = {"action": action, "path": path, "user": "camera", "password": key}
        return server.post("/mediamtx/auth", json=attempt, auth=("mediamtx", secret)).status_code

    own = key_for(server, "bus")
    reader = server.post("/keys", json={"name": "r", "scopes": ["read"]}).json()["key"]
    assert (answer(own, "default/bus"), answer(server.rival, "Rival.20Ltd/bus")) == (204, 204)
    for path in ("default/van", "Rival.20Ltd/bus", "default/.62us", "bus", f"live/{own}", ""):
        assert answer(own, path) == 403, path
    assert (answer(server.rival, "default/bus"), answer(reader, "default/bus")) == (403, 403)
    assert answer("wrong", "default/bus") == answer(own, "default/bus", secret=KEY) == 401
    assert {answer(KEY, "default/bus", action) for action in ("read", "api", "playback")} == {401}
    assert own not in server.logs() and server.logs().count("pushes only to `default/bus`") == 6


@given(st.text(min_size=1), st.text(min_size=1))
def test_any_fleet_and_vehicle_have_a_path_of_their_own(fleet, vehicle_id):
    first, second = path_of(fleet, vehicle_id).split("/")
    assert (vehicle_in(first), vehicle_in(second)) == (fleet, vehicle_id)
