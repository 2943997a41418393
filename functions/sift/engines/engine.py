"""What the pipeline needs from an engine, and what a new search provider has to supply."""

from typing import Any, NamedTuple, Protocol

from sift.errors import Fault, InvalidReply, SiftError
from sift.models.fields import fits_a_query
from sift.models.keys import Keys
from sift.models.requests import SearchRequest
from sift.models.results import Listing
from sift.transport.deadline import Deadline
from sift.transport.http import Http, HttpResponse

_MOST_READ = 100


class Engine(Protocol):
    title: str

    def search(self, request: SearchRequest, keys: Keys, deadline: Deadline) -> Listing:
        """Ends by the deadline. Raises `SiftError`."""


class About(NamedTuple):
    name: str  # in SIFT_ENGINES and in replies
    title: str  # in sentences
    default_url: str | None
    key_name: str | None
    needs_key: bool
    how_to_start: str
    how_to_mend: str

    @property
    def url_variable(self) -> str:
        return f"SIFT_{self.name.upper()}_URL"


class Provider(Protocol):
    """One search API's wire format. `ProviderEngine` adds all that the engines have in common."""

    about: About

    def __init__(self, http: Http, base_url: str) -> None: ...

    def call(self, request: SearchRequest, key: str, deadline: Deadline) -> Listing:
        """Makes one call. Raises `Fault`, or a `SiftError` where another try cannot help."""


class RateLimited(Fault):
    """`per_second` is the rate that the provider allows, if it says."""

    def __init__(
        self, wait: float | None, per_second: float | None = None, advice: str = ""
    ) -> None:
        super().__init__("HTTP 429")
        self.wait = min(wait or 1, 31 * 86400)
        self.per_second, self.advice = per_second, advice


class PerhapsNothing(SiftError):
    """An empty reply that may be an outage. It stands as `listing` if no other engine answers."""

    def __init__(self, message: str, listing: Listing) -> None:
        super().__init__(message, "search_failed", 502)
        self.listing = listing


def too_slow(title: str) -> SiftError:
    return SiftError(f"{title} did not answer in time.", "search_timeout", 504)


def quota_spent(title: str) -> SiftError:
    message = f"The {title} plan's quota or credit is spent. Trying again will not help."
    return SiftError(message, "search_quota_spent", 429, retry_after=3600)


def profile_hints(request: SearchRequest, title: str) -> list[str]:
    """A hint that the academic or dev profile was ignored, for an engine that cannot boost."""
    favours = request.profile in ("academic", "dev")
    return [f"{title} cannot favour {request.profile} sources, so profile was not used."] * favours


def with_sites(query: str, domains: list[str]) -> str | None:
    """The query with a `site:` operator for each domain, or None if it has no room for them."""
    narrowed = f"{query} {' OR '.join(f'site:{domain}' for domain in domains)}".strip()
    return narrowed if fits_a_query(narrowed) else None


def listed_results(reply: HttpResponse) -> list[Any]:
    """The `results` of a 200. With none found, the list may be empty, null or absent."""
    document = reply.json()
    results = document.get("results") or []
    recognised = document.keys() & {"results", "query"} and not document.get("error")
    if not recognised or not isinstance(results, list):
        raise InvalidReply
    return results[:_MOST_READ]
