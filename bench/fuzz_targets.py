"""One coverage-guided fuzzer: `python -m bench.fuzz_targets TARGET CORPUS [libFuzzer options]`."""

import contextlib
import io
import json
import sys

import atheris

with atheris.instrument_imports(include=["sift"]):
    from sift.errors import InputError, InvalidReply
    from sift.inputs.documents import load_json
    from sift.mcp.dispatch import INTERNAL_ERROR, dispatch
    from sift.models.pages import Download, NotRead
    from sift.models.requests import TextWanted
    from sift.models.results import read_result
    from sift.operations.classify import ClassifyRequest
    from sift.operations.reply import reply_to
    from sift.pages.extraction.extract import extract
    from sift.rules.passages import page_text
    from sift.safety.expressions import covers, lookup_urls
    from sift.safety.safe_browsing import decode
    from sift.text.invisible import visible
    from sift.transport.deadline import Deadline
    from sift.transport.http import HttpResponse
from sift.wiring import current_pipeline


def answer(request):
    if request.operation != "classify" or request.pages_to_fetch:
        raise InputError("Of a request that would call out, only the parsing is fuzzed.")
    body = reply_to(outcome := current_pipeline().run(request))
    assert visible(written := json.dumps(body, ensure_ascii=False)) == written
    return outcome


def protobuf(data):
    for kind in ("application/x-protobuf", "application/json"):
        with contextlib.suppress(InvalidReply):
            for expression, _ in decode(HttpResponse(200, {"content-type": kind}, data))[0]:
                covers(expression, "https://a.example/b?c")


def urls(data):
    request = ClassifyRequest.parse({"results": [data.decode(errors="surrogateescape")]})
    answer(request)
    result = request.results[0]
    for sent in lookup_urls(result.url) if result.address else ():  # none, for a private host
        covers("a.example/b/", sent)
        assert not covers("other.invalid/", sent) or b"other" in data.lower()


def replies(data):
    with contextlib.suppress(InputError):
        answer(ClassifyRequest.parse({"results": load_json(data, "It"), "verbosity": "full"}))


def pages(data):
    """Any bytes as a page, called directly so that the pipeline cannot turn a bug into `failed`."""
    result = read_result("https://a.example/best")
    for kind in ("text/html", "text/plain; charset=shift_jis"):
        download = Download(result.url, kind, io.BytesIO(data.replace(b"%PDF", b"")))
        with contextlib.suppress(NotRead):
            content = extract(download, result.address, Deadline.after(5))
            assert all(visible(t) == t for t in (content.text, content.title, content.author or ""))
            assert len(page_text(content.text, TextWanted(60, "best kettle"))[0]) <= 60
            current_pipeline().judges.embedded.decide(result.as_read(content))


def json_rpc(data):
    modern = {
        "mcp-protocol-version": "2026-07-28",
        "mcp-method": "tools/call",
        "mcp-name": "classify_results",
    }
    for headers in (None, {}, modern):
        status, reply = dispatch(data, headers, answer)
        assert status < 500 and (reply or {}).get("error", {}).get("code") != INTERNAL_ERROR


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], *sys.argv[2:]], globals()[sys.argv[1]])
    atheris.Fuzz()
