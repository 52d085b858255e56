"""Does the work of each kind of job."""

import logging
from collections.abc import Callable

from gazeway_models import chunks
from gazeway_models.errors import InputError
from gazeway_models.vision.observer import Vision
from gazeway_workers import survey, watcher
from gazeway_workers.blobs import Blobs, StoreUnavailableError
from gazeway_workers.jobs import EvidenceTask, Job, Result, SurveyTask, TrainTask, WatchTask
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
                found = survey.survey(vision, file, task.seat, task.mirrored, alive)
                return Result(job_id=job.id, survey=found)
            case WatchTask():
                observations = []
                for seen in watcher.watch(
                    vision, file, task.segment, task.seating, task.mirrored, task.fps
                ):
                    observations.append(seen)
                    alive()
                return Result(job_id=job.id, files={"chunk": chunks.encode(observations)})
            case EvidenceTask():
                files = cut_evidence(file, task.segment, task.driver, task.moment, task.clip)
                return Result(job_id=job.id, files=files)
