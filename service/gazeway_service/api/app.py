"""Builds the HTTP application, and its OpenAPI document."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

import yaml
from fastapi import Depends, FastAPI
from fastapi_offline import FastAPIOffline

from gazeway_service.api import problems, query
from gazeway_service.api.limits import RateLimit
from gazeway_service.api.middleware import (
    BodyLimit,
    ETags,
    NoEscapedSlash,
    RequestLog,
    SilenceLimit,
    WhipCors,
)
from gazeway_service.api.routes import (
    accuracy,
    activity,
    agents,
    assignments,
    audit,
    bookings,
    cameras,
    cards,
    coaching,
    demo,
    drivers,
    events,
    fleet,
    groups,
    health,
    imports,
    keys,
    lessons,
    links,
    live,
    models,
    privacy,
    profiles,
    pushes,
    recording_lists,
    recordings,
    reviews,
    scores,
    sign_in,
    spot_checks,
    telematics,
    uploads,
    vehicles,
    webhooks,
    yawns,
)
from gazeway_service.dashboard import pages
from gazeway_service.gateway import Gateway
from gazeway_service.ingest.live.hub import Hub
from gazeway_service.ingest.presence import Presence

DESCRIPTION = """Where drivers look and how distracted they are, from one cabin camera.

Angles are degrees, with yaw positive to the driver's own right and pitch positive up. `t`,
`start`, `end` and `duration` are seconds from a recording's first frame. Every JSON answer to a
GET has an ETag."""

_PROBLEM: dict[str, Any] = {
    "description": "Problem details (RFC 9457)",
    "content": {problems.MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
}


def create_app(gateway: Gateway | None) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        assert gateway
        app.state.rate_limit = RateLimit(gateway.settings.max_requests_per_second)
        app.state.hub = Hub(gateway.settings, gateway.frames)
        app.state.presence = Presence(gateway.database, app.state.hub.bus)
        async with app.state.hub.open(), app.state.presence.open():
            yield

    app: FastAPI = FastAPIOffline(
        lifespan=lifespan,
        dependencies=[Depends(query.check)],
        title="Gazeway",
        version=version("gazeway"),
        description=DESCRIPTION,
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},  # it would send the document away
        responses={"default": _PROBLEM},
        separate_input_output_schemas=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.gateway = gateway
    for routes in (
        uploads,
        imports,
        cards,
        recording_lists,
        recordings,
        activity,
        yawns,
        live,
        pushes,
        agents,
        assignments,
        bookings,
        drivers,
        scores,
        events,
        reviews,
        spot_checks,
        accuracy,
        lessons,
        models,
        links,
        coaching,
        profiles,
        privacy,
        audit,
        vehicles,
        cameras,
        telematics,
        groups,
        fleet,
        keys,
        sign_in,
        demo,
        webhooks,
        health,
    ):
        app.include_router(routes.router)
    app.add_middleware(ETags)
    app.add_middleware(NoEscapedSlash)
    app.add_middleware(BodyLimit)
    if gateway:
        app.add_middleware(SilenceLimit, gateway.settings.max_silence_seconds)
    app.add_middleware(WhipCors)
    app.add_middleware(RequestLog)
    problems.install(app)
    pages.install(app)

    generate = app.openapi

    def openapi() -> dict[str, Any]:
        document = generate()
        document["components"]["schemas"]["Problem"] = problems.Problem.model_json_schema()
        return document

    app.openapi = openapi  # type: ignore[method-assign]
    return app


def openapi_yaml() -> str:
    return yaml.safe_dump(
        create_app(None).openapi(), sort_keys=False, allow_unicode=True, width=100
    )
