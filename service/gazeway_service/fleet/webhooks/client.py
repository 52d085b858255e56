"""One POST to a receiver: to a checked address, within one time limit, and through no proxy."""

import asyncio
import socket
import ssl
import time
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC
from email.utils import parsedate_to_datetime
from ipaddress import ip_address
from pathlib import Path

import httpx

from gazeway_models.errors import GazewayError, InputError
from gazeway_service.fleet.webhooks.targets import Networks, check_address

TIMEOUT_SECONDS = 15.0  # "Request timeouts" recommends 15 to 30
MAX_ERROR_LENGTH = 300  # our choice: an error can quote whatever the receiver sent


@dataclass(frozen=True)
class Answer:
    status: int | None
    error: str | None
    retry_after: float | None = None  # seconds


class Client:
    def __init__(self, allowed: Networks, ca_file: Path | None) -> None:
        self._allowed, self._tls = allowed, _tls_context(ca_file)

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
        url = httpx.URL(target)
        name = url.raw_host.decode()
        found = await asyncio.get_running_loop().getaddrinfo(name, None, type=socket.SOCK_STREAM)
        addresses = sorted((ip_address(item[4][0]) for item in found), key=lambda a: a.version)
        for address in addresses:
            check_address(address, self._allowed)
        # To the very address that was checked: a second look-up could give another.
        async with (
            httpx.AsyncClient(verify=self._tls, timeout=None, trust_env=False) as client,
            client.stream(
                "POST",
                url.copy_with(host=str(addresses[0])),
                content=payload,
                headers=headers | {"host": url.netloc.decode()},
                extensions={"sni_hostname": name},
            ) as response,
        ):
            code = response.status_code
            error = None if response.is_success else f"The receiver answered {code}."
            return Answer(code, error, _seconds(response.headers.get("retry-after", "")))


def _tls_context(ca_file: Path | None) -> ssl.SSLContext:
    context = httpx.create_ssl_context(trust_env=False)  # the public authorities
    context.load_default_certs()  # the system's, or those of SSL_CERT_FILE and SSL_CERT_DIR
    if ca_file:
        try:
            context.load_verify_locations(ca_file.expanduser())
        except OSError as error:
            raise GazewayError(
                f"GAZEWAY_WEBHOOK_CA_FILE: {ca_file} is not a readable file of PEM certificates."
            ) from error
    return context


def _seconds(retry_after: str) -> float | None:
    """RFC 9110, 10.2.3: a count of seconds, or an HTTP date."""
    if retry_after.isascii() and retry_after.isdigit():
        return float(retry_after)
    try:
        moment = parsedate_to_datetime(retry_after)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - time.time()
