"""The work on a clip, in pieces that each carry all they need. The ledger stores them as JSON."""

from typing import Literal

from gazeway_models.attention.near_misses import Moment
from gazeway_models.observation import Box, Seat
from gazeway_models.speeds import Period, Speeds
from gazeway_models.vision.behaviours.memory import Memory
from gazeway_models.vision.seating import Seating
from gazeway_workers.clips.survey import Cabin, Survey
from gazeway_workers.clips.watcher import Rate
from gazeway_workers.message import Message
from gazeway_workers.telemetry.clip import Telemetry
from gazeway_workers.telemetry.overlay import Field, Wanted
from gazeway_workers.video.plan import Segment


class SurveyTask(Message):
    """Cut a video into segments, and find where the driver sits."""

    kind: Literal["survey"] = "survey"
    video: str
    seat: Seat
    mirrored: bool
    file_name: str | None = None  # with one, even "", its time and GPS are read too
    speeds: Speeds | None = None  # its camera's, where the sender has read them
    positions: bool = False  # whether they may leave the worker
    skip_standing: bool = False
    last: Cabin | None = None  # from the survey of this camera's last clip
    overlay: Wanted = Wanted()  # of the text in its picture, unless its own GPS gives that
    memory: Memory = Memory()  # the pictures of this driver that earlier clips have judged


class WatchTask(Message):
    """Observe the driver through one segment."""

    kind: Literal["watch"] = "watch"
    video: str
    segment: Segment
    seating: Seating
    mirrored: bool
    fps: Rate
    stops: list[Period] = []  # that are not watched
    speed: Field | None = None  # where the picture shows it, if it is to be read
    memory: Memory = Memory()  # the survey's, for every segment, whichever is watched first


class SecondLookTask(Message):
    """Observe the driver again through a part of one segment, with every frame."""

    kind: Literal["second_look"] = "second_look"
    video: str
    segment: Segment  # cut to that part
    seating: Seating
    mirrored: bool


class EvidenceTask(Message):
    """Cut an event's still and its clip out of a video. Without a clip, a `StillsTask` does."""

    kind: Literal["evidence"] = "evidence"
    video: str
    event_id: str
    segment: Segment  # the one in which it begins
    driver: Box | None
    moment: float
    clip: tuple[float, float] | None
    hands: bool = False  # whether it must show them too


class StillsTask(Message):
    """Cut stills and strips in one pass. The result names each picture by its place in `shots`."""

    kind: Literal["stills"] = "stills"
    video: str
    driver: Box | None
    shots: list[tuple[Moment, Segment]]  # each with the segment in which it begins
    events: dict[int, str] = {}  # the id of the event whose own still is at each of these places


ClipTask = SurveyTask | WatchTask | SecondLookTask | EvidenceTask | StillsTask


class Findings(Message):
    """What a task gives."""

    survey: Survey | None = None
    telemetry: Telemetry | None = None
    files: dict[str, bytes] = {}
    memory: Memory = Memory()  # the task's, with what it has judged
