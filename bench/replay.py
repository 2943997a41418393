"""What real pages cost in LLM calls, by how much of sift stands in front of the LLM.

REPLAY names a folder with pages.jsonl ({query, urls}) and labelled.jsonl (the text of each URL).
"""

import json
import os
from collections import Counter
from pathlib import Path

from bench.common import show
from sift.judges.llm.prompt import VERDICT_FORM, Prompt
from tests.fakes.server import KEYS, Upstreams
from tests.support import read_lines, search

# No hosted model can be asked, so tokens are estimated from the length of what was really sent.
CHARACTERS_PER_TOKEN = 3.5
OUTPUT_TOKENS = 120
# Claude Haiku 5.5, in dollars for a million tokens.
INPUT_PRICE, CACHE_READ_PRICE, OUTPUT_PRICE = 0.10, 0.01, 0.50


def replay(upstreams, queries, folder, judge, cache):
    totals = Counter()
    os.environ.update(SIFT_JUDGE=judge, SIFT_DATA_DIR=str(folder))
    for number in range(queries):
        if not cache:
            (folder / "cache.db").unlink(missing_ok=True)
        upstreams.calls.clear()
        stats = search(str(number))["stats"]
        sent = sum(len(call.json["messages"][1]["content"]) for call in upstreams.calls["llm"])
        totals.update(results=stats["fetched"], calls=stats["llm_calls"], characters=sent)
    return {name: 1000 * total / queries for name, total in totals.items()}


def run(folder):
    assert "REPLAY" in os.environ, __doc__
    data = Path(os.environ["REPLAY"])
    texts = {row["url"]: row for row in read_lines(data / "labelled.jsonl")}
    pages = [
        [texts[u] for u in page["urls"] if u in texts] for page in read_lines(data / "pages.jsonl")
    ]
    form = json.dumps(VERDICT_FORM.schema)
    prompt_tokens = (len(Prompt.load().text) + len(form)) / CHARACTERS_PER_TOKEN
    show("pages", len(pages))
    show("prompt and schema", round(prompt_tokens), "tokens")
    with Upstreams() as upstreams:
        upstreams.brave.results = lambda query: pages[int(query)]
        os.environ.update(upstreams.variables() | KEYS, SIFT_LLM_PROVIDER="openai")
        for name, judge, cache in [
            ("presets only", "llm", False),
            ("with the verdict cache", "llm", True),
            ("with the cache and the cascade", "cascade", True),
        ]:
            totals = replay(upstreams, len(pages), folder / name, judge, cache)
            prefix, own = (
                totals["calls"] * prompt_tokens,
                totals["characters"] / CHARACTERS_PER_TOKEN,
            )
            rest = own * INPUT_PRICE + totals["calls"] * OUTPUT_TOKENS * OUTPUT_PRICE
            print(f"  {name}, per 1,000 searches ({totals['results']:,.0f} results)")
            show("  LLM calls", round(totals["calls"]))
            show(
                "  tokens, estimated",
                (prefix + own + totals["calls"] * OUTPUT_TOKENS) / 1e6,
                "million",
            )
            show("  cost", (prefix * INPUT_PRICE + rest) / 1e6, "$")
            show("  cost with every prompt cached", (prefix * CACHE_READ_PRICE + rest) / 1e6, "$")
