"""`sift eval` and `sift train`."""

import functools
import shlex
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, Literal

from rich.text import Text
from typer import Argument, Option

from sift.cli.output import AsJson, console, print_json, progress, say, table
from sift.errors import InputError, needs_extra
from sift.manage.stack import open_stores
from sift.rules.names import TIER_NAMES
from sift.rules.overrides import Overrides
from sift.settings import JudgeName, environment
from sift.stores.files import write_together
from sift.training.labelled import Example, read_examples

Files = Annotated[
    list[Path],
    Argument(help="JSON lines of {url, title, description, tier}, or a log of full observations."),
]
Pages = Annotated[
    Path | None,
    Option(
        help="A folder that holds ID.html for each line with an `id`. A line may instead carry"
        " its page as `html`, or name it as `html_file`."
    ),
]
Corrections = Annotated[
    str | None, Option(help="Take corrections from this stack's overrides, not this machine's.")
]
_MEASURES = {
    "answered": "Answered",
    "right": "Right, of those answered",
    "affiliates_found": "Affiliates found",
    "blocks_right": "Blocks right",
    "trust_right": "Trust right",
    "junk_kept": "Junk kept",
    "good_sources_kept": "Good sources kept",
    "good_sources_blocked": "Good sources blocked",
    "settled_at_97": "Settled at 97%",
    "by_presets": "Decided by presets",
    "presets_right": "Right, of presets",
    "without_llm": "Settled with no LLM call",
    "without_llm_right": "Right, of those settled",
}


def score(
    files: Files,
    judge: Annotated[
        JudgeName | None, Option(help="The judge to score, instead of SIFT_JUDGE.")
    ] = None,
    presets: Annotated[bool, Option(help="Let presets decide the well-known sites.")] = True,
    changes: Annotated[
        bool, Option("--changes", help="List every verdict that differs, not the worst 15.")
    ] = False,
    pages: Pages = None,
    stack: Corrections = None,
    as_json: AsJson = False,
) -> None:
    """Score the configured judge on labelled results."""
    from sift.training.evaluate import evaluate
    from sift.wiring import build_pipeline

    examples = _read(files, pages, stack, ("llm", "cache", "preset", "embedded"))
    pipeline = build_pipeline(environment() | ({"SIFT_JUDGE": judge} if judge else {}))
    with progress("Judging", len(examples)) as advance:
        report = evaluate(pipeline, examples, presets, None if changes else 15, advance)
    report["corrections"] = _corrections(examples)
    if as_json:
        return print_json(report)
    models = filter(None, (report["embedded_model"], report["llm_model"], report["prompt_version"]))
    say(
        f"{report['results']:,} results, judge {report['judge']} ({', '.join(models)}),"
        f" {'with' if presets else 'without'} presets"
    )
    _print_tables(_measure_tables(report) + _detail_tables(report, changes))
    return say(
        "LLM: " + ", ".join(f"{n:,} {k.replace('_', ' ')}" for k, n in report["llm"].items())
    )


def train(
    files: Files,
    output: Annotated[Path, Option("--output", "-o", help="The model file.")] = Path("model.bin"),
    hold_out: Annotated[
        Literal["queries", "sources", "sites"] | None,
        Option(
            help="What cross-validation keeps apart. By default sources, if there are five or"
            " more, and otherwise queries."
        ),
    ] = None,
    pages: Pages = None,
    stack: Corrections = None,
    as_json: AsJson = False,
) -> None:
    """Fit and calibrate an embedded model. Needs the `train` extra."""
    with needs_extra("train"):
        from sift.training import train as training
        from sift.training.train_pages import FOLDS
    from sift.judges.embedded.page_model import page_model_path

    _check_output(output, files)
    _check_output(page_model_path(output), files)
    # The embedded judge's own guesses would teach it nothing.
    examples = _read(files, pages, stack, ("llm", "cache", "preset"))
    rounds = FOLDS * (2 if any(example.is_page for example in examples) else 1) + 1
    with progress("Fitting", rounds) as advance:
        snippet_model, page_model, report = training.train(examples, hold_out, advance)
    page_file = {page_model_path(output): page_model} if page_model else {}
    write_together({**page_file, output: snippet_model})
    report["corrections"] = _corrections(examples)
    warning = report["comparison"]["warning"]
    if as_json:
        if warning:
            say(f"warning: {warning}", "yellow", stderr=True)
        return print_json(report)
    _print_fit(report, f"results, holding out {report['hold_out']}")
    if page_model:
        _print_fit(report["pages"], "pages, holding out sites")
        thorough = {name: _percent(value) for name, value in report["pages"]["thorough"].items()}
        say(
            "Reading only the {read} in doubt: {answered} answered, {right} right.".format(
                **thorough
            )
        )
        say(
            f"Wrote {report['pages']['model']} to {page_model_path(output)}. Keep the two together."
        )
    _print_comparison(report["comparison"])
    if warning:
        say(f"Wrote {report['model']} to {output}.")
        return say(f"warning: {warning} Test it before you use it.", "yellow", stderr=True)
    say(f"Wrote {report['model']}. To use it:")
    # Not wrapped, so that it can be pasted.
    return console().print(f"export SIFT_EMBEDDED_MODEL={shlex.quote(str(output.resolve()))}")


