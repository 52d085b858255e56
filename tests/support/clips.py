"""Synthetic videos, from NASA's public-domain portrait in scikit-image."""

import base64
from fractions import Fraction

import av
import cv2
import numpy as np
from skimage import data

WIDTH, HEIGHT = 640, 360
PORTRAIT = np.ascontiguousarray(data.astronaut()[20:230, 135:315, ::-1])


def cabin(*places, size=1.0):
    """A textured scene, with a face at each share of the width."""
    blocks = np.random.default_rng(1).integers(60, 160, (9, 16, 3), np.uint8)
    picture = cv2.resize(blocks, (WIDTH, HEIGHT), interpolation=cv2.INTER_NEAREST)
    face = cv2.resize(PORTRAIT, None, fx=size, fy=size)
    for place in places:
        left = round(place * WIDTH) - face.shape[1] // 2
        picture[40 : 40 + face.shape[0], left : left + face.shape[1]] = face
    return picture


def as_base64(picture):
    return base64.b64encode(cv2.imencode(".png", picture)[1]).decode()


def swaying(picture, seconds, start=0):
    """Ten (t, picture) a second. A live picture that never changes counts as frozen."""
    ticks = range(round(10 * start), round(10 * (start + seconds)))
    return [(tick / 10, np.roll(picture, 2 * (tick % 2), axis=1)) for tick in ticks]


def write(path, scenes, fps=10, codec="libx264", first_tick=0, tags=None, key_seconds=1, **options):
    """`scenes` are (seconds, picture)."""
    with av.open(path, "w", **options) as container:
        container.metadata.update(tags or {})
        stream = container.add_stream(codec, rate=fps)
        stream.height, stream.width = scenes[0][1].shape[:2]
        stream.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        stream.codec_context.gop_size = key_seconds * fps
        if codec == "libx264":
            stream.options = {"preset": "veryfast"}
        if codec == "libx265":
            stream.options = {"preset": "ultrafast", "x265-params": "log-level=none:pools=none"}
        if codec == "mpeg2video":
            stream.options = {"bf": "2", "qmax": "3"}
        pictures = (picture for seconds, picture in scenes for _ in range(round(seconds * fps)))
        for tick, picture in enumerate(pictures, first_tick):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "bgr24")
            frame.pts, frame.time_base = tick, Fraction(1, fps)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path
