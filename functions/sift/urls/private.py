"""What must not be sent to an outside service: private addresses, and credentials in a URL."""

import re
import socket
from ipaddress import ip_address
from urllib.parse import SplitResult, unquote

from sift.urls.suffixes import is_top_level

_FOR_EXAMPLES = ("example", "test", "invalid")
_NUMERIC = re.compile(r":|(^|\.)(\d+|0x[0-9a-f]*)$")
_SECRET_NAME = re.compile(
    r"token|secret|passw|credential|signature|session|sessid|auth(?!or(?!iz))|jwt|saml|ticket|hmac"
    r"|^x (amz|goog) |\b(sig|sid|sess|code|otp|pass|passcode|pwd?|pin|nonce|state|policy|hash)\b"
    r"|key\b|access ?id"
)
# A token that is known by its shape, or a URL with a password or a parameter of its own.
_SECRET_VALUE = re.compile(
    r"eyJ[\w-]{8,}\.|\b(sk[-_]|gh[pousr]_|xox[a-z]-|AKIA|ASIA|AIza)[\w-]{12}|//[^/]*@|\?.*="
)


def is_private_host(host: str) -> bool:
    """An address that is not public, or a name that the public DNS cannot hold."""
    if _NUMERIC.search(host):
        try:
            return not ip_address(host if ":" in host else socket.inet_aton(host)).is_global
        except (ValueError, OSError):
            return True
    name, _, top_level = host.rpartition(".")
    return (
        not name
        or top_level == "arpa"
        or not (top_level in _FOR_EXAMPLES or is_top_level(top_level))
    )


def without_credentials(parts: SplitResult) -> SplitResult:
    """Drops the user, the fragment, and each parameter that may open something."""
    kept = [pair for pair in parts.query.split("&") if not _is_secret(pair)]
    path = re.sub(r";[^;/]*", lambda pair: "" if _is_secret(pair[0][1:]) else pair[0], parts.path)
    return SplitResult(parts.scheme, parts.netloc.rpartition("@")[2], path, "&".join(kept), "")


def _is_secret(pair: str) -> bool:
    pair = unquote(unquote(pair))
    names = [part.partition("=")[0] for part in re.split("[;&]", pair) if "=" in part]
    words = (re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).lower() for name in names)
    hosts = re.findall(r"//([\w.-]+)", pair.lower())
    return bool(
        any(map(_SECRET_NAME.search, words))
        or _SECRET_VALUE.search(pair)
        or any(map(is_private_host, hosts))
    )
