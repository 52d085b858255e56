"""Measures what a large telematics export costs the gateway, and the polls beside it.

python -m benchmarks.telematics
"""

import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import numpy as np
import psutil

from tests.support.servers import serving
from tests.support.service import MORNING


def gpx():
    points = (
        f'<trkpt lat="{50 + n / 1e4:.6f}" lon="8.000000"><ele>120.0</ele>'
        f"<time>{MORNING + timedelta(seconds=n):%FT%TZ}</time></trkpt>\n"
        for n in range(270_000)
    )
    return f"<gpx><trk><trkseg>{''.join(points)}</trkseg></trk></gpx>"


def fleet_csv():
    """200 vehicles for 8 hours, each 10 s, in local time."""
    rows = (
        f"van{van};{MORNING + timedelta(seconds=10 * n):%d.%m.%Y %T};{(n * van) % 97},5\n"
        for n in range(2880)
        for van in range(200)
    )
    return "Vehicle;Time;Speed (km/h)\n" + "".join(rows)


def measure(client, name, path, content):
    gateway, polls, peak = psutil.Process(client.process.pid), [], 0
    before, began = gateway.memory_info().rss, time.perf_counter()
    with ThreadPoolExecutor(1) as pool:
        posting = pool.submit(client.post, f"{path}?timezone=Europe/Berlin", content=content)
        while not posting.done():
            asked = time.perf_counter()
            client.get("/drivers/d1/distraction").raise_for_status()
            polls.append(time.perf_counter() - asked)
            peak = max(peak, gateway.memory_info().rss)
            time.sleep(0.02)
    rows = posting.result().raise_for_status().json()["used"]
    print(
        f"{name}: {len(content) / 1e6:.0f} MB, {rows:,} rows, {time.perf_counter() - began:.1f} s. "
        f"The gateway went from {before >> 20} to {peak >> 20} MB, "
        f"and polls had a p95 of {1000 * np.percentile(polls, 95):.0f} ms"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        os.environ["GAZEWAY_DATA_DIR"] = data
        with serving(1, GAZEWAY_LOG_LEVEL="warning") as server:
            server.put("/drivers/d1", json={}).raise_for_status()
            measure(server, "GPX", "/vehicles/van/telematics", gpx())
            measure(server, "CSV", "/telematics", fleet_csv())
