"""Real WebRTC into a real `gazeway serve`, through both queues."""

import asyncio
import json
import os
import subprocess
import time
from contextlib import ExitStack

import cv2
import numpy as np
import psutil
import pytest
import redis

from benchmarks import shift
from benchmarks.live import read, stream_clip
from benchmarks.publisher import Publisher, as_frames
from gazeway_service.ingest.live import ice
from gazeway_workers.worker.pool import LIVE_NICENESS
from tests.support import clips
from tests.support.browser import browser, camera_file
from tests.support.clips import cabin, swaying
from tests.support.servers import GAZEWAY, KEY, eventually, running, serving

pytestmark = pytest.mark.live

DRIVER, COVERED = cabin(0.7), cabin() * 0


@pytest.fixture(scope="module", params=["memory", "redis"])
def cluster(request, tmp_path_factory):
    """Clients of the gateway that streams go to, and of the one that is asked about them."""
    ice.offer_only("127.0.0.1")
    settings = {"GAZEWAY_DATA_DIR": str(tmp_path_factory.mktemp("live"))}
    if request.param == "redis":
        settings["GAZEWAY_REDIS_URL"] = request.getfixturevalue("redis_server") + "/1"
    with ExitStack() as stack:
        other = holder = stack.enter_context(serving(workers=1, **settings))
        if request.param == "redis":
            holder = stack.enter_context(serving(workers=0, **settings))
        other.put("/policy", json={"blocked_seconds": 1})
        eventually(lambda: holder.get("/readyz").json()["estimators"])
        yield holder, other


embedded = pytest.mark.parametrize("cluster", ["memory"], indirect=True)


def key_with(client, *scopes):
    return client.post("/keys", json={"name": "van", "scopes": scopes}).json()


def test_the_cab_is_warned_while_it_happens_and_any_gateway_knows(cluster):
    holder, other = cluster
    scenes = swaying(DRIVER, 2) + swaying(COVERED, 3, start=2) + swaying(DRIVER, 60, start=5)

    def watch():
        with other.stream("GET", "/drivers/cab/watch") as answer:
            messages = (
                json.loads(line[6:]) for line in answer.iter_lines() if line.startswith("data")
            )
            return next(message for message in messages if message.get("alert"))

    async def drive():
        publisher = Publisher(as_frames(scenes), "VP8", audio=True)
        viewer = asyncio.create_task(asyncio.to_thread(watch))
        async with publisher.live(
            holder.base_url, key_with(other, "publish")["key"], "cab"
        ) as answer:
            assert {
                line.split()[4] for line in answer.text.splitlines() if "a=candidate" in line
            } == {"127.0.0.1"}
            assert "a=inactive" in answer.text.partition("m=video")[0]
            await publisher.tell(speed_kmh=72)
            assert (await viewer)["alert"] == {"level": 1, "type": "camera_blocked"}
            [raised] = await publisher.until(lambda: publisher.of_type("event"))
            await publisher.until(lambda: publisher.of_type("state")[-1]["t"] > 7)
            now = other.get("/drivers/cab/distraction").json()["now"]
            assert (now["zone"], now["alert"]) == ("road", None)
            assert [item["driver_id"] for item in other.get("/live").json()["items"]] == ["cab"]
            saved = other.get(f"/recordings/{publisher.id}").json()
            assert (saved["status"], saved["duration"] > 2) == ("live", True)
            assert (await asyncio.to_thread(other.delete, publisher.session)).status_code == 200
        return publisher, raised["event"]

    publisher, raised = asyncio.run(drive())
    states = publisher.of_type("state")
    assert [s["t"] for s in states] == sorted(s["t"] for s in states)
    assert next(state["t"] for state in states if state["alert"]) < 5
    assert other.get(f"/recordings/{publisher.id}?wait=30").json()["status"] == "done"
    [event] = other.get(f"/recordings/{publisher.id}/events").json()["items"]
    assert (event["id"], event["speed_kmh"]) == (raised["id"], 72)
    assert (event["start"], event["end"]) == pytest.approx((2, 5), abs=0.5)
    assert other.get(event["evidence"]["still"]).headers["content-type"] == "image/jpeg"
    eventually(lambda: other.get("/drivers/cab/distraction").json()["now"] is None)


