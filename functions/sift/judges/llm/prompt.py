"""What an LLM is asked, and how its answer is checked."""

import functools
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from sift.errors import ConfigError
from sift.judges.llm.backend import Completion, Form
from sift.judges.llm.messages import fenced, read_answer
from sift.models.pages import Content
from sift.models.results import SearchResult
from sift.models.verdicts import MAX_REASON_LENGTH, TIERS, Verdict
from sift.text.plain import one_line, plain_text, quotes
from sift.types import Intent, Standards

_PROPERTIES = {
    "tier": {"type": "string", "enum": list(TIERS)},
    "editorial_standards": {"type": "string", "enum": list(get_args(Standards))},
    "commercial_intent": {"type": "string", "enum": list(get_args(Intent))},
    "self_promoting": {"type": "boolean"},
    "third_party": {"type": "boolean"},
    "domain_content_mismatch": {"type": "boolean"},
    "confidence": {"type": "number"},
    "reason": {"type": "string"},
}
VERDICT_FORM = Form("record_verdict", "Record the verdict on this result.", _PROPERTIES)
_EXCERPT_LENGTH = 1000


@dataclass(frozen=True)
class Prompt:
    text: str
    version: str

    @classmethod
    def load(cls, path: Path | None = None) -> "Prompt":
        try:
            text = (path or Path(__file__).with_name("prompt.txt")).read_text("utf-8-sig").strip()
        except (OSError, UnicodeDecodeError) as error:
            raise ConfigError(f"SIFT_LLM_PROMPT must name a UTF-8 text file: {error}") from error
        if not text:
            raise ConfigError("SIFT_LLM_PROMPT names an empty file.")
        return cls(text, hashlib.sha256(text.encode()).hexdigest()[:8])

    def text_for(self, result: SearchResult) -> str:
        """The system prompt. Page rules are added only for pages, so snippets' cache keys hold."""
        return f"{self.text}\n\n{_page_prompt()}" if result.content else self.text


@functools.cache
def _page_prompt() -> str:
    return Path(__file__).with_name("page_prompt.txt").read_text("utf-8").strip()


def user_message(result: SearchResult) -> str:
    assert result.address
    fields: dict[str, object] = {
        "title": result.title[:200],
        "description": result.description[:500],
        "domain": result.address.host,
        "url_path": result.address.path[:200],
    }
    if content := result.content:
        fields["page_evidence"] = [seen.phrase for seen in content.evidence.observations()]
        fields["page_excerpt"] = _excerpt(content)
    return fenced("result", fields)


def _excerpt(content: Content) -> str:
    return one_line(content.text[: 2 * _EXCERPT_LENGTH], _EXCERPT_LENGTH)


def without_quotation(verdict: Verdict, result: SearchResult) -> Verdict:
    """Replaces a reason that quotes the page, because reasons are stored and page text is not."""
    if not (content := result.content):
        return verdict
    shown = (content.title, content.description, _excerpt(content))
    if not any(quotes(verdict.reason, text, 24) for text in shown):
        return verdict
    seen = [observation.phrase for observation in content.evidence.observations()]
    reason = one_line(seen[0], MAX_REASON_LENGTH) if seen else "Judged from the page's text"
    return verdict.model_copy(update={"reason": reason})


def read_verdict(completion: Completion) -> Verdict:
    verdict = read_answer(completion, Verdict)
    reason = re.sub(r"[<>]", "", plain_text(verdict.reason, MAX_REASON_LENGTH))
    return verdict.model_copy(update={"reason": reason or "The model gave no reason"})
