"""One POST to a receiver: to a checked address, within one time limit, and through no proxy."""

import asyncio
import time
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC
from email.utils import parsedate_to_datetime
from pathlib import Path

import httpx

from gazeway_models.errors import InputError
from gazeway_service import outbound

TIMEOUT_SECONDS = 15.0  # "Request timeouts" recommends 15 to 30
MAX_ERROR_LENGTH = 300  # our choice: an error can quote whatever the receiver sent


@dataclass(frozen=True)
class Answer:
    status: int | None
    error: str | None
    retry_after: float | None = None  # seconds


class Client:
    def __init__(self, guard: outbound.Guard, ca_file: Path | None) -> None:
        self._guard, self._tls = guard, outbound.tls_context(ca_file)

    def post(self, url: str, headers: dict[str, str], payload: str) -> Answer:
        # httpx's own limits are for each read, which a receiver that drips bytes never reaches.
        request = asyncio.wait_for(self._post(url, headers, payload), TIMEOUT_SECONDS)
        try:
            # Not asyncio.run, which would wait for a look-up that hangs.
            with closing(asyncio.new_event_loop()) as loop:
                return loop.run_until_complete(request)
        except TimeoutError:
            return Answer(None, f"The receiver did not answer within {TIMEOUT_SECONDS:g} s.")
        except (InputError, OSError, UnicodeError, httpx.HTTPError, httpx.InvalidURL) as error:
            return Answer(None, str(error)[:MAX_ERROR_LENGTH] or type(error).__name__)

    async def _post(self, target: str, headers: dict[str, str], payload: str) -> Answer:
        async with (
            outbound.client(self._guard, self._tls, timeout=None) as client,
            client.stream("POST", target, content=payload, headers=headers) as response,
        ):
            code = response.status_code
            error = None if response.is_success else f"The receiver answered {code}."
            return Answer(code, error, _seconds(response.headers.get("retry-after", "")))


def _seconds(retry_after: str) -> float | None:
    """RFC 9110, 10.2.3: a count of seconds, or an HTTP date."""
    if retry_after.isascii() and retry_after.isdigit():
        return float(retry_after)
    try:
        moment = parsedate_to_datetime(retry_after)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - time.time()
