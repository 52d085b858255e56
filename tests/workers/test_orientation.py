"""A file's display matrix is obeyed in full, as players obey it."""

import io
import shutil
import struct
import subprocess

import av
import cv2
import numpy as np
import pytest

from gazeway_models.observation import Box
from gazeway_models.vision.picture import shrunk
from gazeway_workers.video.decode import frames
from gazeway_workers.video.evidence import cut_evidence
from gazeway_workers.video.plan import plan_video
from tests.support import clips

PICTURE = clips.cabin(0.7)
# The matrix's a, b, c and d, which take (x, y) to (ax + cy, bx + dy), and what that shows.
SHOWN = {
    (1, 0, 0, 1): PICTURE,
    (-1, 0, 0, 1): PICTURE[:, ::-1],
    (1, 0, 0, -1): PICTURE[::-1],
    (-1, 0, 0, -1): PICTURE[::-1, ::-1],
    (0, 1, 1, 0): PICTURE.swapaxes(0, 1),
    (0, 1, -1, 0): PICTURE.swapaxes(0, 1)[:, ::-1],
    (0, -1, 1, 0): PICTURE.swapaxes(0, 1)[::-1],
    (0, -1, -1, 0): PICTURE.swapaxes(0, 1)[::-1, ::-1],
}


def tagged(path, matrix):
    content = bytearray(clips.write(path, [(0.3, PICTURE)]).read_bytes())
    a, b, c, d = (n << 16 for n in matrix)
    struct.pack_into(">5i", content, content.rindex(b"tkhd") + 44, a, b, 0, c, d)
    path.write_bytes(content)
    return path


def alike(picture, expected):
    size = picture.shape[1::-1]
    upright = (size[0] > size[1]) == (expected.shape[1] > expected.shape[0])
    return upright and cv2.absdiff(picture, cv2.resize(expected, size)).mean() < 6


@pytest.mark.parametrize("matrix", SHOWN, ids=str)
def test_the_vision_and_the_evidence_see_what_the_tag_says(tmp_path, matrix):
    with tagged(tmp_path / "a.mp4", matrix).open("rb") as file:
        [segment] = plan_video(file).segments
        frame, *_ = frames(file, [segment], None)
        evidence = cut_evidence(file, segment, Box(0.5, 0.5, 1), 0.1, (0, 0.3))
    height, width = frame.planes().shape
    with av.open(io.BytesIO(evidence["clip"])) as clip:
        played = next(clip.decode(video=0)).to_ndarray(format="bgr24")
    seen = {
        "bgr": frame.bgr(),
        "planes": shrunk(frame.planes(), (0, 0, width, height), (width, height)),
        "still": cv2.imdecode(np.frombuffer(evidence["still"], np.uint8), cv2.IMREAD_COLOR),
        "clip": played,
    }
    assert [name for name, picture in seen.items() if not alike(picture, SHOWN[matrix])] == []


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs the ffmpeg command")
@pytest.mark.parametrize("matrix", SHOWN, ids=str)
def test_the_ffmpeg_command_shows_the_same(tmp_path, matrix):
    path, still = tagged(tmp_path / "a.mp4", matrix), tmp_path / "a.png"
    subprocess.run(["ffmpeg", "-v", "error", "-i", path, "-frames:v", "1", still], check=True)
    with path.open("rb") as file:
        frame, *_ = frames(file, plan_video(file).segments, None)
    assert alike(frame.bgr(), cv2.imread(str(still)))