def _check_output(output: Path, files: list[Path]) -> None:
    is_input = output.resolve() in map(Path.resolve, files)
    if output.is_dir() or not output.parent.is_dir() or is_input:
        raise InputError(
            f"--output must name a file in a folder that exists, and no input: {output}"
        )


def _print_fit(report: dict[str, Any], what: str) -> None:
    say(f"Cross-validated on {report['held_out']:,} {what}, with presets")
    _print_tables(_measure_tables(report))
    say("Thresholds: " + ", ".join(f"{name} {p:.2f}" for name, p in report["thresholds"].items()))


def _print_comparison(comparison: dict[str, Any]) -> None:
    if shipped := comparison["shipped"]:
        rows = [
            (_MEASURES.get(name, "Right, of all"), _percent(new), _percent(shipped[name]))
            for name, new in comparison["new"].items()
        ]
        title = f"On {comparison['cases']:,} hard cases that neither model was fitted on"
        _print_tables([table(["measure", "new", "shipped"], rows, title)])


def _corrections(examples: list[Example]) -> int:
    return sum(example.is_correction for example in examples)


def _read(
    files: list[Path], pages: Path | None, stack: str | None, deciders: Collection[str]
) -> list[Example]:
    if pages and not pages.is_dir():
        raise InputError(f"--pages must name a folder: {pages}")
    overrides = functools.cache(lambda: Overrides(open_stores(stack).overrides.read().entries))
    examples, skipped = read_examples(files, deciders, pages, overrides)
    if pages and not any(example.is_page for example in examples):
        raise InputError("--pages was given, but no line has an id to name its page.")
    for what, count in skipped.items():
        say(f"Passed over {count:,} {what}.", "yellow", stderr=True)
    if count := _corrections(examples):
        say(f"Labels from your corrections: {count:,} of {len(examples):,}.", stderr=True)
    return examples


def _print_tables(tables: list[Any]) -> None:
    for grid in tables:
        console().print()
        console().print(grid)
    console().print()


def _measure_tables(report: dict[str, Any]) -> list[Any]:
    columns = {"value": report["measures"], "outside English": report["outside_english"]}
    columns = {heading: values for heading, values in columns.items() if values}
    rows = [
        (label, *(_percent(values[name]) for values in columns.values()))
        for name, label in _MEASURES.items()
    ]
    bands = [
        (b["band"], b["verdicts"], _percent(b["mean_confidence"]), _percent(b["right"]))
        for b in report["calibration"]
    ]
    return [
        table(["measure", *columns], rows),
        table(["confidence", "verdicts", "mean", "right"], bands, "Calibration"),
    ]


def _detail_tables(report: dict[str, Any], changes: bool) -> list[Any]:
    tiers = [
        (tier, row["labelled"], _percent(row["precision"]), _percent(row["recall"]))
        for tier, row in report["per_tier"].items()
    ]
    counts = report["confusion"]
    # Nine names do not fit across 80 columns, so each column carries the number of its row.
    numbers = {tier: str(number) for number, tier in enumerate(TIER_NAMES, 1)}
    matrix = [
        (f"{number} {TIER_NAMES[label]}", *(counts.get(label, {}).get(v, 0) for v in numbers))
        for label, number in numbers.items()
    ]
    names = TIER_NAMES
    wrong = [
        (names[m["label"]], names[m["verdict"]], m["confidence"], m["url"], m["reason"])
        for m in report["mistakes"]
    ]
    title = f"Verdicts that change: {len(wrong)}" if changes else "Worst mistakes"
    return [
        table(["tier", "labelled", "precision", "recall"], tiers, "By tier"),
        table(["", *numbers.values()], matrix, "Labels (rows) against verdicts (columns)"),
        table(["label", "verdict", "conf.", "url", "reason"], wrong, title),
    ]


def _percent(value: float | None) -> Text:
    return Text("-" if value is None else f"{value:.1%}", justify="right")
