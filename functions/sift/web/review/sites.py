"""Sites: those most often blocked, tagged or unknown."""

from flask import Blueprint, Response

from sift.manage.reports.charts import tier_chart
from sift.rules.overrides import Overrides
from sift.urls.address import parse_url
from sift.web.review.desk import desk, given, since
from sift.web.review.screens import screen

routes = Blueprint("sites", __name__)
# Each list's report, and the column that it is ordered by.
_LISTS = {
    "blocked": ("blocked", "results"),
    "tagged": ("doubtful", "tagged"),
    "unknown": ("doubtful", "unknown"),
}
_SHOWN = 100


@routes.get("/sites")
def most_often() -> str:
    shown = given("show") if given("show") in _LISTS else "blocked"
    report, column = _LISTS[shown]
    (answer,) = desk().log.ask([desk().reports[report]], since())
    rows = sorted(answer.records(), key=lambda row: -row[column])[:_SHOWN]
    overrides = Overrides(desk().overrides())
    sites = [
        (row, row[column], overrides.for_address(parse_url(f"https://{row['domain']}/"), ""))
        for row in rows
        if row[column]
    ]
    return screen("sites", lists=_LISTS, shown=shown, sites=sites, back=f"sites:{shown}")


@routes.get("/chart.svg")
def chart() -> Response:
    (mix,) = desk().log.ask([desk().reports["tier_mix"]], since())
    policy = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox"}
    svg = tier_chart(mix.records(), dark=bool(given("dark")))
    return Response(svg, headers=policy, mimetype="image/svg+xml")
