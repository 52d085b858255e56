"""For orchestrators and monitoring. These need no key, and name no fleet or driver."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Gauge,
    ProcessCollector,
    generate_latest,
)
from sqlalchemy import func, select

from gazeway_service.gateway import Gateway
from gazeway_service.shapes import Shape
from gazeway_service.store.tables import Delivery, Fleet, Job, Recording

router = APIRouter(tags=["health"])


class Health(Shape):
    status: str = "ok"


class Readiness(Health):
    estimators: list[str]
    """Those that have a worker."""


@router.get("/healthz")
async def get_liveness() -> Health:
    return Health()


@router.get("/readyz")
def get_readiness(request: Request) -> Readiness:
    """200 when the database, the blob store and the queue all answer."""
    gateway: Gateway = request.app.state.gateway
    with gateway.database.read() as session:
        session.scalar(select(Fleet.id).limit(1))
    gateway.blobs.check()
    return Readiness(estimators=sorted(gateway.queue.estimators()))


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(request: Request) -> Response:
    gateway: Gateway = request.app.state.gateway
    ProcessCollector(registry=(registry := CollectorRegistry()))
    jobs = Gauge("gazeway_jobs", "Jobs in the ledger", ["estimator"], registry=registry)
    backlogs = {
        "gazeway_recordings_unfinished": Recording.status.in_(("queued", "processing")),
        "gazeway_recordings_to_score": Recording.stale > 0,
        "gazeway_webhooks_pending": Delivery.due_at >= 0,
    }
    with gateway.database.read() as session:
        counts = session.execute(select(Job.estimator, func.count()).group_by(Job.estimator))
        for estimator, count in [*((name, 0) for name in gateway.running or ()), *counts]:
            jobs.labels(estimator).set(count)
        for name, condition in backlogs.items():
            gauge = Gauge(name, name.removeprefix("gazeway_").replace("_", " "), registry=registry)
            gauge.set(session.scalars(select(func.count()).where(condition)).one())
    return Response(
        generate_latest(registry) + generate_latest(request.app.state.hub.metrics),
        media_type=CONTENT_TYPE_LATEST,
    )
