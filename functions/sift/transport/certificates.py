"""The certificate authorities that a call trusts."""

import functools
import os
import ssl
from pathlib import Path

import certifi

from sift.errors import ConfigError
from sift.transport.forking import PerProcess


def default_trust() -> ssl.SSLContext:
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        if path := os.environ.get(name):
            return trust(path, name)
    return trust(None, "certifi")


def trust(path: str | None, setting: str) -> ssl.SSLContext:
    """Trusts the file or folder that a setting names, or else the public authorities."""
    try:
        return _context(path or certifi.where()).get()
    except OSError as error:
        raise ConfigError(
            f"{setting} names no readable PEM certificates. Correct it, or unset it."
        ) from error


@functools.cache
def _context(path: str) -> PerProcess[ssl.SSLContext]:
    """Shared by every client, because loading certificates is the dearest part of a cold start."""
    # OpenSSL accepts a list of folders.
    if any(part and Path(part).is_dir() for part in path.split(os.pathsep)):
        return PerProcess(lambda: ssl.create_default_context(capath=path))
    return PerProcess(lambda: ssl.create_default_context(cafile=path))
