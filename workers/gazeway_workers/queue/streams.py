"""The cluster queue: a Redis stream for each estimator, and one for results."""

import uuid
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import redis

from gazeway_workers.queue.base import (
    LEASE_SECONDS,
    MAX_DELIVERIES,
    Lease,
    Report,
    Ticket,
    abandoned,
)
from gazeway_workers.queue.jobs import Job, Result
from gazeway_workers.queue.roster import Roster, WorkerStatus
from gazeway_workers.queue.server import RedisClient, parsed

GROUP = "gazeway"
RESULTS = "gazeway:results"
WORKERS = "gazeway:workers"
STORE = "gazeway:store"

Entry = tuple[str, dict[str, str]]


def job_stream(estimator: str) -> str:
    return f"gazeway:jobs:{estimator}"


class RedisQueue:
    """One transaction turns a job into its result, so a ticket has one of the two or is lost.

    An entry holds its job's id beside its body. A body that cannot be read is then a failed try.
    """

    def __init__(self, url: str, lease: float = LEASE_SECONDS) -> None:
        self._redis = RedisClient(url)
        self._lease_ms = round(lease * 1000)
        self._consumer = uuid.uuid4().hex

    def check(self) -> None:
        self._redis.check()

    def put(self, job: Job) -> Ticket:
        fields = {"id": job.id, "job": job.model_dump_json()}
        with self._redis.use() as client:
            return Ticket(job.estimator, client.xadd(job_stream(job.estimator), fields))

    def lost(self, tickets: Sequence[Ticket]) -> list[Ticket]:
        with self._redis.use() as client, client.pipeline(transaction=False) as batch:
            for ticket in tickets:
                batch.xrange(job_stream(ticket.estimator), ticket.id, ticket.id)
            gone = [t for t, found in zip(tickets, batch.execute(), strict=True) if not found]
            answered = {_ticket(fields) for _, fields in client.xrange(RESULTS)} if gone else set()
        return [ticket for ticket in gone if ticket not in answered]

    def reports(self, timeout: float) -> list[Report]:
        reports = []
        for entry, fields in self._read(RESULTS, 20, timeout):
            error = "The worker's result could not be read."
            unread = Result(job_id=fields.get("id", ""), error=error, final=False)
            result = parsed(Result, fields.get("result", "")) or unread
            reports.append(Report(entry, _ticket(fields), result))
        return reports

    def settle(self, report: Report) -> None:
        with self._redis.use() as client, client.pipeline() as batch:
            _remove(batch, RESULTS, report.id).execute()

    def discard(self, ticket: Ticket) -> None:
        with self._redis.use() as client, client.pipeline() as batch:
            _remove(batch, job_stream(ticket.estimator), ticket.id).execute()

    def roster(self) -> Roster:
        """A worker's last word stands for a lease. The time by which it ends leads its entry."""
        with self._redis.use() as client:
            now, workers = _now_ms(client), []
            for name, value in client.hgetall(WORKERS).items():
                until, _, text = value.partition(" ")
                fresh = until.isdecimal() and int(until) > now
                if status := fresh and parsed(WorkerStatus, text):
                    workers.append(status)
                else:
                    client.hdel(WORKERS, name)
        return Roster(tuple(workers))

    def name_store(self, store_id: str) -> None:
        with self._redis.use() as client:  # it lapses with its gateways, whose heirs may differ
            client.set(STORE, store_id, px=self._lease_ms)

    def announce(self, status: WorkerStatus) -> None:
        with self._redis.use() as client:
            until = _now_ms(client) + self._lease_ms
            client.hset(WORKERS, status.id, f"{until} {status.model_dump_json()}")

    def store_id(self) -> str | None:
        with self._redis.use() as client:
            return client.get(STORE) or None

    def take(self, estimators: Sequence[str], timeout: float) -> Lease | None:
        # Waiting on several streams at once could hand over several jobs, so wait on the first.
        for estimator in reversed(estimators):
            stream = job_stream(estimator)
            for entry, fields in self._read(stream, 1, timeout * (estimator == estimators[0])):
                ticket, job = Ticket(estimator, entry), parsed(Job, fields.get("job", ""))
                with self._redis.use() as client:
                    pending = client.xpending_range(stream, GROUP, entry, entry, 1)
                if job is None:
                    error = "A worker could not read its job; it may be of another version."
                    unread = Result(job_id=fields.get("id", ""), error=error, blameless=True)
                    self.finish(ticket, unread)
                elif any(item["times_delivered"] > MAX_DELIVERIES for item in pending):
                    self.finish(ticket, abandoned(job))
                else:
                    return Lease(ticket, job)
        return None

    def keep(self, ticket: Ticket) -> None:
        with self._redis.use() as client:  # JUSTID leaves the count of deliveries alone
            stream = job_stream(ticket.estimator)
            client.xclaim(stream, GROUP, self._consumer, 0, [ticket.id], justid=True)

    def finish(self, ticket: Ticket, result: Result) -> None:
        fields = {"estimator": ticket.estimator, "ticket": ticket.id, "id": result.job_id}
        with self._redis.use() as client, client.pipeline() as batch:
            batch.xadd(RESULTS, fields | {"result": result.model_dump_json()})
            _remove(batch, job_stream(ticket.estimator), ticket.id).execute()

    def _read(self, stream: str, count: int, timeout: float) -> list[Entry]:
        """Entries whose lease ran out, or else new ones."""
        with self._redis.use() as client:
            try:
                late = client.xpending_range(stream, GROUP, "-", "+", count, idle=self._lease_ms)
                if ids := [item["message_id"] for item in late]:
                    claimed = client.xclaim(stream, GROUP, self._consumer, self._lease_ms, ids)
                    return [entry for entry in claimed if entry[1]]
                block = round(timeout * 1000) or None
                new = client.xreadgroup(GROUP, self._consumer, {stream: ">"}, count, block)
                return list(new[0][1]) if new else []
            except redis.ResponseError as error:
                if "WRONGTYPE" in str(error):  # something else was written over it
                    client.delete(stream)
                elif "NOGROUP" not in str(error) and "UNBLOCKED" not in str(error):
                    raise
            # First use, or Redis was emptied. Another process may make the group first.
            with suppress(redis.ResponseError):
                client.xgroup_create(stream, GROUP, id="0", mkstream=True)
            new = client.xreadgroup(GROUP, self._consumer, {stream: ">"}, count)
            return list(new[0][1]) if new else []


def _ticket(fields: dict[str, str]) -> Ticket:
    return Ticket(fields.get("estimator", ""), fields.get("ticket", ""))


def _remove(batch: Any, stream: str, entry: str) -> Any:
    return batch.xack(stream, GROUP, entry).xdel(stream, entry)


def _now_ms(client: Any) -> int:
    """By Redis's clock, since machines disagree."""
    seconds, microseconds = client.time()
    return int(seconds * 1000 + microseconds // 1000)
