"""Refuses connections and name look-ups beyond loopback, in any Python that imports this.

Python imports it at start-up when this folder is on PYTHONPATH. Programs in other languages, such
as uv, are not affected.
"""

import ipaddress
import socket
import sys

refused = []


class BeyondLoopback(RuntimeError):
    """Not an OSError, which code under test would take for an outage and survive."""


def _check(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        allowed = host in (None, "localhost") or ipaddress.ip_address(host).is_loopback
    except ValueError:
        allowed = False
    if not allowed:
        refused.append(host)
        raise BeyondLoopback(f"Tests may not reach {host!r}.")


def _check_address(address):
    if isinstance(address, tuple):  # anything else is a Unix socket's path, or absent
        _check(address[0])


def _audit(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        _check(arguments[0])
    elif event in ("socket.connect", "socket.sendto", "socket.sendmsg", "socket.getnameinfo"):
        _check_address(arguments[-1])


def _checked(method):
    def call(self, *arguments):
        _check_address(arguments[-1])
        return method(self, *arguments)

    return call


sys.addaudithook(_audit)
# These look a name up before they raise their audit event.
for _name in ("connect", "connect_ex", "sendto"):
    setattr(socket.socket, _name, _checked(getattr(socket.socket, _name)))
