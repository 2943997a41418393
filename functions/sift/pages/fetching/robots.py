"""robots.txt, by RFC 9309."""

import dataclasses
import re
import time

from protego import Protego

from sift.errors import Fault, Timeout
from sift.models.pages import NotRead
from sift.pages.fetching.targets import Target
from sift.pages.fetching.turns import Turns
from sift.pages.fetching.visit import OpenResponse, Visit
from sift.transport.expiring import Expiring

_AGENT = "sift"
_MAX_BYTES = 512 * 2**10
_MAX_REDIRECTS = 5
_KEEP_SECONDS = 24 * 3600
_KEEP_FAILURE_SECONDS = 60
_MAX_KEPT_CHARACTERS = 4_000_000
_MAX_MATCHING = 20_000_000  # wildcards times characters, since each one scans the URL
_NOTHING_ALLOWED = "disallow: /"
_LINE = re.compile(r"\s*(user-agent|allow|disallow)\s*:([^#]*)", re.I)
_PRODUCT = re.compile(r"\*|[\w-]*")


class Robots:
    def __init__(self) -> None:
        self._fetching = Turns(1)
        self._kept = Expiring[str, str](_MAX_KEPT_CHARACTERS)  # text is smaller than parsed rules

    def allows(self, target: Target, visit: Visit) -> bool:
        with self._fetching.take(target.origin, visit.deadline):
            if (rules := self._kept.get(target.origin)) is None:
                text = _download(dataclasses.replace(target, path="/robots.txt"), visit)
                rules = _NOTHING_ALLOWED if text is None else _own_rules(text)
                until = time.time() + (_KEEP_FAILURE_SECONDS if text is None else _KEEP_SECONDS)
                self._kept.keep(target.origin, rules, until, size=len(rules) + 1000)
        if rules.count("*") * len(target.request_path) > _MAX_MATCHING:
            return False
        parsed = Protego.parse(f"user-agent: *\n{rules}")
        return parsed.can_fetch(target.origin + target.request_path, _AGENT)


def _download(target: Target, visit: Visit) -> str | None:
    """None if the host answers, but its rules cannot be had. Raises if it does not answer."""
    answered = False
    try:
        for _ in range(_MAX_REDIRECTS + 1):
            with visit.get(target) as answer:
                answered = True
                if 200 <= answer.status < 300:
                    return _text(answer)
                answer.skip()
            if not answer.location:
                return "" if answer.status < 500 else None
            origin, target = target.origin, target.follow(answer.location)
            if target.origin != origin:
                visit.vet(target.url)
    except (Fault, NotRead) as error:
        if isinstance(error, Timeout) or not answered:
            raise
        return None
    return ""  # endless redirects count as no file


def _text(answer: OpenResponse) -> str:
    data = answer.body(2 * _MAX_BYTES).start(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:  # half a rule would match more than the whole one
        data = data[: max(data.rfind(end, 0, _MAX_BYTES) for end in b"\r\n") + 1]
    return data.decode("utf-8-sig", "replace")


def _own_rules(text: str) -> str:
    """The rules of the groups that name sift, or else of those for everyone.

    protego would copy each rule for every agent of its group, at a cost that is quadratic.
    """
    groups: dict[str, list[str]] = {}
    agents: set[str] = set()
    in_rules = False
    for line in filter(None, map(_LINE.match, text.splitlines())):
        field, value = line[1].lower(), line[2].strip()
        if field == "user-agent":
            if in_rules:
                agents, in_rules = set(), False
            if (agent := _PRODUCT.findall(value.lower())[0]) in (_AGENT, "*"):
                agents.add(agent)
                groups.setdefault(agent, [])
        else:
            in_rules = True
            for agent in agents:
                groups[agent].append(f"{field}: {value}")
    return "\n".join(groups.get(_AGENT, groups.get("*", [])))
