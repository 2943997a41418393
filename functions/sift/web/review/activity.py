"""Activity: the recent requests, and each one's results."""

import re
from collections import Counter

from flask import Blueprint

from sift.errors import InputError
from sift.manage.explain import DECIDERS
from sift.manage.reports.activity import Filter, Row, callers, one_request, recent_requests
from sift.models.overrides import Override
from sift.rules.overrides import Overrides
from sift.urls.address import parse_url
from sift.web.review.desk import desk, given, searched_for, since
from sift.web.review.screens import screen

routes = Blueprint("activity", __name__)
_SHOWN = 50


@routes.get("/")
def recent() -> str:
    wanted, log = Filter(*(given(name, 200) for name in Filter._fields)), desk().log
    text = re.sub(r"^([\w.-]+\.[a-z]{2,})/\S*$", r"\1", searched_for())  # an address, as its host
    found = recent_requests(log, since(), wanted._replace(text=text), _SHOWN + 1)
    return screen(
        "activity",
        wanted=wanted,
        requests=found[:_SHOWN],
        older=len(found) > _SHOWN and found[_SHOWN - 1]["ts"] + found[_SHOWN - 1]["id"],
        callers=callers(log, since()),
        tally=_tally,
        log_is_off=desk().settings.observations == "off",
    )


@routes.get("/request")
def one() -> str:
    if not (found := one_request(desk().log, since(), given("id", 100) or "-")):
        raise InputError("The log has no such request in this span of days.", "not_found", 404)
    overrides = Overrides(desk().overrides())

    def override_on(result: Row) -> Override | None:
        url = result["target_url"] or result["url"] or f"https://{result['domain']}/"
        return overrides.for_address(parse_url(url), found["caller"])

    helpers = {"tally": _tally, "override_on": override_on, "deciders": DECIDERS}
    return screen("request", asked=found, back=f"request:{found['id']}", **helpers)


def _tally(results: list[Row], column: str) -> list[tuple[str, int]]:
    return Counter(result[column] for result in results).most_common()
