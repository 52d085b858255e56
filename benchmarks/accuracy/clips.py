"""The labelled clips, their remakes, and a cache of what the vision saw in them."""

import hashlib
import pickle
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import gazeway_models
import gazeway_workers
from benchmarks.accuracy import CAMERA, LABELS, rows_of
from benchmarks.remake import ffmpeg
from gazeway_models import chunks
from gazeway_models.analysis import analyze
from gazeway_models.attention.policy import Policy
from gazeway_models.speeds import Speeds
from gazeway_models.zones.profile import Profile
from gazeway_models.zones.sets import FULL
from gazeway_workers.offline.drive import analyze_drive
from gazeway_workers.settings import WorkerSettings

LORRY_KMH = 50  # the speed for which fleet/labels.csv lists its events
REMAKES = {
    "CRF 30": ("-crf", "30"),
    "MPEG-4": ("-c:v", "mpeg4", "-q:v", "5"),
    "smaller": ("-vf", "scale=2*trunc(iw*3/8):-2"),
    "mirrored": ("-vf", "hflip"),
    "grey": ("-vf", "hue=s=0"),
    "noisy": ("-vf", "format=gray,eq=gamma=1.6,noise=alls=20:allf=t,format=yuv420p"),
    "tinted": ("-vf", "hue=h=200:s=3"),
    # Three quarters as tall, which makes every eye a quarter narrower.
    "squashed": ("-vf", "scale=iw:2*trunc(ih*3/8),setsar=1"),
    # As the lorries' clips have them: 0.7 s of every 2.3 s is missing.
    "gaps": ("-vf", "select='lt(mod(t,2.3),1.6)'"),
}


@dataclass(frozen=True)
class Clip:
    path: Path
    group: str = ""  # a lorry, or all the clips of one source. Nobody is in two groups
    required: frozenset[str] = frozenset()  # event types, and `yawn`
    allowed: frozenset[str] = frozenset()  # those too
    seat: str = "left"
    kmh: float | None = None


def labelled_clips(data):
    clips = []
    for row in rows_of(data / "fleet/labels.csv"):
        clip = _clip(data / "fleet", row, row["vehicle"])
        clips.append(replace(clip, seat="right", kmh=LORRY_KMH))
    for row in rows_of(data / "dashcam/labels.csv"):
        source = "YawDD" if row["clip"].endswith(".avi") else "Challenge Cup"
        clips.append(_clip(data / "dashcam", row, source))
    for row in rows_of(LABELS / "clips.csv"):
        source = "desk" if row["clip"].startswith("desk") else Path(row["clip"]).stem
        clips.append(_clip(data / "clips", row, source))
    return clips


def _clip(folder, row, group):
    """A label that ends in `?` is allowed, and not required."""
    labels = row["events"].split()
    labels += {"yes": ["yawn"], "no": [], "": ["yawn?"]}[row["yawn"]]
    labels += {"off": ["no_seat_belt"], "unsure": ["no_seat_belt?"]}.get(row.get("belt"), [])
    required = frozenset(label for label in labels if not label.endswith("?"))
    return Clip(folder / row["clip"], group, required, frozenset(x.rstrip("?") for x in labels))


class ClipCache:
    """Analyses clips as `gazeway analyze` does, and keeps their observations in a folder.

    They are kept until the vision's source or settings change, so zones and rules can be tried in
    seconds. The second look then stays on the seconds that the first run chose.
    """

    def __init__(self, folder):
        self._folder = Path(folder)

    def analysis(self, clip, remake=None):
        observations, duration = self.observations(clip, remake)
        return analyze(
            observations, duration, Profile(estimator="any", seat=clip.seat), FULL, Policy()
        )

    def observations(self, clip, remake=None):
        """With the clip's duration."""
        path = self._folder / self._vision / (remake or "original") / f"{clip.path.stem}.pickle"
        if not path.exists():
            camera = replace(CAMERA, seat=clip.seat, mirrored=remake == "mirrored")
            speeds = Speeds(kmh=[clip.kmh]) if clip.kmh else None
            footage, _ = analyze_drive(self._video(clip, remake), camera, speeds=speeds)
            path.parent.mkdir(parents=True, exist_ok=True)
            chunk = chunks.encode(list(footage.observations))
            path.write_bytes(pickle.dumps((chunk, footage.duration)))
        chunk, duration = pickle.loads(path.read_bytes())
        return chunks.decode(chunk), duration

    def _video(self, clip, remake):
        if remake is None:
            return clip.path
        path = self._folder / remake / f"{clip.path.stem}.mp4"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            options = "-an", "-fps_mode", "vfr", "-preset", "veryfast", *REMAKES[remake]
            ffmpeg("-y", "-i", clip.path, *options, partial := path.with_stem("partial"))
            partial.rename(path)
        return path

    @cached_property
    def _vision(self):
        models, workers = (Path(p.__file__).parent for p in (gazeway_models, gazeway_workers))
        folders = models / "vision", models / "signals", workers / "clips", workers / "video"
        sources = sorted(path for folder in folders for path in folder.rglob("*.py"))
        settings = WorkerSettings().model_dump_json(include={"detect", "gaze_model"})
        content = b"".join(map(Path.read_bytes, sources)) + settings.encode()
        return hashlib.sha256(content).hexdigest()[:12]
