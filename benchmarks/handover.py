"""Takes a stream's worker away in several ways, and measures the time that each costs.

    python -m benchmarks.handover CLIPS

The sender encodes desk-eyes-closed.mp4 as it goes, and gives a key frame when it is asked.
"""

import asyncio
import os
import signal
import sys
import tempfile
import time
from contextlib import ExitStack
from itertools import cycle, pairwise
from pathlib import Path

import cv2
import psutil
import redis

from benchmarks.live import read
from benchmarks.publisher import Publisher, as_frames
from deploy import servers
from gazeway_service.ingest.live.ice import offer_only
from gazeway_workers.queue.streams import RedisQueue
from tests.support.servers import KEY, eventually, serving, working

FPS = 10
WATCH_SECONDS = 6


def holder_among(workers):
    def spent():
        families = (psutil.Process(worker.pid).children(recursive=True) for worker in workers)
        return [sum(each.cpu_times().user for each in family) for family in families]

    before = spent()
    time.sleep(1)
    gains = [after - earlier for after, earlier in zip(spent(), before, strict=True)]
    return workers.pop(gains.index(max(gains)))


def kill(worker):
    for process in (*psutil.Process(worker.pid).children(recursive=True), worker):
        process.send_signal(signal.SIGKILL)


async def drive(client, shown, workers, url):
    faults = {
        "Redis is flushed": lambda: redis.Redis.from_url(url).flushall(),
        "Its worker gets SIGTERM": lambda: holder_among(workers).terminate(),
        "Its worker is killed": lambda: kill(holder_among(workers)),
    }
    publisher = Publisher(as_frames((n / FPS, picture) for n, picture in enumerate(cycle(shown))))
    async with publisher.live(client.base_url, KEY):
        await publisher.until(lambda: len(publisher.delays) > 2 * FPS)
        for name, fault in faults.items():
            del publisher.messages[:-1]
            await asyncio.to_thread(fault)
            await asyncio.sleep(WATCH_SECONDS)
            times = [s["t"] for s in publisher.of_type("state") if s["reason"] != "no_frames"]
            times.append(time.monotonic() - publisher.track.began)
            print(f"{name}: at most {max(b - a for a, b in pairwise(times)):.1f} s between frames")
    return publisher.id


def main(clips):
    offer_only("127.0.0.1")
    clip = read(clips / "desk-eyes-closed.mp4", FPS)
    shown = [cv2.resize(picture, (480, 854)) for _, picture in clip]
    with ExitStack() as stack:
        url, folder = map(stack.enter_context, (servers.redis(), tempfile.TemporaryDirectory()))
        os.environ |= {"GAZEWAY_REDIS_URL": url, "GAZEWAY_DATA_DIR": folder}
        client = stack.enter_context(serving(0, GAZEWAY_LOG_LEVEL="warning"))
        workers = [stack.enter_context(working()) for _ in range(3)]
        eventually(lambda: len(RedisQueue(url).roster().workers) == len(workers))
        path = f"/recordings/{asyncio.run(drive(client, shown, workers, url))}"
        print(client.get(f"{path}?wait=30").json()["warnings"])
        for event in client.get(f"{path}/events").json()["items"]:
            print(event["type"], event["start"], event["end"], list(event["evidence"]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
