"""Main text, CPU time and memory, beside trafilatura: `PAGES=folder python -m bench extraction`.

The folder holds `index.jsonl` (`id`, `url`, and optionally `page_type` and `whole`, which marks a
page that was saved with its scripts), `html/ID.html`, `truth/ID.json` (any of `main_text`, `with`,
`without`, `author` and `date`) and `walls/*.html`. `PAGES_INDEX` names an index kept elsewhere.
"""

import json
import os
import re
import subprocess
import sys
import time
import zlib
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

from w3lib.encoding import html_to_unicode

from bench.common import show
from sift.judges.embedded.judge import EmbeddedJudge
from sift.judges.embedded.model import LinearModel
from sift.models.pages import Content, NotRead
from sift.models.results import read_result
from sift.pages.extraction.extract import extract_html
from sift.transport.deadline import Deadline
from tests.support import ROOT

F1 = {"held-out sites": 0.89, "news": 0.92}


def words(text):
    return Counter(re.findall(r"\w+", text.lower()))


def f1(text, truth):
    found, wanted = words(text), words(truth)
    return 2 * (found & wanted).total() / (found.total() + wanted.total() or 1)


def holds(text, phrases):
    flat = "".join(re.findall(r"\w+", text))
    return ["".join(re.findall(r"\w+", phrase)) in flat for phrase in phrases]


def read(path):
    return html_to_unicode("", path.read_bytes())[1]


def attempt(html, address):
    try:
        return extract_html(html, address, Deadline.after(30)), "read"
    except NotRead as refusal:
        return Content(""), refusal.status


def measure(page, folder, judge, rival):
    html, result = read(folder / "html" / f"{page['id']}.html"), read_result(page)
    truth = folder / "truth" / f"{page['id']}.json"
    start = time.process_time()
    content, status = attempt(html, result.address)
    judge.decide(result.as_read(content))
    middle = time.process_time()
    theirs = rival(html) or ""
    return page | {
        "cpu": {"sift": middle - start, "trafilatura": time.process_time() - middle},
        "text": {"sift": content.text, "trafilatura": theirs},
        "truth": json.loads(truth.read_text()) if truth.exists() else {},
        "content": content,
        "status": status,
        # The rules were tuned on the other half of the sites.
        "held_out": zlib.crc32(result.address.host.removeprefix("www.").encode()) % 2,
    }


def show_text(pages):
    scored = [page for page in pages if page["truth"].get("main_text")]
    groups = {"held-out sites": [page for page in scored if page["held_out"]], "all": scored}
    by_type = defaultdict(list)
    for page in scored:
        by_type[page.get("page_type") or "other"].append(page)
    for name, group in (groups | by_type).items():
        ours, theirs = (
            mean([f1(page["text"][who], page["truth"]["main_text"]) for page in group] or [0])
            for who in ("sift", "trafilatura")
        )
        show(f"F1, {name} ({len(group)}; trafilatura {theirs:.3f})", ours, at_least=F1.get(name))
        if name in groups:
            show(f"F1, {name}: trafilatura's less sift's", theirs - ours, at_most=-0.01)
    for key in ("with", "without"):
        for who in ("sift", "trafilatura"):
            found = [x for p in pages for x in holds(p["text"][who], p["truth"].get(key, []))]
            show(f'"{key}" phrases in the text, {who}', float(mean(found or [0])))


def show_cpu(pages):
    for name, group in (("whole", [p for p in pages if p.get("whole")]), ("all", pages)):
        if group:
            ours, theirs = (mean(p["cpu"][who] for p in group) for who in ("sift", "trafilatura"))
            show(f"CPU, {name} pages (trafilatura {theirs * 1000:.1f} ms)", ours * 1000, "ms")
            show(f"CPU, {name} pages, as a share of trafilatura's", ours / theirs, at_most=0.3)


def same_author(found, wanted):
    """Either may add a job title or a second author."""
    return words(found) <= words(wanted) or words(wanted) <= words(found)


def show_metadata(pages):
    for key, field, same in (("author", "author", same_author), ("date", "published", str.__eq__)):
        pairs = [(getattr(p["content"], field), p["truth"].get(key)) for p in pages]
        if pairs := [(found, wanted) for found, wanted in pairs if wanted]:
            show(f"{key} given, of {len(pairs)}", sum(bool(a) for a, _ in pairs) / len(pairs))
            show(f"{key} right", sum(bool(a) and same(a, b) for a, b in pairs) / len(pairs))


def show_walls(pages, folder):
    address = read_result("https://example.com/").address
    walls = [attempt(read(path), address)[1] for path in folder.glob("walls/*.html")]
    show(f"walls found, of {len(walls)}", len(walls) - walls.count("read"))
    statuses = Counter(page["status"] for page in pages)
    show(f"other pages taken for walls, of {len(pages)}", statuses["wall"])
    show("pages refused as too large", statuses["too_large"], at_most=0)


def show_memory(scratch):
    for kind in ("html", "pdf"):
        command = [sys.executable, "-m", "bench.large_pages", kind, scratch]
        done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True)
        peak, seconds = json.loads(done.stdout)
        show(f"ten large {kind} pages at once ({seconds:.1f} s), peak", peak, "MB", at_most=300)


def run(scratch):
    show_memory(scratch)
    if not os.environ.get("PAGES"):
        print("  Set PAGES to a folder of saved pages for the rest; see bench/extraction.py.")
        return
    install = ["pip", "install", "-q", "--python", sys.executable, "--group", "bench"]
    subprocess.run(
        [sys.executable, "-m", "uv", *install, "-c", "constraints.txt"], cwd=ROOT, check=True
    )
    import trafilatura

    folder, judge = Path(os.environ["PAGES"]), EmbeddedJudge(LinearModel.load(None))
    index = Path(os.environ.get("PAGES_INDEX", folder / "index.jsonl")).read_bytes().splitlines()
    measure(json.loads(index[0]), folder, judge, trafilatura.extract)  # both load what they need
    pages = [measure(json.loads(line), folder, judge, trafilatura.extract) for line in index]
    show_text(pages)
    show_cpu(pages)
    show_metadata(pages)
    show_walls(pages, folder)
