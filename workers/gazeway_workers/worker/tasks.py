"""Does the work of each kind of job."""

import logging
from collections.abc import Callable, Iterable

from gazeway_models import chunks
from gazeway_models.attention.rules.phone_in_hand import PHONE_IN_HAND
from gazeway_models.errors import InputError
from gazeway_models.observation import Observation
from gazeway_models.vision.observer import Vision
from gazeway_workers.blobs import Blobs, StoreUnavailableError
from gazeway_workers.clips import standing, survey
from gazeway_workers.clips.second_look import watch_again
from gazeway_workers.queue.jobs import (
    EvidenceTask,
    Job,
    Result,
    SecondLookTask,
    StillsTask,
    SurveyTask,
    TrainTask,
    WatchTask,
)
from gazeway_workers.telemetry.clip import Telemetry, read_clip
from gazeway_workers.video.evidence import cut_evidence

NO_VIDEO = "The video cannot be found in the blob store."

log = logging.getLogger(__name__)


def perform(job: Job, vision: Vision, blobs: Blobs, alive: Callable[[], None]) -> Result:
    """Never raises. `alive` is called as the work advances."""
    try:
        return _perform(job, vision, blobs, alive)
    except InputError as error:
        return Result(job_id=job.id, error=str(error))
    except StoreUnavailableError as error:
        return Result(job_id=job.id, error=str(error), final=False, blameless=True)
    except FileNotFoundError:
        return Result(job_id=job.id, error=NO_VIDEO, final=False, missing=True)
    except Exception:
        log.exception("Job %s failed", job.id)
        cause = "The worker met an error on this video; its log has the details."
        return Result(job_id=job.id, error=cause, final=False)


def _perform(job: Job, vision: Vision, blobs: Blobs, alive: Callable[[], None]) -> Result:
    task = job.task
    if isinstance(task, TrainTask):
        from gazeway_models.training.forest import train_forest  # scikit-learn is slow to import

        return Result(job_id=job.id, files={"forest": train_forest(task.shapes, alive).to_bytes()})
    with blobs.reading(task.video) as file:
        match task:
            case SurveyTask():
                told = _telemetry(task, blobs)
                speeds = task.speeds or (told.gps.speeds if told else None)
                parked = standing.survey_if_parked(file, speeds) if task.skip_standing else None
                alive()
                found = parked or survey.survey(
                    vision, file, task.seat, task.mirrored, alive, task.last
                )
                return Result(job_id=job.id, survey=found, telemetry=told)
            case WatchTask():
                run = standing.watch(
                    vision, file, task.segment, task.seating, task.mirrored, task.fps, task.stops
                )
                return Result(job_id=job.id, files={"chunk": _chunk(run, alive)})
            case SecondLookTask():
                run = watch_again(vision, file, task.segment, task.seating, task.mirrored)
                return Result(job_id=job.id, files={"chunk": _chunk(run, alive)})
            case EvidenceTask():
                where = task.segment, task.driver, task.moment, task.clip
                files = cut_evidence(file, *where, task.hands)
                return Result(job_id=job.id, files=files)
            case StillsTask():
                files = {}
                for index, (moment, segment) in enumerate(task.shots):
                    hands = moment.zone == PHONE_IN_HAND
                    if cut := cut_evidence(file, segment, task.driver, moment.t, None, hands):
                        files[str(index)] = cut["still"]
                    alive()
                return Result(job_id=job.id, files=files)


def _telemetry(task: SurveyTask, blobs: Blobs) -> Telemetry | None:
    if task.file_name is None:
        return None
    with blobs.as_file(task.video) as path:
        told = read_clip(path, task.file_name)
    return told if task.positions else told.without_positions()


def _chunk(run: Iterable[Observation], alive: Callable[[], None]) -> bytes:
    observations = []
    for seen in run:
        observations.append(seen)
        alive()
    return chunks.encode(observations)
