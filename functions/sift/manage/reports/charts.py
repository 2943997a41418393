"""The reports' charts, as SVG that runs no script."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from typing import Any

import pygal
from pygal.style import Style

from sift.models.verdicts import TIERS

_TIER_COLOURS = "#14794f #4cae7a #2f7fc1 #8aa4c8 #e3b23c #dd6b3d #a8322d #9467bd #b5b9bf".split()
_DARK = dict.fromkeys(("background", "plot_background"), "#1e2228")
_DARK |= dict.fromkeys(("foreground", "foreground_strong"), "#e5e7ea")
_DARK |= dict.fromkeys(
    ("foreground_subtle", "guide_stroke_color", "major_guide_stroke_color"), "#59626d"
)
_LINE_COLOURS = ("#2f7fc1", "#dd6b3d", "#14794f", "#9467bd")


def tier_chart(rows: list[dict[str, Any]], dark: bool = False) -> str:
    counts = {(row["day"], row["tier"]): row["results"] for row in rows}
    days = sorted({day for day, _ in counts})
    series = {str(tier): [counts.get((day, tier), 0) for day in days] for tier in TIERS}
    return _chart(pygal.StackedBar, "Results by tier", days, series, _TIER_COLOURS, dark=dark)


def cost_chart(rows: list[dict[str, Any]]) -> str:
    days = sorted({row["day"] for row in rows})
    series = {
        name: [sum(row[name] for row in rows if row["day"] == day) for day in days]
        for name in ("engine_dollars", "llm_dollars")
    }
    return _chart(pygal.StackedBar, "Estimated dollars", days, series, number="{:,.3f}")


def health_charts(rows: list[dict[str, Any]]) -> list[str]:
    """A day has a row for each judge and model: counts are added, and the worst latency shown."""
    days = sorted({row["day"] for row in rows})

    def total(column: str) -> list[int]:
        sums: Counter[str] = Counter()
        for row in rows:
            sums[row["day"]] += row[column] or 0
        return [sums[day] for day in days]

    def worst(column: str) -> list[int]:
        return [max(row[column] or 0 for row in rows if row["day"] == day) for day in days]

    calls = {
        name: total(name) for name in ("llm_calls", "llm_failures", "cache_hits", "preset_hits")
    }
    latency = {name: worst(name) for name in ("p50_ms", "p95_ms")}
    tokens = {name: total(name) for name in ("input_tokens", "output_tokens")}
    return [
        _chart(pygal.Line, "Judge calls, cached verdicts and presets", days, calls),
        _chart(pygal.Line, "Latency, ms", days, latency),
        _chart(pygal.StackedBar, "LLM tokens", days, tokens),
    ]


def _chart(
    kind: Any,
    title: str,
    days: list[str],
    series: dict[str, list[int]],
    colours: Sequence[str] = _LINE_COLOURS,
    number: str = "{:,.0f}",
    dark: bool = False,
) -> str:
    sizes = {f"{part}_font_size": 13 for part in ("label", "major_label", "legend", "value")}
    inks = _DARK if dark else {"background": "white"}
    style = Style(colors=colours, font_family="system-ui, sans-serif", opacity=1, **sizes, **inks)
    chart = kind(
        title=title,
        style=style,
        width=680,
        height=380,
        js=[],
        disable_xml_declaration=True,
        include_x_axis=True,
        legend_at_bottom=True,
        legend_at_bottom_columns=3,
        truncate_legend=-1,
        truncate_label=-1,
        x_labels=[escape(day[5:]) for day in days],
        x_labels_major_every=1 + len(days) // 9,
        show_minor_x_labels=False,
        value_formatter=number.format,
        max_scale=6,
    )
    for name, values in series.items():
        chart.add(name, values)
    svg = chart.render_tree()
    for definitions in svg.findall("{*}defs"):  # pygal puts its tooltip settings in a script
        for script in definitions.findall("{*}script"):
            definitions.remove(script)
    return str(pygal.etree.etree.tostring(svg, encoding="unicode"))
