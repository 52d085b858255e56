"""Stills and short clips of the driver, cropped so that passengers stay out of them."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import BinaryIO

import av
import cv2
import numpy as np

from gazeway_models.observation import Box
from gazeway_models.vision.hands import REACH_ACROSS, REACH_DOWN
from gazeway_workers.video.decode import frames
from gazeway_workers.video.plan import Segment
from gazeway_workers.video.seek import from_nearest_key

SIDE = 480  # pixels, at most
# Face widths from its centre: to each side, up and down.
HEAD = 1.4, 1.4, 1.4
WITH_HANDS = REACH_ACROSS + 0.3, 1.4, REACH_DOWN + 0.5
CLIP_FPS = 10
STILL_REACH = 0.15  # seconds to each side of its moment, which holds a frame at that rate


def cut_evidence(
    file: BinaryIO,
    first: Segment,
    driver: Box | None,
    moment: float,
    clip: tuple[float, float] | None,
    hands: bool = False,
) -> dict[str, bytes]:
    """`still` as JPEG and, if asked for, `clip` as MP4. Empty if nothing can be decoded."""
    start, end = clip or (moment - STILL_REACH, moment + STILL_REACH)
    return evidence_from(_between(file, first, start, end), driver, moment, clip is not None, hands)


def evidence_from(
    pictures: Iterable[tuple[float, np.ndarray]],
    driver: Box | None,
    moment: float,
    clip: bool,
    hands: bool = False,
) -> dict[str, bytes]:
    crops = [(t, _crop(picture, driver, WITH_HANDS if hands else HEAD)) for t, picture in pictures]
    if not crops:
        return {}
    _, still = min(crops, key=lambda frame: abs(frame[0] - moment))
    files = {"still": cv2.imencode(".jpg", still, (cv2.IMWRITE_JPEG_QUALITY, 85))[1].tobytes()}
    if clip:
        buffer = io.BytesIO()
        write_mp4(buffer, iter(crops))
        files["clip"] = buffer.getvalue()
    return files


def write_mp4(file: BinaryIO, pictures: Iterator[tuple[float, np.ndarray]]) -> None:
    """H.264 in 4:2:0, which every browser plays."""
    with av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("libx264", options={"preset": "veryfast", "crf": "24"})
        stream.pix_fmt = "yuv420p"
        stream.codec_context.time_base = Fraction(1, 1000)
        origin = None
        for t, picture in pictures:
            if origin is None:
                origin = t
                stream.height, stream.width = (max(2, n - n % 2) for n in picture.shape[:2])
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "bgr24")
            frame.pts, frame.time_base = round((t - origin) * 1000), Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


def _between(
    file: BinaryIO, first: Segment, start: float, end: float
) -> Iterator[tuple[float, np.ndarray]]:
    decoded = frames(file, [replace(from_nearest_key(file, first, start), end=end)], CLIP_FPS)
    return ((frame.t, frame.bgr()) for frame in decoded if frame.t >= start)


def _crop(picture: np.ndarray, driver: Box | None, reach: tuple[float, float, float]) -> np.ndarray:
    height, width = picture.shape[:2]
    if driver:
        side, up, down = (widths * driver.size * width for widths in reach)
        x, y = np.clip(driver.x, 0, 1) * width, np.clip(driver.y, 0, 1) * height
        picture = picture[
            max(0, int(y - up)) : int(y + down), max(0, int(x - side)) : int(x + side)
        ]
    # With no driver found the whole view is kept, but too small to know anyone by.
    scale = min(1.0, (SIDE if driver else SIDE / 5) / max(picture.shape[:2]))
    return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
