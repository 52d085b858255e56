"""For orchestrators and monitoring. These need no key, and name no fleet or driver."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from gazeway_service.api import traffic, vitals
from gazeway_service.gateway import Gateway
from gazeway_service.schemas import Schema

router = APIRouter(tags=["health"])


class Health(Schema):
    status: str = "ok"


class Readiness(Health):
    estimators: list[str]
    """Those that have a worker."""
    unavailable: list[str]
    """`blobs` or `queue`. The status is then `degraded`: polls work, and clips may not."""


@router.get("/healthz")
async def get_liveness() -> Health:
    return Health()


@router.get("/readyz")
def get_readiness(request: Request) -> Readiness:
    """200 while the database answers. Every gateway loses the other parts at the same time."""
    gateway: Gateway = request.app.state.gateway
    vitals.check_database(gateway)
    away = gateway.backends.unavailable()
    status = "degraded" if away else "ok"
    return Readiness(status=status, estimators=sorted(gateway.running), unavailable=away)


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(request: Request) -> Response:
    state = request.app.state
    registries = vitals.measure(state.gateway), state.hub.metrics, traffic.METRICS
    return Response(b"".join(map(generate_latest, registries)), media_type=CONTENT_TYPE_LATEST)
