"""Agents as processes, and batches as they send them."""

import os
import subprocess
from datetime import datetime
from itertools import pairwise
from secrets import token_hex

from gazeway_workers.agent import batch
from tests.support.servers import GAZEWAY, running

CAMERA = batch.Viewing(estimator="geometry", seat="left", mirrored=False)
AS_BATCH = {"Content-Type": batch.MEDIA_TYPE}
HEALTH = {"version": "0.1.0", "source": "camera", "estimator": "geometry"}


def packed(observations, duration, stills=None, **about):
    usual = {"sha256": token_hex(32), "camera": CAMERA, "duration": duration}
    return batch.pack(batch.About(**usual | about), observations, stills or {})


def key_for(client, vehicle):
    wanted = {"name": vehicle, "scopes": ["publish"], "vehicle_id": vehicle}
    return client.post("/keys", json=wanted).json()["key"]


def agent(source, url, vehicle, key, *options, **variables):
    command = GAZEWAY, "agent", source, "--server", url, "--vehicle", vehicle, *options
    environment = os.environ | {"GAZEWAY_API_KEY": key} | variables
    return running(*command, env=environment, stdout=subprocess.PIPE, text=True)


def frame_times(client, vehicle):
    """Of all its recordings, as Unix times in order. None while any is still to be scored."""
    times = []
    for row in client.get(f"/vehicles/{vehicle}/recordings").json()["items"]:
        if row["status"] != "done":
            return None
        start, query = datetime.fromisoformat(row["started_at"]).timestamp(), {"limit": 10_000}
        frames = client.get(f"/recordings/{row['id']}/frames", params=query).json()["items"]
        times += [round(start + frame["t"], 3) for frame in frames]
    return sorted(times)


def gaps(times, seconds):
    return [(before, after) for before, after in pairwise(times) if after - before > seconds]
