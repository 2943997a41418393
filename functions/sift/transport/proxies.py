"""Which proxy, if any, the environment names for a URL."""

import os
import urllib.request

import httpx

from sift.errors import ConfigError

_SCHEMES = ("http", "https", "socks5", "socks5h")


def proxy_for(url: httpx.URL, use_all_proxy: bool = True) -> httpx.Proxy | None:
    settings = urllib.request.getproxies()
    exempt = [entry.strip().lower() for entry in settings.get("no", "").split(",")]
    if "*" in exempt:
        return None
    kinds = ("http", "https", "all") if use_all_proxy else ("http", "https")
    proxies = {kind: parse_proxy(kind, settings[kind]) for kind in kinds if settings.get(kind)}
    if any(_covers(entry, url) for entry in exempt):
        return None
    return proxies.get(url.scheme) or proxies.get("all")


def _covers(entry: str, url: httpx.URL) -> bool:
    """An entry of NO_PROXY is a host or a parent domain, with an optional scheme and port."""
    scheme, _, name = entry.rpartition("://")
    name = name.lstrip("*.").rstrip("/")
    forms = (url.host, url.netloc.decode())
    return scheme in ("", "all", url.scheme) and any(f".{f}".endswith(f".{name}") for f in forms)


def parse_proxy(kind: str, value: str) -> httpx.Proxy:
    try:
        url = httpx.URL(value if "://" in value else f"http://{value}")
        # An @ after the host means that an unescaped password was mistaken for the host.
        whole = url.host and "%" not in url.host and "@" not in f"{url.raw_path!r}{url.fragment}"
        if url.scheme in _SCHEMES and whole and 0 < (url.port or 1) < 65536:
            return httpx.Proxy(url)
    except (httpx.InvalidURL, ValueError):
        pass  # not chained, because its message may quote the password
    name = f"{kind}_proxy" if f"{kind}_proxy" in os.environ else f"{kind.upper()}_PROXY"
    raise ConfigError(
        f"{name} is not a proxy that sift can use. Write it as scheme://host:port, where the scheme"
        f" is one of {', '.join(_SCHEMES)}, and percent-encode any user name and password."
    )
