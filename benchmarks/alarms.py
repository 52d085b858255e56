"""Measures the second opinion on alarms, and what a verdict of "wrong" teaches, on real clips.

    python -m benchmarks.alarms DATA [verdicts] [lessons]

Only a time zone and a seat are given.
"""

import random
import sys
import tempfile
from collections import Counter
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from benchmarks.accuracy import print_table, rows_of
from benchmarks.accuracy.clips import labelled_clips
from benchmarks.remake import ffmpeg
from gazeway_models.alarms import EVENTS_OF
from tests.support.servers import eventually, serving

# The labels that bear each alarm out.
LABELS = {alarm: set(events) for alarm, events in EVENTS_OF.items()}
LABELS["yawn"].add("yawn")
LABELS["fatigue"].add("yawn")
CLAIMS = {
    "phone_in_hand": "phone",
    "smoking": "smoking",
    "no_seat_belt": "seat_belt",
    "eyes_closed": "fatigue",
    "yawn": "yawn",
    "long_glance": "distraction",
}


@contextmanager
def fleet():
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(2, GAZEWAY_DATA_DIR=folder, GAZEWAY_LOG_LEVEL="warning") as client,
    ):
        client.patch("/options", json={"time_zone": "Asia/Bangkok"})
        yield client


def send(client, clip, video=None, **form):
    """The lorries are vehicles. Every other clip is from a camera of its own."""
    vehicle = clip.group if clip.kmh else clip.path.stem
    files = {"video": (clip.path.name, (video or clip.path).read_bytes())}
    posted = client.post(
        f"/vehicles/{vehicle}/recordings", files=files, data={"seat": clip.seat, **form}
    )
    return posted.raise_for_status().headers["location"]


def settle(client):
    busy = "analysing", "rescoring"
    eventually(lambda: not any(map(client.get("/activity").json().get, busy)), 1800)


def events_of(client, path):
    return client.get(f"{path}/events").json()["items"]


def claims_on(clips):
    """Each labelled event as a true alarm, and for each as many of a kind that its clip lacks."""
    true = [(c, CLAIMS[label]) for c in clips for label in sorted(c.required) if label in CLAIMS]
    lacking = [(c, alarm) for c in clips for alarm in LABELS if not LABELS[alarm] & c.allowed]
    return true, random.Random(0).sample(lacking, len(true))


def opinions(claims):
    """A clip has one alarm at a time, so its others follow as corrections."""
    with fleet() as client:
        firsts, found = dict(reversed(claims)), {}
        paths = {clip: send(client, clip, alarm=firsts[clip]) for clip in dict(claims)}
        settle(client)
        for clip, alarm in sorted(claims, key=lambda claim: claim[1] != firsts[claim[0]]):
            if alarm != firsts[clip]:
                client.patch(f"{paths[clip]}?wait=60", json={"alarm": alarm}).raise_for_status()
                settle(client)
            recording = client.get(paths[clip]).json()
            frames = client.get(f"{paths[clip]}/frames?limit=1").json()["items"]
            found[clip, alarm] = recording | {"kmh": frames[0]["speed_kmh"]}
        return found


def verdicts(data):
    true, false = claims_on(labelled_clips(data))
    found = opinions(claims := true + false)
    rows, each = [], ("confirmed", "unclear", "refuted")
    for alarm in LABELS:
        counts = [
            Counter(found[claim]["alarm"]["verdict"] for claim in some if claim[1] == alarm)
            for some in (true, false)
        ]
        rows.append([alarm, *(count[verdict] for count in counts for verdict in each)])
    print_table(["Alarm", *(f"{a}, {b}" for a in ("True", "False") for b in each)], rows)
    for claim in claims:
        if (said := found[claim]["alarm"])["verdict"] != each[2 * (claim in false)]:
            print(claim[0].path.stem, claim[1], claim in true, said["verdict"], said["reason"])
    _check_text(data, {clip.path.name: recording for (clip, _), recording in found.items()})
    again = opinions(random.Random(0).sample(claims, len(claims)))
    differ = [c for c in claims if found[c]["alarm"]["verdict"] != again[c]["alarm"]["verdict"]]
    print("Otherwise in another order:", [(clip.path.stem, alarm) for clip, alarm in differ])


def _check_text(data, found):
    rows = [row for row in rows_of(data / "fleet/labels.csv") if row["clip"] in found]
    times = speeds = 0
    for row in rows:
        clip, truth = found[row["clip"]], datetime.fromisoformat(f"{row['clock']}+07:00")
        times += abs((datetime.fromisoformat(clip["started_at"]) - truth).total_seconds()) <= 2
        speeds += clip["kmh"] is not None and abs(clip["kmh"] - float(row["kmh"])) <= 3
    print(f"Of {len(rows)} clips, {times} have their time and {speeds} their speed")


def lessons(data):
    """Whatever is raised where the labels are unsure is dismissed, and its clip is made again."""
    clips = [clip for clip in labelled_clips(data) if clip.kmh]
    with fleet() as client, tempfile.TemporaryDirectory() as scratch:
        rounds, wrong = [], []
        for year in (2023, 2024):
            paths = {}
            for hour, clip in enumerate(clips):
                video = Path(scratch, f"{year}.mp4")
                quality = "-crf", 18 + 3 * len(rounds), "-preset", "veryfast"
                ffmpeg("-y", "-i", clip.path, "-fps_mode", "passthrough", *quality, video)
                start = f"{year}-01-{1 + hour // 24:02}T{hour % 24:02}:00:00Z"
                paths[clip] = send(client, clip, video, started_at=start, speed_kmh=clip.kmh)
            settle(client)
            rounds.append({clip: events_of(client, path) for clip, path in paths.items()})
            if not wrong:
                wrong = [(c, e) for c in clips for e in rounds[0][c] if e["type"] not in c.required]
                for _, event in wrong:
                    verdict = {"status": "dismissed", "reason": "wrong"}
                    client.put(f"/events/{event['id']}/review", json=verdict).raise_for_status()
        held = {each["id"]: each["held_back"] for each in client.get("/lessons").json()["items"]}
    for clip, event in wrong:
        again = [e["type"] for e in rounds[1][clip]]
        print(clip.path.stem, event["type"], "held back", held.get(event["id"]), "then", again)
    for raised in rounds:
        kinds = {clip: {event["type"] for event in raised[clip]} for clip in clips}
        missed = [(c.path.stem, kind) for c in clips for kind in c.required - kinds[c]]
        print(f"Of {sum(len(clip.required) for clip in clips)} true events, missed: {missed}")


if __name__ == "__main__":
    for part in (verdicts, lessons):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part(Path(sys.argv[1]))
