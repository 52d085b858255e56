"""Which of a card's cameras is the cabin's, where their names leave that open."""

import math
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from gazeway_workers.cards.names import LEADS, CardVideo

# Clips of each camera that are looked at. More are only while no camera has shown anyone.
SAMPLES, MOST_SAMPLES = 2, 5

Faces = Callable[[list[CardVideo]], list[float]]  # the size of the face in each, or 0


def cabin_lenses(videos: Sequence[CardVideo], faces: Faces) -> set[str]:
    """Of cameras that filmed the same moments, it is the one with the largest steady face.

    A camera that filmed alone, and whose name does not suggest the road, needs no look.
    """
    drives, by_lens = [video for video in videos if video.is_drive], defaultdict(list)
    for video in drives:
        if video.lens:
            by_lens[video.lens].append(video)
    rivals = _rivals(drives)
    open_to_doubt = {
        lens: sorted(its, key=_lot)
        for lens, its in by_lens.items()
        if "cabin" not in rivals[lens] and (rivals[lens] or its[0].channel not in (None, "cabin"))
    }
    alone = {lens for lens in by_lens.keys() - open_to_doubt.keys() if not rivals[lens]}
    sizes: dict[str, float] = defaultdict(float)
    for first, last in ((0, SAMPLES), (SAMPLES, MOST_SAMPLES)):
        if not any(sizes.values()):
            samples = [video for its in open_to_doubt.values() for video in its[first:last]]
            for video, size in zip(samples, faces(samples), strict=True):
                sizes[video.lens] += size / len(open_to_doubt[video.lens][first:last])
    return alone | {
        lens
        for lens in open_to_doubt
        if sizes[lens] and all((sizes[lens], lens) > (sizes[r], r) for r in rivals[lens])
    }


def settled(video: CardVideo, cabins: set[str]) -> CardVideo:
    if not video.lens:
        return video
    if video.lens in cabins:
        return replace(video, channel="cabin")
    return replace(video, channel="other") if video.channel in (None, "cabin") else video


def _rivals(videos: Sequence[CardVideo]) -> dict[str, set[str]]:
    """For each lens, the other lenses and named channels that filmed a moment with it."""
    at, rivals = defaultdict[float, set[str]](set), defaultdict[str, set[str]](set)
    for video in videos:
        if video.clock and (camera := video.lens or video.channel):
            at[video.clock.reading].add(camera)
    for video in videos:
        for lead in LEADS if video.lens else ():
            moment = video.clock.reading if video.clock else math.nan
            rivals[video.lens] |= at.get(moment + lead, set()) - {video.lens}
    return rivals


def _lot(video: CardVideo) -> int:
    """An order that spreads the samples, and seldom changes them as a card fills."""
    return zlib.crc32(ascii(video.path.name).encode())
