"""Counts and times the HTTP answers of this process."""

import time

from prometheus_client import CollectorRegistry, Counter, Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

METRICS = CollectorRegistry()
_ANSWERS = Counter("gazeway_http_answers", "HTTP answers", ["status"], registry=METRICS)
_SECONDS = Histogram(
    "gazeway_http_seconds",
    "From a request to the start of its answer",
    ["method", "route"],
    buckets=(0.005, 0.02, 0.05, 0.1, 0.25, 1, 5, 30),
    registry=METRICS,
)
_PROBES = ("/healthz", "/readyz", "/metrics")


class Traffic:
    """It wraps the whole application, so that it also sees the 500 for an unexpected error."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in _PROBES:
            return await self._app(scope, receive, send)
        began = time.monotonic()

        async def counted(message: Message) -> None:
            if message["type"] == "http.response.start":
                _ANSWERS.labels(message["status"]).inc()
                # The template names no driver, and a caller cannot make up labels.
                route = scope.get("route")
                if route and scope["method"] in getattr(route, "methods", ()):
                    _SECONDS.labels(scope["method"], route.path).observe(time.monotonic() - began)
            await send(message)

        return await self._app(scope, receive, counted)
