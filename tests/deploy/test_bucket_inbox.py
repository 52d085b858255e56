"""An inbox in the cluster's S3 server."""

import json
from datetime import UTC, datetime

import numpy as np
import obstore
from obstore.store import from_url

from gazeway_workers.blobs import Blobs
from gazeway_workers.cards import places
from gazeway_workers.telemetry.clip import read_clip
from tests.support import clips
from tests.support.dashcams import nmea, with_gps
from tests.support.servers import gazeway

START = datetime(2026, 3, 1, 8, tzinfo=UTC)


def test_a_bucket_is_sent_by_vehicle_whatever_its_names(cluster, gateways, s3, tmp_path):
    content = clips.write(tmp_path / "a.mp4", [(2, clips.cabin(0.7))]).read_bytes()
    store, odd = from_url("s3://inbox/clips"), "บท 70%-#1"
    obstore.put(store, "bus/yawn/1.mp4", content)
    obstore.put(store, "bus/yawn/1.nmea", nmea(START, [40] * 2))
    obstore.put(store, "bus-2/empty.mp4", b"")
    obstore.put(store, f"{odd}/2.mp4", content + b"\0\0\0\x08free")
    command = "upload", "s3://inbox/clips/", "--vehicle-from", "folder", "--json"
    key = cluster.variables["GAZEWAY_API_KEY"]
    done = gazeway(*command, "--url", cluster.gateways[0], GAZEWAY_API_KEY=key)
    empty, bus, other = json.loads(done.stdout)["files"]
    assert (empty["action"], done.stderr.strip()) == ("not sent", "1 of 3 clips failed.")
    assert (bus["started_at"][:13], bus["recording"]["alarm"]["type"]) == ("2026-03-01T08", "yawn")
    assert [file["recording"]["vehicle_id"] for file in (bus, other)] == ["bus", odd]


def test_a_large_clip_is_dated_without_its_pictures(s3, tmp_path):
    noise = np.random.default_rng(0).integers(0, 255, (30, 360, 640, 3), np.uint8)
    clip = with_gps(clips.write(tmp_path / "a.mp4", [(0.1, n) for n in noise]), START, [40] * 3)
    obstore.put(from_url("s3://inbox"), "large/a.mp4", clip)
    with places.Bucket(Blobs("s3://inbox/large")).file("a.mp4", pictures=False) as copy:
        assert read_clip(copy, "a.mp4") == read_clip(clip, "a.mp4")
        assert copy.read_bytes().count(0) > 0.99 * clip.stat().st_size > places.SMALL