def test_a_stream_outlives_its_workers_process_and_the_queues_contents(cluster, request):
    holder, other = cluster
    gateway = psutil.Process(other.process.pid)

    async def goes_on(publisher):
        since = time.monotonic() - publisher.track.began
        await publisher.until(
            lambda: any(s["t"] > since and s["zone"] == "road" for s in publisher.of_type("state"))
        )

    async def drive():
        publisher = Publisher(as_frames(swaying(DRIVER, 60)))  # with no key frame but on request
        async with publisher.live(holder.base_url, KEY, "survivor"):
            await publisher.until(lambda: publisher.delays)
            family = gateway.children(recursive=True)
            [live] = [each for each in family if each.nice() == gateway.nice() + LIVE_NICENESS]
            live.kill()
            await goes_on(publisher)
            if holder is not other:
                with redis.Redis.from_url(request.getfixturevalue("redis_server") + "/1") as client:
                    client.flushdb()
                    client.client_kill_filter(_type="pubsub")
                await goes_on(publisher)
        return publisher.id

    recording = other.get(f"/recordings/{asyncio.run(drive())}?wait=30").json()
    assert (recording["status"], recording["interruption"]) == ("done", None)


def test_chromium_publishes_from_another_origin(cluster, tmp_path):
    holder, other = cluster
    script = """async ([url, key, codec]) => {
        const media = await navigator.mediaDevices.getUserMedia({video: true, audio: true});
        const peer = new RTCPeerConnection({bundlePolicy: 'max-bundle'});
        const [, video] = [media.getAudioTracks()[0], media.getVideoTracks()[0]]
            .map(track => peer.addTransceiver(track, {direction: 'sendonly'}));
        const codecs = RTCRtpReceiver.getCapabilities('video').codecs;
        video.setCodecPreferences(codecs.filter(c => c.mimeType.endsWith(codec)));
        const zones = [], channel = peer.createDataChannel('gazeway');
        const enough = new Promise((done, fail) => {
            channel.onmessage = e => zones.push(JSON.parse(e.data).zone) > 15 && done();
            setTimeout(fail, 30000);
        });
        await peer.setLocalDescription();
        const headers = {Authorization: `Bearer ${key}`, 'Content-Type': 'application/sdp'};
        const answer = await fetch(url, {method: 'POST', headers, body: peer.localDescription.sdp});
        await peer.setRemoteDescription({type: 'answer', sdp: await answer.text()});
        await enough;
        await fetch(new URL(answer.headers.get('Location'), url), {method: 'DELETE', headers});
        return zones;
    }"""
    with browser(camera_file(tmp_path, swaying(DRIVER, 1))) as page:
        page.goto(f"http://localhost:{holder.base_url.port}/healthz")
        for codec in ("H264", "VP8"):
            zones = page.evaluate(script, [f"{holder.base_url}/drivers/{codec}/live", KEY, codec])
            assert zones.count("road") > 10
            [recording] = other.get(f"/drivers/{codec}/recordings").json()["items"]
            assert other.get(f"/recordings/{recording['id']}?wait=30").json()["status"] == "done"


@embedded
def test_a_tunnel_and_a_new_resolution_are_survived(cluster):
    client, _ = cluster
    larger = swaying(cv2.resize(DRIVER, None, fx=1.5, fy=1.5), 1.5, start=4)

    async def drive():
        publisher = Publisher(as_frames(swaying(DRIVER, 1) + larger))
        async with publisher.live(client.base_url, KEY, "tunnel"):
            await publisher.until(
                lambda: any(s["reason"] == "no_frames" for s in publisher.of_type("state"))
            )
            assert client.get("/drivers/tunnel/distraction").json()["now"]["zone"] == "unknown"
            await publisher.track.finished.wait()
        return publisher.id

    path = f"/recordings/{asyncio.run(drive())}"
    assert client.get(f"{path}?wait=30").json()["zone_seconds"]["unknown"] >= 3
    frames = client.get(f"{path}/frames").json()["items"]
    assert (frames[-1]["zone"], frames[-1]["t"] > 5) == ("road", True)


@embedded
def test_a_streamed_clip_gives_the_events_of_its_upload(cluster, data):
    client, _ = cluster
    clip = data / "clips/desk-stare-right.mp4"
    uploaded = client.post("/drivers/file/recordings", files={"video": clip.read_bytes()}).json()
    ids = uploaded["id"], asyncio.run(stream_clip(client.base_url, clip, "stream")).id
    for name in ids:
        assert client.get(f"/recordings/{name}?wait=60").json()["status"] == "done"
    [a], [b] = (client.get(f"/recordings/{name}/events").json()["items"] for name in ids)
    assert a["type"] == b["type"]
    assert (b["start"], b["end"]) == pytest.approx((a["start"], a["end"]), abs=0.3)


