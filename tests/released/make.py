"""Makes this folder's files with the code of commit 3ae6e50. README.md says how to run it."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import boto3

from tests import deployment
from tests.fakes.aws import reset_moto
from tests.fakes.brave import result
from tests.fakes.server import KEYS, Upstreams
from tests.support import OFFLINE, SIFT, write_lines

HERE = Path(__file__).parent
SEARCHED = [
    result("https://www.affiliate.kettles.example/best/?utm_source=x&b=2#top", "Best kettles"),
    result("http://peer_reviewed.bücher.example/café/", "Über Wasser", "Kalk im Kessel."),
    result("https://mine.example/paper", "Limescale"),
    result("https://www.bbc.com/news/1", "Kettle sales rise"),
]
CLASSIFIED = [
    result("https://content_farm.tips.example/tea", "Tea & you", "緑茶の  淹れ方。"),
    result("https://vendor_primary.maker.example/k2", "K2 kettle", "It holds two litres."),
]
KINDS = [
    ("ugc", "forum{}.example/threads/{}", "Help with my {}", "I tried it twice. Any ideas?"),
    ("affiliate", "picks{}.example/best-{}", "10 best {}s of 2026", "We may earn a commission."),
    ("peer_reviewed", "acta{}.example/doi/{}", "A trial of the {}", "Abstract and methods."),
    ("vendor_primary", "docs.co{}.example/api/{}", "{} reference", "Install it and sign in."),
]
THINGS = "kettle tent lamp router mattress blender drill camera stove bicycle".split()


def labelled(numbers):
    return [
        result(f"https://{url.format(n, thing)}", title.format(thing), text, tier=tier)
        for n in numbers
        for thing in [THINGS[n % len(THINGS)]]
        for tier, url, title, text in KINDS
    ]


def sift(*arguments, **variables):
    command, variables = [*SIFT, *map(str, arguments)], os.environ | variables
    return subprocess.run(command, env=variables, check=True, stdout=subprocess.PIPE).stdout


def save(name, document):
    (HERE / name).write_text(json.dumps(document, indent=1) + "\n")


def use(folder, **variables):
    (file := folder / "classified.json").write_text(json.dumps(CLASSIFIED))
    sift("presets", "add", "mine.example", "journal", **variables)
    sift("presets", "remove", "bbc.com", **variables)
    sift("search", "kettles", **variables)
    sift("classify", file, **variables)


def make_local(folder):
    for mode in ("verdicts", "on"):
        use(folder, SIFT_DATA_DIR=str(folder / mode), SIFT_OBSERVATIONS=mode)
        log = shutil.copy(folder / mode / "observations.jsonl", HERE / f"observations-{mode}.jsonl")
    shutil.copy(folder / "on" / "sift.db", HERE)
    save("report.json", json.loads(sift("report", "--log", log, "--json")))
    save("inputs.json", {"searched": SEARCHED, "classified": CLASSIFIED})


def make_deployed(folder):
    template = deployment.synthesize(folder / "cdk.out")
    reset_moto()
    deployment.deploy(template)
    table = template.variables()["SIFT_TABLE"]
    keys_table = template.variables("api.authorizer")["SIFT_KEYS_TABLE"]
    use(folder, SIFT_TABLE=table)
    token = sift("keys", "create", "team-a").decode().strip()
    scan = boto3.client("dynamodb").scan
    tables = {name: scan(TableName=name)["Items"] for name in (table, keys_table)}
    save("dynamodb.json", {"token": token, "tables": tables})


def make_model(folder):
    model = HERE / "model.bin"
    sift("train", write_lines(folder / "labelled.jsonl", labelled(range(20))), "-o", model)
    clear = labelled([101])
    mixed = [a | {"title": b["title"], "description": "Notes."} for a in clear for b in clear]
    results = [result(r["url"], r["title"], r["description"]) for r in clear + mixed]
    (file := folder / "unseen.json").write_text(json.dumps(results))
    judge = {"SIFT_JUDGE": "embedded", "SIFT_EMBEDDED_MODEL": str(model)}
    judged = json.loads(sift("classify", file, "--json", **judge))["results"]
    vectors = [found.get("quality") or found["quality_vector"] for found in judged]
    verdicts = [{"tier": v["tier"], "confidence": v["confidence"]} for v in vectors]
    write_lines(HERE / "model-verdicts.jsonl", map(dict.__or__, results, verdicts))


if __name__ == "__main__":
    with Upstreams() as upstreams, tempfile.TemporaryDirectory() as scratch:
        upstreams.brave.results = SEARCHED
        os.environ.update(OFFLINE | KEYS | upstreams.variables(), SIFT_DATA_DIR=scratch)
        os.environ.update(SIFT_LLM_PROVIDER="openai", SIFT_LLM_MODEL="test-model")
        for make in (make_local, make_model, make_deployed):
            make(Path(scratch))
