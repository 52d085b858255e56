"""Fetches a clip by its link. A link is a secret, so no message or log holds any of it."""

import time
from collections.abc import AsyncIterator
from email.message import Message
from pathlib import PurePosixPath

import httpx

from gazeway_models.errors import InputError
from gazeway_models.files.clip_names import time_in_name
from gazeway_service import outbound
from gazeway_service.settings import Settings

MAX_REDIRECTS = 5  # a vendor's API, its storage and a cache make three
LONGEST_SECONDS = 3600.0  # so that a server which drips bytes cannot hold a request for ever


class TooLargeError(InputError):
    pass


class Download:
    """Iterate over `pieces()` to the end; `file_name` is then known."""

    def __init__(self, link: str, settings: Settings) -> None:
        self._link, self._settings = link, settings
        self.file_name: str | None = None

    async def pieces(self) -> AsyncIterator[bytes]:
        try:
            async for piece in self._pieces():
                yield piece
        # Not `from` the error, which quotes the link.
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError):
            raise InputError(
                "`url` must be, and lead to, an http:// or https:// address."
            ) from None
        except httpx.TooManyRedirects:
            raise InputError(f"`url` redirects more than {MAX_REDIRECTS} times.") from None
        except (httpx.TimeoutException, TimeoutError):
            raise InputError("The server of `url` took too long.") from None
        except (httpx.HTTPError, OSError):
            raise InputError("The server of `url` cannot be reached, or broke off.") from None

    async def _pieces(self) -> AsyncIterator[bytes]:
        settings, until = self._settings, time.monotonic() + LONGEST_SECONDS
        if (url := httpx.URL(self._link)).scheme not in ("http", "https") or not url.host:
            raise httpx.InvalidURL("")
        tls = outbound.tls_context(settings.webhook_ca_file)
        client = outbound.client(settings.fetch_guard, tls, timeout=settings.max_silence_seconds)
        async with client:
            request = client.build_request("GET", url, headers={"Accept-Encoding": "identity"})
            answer = await _followed(client, request)
            try:
                self._check(answer)
                self.file_name = _name_of(answer, url)
                async for piece in answer.aiter_raw():
                    if time.monotonic() > until:
                        raise TimeoutError
                    self._check_size(answer.num_bytes_downloaded)
                    yield piece
            finally:
                await answer.aclose()

    def _check(self, answer: httpx.Response) -> None:
        if answer.status_code != 200:
            expired = " It may have expired." * answer.is_client_error
            raise InputError(f"The server of `url` answered {answer.status_code}.{expired}")
        if answer.headers.get("content-type", "").startswith("text/html"):
            raise InputError("`url` leads to a web page. Give the address of the file itself.")
        self._check_size(int(answer.headers.get("content-length", 0)))

    def _check_size(self, size: int) -> None:
        if size > (limit := self._settings.max_upload_bytes):
            raise TooLargeError(f"An upload can be {limit:,} bytes at most.")


async def _followed(client: httpx.AsyncClient, request: httpx.Request) -> httpx.Response:
    """httpx would read each redirect's body into memory, however long that is."""
    for _ in range(MAX_REDIRECTS + 1):
        answer = await client.send(request, stream=True)
        if answer.next_request is None:
            return answer
        await answer.aclose()
        request = answer.next_request
    raise httpx.TooManyRedirects("")


def _name_of(answer: httpx.Response, url: httpx.URL) -> str | None:
    """A path can be the secret, so it counts only where it is a camera's name for a clip."""
    header = Message()
    header["content-disposition"] = answer.headers.get("content-disposition", "")
    last = PurePosixPath(url.path).name
    return header.get_filename() or (last if time_in_name(last) and len(last) <= 64 else None)
