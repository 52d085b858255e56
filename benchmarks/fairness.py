"""Measures how a backlog is shared, for docs/figures/capacity.md, with two workers on Redis.

    python -m benchmarks.fairness CLIPS

It needs the `ffmpeg` command, and Redis.
"""

import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import numpy as np

from benchmarks.service import looped, post, through_redis
from tests.support.servers import gazeway

BACKLOG = 30


def timed(client, driver, clip):
    began = time.monotonic()
    post(client, driver, clip)
    return time.monotonic() - began


def share(clips, scratch):
    minute, short = looped(clips, scratch, 60), looped(clips, scratch, 5)
    with through_redis(2) as client, ThreadPoolExecutor(BACKLOG) as pool:
        key = gazeway("keys", "create", "other", "--fleet", "other").stdout.strip()
        headers = {"Authorization": f"Bearer {key}"}
        other = httpx.Client(base_url=client.base_url, headers=headers, timeout=90, trust_env=False)
        alone = {
            clip: np.median([timed(other, f"alone-{clip.stem}-{n}", clip) for n in range(3)])
            for clip in (minute, short)
        }
        backlog = [pool.submit(timed, client, f"d{n}", minute) for n in range(BACKLOG)]
        behind = {minute: [], short: []}
        for n, clip in enumerate([short, short, minute] * 3):
            time.sleep(4)
            seconds = timed(other, f"behind-{n}", clip)
            behind[clip] += [seconds] * (not all(run.done() for run in backlog))
        times = sorted(run.result() for run in backlog)
    print(f"{BACKLOG} clips: the first after {times[0]:.1f} s, and the last {times[-1]:.1f} s")
    for clip, seconds in behind.items():
        ratios = ", ".join(f"{each / alone[clip]:.1f}" for each in seconds)
        print(f"Another fleet's {clip.stem} s clip: {alone[clip]:.2f} s alone, then {ratios} times")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["GAZEWAY_DATA_DIR"] = f"{temporary}/data"
        share(Path(sys.argv[1]), Path(temporary))
