"""What `sift classify` and `sift audit` share: reading a file, and judging all that it holds."""

import re
from pathlib import Path
from typing import Any

from sift.cli.output import progress
from sift.errors import InputError
from sift.inputs.documents import load_json_lines
from sift.inputs.files import MAX_ITEMS, UserFile
from sift.inputs.lists import results_in_text
from sift.inputs.replies import find_items, has_ranking
from sift.models.outcome import Outcome
from sift.models.results import SearchResult, read_result
from sift.operations.classify import ClassifyRequest, read_item

# JSON under a code fence or a comment was still meant as JSON, and the error should say so.
_MEANT_AS_JSON = re.compile(r"\s*((```|// ).*\n\s*)*+([\[{]|\Z)")


def results_in(file: Path) -> list[SearchResult]:
    name, text = (given := UserFile.read(file)).name, given.text()
    is_json = _MEANT_AS_JSON.match(text)
    documents = load_json_lines(text, name) if is_json else [results_in_text(text, name)]
    try:
        replies = [_as_reply(document, len(documents) == 1) for document in documents]
        items = [(item, reply) for reply in replies for item in find_items(reply)]
    except ValueError as error:
        raise InputError(f"{name} {error}.") from error
    if len(items) > MAX_ITEMS:
        raise InputError(f"{name} holds {len(items):,} results; the limit is {MAX_ITEMS:,}.")
    results = [read_item(item, reply) for item, reply in items]
    if results and not any(result.address for result in results):
        raise InputError(f"{name} does not hold search results: no item has an http or https url.")
    return results


def _as_reply(document: Any, is_alone: bool) -> Any:
    """A line of JSON Lines is one result, or else a whole reply."""
    own = read_result(document)
    try:
        items = find_items(document)
    except ValueError:
        if is_alone and not own.address:
            raise
        return [document]
    if own.address and not any(read_result(item).address for item in items):
        return [document]
    if not items:
        return [document] if own.title and not is_alone else document
    if own.id is not None and (own.address or len(items) == 1) and not has_ranking(document):
        return [document]  # as an entry of a list, it keeps its id
    return [document] if own.address and not (is_alone or has_ranking(document)) else document


def judge_all(request: ClassifyRequest) -> Outcome:
    from sift.operations.in_parts import run_in_parts
    from sift.wiring import current_pipeline

    with progress("Checking", len(request.results)) as advance:
        return run_in_parts(current_pipeline(), request, advance)
