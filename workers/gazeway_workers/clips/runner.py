"""Takes a clip through its steps in this process, as the service does through its ledger."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO, Self

from gazeway_models import chunks
from gazeway_models.analysis import Analysis
from gazeway_models.attention.second_look import periods_to_watch
from gazeway_models.observation import Observation
from gazeway_models.speeds import Period, Speeds, with_overlay_speed
from gazeway_models.timeline import Timeline
from gazeway_models.vision.behaviours.memory import Memory
from gazeway_models.vision.observer import Vision
from gazeway_workers.clips import steps
from gazeway_workers.clips.moments import Stills, worth_a_still
from gazeway_workers.clips.perform import Alive, perform
from gazeway_workers.clips.strips import strip_moments
from gazeway_workers.clips.survey import Survey
from gazeway_workers.clips.tasks import ClipTask, Findings, SurveyTask
from gazeway_workers.clips.watcher import Rate

Executor = Callable[[ClipTask], Findings]
Judge = Callable[[Timeline], Analysis]
THE_FILE = ""  # as a task's `video`, where there is only one


def moving(timeline: Timeline, speeds: Speeds | None, started_at: float = 0) -> Timeline:
    """With the speeds laid over it, as the scorer does with a recording's."""

    def laid(run: Sequence[Observation]) -> list[Observation]:
        return with_overlay_speed(speeds.apply(run, started_at) if speeds else run)

    return Timeline(lambda: map(laid, timeline.runs()))


@dataclass(frozen=True)
class OpenFile:
    """An executor on one file. It stays open, so that a recorder may delete it meanwhile."""

    file: BinaryIO
    vision: Vision
    alive: Alive = lambda: None

    def __call__(self, task: ClipTask) -> Findings:
        return perform(task, self.vision, self, self.alive)

    def reading(self, _: str) -> AbstractContextManager[BinaryIO]:
        return nullcontext(self.file)

    def path_of(self, _: str) -> Path:
        return Path(self.file.name)


@dataclass
class ClipRun:
    """`begin`, `watch`, and then perhaps `judged` and `stills`. All times are the file's."""

    execute: Executor
    asked: SurveyTask
    survey: Survey
    fps: Rate
    surveyed: Memory  # what every segment starts from
    memory: Memory  # with what they have added, for a later clip
    chunks: dict[float, bytes] = field(default_factory=dict)  # by their segments' starts

    @classmethod
    def begin(cls, execute: Executor, asked: SurveyTask, fps: Rate = "auto") -> Self:
        found = execute(asked)
        assert found.survey
        return cls(execute, asked, found.survey, fps, found.memory, found.memory)

    @property
    def period(self) -> Period:
        return self.survey.segments[0].start, self.survey.segments[-1].end

    @property
    def timeline(self) -> Timeline:
        return Timeline(lambda: (chunks.decode(self.chunks[at]) for at in sorted(self.chunks)))

    def within(self, period: Period, watched: dict[float, bytes]) -> Self:
        """A part of the clip, with the chunks that an earlier try has left of it."""
        survey = replace(self.survey, segments=steps.segments_within(self.survey, [period]))
        return replace(self, survey=survey, chunks=watched)

    def watch(self) -> Iterator[float]:
        """Yields the start of each segment as its chunk is added."""
        asked = self.asked
        for task in steps.watch_tasks(asked, self.survey, asked.speeds, self.fps, self.surveyed):
            if (start := task.segment.start) not in self.chunks:
                found = self.execute(task)
                self.chunks[start] = found.files["chunk"]
                self.memory = self.memory.merged(found.memory, self.surveyed)
                yield start

    def judged(self, judge: Judge) -> Analysis:
        """At the `auto` rate, the seconds of marginal events are watched and judged again."""
        analysis, (start, end) = judge(self.timeline), self.period
        wanted = periods_to_watch(analysis.events, start, end) if self.fps == "auto" else []
        periods = [(start + first, start + last) for first, last in wanted]
        asked = self.asked
        for task in steps.second_look_tasks(asked.video, self.survey, asked.mirrored, periods):
            at = max(at for at in self.chunks if at <= task.segment.start)
            self.chunks[at] = steps.spliced(self.chunks[at], self.execute(task).files["chunk"])
        return judge(self.timeline) if periods else analysis

    def stills(self, analysis: Analysis) -> Stills:
        moments, stills = worth_a_still(analysis, *self.period), Stills()
        moments += [m for event in analysis.events for m in strip_moments(event, *self.period)]
        for task in steps.stills_tasks(self.asked.video, self.survey, moments):
            stills |= steps.stills_in(task, self.execute(task))
        return stills
