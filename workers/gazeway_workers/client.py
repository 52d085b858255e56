"""The one client of our own API, for `upload`, `stream` and the agent."""

import hashlib
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from io import BufferedReader
from typing import Any
from urllib.parse import quote

import httpx

from gazeway_models.errors import GazewayError, InputError

PART_BYTES = 4 * 2**20  # half a minute on a poor mobile link
MAX_PAUSE = 60.0  # seconds, whatever a server asks for

Json = dict[str, Any]


class AwayError(GazewayError):
    """The server cannot be reached or cannot serve just now, which is usual in a vehicle."""

    def __init__(self, detail: str, status: int | None = None, retry_after: float = 0) -> None:
        super().__init__(detail)
        self.status, self.retry_after = status, retry_after


class RefusedError(GazewayError):
    """The server has answered, and would answer the same again."""

    def __init__(self, detail: str, status: int) -> None:
        super().__init__(detail)
        self.status = status

    @property
    def of_this_one(self) -> bool:
        """Whether the fault lies with what was sent. Any other would meet the next file too."""
        return self.status in (409, 413, 422)


def path_of(kind: str, name: str) -> str:
    """Such as /vehicles/van7."""
    if not (name.strip(".") and name.isprintable() and len(name) <= 128) or "/" in name:
        raise InputError(f"--{kind} must be an id of 1 to 128 characters, with no `/`.")
    return f"/{kind}s/{quote(name, safe='')}"


class Api:
    def __init__(self, url: str, key: str, timeout: float = 45, busy_tries: int = 0) -> None:
        """A call that is answered with 429 is made again, up to `busy_tries` times."""
        if not (key.isascii() and key.isprintable() and key.strip()):
            raise InputError("GAZEWAY_API_KEY is not a key.")
        base = None
        with suppress(httpx.InvalidURL, UnicodeError):
            base = httpx.URL(url)
        if not (base and base.scheme in ("http", "https") and base.host):
            raise InputError(f"The server's URL must be like https://gazeway.example, not {url!r}.")
        self.key, self.host, self._busy_tries = key.strip(), base.host, busy_tries
        self._client = httpx.Client(
            base_url=base,
            headers={"Authorization": f"Bearer {self.key}"},
            timeout=httpx.Timeout(timeout, connect=5),
            limits=httpx.Limits(keepalive_expiry=60),  # a handshake weighs more than a report
        )

    def close(self) -> None:
        self._client.close()

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        """Raises AwayError or RefusedError for anything but a success."""
        for tries_left in reversed(range(self._busy_tries + 1)):
            try:
                answer = self._client.request(method, path, **options)
            except (httpx.HTTPError, UnicodeError) as error:
                raise AwayError(f"No answer from {self.host} ({error}).") from error
            if answer.status_code != 429 or not tries_left:
                break
            time.sleep(_retry_after(answer) or 1)
        if answer.is_success:
            return answer
        status, detail = answer.status_code, _body(answer).get("detail")
        # A 413 may be a proxy's. Any other that is not ours may be a hotspot's.
        if (answer.is_client_error and detail and status not in (408, 429)) or status == 413:
            raise RefusedError(str(detail or "It is too large for the server."), status)
        raise AwayError(str(detail or _not_ours(answer)), status, _retry_after(answer))

    def call(self, method: str, path: str, field: str, **options: Any) -> Json:
        """An answer without `field` is not the server's: a hotspot's login page says 200 too."""
        answer = self.request(method, path, **options)
        if field not in (body := _body(answer)):
            raise AwayError(_not_ours(answer), answer.status_code)
        return body

    def describe(self, sha256: str, about: Mapping[str, object]) -> Json:
        """Says whose a file is and what is known of it, which corrects a recording of it."""
        return self.call("PUT", f"/imports/{sha256}", "state", json=about)

    def import_file(
        self, file: BufferedReader, about: Mapping[str, object], advance: Callable[[float], None]
    ) -> tuple[Json, float]:
        """Sends what the server lacks of it. Returns its state, and the share that was there.

        `advance` gets each part's share.
        """
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        about = {**about, "size": (size := file.tell())}
        state = self.describe(sha256, about)
        resumed = offset = file.seek(state["received"])
        if state["state"] == "wanted" and not about.get("dry_run"):
            while part := file.read(min(PART_BYTES, size - offset)):
                where = {"offset": offset}
                self.call("PATCH", f"/imports/{sha256}", "state", params=where, content=part)
                offset += len(part)
                advance(len(part) / size)
            if (state := self.describe(sha256, about))["state"] == "wanted":
                raise InputError("It changed while it was being sent.")
        return state, resumed / size


def _body(answer: httpx.Response) -> Json:
    with suppress(ValueError, TypeError):
        return dict(answer.json())
    return {}


def _not_ours(answer: httpx.Response) -> str:
    return f"The server answered {answer.status_code}, and not as Gazeway does."


def _retry_after(answer: httpx.Response) -> float:
    seconds = answer.headers.get("retry-after", "")
    return min(MAX_PAUSE, int(seconds)) if seconds.isdecimal() else 0
