"""What follows from each task's findings: the next tasks, and the clip's observations. No I/O."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from gazeway_models import chunks
from gazeway_models.attention.near_misses import Moment
from gazeway_models.speeds import Period, Speeds
from gazeway_models.vision.behaviours.memory import Memory
from gazeway_models.vision.behaviours.watch import with_behaviours_of
from gazeway_workers.clips.moments import Stills, shows_hands
from gazeway_workers.clips.standing import unwatched
from gazeway_workers.clips.survey import Survey
from gazeway_workers.clips.tasks import (
    EvidenceTask,
    Findings,
    SecondLookTask,
    StillsTask,
    SurveyTask,
    WatchTask,
)
from gazeway_workers.clips.watcher import Rate
from gazeway_workers.video.plan import Segment

CLIP_MARGIN = 4.0  # seconds of an evidence clip to each side of its still
STILLS_IN_A_TASK = 60  # ten minutes' near misses, and about 2 MB in the queue


def watch_tasks(
    asked: SurveyTask, survey: Survey, speeds: Speeds | None, fps: Rate, memory: Memory
) -> list[WatchTask]:
    """One for each segment. `speeds` are the camera's own, and `memory` is from the survey."""
    stops = unwatched(speeds, survey.duration) if asked.skip_standing else []
    return [
        WatchTask(
            video=asked.video,
            segment=segment,
            seating=survey.seating,
            mirrored=asked.mirrored,
            fps=fps,
            stops=[stop for stop in stops if stop[0] < segment.end and stop[1] > segment.start],
            speed=survey.overlay.speed,
            memory=memory,
        )
        for segment in survey.segments
    ]


def second_look_tasks(
    video: str, survey: Survey, mirrored: bool, periods: Sequence[Period]
) -> list[SecondLookTask]:
    """Each lies within one segment, into whose chunk its own is `spliced`."""
    return [
        SecondLookTask(video=video, segment=part, seating=survey.seating, mirrored=mirrored)
        for part in segments_within(survey, periods)
    ]


def segments_within(survey: Survey, periods: Sequence[Period]) -> tuple[Segment, ...]:
    """Each segment, cut to each period that it has any of."""
    cuts = (
        replace(segment, start=max(start, segment.start), end=min(end, segment.end))
        for segment in survey.segments
        for start, end in periods
    )
    return tuple(cut for cut in cuts if cut.start < cut.end)


def spliced(chunk: bytes, second: bytes) -> bytes:
    """A segment's chunk, with the second look's in place of the time that it reached.

    The behaviours stay as they were: the first look has already checked each of their edges.
    """
    old, new = chunks.decode(chunk), chunks.decode(second)
    if not new:
        return chunk
    if old:
        firsts = [old[max(0, bisect_right(old, o.t, key=attrgetter("t")) - 1)] for o in new]
        new = [replace(o, overlay_kmh=f.overlay_kmh) for f, o in zip(firsts, new, strict=True)]
        new = [with_behaviours_of(first, seen) for first, seen in zip(firsts, new, strict=True)]
    before, after = [o for o in old if o.t < new[0].t], [o for o in old if o.t > new[-1].t]
    return chunks.encode([*before, *new, *after])


def evidence_task(video: str, survey: Survey, event_id: str, moment: Moment) -> EvidenceTask:
    period = max(0, moment.t - CLIP_MARGIN), moment.t + CLIP_MARGIN
    return EvidenceTask(
        video=video,
        event_id=event_id,
        segment=_segment_at(survey, period[0]),
        driver=survey.seating.driver,
        moment=moment.t,
        clip=period,
        hands=shows_hands(moment.zone),
    )


def stills_tasks(
    video: str, survey: Survey, moments: Sequence[Moment], events: Sequence[tuple[Moment, str]] = ()
) -> list[StillsTask]:
    """`events` has the moment and the id of each event that needs its own still."""
    wanted = sorted([*((moment, "") for moment in moments), *events])
    return [
        StillsTask(
            video=video,
            driver=survey.seating.driver,
            shots=[(moment, _segment_at(survey, moment.t)) for moment, _ in some],
            events={index: event_id for index, (_, event_id) in enumerate(some) if event_id},
        )
        for at in range(0, len(wanted), STILLS_IN_A_TASK)
        if (some := wanted[at : at + STILLS_IN_A_TASK])
    ]


def stills_in(task: StillsTask, findings: Findings) -> Stills:
    """Other than the events' own."""
    found = {int(index): still for index, still in findings.files.items()}
    return {task.shots[n][0]: still for n, still in found.items() if n not in task.events}


def _segment_at(survey: Survey, t: float) -> Segment:
    begun = [segment for segment in survey.segments if segment.start <= t]
    return begun[-1] if begun else survey.segments[0]
