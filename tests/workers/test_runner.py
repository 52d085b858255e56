import asyncio
import json
import multiprocessing
import os
import signal
from pathlib import Path

import pytest

from gazeway_workers.blobs import Blobs
from gazeway_workers.clips.tasks import SurveyTask
from gazeway_workers.queue.jobs import Job
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.worker import children as runner_module
from gazeway_workers.worker.children import Runner
from gazeway_workers.worker.jobs import do_job
from tests.support import clips


def survey_job(video):
    return Job(
        id="a", estimator="forest-mesh", task=SurveyTask(video=video, seat="left", mirrored=False)
    )


@pytest.fixture
def runner(cabin_clip):
    async def pieces():
        yield cabin_clip.read_bytes()

    settings = WorkerSettings()
    asyncio.run(settings.blobs().put("clip", pieces()))
    runner = Runner(settings, [settings.fetch_models("forest")])
    runner.launch()
    runner.ready()
    yield runner
    runner.stop()


@pytest.mark.parametrize(("fault", "word"), [(signal.SIGKILL, "crashed"), (signal.SIGSTOP, "hung")])
def test_a_crash_or_hang_fails_one_try_and_the_next_job_runs(runner, monkeypatch, fault, word):
    [child] = multiprocessing.active_children()
    os.kill(child.pid, fault)
    with monkeypatch.context() as patch:
        patch.setattr(runner_module, "HUNG_SECONDS", 0.5)
        failed = runner.run(survey_job("clip"), lambda: None)
    assert (word in failed.error, failed.final) == (True, False)
    assert runner.run(survey_job("clip"), lambda: None).survey.duration == 20


def test_a_video_that_is_not_there_is_left_for_the_gateway_to_judge(runner):
    result = runner.run(survey_job("elsewhere"), lambda: None)
    assert (result.missing, result.final) == (True, False)


def test_the_jobs_in_a_ledger_of_the_last_release_still_run(vision, tmp_path):
    clips.write(tmp_path / "a.mp4", [(2, clips.cabin(0.7))])
    stored = json.loads((Path(__file__).parents[1] / "fixtures/0.2.0/jobs.json").read_text())
    jobs = [Job.model_validate({"id": "a", "estimator": "", "task": task}) for task in stored]
    survey, *rest = results = [do_job(job, vision, Blobs(tmp_path), lambda: None) for job in jobs]
    assert [result.error for result in results] == [None] * 5
    assert survey.survey.seating.driver and survey.telemetry.duration == 2
    assert [sorted(r.files) for r in rest] == [["chunk"], ["chunk"], ["clip", "still"], ["0"]]
