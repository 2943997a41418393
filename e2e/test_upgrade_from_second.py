"""Today's code, deployed over the second release while that holds overrides."""

from types import SimpleNamespace

import pytest

from e2e.processes import timed
from e2e.stack import ON_STACK, Stack
from e2e.test_upgrade import CACHED, HOLDS_DATA, PRESET_ADDED
from tests.fakes import brave
from tests.support import tiers

HIDDEN = brave.result("https://hidden.example/kettles")
CORRECTED = brave.result("https://corrected.example/kettles")


@pytest.fixture(scope="module")
def before(account, second, upstreams):
    """What the second release stored, with its own command and its own function."""
    stack = Stack(account, second)
    stack.cdk("bootstrap")
    stack.deploy()
    stack.fill_secret()
    key = stack.sift("keys", "create", "team-a")
    stack.sift("presets", "add", "mine.example", "journal", *ON_STACK)
    stack.sift("overrides", "add", "hidden.example", "--action", "hide", *ON_STACK)
    stack.sift("overrides", "add", "corrected.example", "--tier", "vendor_primary", *ON_STACK)
    upstreams.brave.results = [CACHED]
    assert stack.post("search", key, query="kettles")["stats"]["llm_calls"] == 1
    overrides = stack.sift("overrides", "list", *ON_STACK, "--json")
    assert "made_at" not in overrides[0]  # so it really is the old code
    resources = stack.resources(*HOLDS_DATA)
    return SimpleNamespace(key=key, outputs=stack.outputs, resources=resources, overrides=overrides)


@pytest.fixture(scope="module")
def upgraded(account, before, current):
    upgraded = Stack(account, current)
    with timed("cdk deploy, over the second release"):
        upgraded.deploy()
    return upgraded


def test_the_url_tables_secret_and_bucket_are_kept(upgraded, before):
    assert before.outputs.items() <= upgraded.outputs.items()
    assert len(before.resources) >= 4
    assert before.resources.items() <= upgraded.resources(*HOLDS_DATA).items()


def test_the_key_presets_overrides_and_cached_verdicts_still_work(upgraded, before, upstreams):
    upstreams.brave.results = [HIDDEN, CORRECTED, PRESET_ADDED, CACHED]
    body = upgraded.post("search", before.key, query="kettles")
    assert tiers(body) == ["vendor_primary", "peer_reviewed", "affiliate"]
    assert body["stats"]["llm_calls"] == 0


def test_a_new_override_joins_the_old_ones(upgraded, before):
    upgraded.sift("overrides", "add", "new.example", "--action", "block", *ON_STACK)
    *old, new = upgraded.sift("overrides", "list", *ON_STACK, "--json")
    assert old == [override | {"made_at": None} for override in before.overrides]
    assert new["subject"] == "new.example" and new["made_at"]


def test_doctor_finds_nothing_wrong(upgraded, before):
    assert [d for d in upgraded.doctor(before.key).values() if d["status"] != "ok"] == []
