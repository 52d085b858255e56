"""What the belt says of each clip's seat: `python -m benchmarks.seats DATA`. It needs `ffmpeg`."""

import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.remake import ffmpeg
from gazeway_models.vision.belt_side import agreed_side
from gazeway_models.vision.observer import Vision
from gazeway_workers.clips.survey import survey
from gazeway_workers.settings import WorkerSettings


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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        seats(Path(sys.argv[1]), Path(temporary))
