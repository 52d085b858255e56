"""Measures the figures in capacity.md, against a gateway that it starts on this machine.

    python -m benchmarks.live CLIPS [cost cost-redis same load churn long loss]

CLIPS is a folder of videos. `cost` offers eight streams a core, and takes a minute. `loss` needs
root, iproute2 and nftables, and runs between two network namespaces of its own.
"""

import asyncio
import gc
import os
import subprocess
import sys
import tempfile
import time
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from dataclasses import replace
from pathlib import Path

import cv2
import httpx
import numpy as np
import psutil

from benchmarks.publisher import Publisher, as_frames, encoded_loop
from deploy import servers
from gazeway_service.ingest.live.ice import offer_only
from gazeway_workers.video.decode import pictures
from gazeway_workers.video.plan import plan_video
from gazeway_workers.worker.pool import LIVE_NICENESS
from gazeway_workers.worker.processes import cores
from tests.support.servers import GAZEWAY, KEY, eventually, running, serving, working

MAIN_CLIP = "desk-turns.mp4"
STREAMS_A_CORE = 8


def read(clip, fps=None):
    with clip.open("rb") as file:
        plan = plan_video(file)
        yield from pictures(file, [replace(plan.segments[0], end=plan.duration)], fps)


def at_480p(clip):
    """854x480 at 30 frames a second."""
    times, shown = zip(*read(clip), strict=True)
    scaled = [cv2.resize(picture, (480, 854), interpolation=cv2.INTER_AREA) for picture in shown]
    return encoded_loop(
        [scaled[i] for i in np.searchsorted(times, np.arange(0, times[-1], 1 / 30))], 30
    )


def events_of(client, recording_id):
    items = client.get(f"/recordings/{recording_id}/events").json()["items"]
    return [(event["type"], event["start"], event["end"]) for event in items]


async def stream_clip(url, clip, driver, codec="H264"):
    publisher = Publisher(as_frames(read(clip)), codec)
    async with publisher.live(url, KEY, driver):
        await publisher.track.finished.wait()
        await asyncio.sleep(0.3)
    return publisher


def same(client, clips):
    for clip in sorted(clips.glob("*.mp4")):
        path = f"/drivers/up-{clip.stem}/recordings?wait=60"
        uploaded = events_of(
            client, client.post(path, files={"video": clip.read_bytes()}).json()["id"]
        )
        publisher = asyncio.run(stream_clip(client.base_url, clip, clip.stem))
        streamed = events_of(client, publisher.id)
        raised = [(m["event"]["type"], m["event"]["start"]) for m in publisher.of_type("event")]
        print(clip.name, f"\n  uploaded {uploaded}\n  streamed {streamed}\n  raised live {raised}")


@asynccontextmanager
async def publishing(client, packets, streams, apart):
    """Yields the publishers that were accepted, once their faces have been found."""
    async with AsyncExitStack() as stack:
        accepted = []
        for n in range(streams):
            publisher = Publisher(packets())
            answer = await stack.enter_async_context(
                publisher.live(client.base_url, KEY, f"load{n}")
            )
            accepted += [publisher] * (answer.status_code == 201)
            await asyncio.sleep(apart)
        await asyncio.sleep(4)
        for publisher in accepted:
            publisher.delays.clear()
        yield accepted


def delays(accepted, offered, seconds):
    rates = [len(publisher.delays) / seconds for publisher in accepted]
    p50, p95 = 1000 * np.percentile([d for p in accepted for d in p.delays], (50, 95))
    return (
        f"{offered} offered, {len(accepted)} accepted: {min(rates):.1f} to {max(rates):.1f} "
        f"decisions a second, p50 {p50:.0f} ms, p95 {p95:.0f} ms"
    )


async def load(client, packets, streams, seconds=20, upload=None, apart=0.5):
    async with publishing(client, packets, streams, apart) as accepted:
        began, note = time.monotonic(), ""
        if upload:
            path, files = "/drivers/uploader/recordings?wait=100", {"video": upload.read_bytes()}
            status = (await asyncio.to_thread(client.post, path, files=files)).json()["status"]
            note = f", an upload {status} in {time.monotonic() - began:.0f} s"
        await asyncio.sleep(began + seconds - time.monotonic())
        print(delays(accepted, streams, time.monotonic() - began) + note)


async def cpu_shares(parts, seconds):
    """The cores that each group of processes keeps busy."""

    def spent():
        return np.array([sum(sum(p.cpu_times()[:2]) for p in group) for group in parts])

    before, began = spent(), time.monotonic()
    await asyncio.sleep(seconds)
    return (spent() - before) / (time.monotonic() - began)


async def weigh(client, packets, seconds=30):
    """A stream's cost is what it adds to that of an idle server."""
    gateway, family = psutil.Process(client.process.pid), psutil.Process().children(recursive=True)
    workers = [each for each in family if each.nice() == gateway.nice() + LIVE_NICENESS]
    parts = [gateway], workers, set(family) - {gateway, *workers}, [psutil.Process()]
    idle, offered = await cpu_shares(parts, 5), STREAMS_A_CORE * cores()
    async with publishing(client, packets, offered, apart=0.5) as accepted:
        psutil.cpu_percent()
        busy = await cpu_shares(parts, seconds)
        foreign = psutil.cpu_percent() / 100 * os.cpu_count() - busy.sum()
        print(f"On {cores()} cores, {delays(accepted, offered, seconds)}")
    ours, theirs, rest, sender = 1000 * (busy - idle) / len(accepted)
    print(
        f"CPU ms a second for each stream: gateway {ours:.1f}, worker {theirs:.1f}, scorer and any "
        f"Redis {rest:.1f}. The gateway's share is {ours / (ours + theirs + rest):.1%}.\n"
        f"Beside those, each sender took {sender:.1f}, the idle gateway {1000 * idle[0]:.0f} in "
        f"all, and other programs {max(foreign, 0):.2f} cores."
    )


