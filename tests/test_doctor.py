import pytest

from sift.retractions import INDEX_NAME
from tests.fakes.retractions import Sources, notice
from tests.support import serving


def test_a_healthy_set_up_passes(cli, llm, log_file, env):
    Sources(llm, env, [notice("10.5555/tea")])
    cli("retractions", "update")
    with serving() as (url, _):
        done = cli("doctor", "--url", url, "--json")
    assert done.code == 0 and [finding["status"] for finding in done.json] == ["ok"] * 9


def test_a_missing_stale_or_damaged_retraction_index_is_named(cli, upstreams, env, later, tmp_path):
    def finding():
        (found,) = (f for f in cli("doctor", "--json").json if f["part"] == "retractions")
        assert found["status"] == "ok" or "sift retractions update" in found["mend"]
        return f"{found['status']}: {found['detail']}"

    Sources(upstreams, env, [notice("10.5555/tea")])
    assert finding().startswith("warn: There is no index") and not upstreams.calls["mirror"]
    cli("retractions", "update")
    later(3 * 86_400)
    assert finding().startswith("ok: The index is 3 days old")
    later(4 * 86_400)
    assert finding().startswith("warn: The index is 7 days old")
    (tmp_path / "data" / INDEX_NAME).write_bytes(b"")
    assert finding() == "fail: the index is damaged"


@pytest.mark.parametrize(
    ("name", "value", "part"),
    [
        ("BRAVE_API_KEY", "", "keys"),
        ("BRAVE_API_KEY", "wrong-key", "brave"),
        ("SAFE_BROWSING_API_KEY", "wrong-key", "safety"),
        ("SIFT_LLM_API_KEY", "wrong-key", "judge"),
        ("SIFT_DATA_DIR", f"{__file__}/data", "stores"),
        ("SIFT_JUDGE", "oracle", "settings"),
    ],
)
def test_the_broken_part_is_named_with_its_mend(cli, llm, env, name, value, part):
    env(**{name: value})
    done = cli("doctor")
    (failure,) = (line for line in done.out.splitlines() if line.startswith("fail"))
    assert done.code == 1 and failure.split()[1] == part and name in failure
    assert "To mend" in failure and "wrong-key" not in done.out + done.err


def findings(cli):
    return {
        f["part"]: "{status}: {detail} {mend}".format(**f) for f in cli("doctor", "--json").json
    }


@pytest.mark.parametrize(
    ("agreement", "authorization", "status", "words"),
    [
        ("AVAILABLE", "AUTHORIZED", "ok", "anthropic.claude-haiku-5-5"),
        ("PENDING", "AUTHORIZED", "warn", "15 minutes"),
        ("NOT_AVAILABLE", "AUTHORIZED", "fail", "aws-marketplace:Subscribe"),
        ("ERROR", "AUTHORIZED", "fail", "aws-marketplace:Subscribe"),
        ("AVAILABLE", "NOT_AUTHORIZED", "fail", "use-case form"),
    ],
)
def test_a_call_that_works_does_not_prove_bedrocks_subscription(
    cli, upstreams, env, agreement, authorization, status, words
):
    env(SIFT_LLM_PROVIDER="bedrock")
    upstreams.llm.agreement, upstreams.llm.authorization = agreement, authorization
    found = findings(cli)
    assert found["judge"].startswith("ok")
    assert found["subscription"].startswith(status) and words in found["subscription"]


def test_a_subscription_that_cannot_be_read_is_a_warning(cli, upstreams, env):
    env(SIFT_LLM_PROVIDER="bedrock")
    denied = (403, {}, {"x-amzn-errortype": "AccessDeniedException"})
    upstreams.faults["bedrock"] = lambda call: denied if call.method == "GET" else None
    line = findings(cli)["subscription"]
    assert line.startswith("warn") and "bedrock:GetFoundationModelAvailability" in line
    env(SIFT_LLM_MODEL="us.amazon.nova-lite-v1:0")
    assert "subscription" not in findings(cli)


def test_a_later_model_that_refuses_a_forced_tool_has_a_mend(cli, upstreams, env):
    env(SIFT_LLM_PROVIDER="bedrock", SIFT_LLM_MODEL="global.anthropic.claude-not-yet-released")
    assert "SIFT_LLM_OUTPUT=prompt" in findings(cli)["judge"]
    env(SIFT_LLM_OUTPUT="prompt")
    assert findings(cli)["judge"].startswith("ok")
