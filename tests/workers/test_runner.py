import asyncio
import multiprocessing
import os
import signal

import pytest

from gazeway_workers.queue.jobs import Job, SurveyTask
from gazeway_workers.settings import WorkerSettings
from gazeway_workers.worker import children as runner_module
from gazeway_workers.worker.children import Runner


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
