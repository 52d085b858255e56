"""One contract for both queues."""

import pytest

from gazeway_workers.jobs import Job, Result, SurveyTask
from gazeway_workers.queue.base import MAX_DELIVERIES, QueueUnavailableError, Ticket
from gazeway_workers.queue.memory import MemoryQueue
from gazeway_workers.queue.streams import RedisQueue
from tests.support.servers import eventually, free_port


@pytest.fixture(params=["memory", "redis"])
def make(request):
    if request.param == "memory":
        return MemoryQueue
    url = request.getfixturevalue("redis_url")
    return lambda lease: RedisQueue(url, lease)


def job(name, estimator="geometry"):
    return Job(
        id=name, estimator=estimator, task=SurveyTask(video="v", seat="left", mirrored=False)
    )


def test_jobs_go_in_order_once_each_and_only_to_their_estimator(make):
    queue = make(60)
    for item in (job("a"), job("other", "network"), job("b")):
        queue.put(item)
    assert [queue.take(["geometry"], 0).job for _ in range(2)] == [job("a"), job("b")]
    assert queue.take(["geometry"], 0.01) is None
    assert queue.take(["geometry", "network"], 0).job.id == "other"


def test_a_job_is_held_until_its_result_is_settled(make):
    queue, result = make(60), Result(job_id="a", files={"chunk": bytes(range(256))})
    ticket, stranger = queue.put(job("a")), Ticket("geometry", "1-1")
    queue.finish(queue.take(["geometry"], 0).ticket, result)
    assert queue.lost([ticket, stranger]) == [stranger]
    [report] = queue.reports(1)
    assert report.result == result
    assert queue.reports(0.01) == []
    queue.settle(report)
    assert queue.lost([ticket]) == [ticket]


def test_a_silent_workers_job_goes_to_another_but_not_for_ever(make):
    queue = make(0.02)
    queue.put(job("a"))
    for _ in range(MAX_DELIVERIES):
        assert eventually(lambda: queue.take(["geometry"], 0)).job.id == "a"
    [report] = eventually(lambda: queue.take(["geometry"], 0) or queue.reports(0))
    assert "stopped answering" in report.result.error


def test_a_kept_job_stays_with_its_worker(make):
    queue = make(0.5)
    queue.put(job("a"))
    ticket = queue.take(["geometry"], 0).ticket
    for _ in range(12):
        queue.keep(ticket)
        assert queue.take(["geometry"], 0.06) is None


def test_a_result_that_a_gateway_did_not_settle_comes_again(make):
    queue = make(0.02)
    queue.put(job("a"))
    queue.finish(queue.take(["geometry"], 0).ticket, Result(job_id="a"))
    assert queue.reports(1) == eventually(lambda: queue.reports(0))


def test_estimators_are_known_while_their_workers_announce_them(make):
    queue = make(0.3)
    queue.announce(["geometry"])
    assert queue.estimators() == {"geometry"}
    eventually(lambda: not queue.estimators())


def test_a_redis_that_is_down_is_reported_as_such():
    with pytest.raises(QueueUnavailableError):
        RedisQueue(f"redis://127.0.0.1:{free_port()}").put(job("a"))
