"""A stage that hangs may use its own share of the deadline, and no more."""

import pytest

from sift.transport.http import Http
from tests.support import search


def test_the_safety_check_is_given_only_its_share_of_the_deadline(upstreams, env, monkeypatch):
    def fetch(self, method, url, deadline, **request):
        if "/v5/" in url:
            allowed.append(deadline.remaining)
        return real_fetch(self, method, url, deadline, **request)

    # With so long a deadline, the time that the search itself takes is lost in the rounding.
    env(SIFT_DEADLINE_SECONDS=3000)
    allowed, real_fetch = [], Http.fetch
    monkeypatch.setattr(Http, "fetch", fetch)
    assert search()["safety_check"] == "ok"
    assert max(allowed) == pytest.approx(0.4 * 3000, abs=60)
