"""Each event's strip, with the gaze and the lids over those seconds.

It is evidence, and so a copy that outlasts the observations. An event can run through several
recordings, so it has a part for each. Whose each second is gets decided as it is read.
"""

import math
import zlib
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Protocol, TypeVar

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from gazeway_service.schemas import Schema
from gazeway_service.store import events, observations, timelines
from gazeway_service.store.tables import Evidence, Recording, Still, StoredEvent
from gazeway_service.store.tables.scores import STRIP
from gazeway_workers.clips.strips import MARGIN, strip_times

REACH = MARGIN + 0.25  # seconds to each side of an event; its edges can move a little
MAX_SAMPLES = 300  # ten a second through the longest time sharing


class StripFrame(Schema):
    t: float
    jpeg: str
    """In base64."""


class StripSample(Schema):
    t: float
    gaze_yaw: float | None
    gaze_pitch: float | None
    eye_openness: float | None


class Strip(Schema):
    """Each `t` is in seconds from the event's start, and so negative before it."""

    duration: float
    """Of the event."""
    frames: list[StripFrame]
    samples: list[StripSample]


class _Part(Schema):
    """In its recording's seconds."""

    period: tuple[float, float]
    frames: list[StripFrame]
    samples: list[StripSample]

    def packed(self) -> bytes:
        return zlib.compress(self.model_dump_json().encode())

    def only(self, wanted: Callable[[float], bool]) -> "_Part":
        frames = [frame for frame in self.frames if wanted(frame.t)]
        samples = [sample for sample in self.samples if wanted(sample.t)]
        return _Part(period=self.period, frames=frames, samples=samples)


class _Timed(Protocol):
    @property
    def t(self) -> float: ...


Timed = TypeVar("Timed", bound=_Timed)


def gather(session: Session, recording: Recording, since: float = 0) -> None:
    """Makes or renews its part of each strip that reaches `since` or later, from its stills."""
    length = recording.duration or 0
    for event in timelines.showing_in(session, recording, REACH):
        start, end = event.at - recording.started_at, event.until - recording.started_at
        period = round(max(0, start - REACH), 3), round(min(length, end + REACH), 3)
        if period[1] < since:
            continue
        near = select(Still).filter_by(recording_id=recording.id).where(Still.t.between(*period))
        stills = _nearest(session.scalars(near).all(), strip_times(start, end, 0, length))
        stored = session.get(Evidence, (event.id, kind := f"{STRIP}:{recording.id}"))
        old = stored and _unpacked(stored)
        same = old and (old.period, [f.t for f in old.frames]) == (period, [s.t for s in stills])
        if stills and not same:
            frames = [StripFrame(t=s.t, jpeg=b64encode(s.content).decode()) for s in stills]
            part = _Part(period=period, frames=frames, samples=_samples(session, recording, period))
            owner = {"fleet_id": event.fleet_id, "event_id": event.id, "recording_id": recording.id}
            age = min(still.created_at for still in stills)  # so that it expires with them
            content = part.only(partial(_is_kept, recording)).packed()
            session.merge(Evidence(**owner, kind=kind, created_at=age, content=content))
            events.change(session, event, evidence=[*dict.fromkeys([*event.evidence, STRIP])])


def shown(session: Session, event: StoredEvent) -> Strip | None:
    """Of its own driver's time alone, so that whoever may see the event may see all of it."""
    frames, samples = list[StripFrame](), list[StripSample]()
    duration = round(event.until - event.at, 3)
    for item in session.scalars(_parts().filter_by(event_id=event.id)):
        recording = session.get_one(Recording, item.recording_id)
        start = event.at - recording.started_at
        allowed = [
            (
                max(stint.start, start - REACH - events.SLACK),
                min(stint.end, start + duration + REACH),
            )
            for stint in timelines.stints_of(session, recording)
            if not stint.erased and stint.driver_id == event.driver_id
        ]
        part = _unpacked(item).only(partial(timelines.is_within, allowed))
        frames += [f.model_copy(update={"t": round(f.t - start, 3)}) for f in part.frames]
        samples += [s.model_copy(update={"t": round(s.t - start, 3)}) for s in part.samples]
    if not (frames := _nearest(frames, strip_times(0, duration, -math.inf))):
        return None
    return Strip(duration=duration, frames=frames, samples=_thinned(samples))


def cut_erased(session: Session, recording: Recording) -> None:
    for item in session.scalars(_parts().filter_by(recording_id=recording.id)).all():
        item.content = (part := _unpacked(item).only(partial(_is_kept, recording))).packed()
        if not part.frames:
            events.drop_evidence(session, event_id=item.event_id, kind=item.kind)


def _parts() -> Select[Evidence]:
    return select(Evidence).where(Evidence.kind.startswith(STRIP))


def _unpacked(item: Evidence) -> _Part:
    return _Part.model_validate_json(zlib.decompress(item.content))


def _is_kept(recording: Recording, t: float) -> bool:
    return not timelines.is_within(recording.erased or (), t)


def _nearest(pictures: Sequence[Timed], times: Iterable[float]) -> list[Timed]:
    """The one nearest to each time, once, and in order."""
    found = (min(pictures, key=lambda p: abs(p.t - t)) for t in times if pictures)
    return sorted({picture.t: picture for picture in found}.values(), key=lambda p: p.t)


def _samples(
    session: Session, recording: Recording, period: tuple[float, float]
) -> list[StripSample]:
    run = [
        o
        for o in observations.load(session, recording.id, *period)
        if period[0] <= o.t <= period[1]
    ]
    return [
        StripSample(
            t=seen.t,
            gaze_yaw=seen.gaze and seen.gaze.yaw,
            gaze_pitch=seen.gaze and seen.gaze.pitch,
            eye_openness=seen.eye_openness,
        )
        for seen in _thinned(run)
    ]


def _thinned(items: Sequence[Timed]) -> list[Timed]:
    """Evenly in time, since a second look has more frames than the seconds around it."""
    items = sorted(items, key=lambda item: item.t)
    if len(items) <= MAX_SAMPLES:
        return items
    step = (items[-1].t - items[0].t) / (MAX_SAMPLES - 1)
    return [*{(item.t - items[0].t) // step: item for item in items}.values()]
