"""Which addresses a webhook may reach."""

import socket
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

import httpx

from gazeway_models.errors import InputError

Networks = Sequence[IPv4Network | IPv6Network]
# These carry an IPv4 address inside, which a gateway on the way would unwrap.
_TUNNELS = (IPv6Network("64:ff9b::/96"), IPv6Network("2002::/16"), IPv6Network("::/96"))


def check_address(address: IPv4Address | IPv6Address, allowed: Networks) -> None:
    address = getattr(address, "ipv4_mapped", None) or address
    public = address.is_global and not address.is_multicast
    public = public and not any(address in tunnel for tunnel in _TUNNELS)
    if not public and not any(address in network for network in allowed):
        raise InputError(
            f"{address} is not a public address; the operator can allow it with "
            "GAZEWAY_WEBHOOK_ALLOW."
        )


def check_target(url: str, allowed: Networks) -> None:
    """Refuse what can be told without a look-up. A name is checked at each try."""
    host = httpx.URL(url).raw_host.decode().rstrip(".")
    host = "127.0.0.1" if f".{host}".endswith(".localhost") else host
    try:
        found = socket.getaddrinfo(host, None, flags=socket.AI_NUMERICHOST)
    except (OSError, UnicodeError):
        return
    check_address(ip_address(found[0][4][0]), allowed)
