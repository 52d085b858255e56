"""Which of a card's cameras is the cabin's, where their names leave that open."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from gazeway_workers.cards.names import LEADS, CardVideo

# Clips of each camera that are looked at. More are only while neither it nor a rival has shown
# anyone, and of alarm clips there is then no limit.
SAMPLES, MOST_SAMPLES = 2, 5

Faces = Callable[[list[CardVideo]], list[float]]  # the size of the face in each, or 0


@dataclass(frozen=True)
class Choice:
    lenses: Collection[str] = ()  # that are the cabin's
    stand_ins: Collection[CardVideo] = ()  # one for each alarm at which no camera shows anyone
    repeats: Collection[CardVideo] = ()  # whose alarm was sent with another camera's clip

    def settled(self, video: CardVideo) -> CardVideo:
        if not video.lens:
            return video
        if (video.lens in self.lenses or video in self.stand_ins) and video not in self.repeats:
            return replace(video, channel="cabin")
        return replace(video, channel="other") if video.channel in (None, "cabin") else video


def choose(
    videos: Sequence[CardVideo], faces: Faces, complete: bool, sent: Collection[str]
) -> Choice:
    """Of cameras that filmed the same moments, it is the one with the largest steady face.

    An alarm is neither dropped for want of a face, nor sent twice because later clips have
    changed the choice. `complete` and `sent` are as in `CardOptions`.
    """
    beside = _beside([video for video in videos if video.is_drive])
    rivals = defaultdict[str, set[str]](set)
    for video, others in beside.items():
        rivals[video.lens] |= {other.lens or other.channel or "" for other in others} - {""}
    cabins = _cabin_lenses([*beside], rivals, faces, complete)

    def may_stand_in(video: CardVideo) -> bool:
        unknown = video.lens and video.lens not in cabins and video.channel in (None, "cabin")
        return bool(
            video.is_alarm and unknown and rivals[video.lens].isdisjoint({*cabins, "cabin"})
        )

    # Recorders give the road their first channel, so the last is the likelier.
    stand_ins = {
        video
        for video in filter(may_stand_in, beside)
        if all(_number(video) > _number(other) for other in filter(may_stand_in, beside[video]))
    }
    repeats = set()
    for video, others in beside.items():
        is_chosen = video.lens in cabins or video in stand_ins
        earlier = [other for other in others if str(other.path) in sent]
        if video.is_alarm and is_chosen and earlier and str(video.path) not in sent:
            own, *theirs = faces([video, *earlier])
            if any(theirs) or not own:
                repeats.add(video)
    return Choice(cabins, stand_ins, repeats)


def _cabin_lenses(
    videos: Sequence[CardVideo], rivals: dict[str, set[str]], faces: Faces, complete: bool
) -> set[str]:
    """One that filmed alone needs no look, unless its name suggests the road or more may come."""
    by_lens = defaultdict[str, list[CardVideo]](list)
    for video in sorted(videos, key=_lot):
        by_lens[video.lens].append(video)
    alone = {
        lens
        for lens, (first, *_) in by_lens.items()
        if not rivals[lens]
        and first.channel in (None, "cabin")
        and (complete or not first.is_alarm)
    }
    open_to_doubt = [lens for lens in by_lens if lens not in alone and "cabin" not in rivals[lens]]
    sizes, start, end = defaultdict[str, float](float), 0, SAMPLES
    while samples := [
        video
        for lens in open_to_doubt
        if not any(sizes[each] for each in (lens, *rivals[lens]))
        for video in by_lens[lens][start:end]
        if start < MOST_SAMPLES or video.is_alarm
    ]:
        for video, size in zip(samples, faces(samples), strict=True):
            sizes[video.lens] = max(size, sizes[video.lens])
        start, end = end, max(MOST_SAMPLES, 2 * end)
    return alone | {
        lens
        for lens in open_to_doubt
        if sizes[lens] and all((sizes[lens], lens) > (sizes[r], r) for r in rivals[lens])
    }


def _beside(videos: Sequence[CardVideo]) -> dict[CardVideo, list[CardVideo]]:
    """For each video that has a lens, what other cameras filmed of its moment."""
    at = defaultdict[object, list[CardVideo]](list)
    for video in videos:
        for moment in _moments(video, [0]):
            at[moment].append(video)
    return {
        video: [
            other for m in _moments(video, LEADS) for other in at[m] if other.lens != video.lens
        ]
        for video in videos
        if video.lens
    }


def _moments(video: CardVideo, leads: Sequence[int]) -> list[object]:
    if video.alarm_id:
        return [video.alarm_id]
    return [video.clock.reading + lead for lead in leads] if video.clock else []


def _number(video: CardVideo) -> str:
    return video.lens.zfill(2)


def _lot(video: CardVideo) -> int:
    """An order that spreads the samples, and seldom changes them as a card fills."""
    return zlib.crc32(ascii(video.path.name).encode())
