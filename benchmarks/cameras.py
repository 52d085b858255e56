"""What lorries learn of their cameras from alarm clips, and what the belt says of their seats.

    python -m benchmarks.cameras DATA [service] [seats]

`service` sends `fleet/` in two orders, with only a time zone and a seat given. `seats` needs the
`ffmpeg` command.
"""

import csv
import random
import sys
import tempfile
from collections import Counter, defaultdict
from datetime import datetime
from pathlib import Path

from benchmarks.remake import ffmpeg
from gazeway_models.vision.belt_side import agreed_side
from gazeway_models.vision.observer import Vision
from gazeway_workers.clips.survey import survey
from gazeway_workers.settings import WorkerSettings
from tests.support.servers import eventually, serving

QUIET = {"GAZEWAY_LOG_LEVEL": "warning"}


def sent(data, rows):
    """Each clip's results, once all are in."""
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(1, GAZEWAY_DATA_DIR=folder, **QUIET) as client,
    ):
        client.patch("/options", json={"time_zone": "Asia/Bangkok", "seat": "right"})
        for row in rows:
            path, video = f"/vehicles/{row['vehicle']}/recordings?wait=60", data / row["clip"]
            files = {"video": (video.name, video.read_bytes())}
            client.post(path, files=files, data={"alarm": "distraction"}).raise_for_status()
        eventually(lambda: not client.get("/activity").json()["rescoring"])
        found = {}
        for clip in client.get("/recordings?limit=100").json()["items"]:
            for part in ("events", "frames"):
                clip[part] = client.get(f"/recordings/{clip['id']}/{part}").json()["items"]
            found[clip["file_name"]] = clip
        return found


def outcome(clip):
    events = [(event["type"], event["tentative"]) for event in clip["events"]]
    return clip["started_at"], clip["calibration"], clip["alarm"]["verdict"], events


def service(data, _):
    rows = list(csv.DictReader((data / "fleet/labels.csv").read_text().splitlines()))
    found, counts = sent(data / "fleet", rows), Counter()
    for row in rows:
        clip, truth = found[row["clip"]], datetime.fromisoformat(f"{row['clock']}+07:00")
        late, kmh = (
            datetime.fromisoformat(clip["started_at"]) - truth,
            clip["frames"][0]["speed_kmh"],
        )
        counts["time within 2 s"] += abs(late.total_seconds()) <= 2
        counts["speed within 3 km/h"] += kmh is not None and abs(kmh - float(row["kmh"])) <= 3
        counts[row["vehicle"], clip["calibration"]] += 1
        print(row["clip"], *outcome(clip)[1:])
    shuffled = sent(data / "fleet", random.Random(0).sample(rows, len(rows)))
    differing = [name for name in found if outcome(found[name]) != outcome(shuffled[name])]
    print(counts, "\nOtherwise in another order:", [(n, outcome(shuffled[n])) for n in differing])


def seats(data, scratch):
    """Each clip as it is, and flipped to stand for the other seat."""
    vision, sides = Vision(WorkerSettings().fetch_models("onnx")), defaultdict(list)
    for folder, seat in (("fleet", "right"), ("dashcam", "left"), ("drivface", "left")):
        other = "left" if seat == "right" else "right"
        for clip in sorted(p for p in (data / folder).iterdir() if p.suffix != ".csv"):
            how = "-vf", "hflip", "-fps_mode", "passthrough", "-preset", "veryfast", "-an"
            ffmpeg("-y", "-i", clip, *how, flipped := scratch / "flipped.mp4")
            for path, truth in ((clip, seat), (flipped, other)):
                with path.open("rb") as file:
                    side = survey(vision, file, truth, False).belt_side
                sides[clip.stem[:2] if folder == "fleet" else folder, truth].append(side)
    for (name, truth), found in sides.items():
        print(f"{name}, {truth}: {dict(Counter(found))}, agreed: {agreed_side(found)}")


def main():
    data, *names = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        for part in (service, seats):
            if part.__name__ in names or not names:
                part(Path(data), Path(scratch))


if __name__ == "__main__":
    main()
