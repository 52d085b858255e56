"""Requests to addresses that a fleet names: only to checked ones, and through no proxy."""

import asyncio
import socket
import ssl
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from pathlib import Path
from typing import Any

import httpx

from gazeway_models.errors import GazewayError, InputError

Networks = Sequence[IPv4Network | IPv6Network]
# These carry an IPv4 address inside, which a gateway on the way would unwrap.
_TUNNELS = (IPv6Network("64:ff9b::/96"), IPv6Network("2002::/16"), IPv6Network("::/96"))


@dataclass(frozen=True)
class Guard:
    """Lets through public addresses, and the private networks that the operator has allowed."""

    allowed: Networks
    setting: str  # the variable that allows them

    def check_address(self, address: IPv4Address | IPv6Address) -> None:
        address = getattr(address, "ipv4_mapped", None) or address
        public = address.is_global and not address.is_multicast
        public = public and not any(address in tunnel for tunnel in _TUNNELS)
        if not public and not any(address in network for network in self.allowed):
            raise InputError(
                f"{address} is not a public address; the operator can allow it with {self.setting}."
            )

    def check_target(self, url: str) -> None:
        """Refuse what can be told without a look-up. A name is checked at each request."""
        host = httpx.URL(url).raw_host.decode().rstrip(".")
        host = "127.0.0.1" if f".{host}".endswith(".localhost") else host
        try:
            found = socket.getaddrinfo(host, None, flags=socket.AI_NUMERICHOST)
        except (OSError, UnicodeError):
            return
        self.check_address(ip_address(found[0][4][0]))


class GuardedTransport(httpx.AsyncHTTPTransport):
    """Checks each request, so also each one that follows a redirect."""

    def __init__(self, guard: Guard, tls: ssl.SSLContext) -> None:
        # A connection is found by its address, so one that is kept could serve another name.
        super().__init__(verify=tls, limits=httpx.Limits(max_keepalive_connections=0))
        self._guard = guard

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        name = request.url.raw_host.decode()
        found = await asyncio.get_running_loop().getaddrinfo(name, None, type=socket.SOCK_STREAM)
        addresses = sorted((ip_address(item[4][0]) for item in found), key=lambda a: a.version)
        for address in addresses:
            self._guard.check_address(address)
        # To the very address that was checked: a second look-up could give another.
        checked = httpx.Request(
            request.method,
            request.url.copy_with(host=str(addresses[0])),
            headers=request.headers,
            stream=request.stream,
            extensions={**request.extensions, "sni_hostname": name},
        )
        return await super().handle_async_request(checked)


def client(guard: Guard, tls: ssl.SSLContext, **options: Any) -> httpx.AsyncClient:
    return httpx.AsyncClient(transport=GuardedTransport(guard, tls), trust_env=False, **options)


@cache
def tls_context(ca_file: Path | None) -> ssl.SSLContext:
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