@embedded
def test_calibration_over_a_stream_prompts_and_can_redo_a_zone(cluster, data):
    client, _ = cluster
    turns = dict(read(data / "clips/desk-turns.mp4", 1))
    poses = dict(
        zip(
            ("road", "left_mirror", "right_mirror"),
            (list(turns.values())[n] for n in (0, 9, 11)),
            strict=True,
        )
    )

    def obedient():
        for tick in range(600):
            prompts = publisher.of_type("prompt")
            zone = prompts[-1]["zone"] if prompts and len(prompts) != 3 else "road"  # misses one
            yield tick / 10, np.roll(poses[zone], 2 * (tick % 2), axis=1)

    async def calibrate(**request):
        done = len(publisher.of_type("calibration"))
        await publisher.tell(type="calibrate", lead_seconds=0.5, seconds=1.3, **request)
        return (await publisher.until(lambda: publisher.of_type("calibration")[done:]))[0][
            "quality"
        ]

    async def drive():
        nonlocal publisher
        publisher = Publisher(as_frames(obedient()))
        async with publisher.live(client.base_url, KEY, "learner"):
            await publisher.until(lambda: publisher.delays)
            assert "right_mirror" in (await calibrate(zones=list(poses)))["redo"]
            assert (await calibrate(zones=["right_mirror"], redo=True))["verdict"] == "good"
            await publisher.until(lambda: publisher.of_type("state")[-1]["calibration"] == "guided")

    publisher = None
    asyncio.run(drive())
    assert client.get("/events?driver_id=learner").json()["items"] == []
    assert (
        client.get("/drivers/learner/profiles").json()["items"][0]["quality"]["verdict"] == "good"
    )


@embedded
def test_a_vehicles_key_only_publishes_and_its_revocation_ends_the_stream(cluster):
    client, _ = cluster
    van = key_with(client, "publish")
    as_van = {"Authorization": f"Bearer {van['key']}"}

    async def drive():
        first, second = (Publisher(as_frames(swaying(DRIVER, 60))) for _ in range(2))
        async with first.live(client.base_url, van["key"], "van"):
            await first.tell(type="calibrate")
            await first.tell(speed_kmh="fast")
            refused, confused = await first.until(
                lambda: first.of_type("error")[1:] and first.of_type("error")
            )
            assert ("scope" in refused["detail"], "speed_kmh" in confused["detail"]) == (True, True)
            assert client.get("/drivers/van/watch", headers=as_van).status_code == 403
            async with second.live(client.base_url, van["key"], "van"):
                await first.until(lambda: first.of_type("ended"))
                await second.until(lambda: second.delays)
                client.delete(f"/keys/{van['id']}")
                await second.until(lambda: second.of_type("ended"))

    asyncio.run(drive())


@pytest.mark.thorough
def test_gazeway_stream_prints_alerts_and_reconnects(tmp_path):
    scenes = [(0.1, picture) for _, picture in swaying(DRIVER, 1) + swaying(COVERED, 3)]
    clip = clips.write(tmp_path / "loop.mp4", scenes)
    options = {
        "env": os.environ | {"GAZEWAY_API_KEY": KEY},
        "stdout": subprocess.PIPE,
        "text": True,
    }
    with ExitStack() as stack:
        with serving(workers=1) as client:
            client.put("/policy", json={"blocked_seconds": 1})
            command = GAZEWAY, "stream", clip, "--loop", "--driver", "d1", "--url", client.base_url
            vehicle = stack.enter_context(running(*command, **options))
            assert "camera_blocked" in next(line for line in vehicle.stdout if "ALERT" in line)
        client = stack.enter_context(serving(workers=1, port=client.base_url.port))
        assert any("Streaming" in line for line in vehicle.stdout)
        eventually(lambda: client.get("/drivers/d1/distraction").json()["now"])
        vehicle.terminate()
        assert vehicle.wait() == 0
        assert client.get("/live").json()["items"] == []
        recordings = client.get("/drivers/d1/recordings").json()["items"]
        assert [r["interruption"] for r in recordings] == [None, "The gateway was shut down."]


def test_half_a_minute_from_chromium_on_a_busy_machine_is_one_recording_with_every_closure(data):
    assert shift.drive(data / "clips", minutes=0.5) == []
