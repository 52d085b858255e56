"""Which addresses a WebRTC peer offers and accepts, and its STUN and TURN servers."""

import base64
import hmac
import re
import time
from collections.abc import Iterable
from ipaddress import ip_address

from aioice import ice
from aiortc import RTCIceServer

TURN_SECONDS = 13 * 3600  # a relay is refreshed with its first credentials, so outlast a stream
_ALL_ADDRESSES = ice.get_host_addresses


def offer_only(address: str) -> None:
    """Have this process offer the one address, unless it is a wildcard.

    aioice has no setting for this, and left alone offers every interface but loopback.
    """
    wildcard = ip_address(address).is_unspecified
    ice.get_host_addresses = _ALL_ADDRESSES if wildcard else lambda use_ipv4, use_ipv6: [address]


def reachable(candidate: str) -> bool:
    """Whether to send checks to a peer's candidate. Those left out can still call us."""
    try:
        address = ip_address(candidate.split()[4])
    except (IndexError, ValueError):  # an mDNS name, whose look-up would be a broadcast
        return False
    if any(ip_address(own).is_loopback for own in ice.get_host_addresses(True, True)):
        return address.is_loopback
    return not (
        address.is_loopback
        or address.is_link_local
        or address.is_multicast
        or address.is_unspecified
    )


def servers(urls: Iterable[str], secret: str | None, user: str) -> list[RTCIceServer]:
    """TURN credentials are short-lived, in the form of coturn's `use-auth-secret`."""
    name = f"{int(time.time()) + TURN_SECONDS}:{user}"
    password = base64.b64encode(
        hmac.digest((secret or "").encode(), name.encode(), "sha1")
    ).decode()
    return [
        RTCIceServer(url, name, password)
        if secret and url.startswith("turn")
        else RTCIceServer(url)
        for url in urls
    ]


def as_link(server: RTCIceServer) -> str:
    login = f'; username="{server.username}"; credential="{server.credential}"'
    return f'<{server.urls}>; rel="ice-server"' + (login if server.username else "")


def from_links(header: str) -> list[RTCIceServer]:
    link = r'<([^>]+)>; rel="ice-server"(?:; username="([^"]*)"; credential="([^"]*)")?'
    return [RTCIceServer(*match.groups()) for match in re.finditer(link, header)]
