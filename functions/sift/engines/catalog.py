"""The engines that SIFT_ENGINES may name. A new one is a `Provider`, listed here."""

from collections.abc import Mapping, Sequence

from sift.engines.brave.provider import Brave
from sift.engines.engine import Provider
from sift.engines.provider_engine import ProviderEngine
from sift.engines.searxng import Searxng
from sift.engines.tavily import Tavily
from sift.errors import ConfigError
from sift.transport.http import Http

# In the order in which a newcomer is offered them: the one that needs no account comes first.
_PROVIDERS: tuple[type[Provider], ...] = (Tavily, Brave, Searxng)

ENGINES = {provider.about.name: provider for provider in _PROVIDERS}
ENGINE_KEY_NAMES = tuple(filter(None, (provider.about.key_name for provider in _PROVIDERS)))
ENGINE_URL_NAMES = tuple(provider.about.url_variable for provider in _PROVIDERS)


def base_url(name: str, urls: Mapping[str, str]) -> str:
    """`urls` holds the operator's addresses, by the name of their variable."""
    about = ENGINES[name].about
    if url := urls.get(about.url_variable, about.default_url):
        return url
    raise ConfigError(f"SIFT_ENGINES names {name}, so {about.url_variable} must be set.")


def build_engines(
    names: Sequence[str], urls: Mapping[str, str], http: Http
) -> list[ProviderEngine]:
    return [ProviderEngine(ENGINES[name](http, base_url(name, urls))) for name in names]
