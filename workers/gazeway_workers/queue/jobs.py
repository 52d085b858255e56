"""The messages between the gateway and its workers. A job carries all that it needs."""

from typing import Annotated, Literal

from pydantic import Field

from gazeway_models.zones.profile import Shape
from gazeway_workers.cards.pieces import ReadTask
from gazeway_workers.clips.tasks import ClipTask, Findings
from gazeway_workers.message import Message


class TrainTask(Message):
    """Grow a forest from each zone's normalised landmarks."""

    kind: Literal["train"] = "train"
    shapes: dict[str, list[Shape]]
    owner_id: str  # the profile or fleet forest that gets it


Task = Annotated[ClipTask | ReadTask | TrainTask, Field(discriminator="kind")]


class Job(Message):
    id: str
    estimator: str  # only workers that run this one get the job
    task: Task


class Result(Findings):
    job_id: str
    error: str | None = None
    final: bool = True  # False if the error may pass, so that another try is worth it
    blameless: bool = False  # the job could not be tried, so this does not count as a try
    missing: bool = False  # the worker found no such video; the gateway looks for itself
