"""Stills and short clips of the driver, cropped so that passengers stay out of them."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from typing import BinaryIO

import av
import cv2
import numpy as np

from gazeway_models.observation import Box
from gazeway_workers.video.decode import frames
from gazeway_workers.video.frame import Frame
from gazeway_workers.video.plan import Segment
from gazeway_workers.video.seek import from_nearest_key, keys_until

SIDE = 480  # pixels, at most
SMALL_SIDE = 160  # of a strip's frames
# Face widths from its centre: to each side, up and down.
HEAD = 1.4, 1.4, 1.4
WITH_HANDS = 2.2, 1.4, 2.6  # all that the behaviours are judged by, and a little more
CLIP_FPS = 10
STILL_REACH = 0.15  # seconds to each side of its moment, which holds a frame at that rate
SEEK_SECONDS = 0.5  # of video, which cost about as much to decode as to seek past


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
    files = {"still": _jpeg(still)}
    if clip:
        buffer = io.BytesIO()
        write_mp4(buffer, iter(crops))
        files["clip"] = buffer.getvalue()
    return files


def still_of(frame: Frame, driver: Box | None, hands: bool, small: bool) -> bytes:
    reach = WITH_HANDS if hands else HEAD
    return _jpeg(_crop(frame.bgr(), driver, reach, SMALL_SIDE if small else SIDE))


def frames_at(
    file: BinaryIO, shots: Sequence[tuple[float, Segment]]
) -> Iterator[tuple[int, Frame]]:
    """The frame nearest to each time that has one, by its place in `shots`, in one pass."""
    for segment, times in _runs(file, shots):
        nearest: dict[int, Frame] = {}
        for frame in frames(file, [segment], CLIP_FPS):
            for index, t in times.items():
                best = abs(nearest[index].t - t) if index in nearest else STILL_REACH
                if abs(frame.t - t) <= best:
                    nearest[index] = frame
            for index in [index for index in nearest if frame.t >= times[index]]:
                del times[index]
                yield index, nearest.pop(index)
            if not times:
                break
        yield from nearest.items()


def _runs(
    file: BinaryIO, shots: Sequence[tuple[float, Segment]]
) -> list[tuple[Segment, dict[int, float]]]:
    """The stretches to decode, each from a key frame, with the times that lie in them."""
    runs: list[tuple[Segment, dict[int, float]]] = []
    in_order = sorted(range(len(shots)), key=lambda index: shots[index][0])
    for segment, indexes in groupby(in_order, lambda index: shots[index][1]):
        times = {index: shots[index][0] for index in indexes}
        keys = keys_until(file, segment, max(times.values()))
        for index, t in times.items():
            at, key = max(found for found in keys if found[0] <= t)
            goes_on = runs and (key == runs[-1][0].key or 0 <= at <= runs[-1][0].end + SEEK_SECONDS)
            run, its = runs.pop() if goes_on else (replace(segment, key=key), {})
            runs.append((replace(run, end=t + STILL_REACH), its | {index: t}))
    return runs


def _jpeg(picture: np.ndarray) -> bytes:
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, 85))[1].tobytes()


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


def _crop(
    picture: np.ndarray, driver: Box | None, reach: tuple[float, float, float], most: int = SIDE
) -> np.ndarray:
    height, width = picture.shape[:2]
    if driver:
        side, up, down = (widths * driver.size * width for widths in reach)
        x, y = np.clip(driver.x, 0, 1) * width, np.clip(driver.y, 0, 1) * height
        picture = picture[
            max(0, int(y - up)) : int(y + down), max(0, int(x - side)) : int(x + side)
        ]
    # With no driver found the whole view is kept, but too small to know anyone by.
    scale = min(1.0, (most if driver else SIDE / 5) / max(picture.shape[:2]))
    return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
