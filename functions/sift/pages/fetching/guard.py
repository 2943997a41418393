"""Which hosts may be read, and at which addresses. Nothing here opens a connection."""

import re
import socket
from collections.abc import Callable, Sequence
from ipaddress import IPv4Address, ip_address, ip_network

from sift.models.pages import NotRead
from sift.pages.fetching.targets import Target
from sift.transport.deadline import Deadline, Workers

Resolver = Callable[[str], Sequence[str]]

_WEB_PORTS = (80, 443)
_LOCALHOST = re.compile(r"(.*\.)?localhost|localhost[46]?(\.localdomain[46]?)?|ip6-\w+")
# To a browser or a resolver, a host that ends in a number is an address, however it is written.
_LITERAL = re.compile(r"\[.*|(.*\.)?(\d+|0x[0-9a-f]*)")
_NAT64 = ip_network("64:ff9b::/96")
_UNICAST = ip_network("2000::/3")
# Not the public web, though some or all versions of Python call them global.
_SPECIAL = [
    ip_network(network)
    for network in (
        "168.63.129.16/32",  # Azure's host agent
        "192.0.0.0/24",
        "192.88.99.0/24",  # 6to4 relays
        "224.0.0.0/4",  # multicast
        "2001::/23",  # Teredo, among others
        "2002::/16",  # 6to4
        "3fff::/20",  # documentation
    )
]


def is_public(text: str) -> bool:
    """False for an odd spelling too: 010.0.0.1 is public to one reader, and private to the next."""
    try:
        address = ip_address(text)
    except ValueError:
        return False
    if address.version == 6 and "%" in text:
        return False
    if address in _NAT64:  # how a network that has only IPv6 reaches the rest
        address = IPv4Address(address.packed[-4:])
    if address.version == 6 and address not in _UNICAST:
        return False
    return address.is_global and not any(address in network for network in _SPECIAL)


class Guard:
    """`allow` holds `host` and `host:port` entries that may be read although they are private."""

    def __init__(self, allow: Sequence[str], resolve: Resolver) -> None:
        self._allow = frozenset(allow)
        self._resolve = resolve

    def check(self, target: Target) -> None:
        """Refuses what can be refused without looking a name up."""
        if self._allows(target):
            return
        if target.port not in _WEB_PORTS or _LOCALHOST.fullmatch(target.host):
            raise NotRead("refused")
        if _LITERAL.fullmatch(target.host) and not is_public(target.host.strip("[]")):
            raise NotRead("refused")

    def addresses(self, target: Target, deadline: Deadline) -> list[str]:
        """The only addresses to connect to, since a second look-up might answer differently."""
        self.check(target)
        if _LITERAL.fullmatch(target.host):
            return [target.host.strip("[]")]
        addresses = self._look_up(target.host, deadline)
        if not addresses:
            raise NotRead("not_found")
        if not self._allows(target) and not all(map(is_public, addresses)):
            raise NotRead("refused")
        return addresses

    def _allows(self, target: Target) -> bool:
        by_host = target.host in self._allow and target.port in _WEB_PORTS
        return by_host or f"{target.host}:{target.port}" in self._allow

    def _look_up(self, host: str, deadline: Deadline) -> list[str]:
        # The resolver takes no timeout, so it runs on a thread that can be left behind.
        try:
            return list(Workers(1).start(lambda: self._resolve(host), deadline).result())
        except UnicodeError:  # a label too long for DNS
            return []
        except OSError as error:
            raise NotRead("not_found" if error.errno == socket.EAI_NONAME else "failed") from error
