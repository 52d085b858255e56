"""The state of the whole cluster, read afresh for each scrape. Every gateway reports the same."""

import time
from collections.abc import Callable
from functools import partial

from prometheus_client import CollectorRegistry, Gauge, ProcessCollector
from sqlalchemy import func, select

from gazeway_service.gateway import Gateway
from gazeway_service.store.database import DATABASE_AWAY
from gazeway_service.store.tables import Fleet, Job, Recording, WebhookMessage
from gazeway_service.store.tables.timeline import UNFINISHED
from gazeway_workers.queue.roster import Roster


def check_database(gateway: Gateway) -> None:
    with gateway.database.read() as session:
        session.scalar(select(Fleet.id).limit(1))


def measure(gateway: Gateway) -> CollectorRegistry:
    """A part that is away is reported as such, since that is when metrics matter most."""
    ProcessCollector(registry=(registry := CollectorRegistry()))
    gauge = partial(Gauge, registry=registry)
    roster, away = gateway.backends.roster or Roster(), gateway.backends.unavailable()
    try:
        _read_backlogs(gateway, gauge, roster)
    except DATABASE_AWAY:
        away.append("database")
    up = gauge("gazeway_part_up", "Whether it answers this gateway", ["part"])
    for part in ("queue", "database", "blobs"):
        up.labels(part).set(part not in away)
    refusing = sum(worker.refusal is not None for worker in roster.workers)
    gauge("gazeway_workers_refusing", "Workers that found themselves unfit").set(refusing)
    return registry


def _read_backlogs(gateway: Gateway, gauge: Callable[..., Gauge], roster: Roster) -> None:
    now = time.time()
    recent = Recording.created_at > now - 3600
    counts = {
        "recordings_unfinished": Recording.state.in_(UNFINISHED),
        "recordings_to_score": Recording.stale > 0,
        "recordings_failed_last_hour": (Recording.state == "failed") & recent,
        "webhooks_pending": WebhookMessage.due_at >= 0,
    }
    ledger = select(Job.estimator, func.count(), func.min(Job.created_at)).group_by(Job.estimator)
    with gateway.database.read() as session:
        rows = [*((name, 0, now) for name in roster.estimators), *session.execute(ledger)]
        for name, condition in counts.items():
            count = session.scalars(select(func.count()).where(condition)).one()
            gauge(f"gazeway_{name}", name.replace("_", " ")).set(count)
    jobs = gauge("gazeway_jobs", "Jobs in the ledger", ["estimator"])
    age = gauge("gazeway_oldest_job_seconds", "The age of its oldest job", ["estimator"])
    served = gauge("gazeway_estimator_served", "Whether a worker runs it", ["estimator"])
    for estimator, count, oldest in rows:
        jobs.labels(estimator).set(count)
        age.labels(estimator).set(now - oldest)
        served.labels(estimator).set(roster.slots(estimator) > 0)
