"""The report as one HTML page that needs no network and runs no script."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Template

from sift.manage.reports.catalog import Answer
from sift.manage.reports.charts import cost_chart, health_charts, tier_chart


def render_html(answers: Sequence[Answer], source: str, since: str) -> str:
    records = {answer.query.name: answer.records() for answer in answers}
    charts = []
    if mix := records.get("tier_mix"):
        charts.append(tier_chart(mix))
    if health := records.get("judge_health"):
        charts += health_charts(health)
    if cost := records.get("cost"):
        charts.append(cost_chart(cost))
    page = Template(Path(__file__).with_name("template.html").read_text("utf-8"), autoescape=True)
    return str(page.render(source=source, since=since, charts=charts, answers=answers))
