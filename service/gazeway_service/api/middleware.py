"""What holds across routes: request ids, limits on paths and bodies, CORS for WHIP, and ETags."""

import asyncio
import hashlib
import logging
import re
import uuid

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gazeway_service.api.problems import problem
from gazeway_service.logs import REQUEST_ID

log = logging.getLogger(__name__)
_REQUEST_ID = re.compile(r"[\w-]{8,64}", re.ASCII)
MAX_BODY = 32 * 2**20
_WHIP = re.compile(r"/(drivers|vehicles)/[^/]+/live(/[^/]+)?$")
_UPLOAD = re.compile(r"/(drivers|vehicles)/[^/]+/(recordings|calibrations)$|/cards/readings$")


class NoEscapedSlash:
    """The router decodes it, so the id `a/export` would otherwise name another route."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        escaped = b"%2f" in scope.get("raw_path", b"").partition(b"?")[0].lower()
        handler = problem(422, "An id cannot have a slash.") if escaped else self._app
        await handler(scope, receive, send)


class BodyLimit:
    """Uploads are streamed, and have a limit of their own. Other bodies are read whole."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or _UPLOAD.search(scope["path"]):
            return await self._app(scope, receive, send)
        declared, received = int(Headers(scope=scope).get("content-length", 0)), 0

        async def limited() -> Message:
            nonlocal received
            if max(declared, received) > MAX_BODY:
                raise HTTPException(413, "The body is larger than 32 MiB.")
            message = await receive()
            received += len(message.get("body", b""))
            return message

        return await self._app(scope, limited, send)


class SilenceLimit:
    """Ends a request whose body stops coming. A slow one may take as long as it needs."""

    def __init__(self, app: ASGIApp, seconds: float) -> None:
        self._app, self._seconds = app, seconds

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        unfinished = scope["type"] == "http"

        async def limited() -> Message:
            nonlocal unfinished
            try:  # after the body, a call waits for the client to leave
                async with asyncio.timeout(self._seconds if unfinished else None):
                    message = await receive()
            except TimeoutError:
                detail = f"Nothing of the body arrived for {self._seconds:g} s, so send it again."
                raise HTTPException(408, detail, {"Connection": "close"}) from None
            unfinished = unfinished and message.get("more_body", False)
            return message

        return await self._app(scope, limited, send)


class RequestLog:
    """Gives each request an id, and logs its route. The path and query could name a driver."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        given = Headers(scope=scope).get("x-request-id", "")
        REQUEST_ID.set(request_id := given if _REQUEST_ID.fullmatch(given) else uuid.uuid4().hex)

        async def logged(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["x-request-id"] = request_id
                fields = {
                    "method": scope["method"],
                    "route": getattr(scope.get("route"), "path", None),
                    "status": message["status"],
                    "recording_id": scope.get("path_params", {}).get("recording_id"),
                }
                routine = scope["method"] == "GET" and message["status"] < 400  # pollers
                log.log(logging.DEBUG if routine else logging.INFO, "Answered", extra=fields)
            await send(message)

        return await self._app(scope, receive, logged)


class WhipCors(CORSMiddleware):
    """Lets a page on any origin publish, as WHIP asks. It still needs a key; we set no cookies."""

    def __init__(self, app: ASGIApp) -> None:
        exposed = ["Location", "ETag", "Link", "Retry-After", "Accept-Post"]
        super().__init__(app, ["*"], ["*"], ["*"], expose_headers=exposed)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        handler = super().__call__ if _WHIP.search(scope.get("path", "")) else self.app
        await handler(scope, receive, send)


class ETags:
    """Tags each JSON answer to a GET, and answers 304 to a client that has it already."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "GET":
            return await self._app(scope, receive, send)
        held: Message | None = None

        async def tagged(message: Message) -> None:
            nonlocal held
            if message["type"] == "http.response.start" and message["status"] == 200:
                if Headers(scope=message).get("content-type") == "application/json":
                    held = message  # JSON comes as one piece, next
                    return
            elif held:
                headers = MutableHeaders(scope=held)
                tag = headers.get("etag") or f'"{hashlib.sha256(message["body"]).hexdigest()[:32]}"'
                headers.update({"etag": tag, "cache-control": "private, no-cache"})
                known = Headers(scope=scope).get("if-none-match", "")
                if tag in known or known == "*":
                    held["status"], message["body"] = 304, b""
                    del headers["content-length"], headers["content-type"]
                await send(held)
            await send(message)

        return await self._app(scope, receive, tagged)