def cost(packets, through_redis):
    with ExitStack() as stack:
        settings = {"GAZEWAY_MAX_STREAMS": "1000", "GAZEWAY_LOG_LEVEL": "warning"}
        if through_redis:
            settings["GAZEWAY_REDIS_URL"] = stack.enter_context(servers.redis())
            stack.enter_context(working("--processes", cores(), **settings))
        client = stack.enter_context(serving(0 if through_redis else cores(), **settings))
        eventually(lambda: client.get("/readyz").json()["estimators"])
        time.sleep(3)  # the scorer's imports
        asyncio.run(weigh(client, packets))


def footprint(client):
    gateway = psutil.Process(client.process.pid)
    workers = sum(child.memory_info().rss for child in gateway.children())
    return (
        f"gateway {gateway.memory_info().rss / 1e6:.0f} MB, workers {workers / 1e6:.0f} MB, "
        f"{gateway.num_fds()} files, {gateway.num_threads()} threads"
    )


async def churn(client, packets):
    for n in range(1, 201):
        publisher = Publisher(packets())
        async with publisher.live(client.base_url, KEY, f"churn{n % 20}"):
            await publisher.until(lambda p=publisher: len(p.delays) >= 2)
        if n in (20, 50, 100, 150, 200):
            print(f"After {n} connections: {footprint(client)}")


async def long(client, packets):
    publisher = Publisher(packets())
    async with publisher.live(client.base_url, KEY, "long"):
        for minute in range(1, 16):
            await asyncio.sleep(60)
            print(
                f"Minute {minute}: {len(publisher.delays)} decisions, {footprint(client)}",
                flush=True,
            )
            publisher.delays.clear()
            publisher.messages.clear()


def loss(clips):
    near, far = f"gazeway-a{os.getpid()}", f"gazeway-b{os.getpid()}"
    script = f"""ip netns add {near}; ip netns add {far}
        ip link add name veth1 netns {near} type veth peer name veth2 netns {far}"""
    rule = "type filter hook input priority 0; meta l4proto udp numgen random mod 100 < 5 drop;"
    for space, link, host in ((near, "veth1", 1), (far, "veth2", 2)):
        script += f"""
            ip -n {space} addr add 192.0.2.{host}/30 dev {link}; ip -n {space} link set {link} up
            ip netns exec {space} nft 'table ip loss {{ chain arriving {{ {rule} }}; }}'"""
    try:
        subprocess.run(["sh", "-ec", script], check=True)
        server = "ip", "netns", "exec", near, GAZEWAY, "serve", "--host", "192.0.2.1"
        with running(
            *server, env=os.environ | {"GAZEWAY_API_KEY": KEY}, stdout=subprocess.PIPE
        ) as gateway:
            gateway.stdout.readline()
            vehicle = sys.executable, "-m", "benchmarks.live", clips, "lossy-vehicle"
            subprocess.run(["ip", "netns", "exec", far, *vehicle], check=True)
    finally:
        subprocess.run(["sh", "-c", f"ip netns del {near}; ip netns del {far}"], check=True)


def lossy_vehicle(clips):
    offer_only("192.0.2.2")
    url, headers = "http://192.0.2.1:8000", {"Authorization": f"Bearer {KEY}"}
    with httpx.Client(base_url=url, headers=headers, trust_env=False) as client:
        for codec in ("H264", "VP8"):
            for clip in sorted(clips.glob("desk-*.mp4")):
                publisher = asyncio.run(stream_clip(url, clip, clip.stem + codec, codec))
                coverage = client.get(f"/recordings/{publisher.id}").json()["coverage"]
                p95 = 1000 * np.percentile(publisher.delays, 95)
                print(
                    codec,
                    clip.name,
                    f"coverage {coverage}, p95 {p95:.0f} ms",
                    events_of(client, publisher.id),
                )


def main(clips, parts):
    if "lossy-vehicle" in parts:
        return lossy_vehicle(clips)
    offer_only("127.0.0.1")
    packets = at_480p(clips / MAIN_CLIP)
    gc.freeze()  # a full collection in the senders would count as the server's delay
    for part in parts:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["GAZEWAY_DATA_DIR"] = folder
            if part == "loss":
                loss(clips)
                continue
            if part.startswith("cost"):
                cost(packets, part == "cost-redis")
                continue
            with serving(workers=2, GAZEWAY_MAX_STREAMS="100") as client:
                if part == "same":
                    same(client, clips)
                elif part == "load":
                    for streams in (1, 6, 8, 16):
                        asyncio.run(load(client, packets, streams))
                    asyncio.run(load(client, packets, 16, apart=0))
                    asyncio.run(load(client, packets, 6, upload=clips / MAIN_CLIP))
                else:
                    asyncio.run({"churn": churn, "long": long}[part](client, packets))
    return None


if __name__ == "__main__":
    main(
        Path(sys.argv[1]),
        sys.argv[2:] or ["cost", "cost-redis", "same", "load", "churn", "long", "loss"],
    )
