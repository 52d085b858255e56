"""The cluster queue: a Redis stream for each estimator, and one for results."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import redis

from gazeway_models.errors import GazewayError
from gazeway_workers.jobs import Job, Result
from gazeway_workers.queue.base import (
    LEASE_SECONDS,
    MAX_DELIVERIES,
    Delivery,
    QueueUnavailableError,
    Report,
    Ticket,
    abandoned,
)

GROUP = "gazeway"
RESULTS = "gazeway:results"
WORKERS = "gazeway:estimators"

Entry = tuple[str, dict[str, str]]


def job_stream(estimator: str) -> str:
    return f"gazeway:jobs:{estimator}"


class RedisClient:
    def __init__(self, url: str) -> None:
        try:
            # Version 2 of the protocol fixes the shape of the replies read below.
            self._client: Any = redis.Redis.from_url(
                url, decode_responses=True, protocol=2, socket_timeout=5, socket_connect_timeout=2
            )
        except ValueError as error:
            raise GazewayError(f"GAZEWAY_REDIS_URL cannot be used: {error}.") from error

    @contextmanager
    def use(self) -> Iterator[Any]:
        try:
            yield self._client
        except redis.RedisError as error:
            raise QueueUnavailableError(f"Redis is unavailable: {error}") from error


class RedisQueue:
    """A job stays in its stream until its result is settled, so the length is the backlog."""

    def __init__(self, url: str, lease: float = LEASE_SECONDS) -> None:
        self._redis = RedisClient(url)
        self._lease_ms = round(lease * 1000)
        self._consumer = uuid.uuid4().hex

    def put(self, job: Job) -> Ticket:
        with self._redis.use() as client:
            entry = client.xadd(job_stream(job.estimator), {"job": job.model_dump_json()})
        return Ticket(job.estimator, entry)

    def lost(self, tickets: Sequence[Ticket]) -> list[Ticket]:
        with self._redis.use() as client, client.pipeline(transaction=False) as batch:
            for ticket in tickets:
                batch.xrange(job_stream(ticket.estimator), ticket.id, ticket.id)
            return [t for t, found in zip(tickets, batch.execute(), strict=True) if not found]

    def reports(self, timeout: float) -> list[Report]:
        return [
            Report(
                entry,
                Ticket(fields["estimator"], fields["ticket"]),
                Result.model_validate_json(fields["result"]),
            )
            for entry, fields in self._read(RESULTS, 20, timeout)
        ]

    def settle(self, report: Report) -> None:
        with self._redis.use() as client, client.pipeline() as batch:
            batch.xack(RESULTS, GROUP, report.id).xdel(RESULTS, report.id)
            batch.xdel(job_stream(report.ticket.estimator), report.ticket.id).execute()

    def discard(self, ticket: Ticket) -> None:
        stream = job_stream(ticket.estimator)
        with self._redis.use() as client, client.pipeline() as batch:
            batch.xack(stream, GROUP, ticket.id).xdel(stream, ticket.id).execute()

    def estimators(self) -> set[str]:
        with self._redis.use() as client:
            return set(client.zrangebyscore(WORKERS, _now_ms(client), "+inf"))

    def announce(self, estimators: Sequence[str]) -> None:
        with self._redis.use() as client:
            client.zadd(WORKERS, dict.fromkeys(estimators, _now_ms(client) + self._lease_ms))

    def take(self, estimators: Sequence[str], timeout: float) -> Delivery | None:
        # Waiting on several streams at once could hand over several jobs, so wait on the first.
        for estimator in reversed(estimators):
            stream = job_stream(estimator)
            for entry, fields in self._read(stream, 1, timeout * (estimator == estimators[0])):
                ticket, job = Ticket(estimator, entry), Job.model_validate_json(fields["job"])
                with self._redis.use() as client:
                    pending = client.xpending_range(stream, GROUP, entry, entry, 1)
                if all(item["times_delivered"] <= MAX_DELIVERIES for item in pending):
                    return Delivery(ticket, job)
                self.finish(ticket, abandoned(job))
        return None

    def keep(self, ticket: Ticket) -> None:
        with self._redis.use() as client:  # JUSTID leaves the count of deliveries alone
            stream = job_stream(ticket.estimator)
            client.xclaim(stream, GROUP, self._consumer, 0, [ticket.id], justid=True)

    def finish(self, ticket: Ticket, result: Result) -> None:
        fields = {"estimator": ticket.estimator, "ticket": ticket.id}
        with self._redis.use() as client, client.pipeline() as batch:
            batch.xadd(RESULTS, fields | {"result": result.model_dump_json()})
            batch.xack(job_stream(ticket.estimator), GROUP, ticket.id).execute()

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
                if "NOGROUP" not in str(error):
                    raise
            # First use, or Redis was emptied. Another process may make the group first.
            with suppress(redis.ResponseError):
                client.xgroup_create(stream, GROUP, id="0", mkstream=True)
            new = client.xreadgroup(GROUP, self._consumer, {stream: ">"}, count)
            return list(new[0][1]) if new else []


def _now_ms(client: Any) -> int:
    """By Redis's clock, since machines disagree."""
    seconds, microseconds = client.time()
    return int(seconds * 1000 + microseconds // 1000)
