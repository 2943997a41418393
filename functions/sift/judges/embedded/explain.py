"""The features that decided a verdict, named for its `signals`."""

import re
from collections import defaultdict

from sift.judges.embedded.model import Prediction

_SHOWN = 4
_WORDING = {
    "site": "site {}",
    "host": "host {}",
    "kind": "publisher kind: {}",
    "record": "publisher record: {}",
    "suffix": ".{} suffix",
    "subdomain": "subdomain '{}'",
    "page": "{}",
    "title_has": "{} in title",
    "name_has": "'{}' in site name",
    "folder": "/{}/ in path",
    "section": "section {}",
    "path": "'{}' in path",
    "path_has": "{} in path",
    "file": ".{} file",
    "title": "'{}' in title",
    "snippet": "'{}' in snippet",
    "snippet_has": "{} in snippet",
    "letters": "spelling of the site name",
}
_OWN_NAMES = ("kind", "record", "page", "snippet_has")
# True of so many pages, or so short, that naming them would tell a reader nothing.
_COMMONPLACE = re.compile(
    r"depth:|suffix:com$|kind:unfamiliar|page:unsigned|path_has:final"
    r"|(title|path|folder):([a-z#]{1,3}|with|from|that|this|your|html)$"
)


def deciding_features(prediction: Prediction) -> list[tuple[str, float]]:
    """The strongest pulls towards the verdict, strongest first."""
    kind = next((name for name in prediction.pulls if name.startswith("kind:")), None)
    pulls: defaultdict[str, float] = defaultdict(float)
    for name, pull in prediction.pulls.items():
        if name.startswith("letters:"):  # runs of letters mean nothing one by one
            pulls["letters:"] += pull
        elif not name.startswith("family:"):
            pulls[name] += pull
        elif kind:  # a family only restates the kind
            pulls[kind] += pull
    ranked = sorted(pulls.items(), key=lambda pair: pair[1], reverse=True)
    telling = [(name, pull) for name, pull in ranked if not _COMMONPLACE.match(name)]
    return [(_in_words(name), round(pull, 2)) for name, pull in telling[:_SHOWN] if pull > 0.005]


def _in_words(feature: str) -> str:
    kind, _, value = feature.partition(":")
    if value == "YEAR":
        return f"a year in {kind}"
    value = value.replace("mass_content_site", "high_volume_site")  # neutral wording for users
    if kind in _OWN_NAMES:
        value = value.replace("_", " ")
    # A percent-decoded path can hold control characters, so those are escaped.
    return _WORDING[kind].format(value if value.isprintable() else ascii(value)[1:-1])
