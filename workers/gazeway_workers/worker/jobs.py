"""Does a job, and tells the gateway of any failure in a way that it can act on."""

import logging

from gazeway_models.errors import InputError
from gazeway_models.vision.observer import Vision
from gazeway_workers.blobs import Blobs, StoreUnavailableError
from gazeway_workers.cards.pieces import ReadTask, read_pieces
from gazeway_workers.clips.perform import Alive, perform
from gazeway_workers.clips.tasks import Findings
from gazeway_workers.queue.jobs import Job, Result, Task, TrainTask

NO_VIDEO = "The video cannot be found in the blob store."

log = logging.getLogger(__name__)


def do_job(job: Job, vision: Vision, blobs: Blobs, alive: Alive) -> Result:
    """Never raises."""
    try:
        return Result(job_id=job.id, **dict(_findings(job.task, vision, blobs, alive)))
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


def _findings(task: Task, vision: Vision, blobs: Blobs, alive: Alive) -> Findings:
    if isinstance(task, TrainTask):
        from gazeway_models.training.forest import train_forest  # scikit-learn is slow to import

        return Findings(files={"forest": train_forest(task.shapes, alive).to_bytes()})
    if isinstance(task, ReadTask):
        with blobs.reading(task.pieces) as blob:
            reading = read_pieces(task, blob, vision, alive)
        return Findings(files={"reading": reading.model_dump_json().encode()})
    return perform(task, vision, blobs, alive)
