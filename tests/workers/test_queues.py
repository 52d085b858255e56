"""One contract for both queues."""

import subprocess

import pytest
import redis

from deploy.servers import free_ports, listening
from gazeway_workers.clips.tasks import SurveyTask
from gazeway_workers.queue.base import MAX_DELIVERIES, QueueUnavailableError, Ticket
from gazeway_workers.queue.jobs import Job, Result
from gazeway_workers.queue.memory import MemoryQueue
from gazeway_workers.queue.roster import WorkerStatus
from gazeway_workers.queue.streams import RESULTS, RedisQueue, job_stream
from tests.support.servers import eventually, free_port, gazeway, program, running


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


def test_workers_are_known_while_they_announce_themselves(make):
    queue = make(0.3)
    queue.announce(WorkerStatus(id="a", estimators=["geometry"]))
    queue.announce(WorkerStatus(id="b", estimators=["geometry", "other"], refusal="No store."))
    queue.name_store("ours")
    roster = queue.roster()
    assert (roster.slots("geometry"), roster.why_waiting("geometry")) == (1, None)
    assert roster.why_waiting("other").endswith("No store.")
    assert queue.store_id() == "ours"
    eventually(lambda: not queue.roster().workers)


@pytest.mark.parametrize("body", [b"{", b"\xff\xfe", b'{"job_id": 7}', None])
def test_a_message_that_cannot_be_read_becomes_an_error_and_holds_up_no_other(redis_url, body):
    queue, raw = RedisQueue(redis_url), redis.Redis.from_url(redis_url)
    for stream, name in ((RESULTS, "result"), (job_stream("geometry"), "job")):
        raw.xadd(stream, {"id": f"bad {name}"} | ({name: body} if body else {}))
    queue.put(job("a"))
    queue.finish(eventually(lambda: queue.take(["geometry"], 0)).ticket, Result(job_id="a"))
    reports = queue.reports(1)
    assert [(r.result.job_id, bool(r.result.error)) for r in reports] == [
        ("bad result", True),
        ("bad job", True),
        ("a", False),
    ]
    for report in reports:
        queue.settle(report)
    assert raw.xlen(RESULTS) == raw.xlen(job_stream("geometry")) == 0


@pytest.mark.parametrize("damage", [("DEL", RESULTS), ("SET", RESULTS, "x")])
def test_a_job_whose_result_is_gone_is_lost(redis_url, damage):
    queue = RedisQueue(redis_url)
    ticket = queue.put(job("a"))
    queue.finish(queue.take(["geometry"], 0).ticket, Result(job_id="a"))
    redis.Redis.from_url(redis_url).execute_command(*damage)
    assert queue.reports(0) == []
    assert queue.lost([ticket]) == [ticket]


@pytest.mark.parametrize("command", [("serve", "--port", 0, "--workers", 0), ("worker",)])
@pytest.mark.parametrize(
    ("option", "cause"),
    [
        (("--maxmemory-policy", "allkeys-lru"), "noeviction"),
        (("--cluster-enabled", "yes"), "Redis Cluster"),
    ],
)
def test_a_redis_of_the_wrong_kind_is_refused_at_start(tmp_path, command, option, cause):
    port, peers = free_ports(2)
    options = "--bind", "127.0.0.1", "--port", port, "--cluster-port", peers, *option
    with running(program("redis-server"), *options, cwd=tmp_path, stdout=subprocess.DEVNULL):
        eventually(lambda: listening(port))
        done = gazeway(*command, GAZEWAY_REDIS_URL=f"redis://127.0.0.1:{port}")
    assert (done.returncode, cause in done.stderr) == (1, True)


def test_a_redis_that_is_down_is_reported_as_such():
    with pytest.raises(QueueUnavailableError):
        RedisQueue(f"redis://127.0.0.1:{free_port()}").put(job("a"))
