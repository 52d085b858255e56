"""Watches a part of a video again with every frame, for the workers and for `gazeway analyze`."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import BinaryIO

from gazeway_models import chunks
from gazeway_models.attention.second_look import Period
from gazeway_models.observation import Observation
from gazeway_models.vision.observer import Vision
from gazeway_models.vision.phone import Sighting
from gazeway_models.vision.seating import Seating
from gazeway_workers.clips import watcher
from gazeway_workers.video.plan import LEAD_IN, Segment
from gazeway_workers.video.seek import from_nearest_key


def parts_of(segment: Segment, periods: Sequence[Period]) -> list[Segment]:
    """The segment cut to each period that it has any of."""
    cuts = ((max(start, segment.start), min(end, segment.end)) for start, end in periods)
    return [replace(segment, start=start, end=end) for start, end in cuts if start < end]


def watch_again(
    vision: Vision, file: BinaryIO, part: Segment, seating: Seating, mirrored: bool
) -> Iterator[Observation]:
    part = from_nearest_key(file, part, part.start - LEAD_IN)
    return watcher.watch_closely(vision, file, part, seating, mirrored)


def spliced(chunk: bytes, second: bytes) -> bytes:
    """A segment's chunk, with the second look's in place of the time that it reached.

    The phone stays as it was: the first look has already checked each of its edges.
    """
    old, new = chunks.decode(chunk), chunks.decode(second)
    if not new:
        return chunk
    if old:
        firsts = (old[max(0, bisect_right(old, o.t, key=attrgetter("t")) - 1)] for o in new)
        new = [Sighting.of(first).on(seen) for first, seen in zip(firsts, new, strict=True)]
    before, after = [o for o in old if o.t < new[0].t], [o for o in old if o.t > new[-1].t]
    return chunks.encode([*before, *new, *after])
