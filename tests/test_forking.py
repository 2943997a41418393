"""A process that has searched can fork, and neither side disturbs the other."""

import json
import multiprocessing
import sqlite3
import threading

import boto3
import pytest

import sift
from sift.api import authorizer
from tests.fakes.aws import reset_moto
from tests.fakes.brave import result
from tests.fakes.network import Relay
from tests.fakes.server import KEYS
from tests.support import tiers

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
FORK = multiprocessing.get_context("fork")
TIERS = ["affiliate", "peer_reviewed", "ugc"]


def expected(number):
    return [f"https://{TIERS[number % 3]}.site{number}.example/"], [TIERS[number % 3]], number % 2


def found(number):
    body = sift.search(str(number))
    assert body["safety_check"] == "ok"
    flags = sum(bool(page.get("safety_flag")) for page in body["results"])
    return [page["url"] for page in body["results"]], tiers(body), flags


def cache_hits(number):
    return sift.search(str(number))["stats"]["cache_hits"]


def in_children(function, values, processes=4):
    with FORK.Pool(processes) as pool:
        return pool.map_async(function, values, 1).get(30)


def make_table(name, *keys):
    boto3.client("dynamodb").create_table(
        TableName=name,
        KeySchema=[
            {"AttributeName": key, "KeyType": kind}
            for key, kind in zip(keys, ("HASH", "RANGE"), strict=False)
        ],
        AttributeDefinitions=[{"AttributeName": key, "AttributeType": "S"} for key in keys],
        BillingMode="PAY_PER_REQUEST",
    )


@pytest.fixture
def world(llm, env):
    env(SIFT_JUDGE="llm", SIFT_DEADLINE_SECONDS=25)
    llm.brave.results = lambda query: [result(*expected(int(query))[0])]
    for number in range(1, 25, 2):
        llm.google.listed[f"site{number}.example/"] = [1]
    return llm


@pytest.mark.parametrize("stores", ["local", "aws"])
def test_each_child_gets_its_own_answers(world, env, stores):
    if stores == "aws":
        reset_moto()
        make_table("table", "pk", "sk")
        world.faults["secretsmanager"] = 200, {"SecretString": json.dumps(KEYS)}
        env(SIFT_TABLE="table", SIFT_SECRET="secret", SIFT_LLM_PROVIDER="bedrock")
    assert found(0) == expected(0)
    right = [expected(number) for number in range(1, 25)]
    assert in_children(found, range(1, 25)) == right
    world.llm.judge = None  # so what follows comes from the cache that the children wrote
    assert [found(number) for number in range(1, 25)] == right


def test_a_child_neither_uses_nor_closes_the_parents_connection(world, env):
    with Relay(world.server_port) as relay:
        env(SIFT_BRAVE_URL=relay.url)
        found(0)
        in_children(found, [1], processes=1)
        assert len(relay.openings) == 2
        assert found(2) == expected(2) and len(relay.openings) == 2


def test_a_fork_while_another_thread_is_writing_to_sqlite(world, monkeypatch):
    found(0)
    writing, forked, connect = threading.Event(), threading.Event(), sqlite3.connect

    def pause(statement):
        if statement == "COMMIT" and not writing.is_set():
            writing.set()
            forked.wait(0.5)

    def slow_disk(path, **options):
        (database := connect(path, **options)).set_trace_callback(pause)
        return database

    monkeypatch.setattr(sqlite3, "connect", slow_disk)
    (writer := threading.Thread(target=found, args=(1,))).start()
    assert writing.wait(20)
    with FORK.Pool(1) as pool:
        forked.set()
        writer.join()
        assert pool.map_async(cache_hits, [2, 2]).get(30) == [0, 1]


def caller_of(token):
    event = {"authorizationToken": f"Bearer {token}", "methodArn": "api/stage/POST/search"}
    return authorizer.lambda_handler(event, None)["principalId"]


def test_the_authorizer_opens_its_own_connection_in_a_child(upstreams, env, request):
    upstreams.faults["dynamodb"] = 200, {"Item": {"caller": {"S": "agent"}, "key_hash": {"S": "1"}}}
    authorizer._dynamodb.cache_clear()
    request.addfinalizer(authorizer._dynamodb.cache_clear)
    with Relay(upstreams.server_port) as relay:
        env(AWS_ENDPOINT_URL=relay.url, SIFT_KEYS_TABLE="keys")
        assert [caller_of("a")] == in_children(caller_of, ["b"], processes=1) == ["agent"]
        assert len(relay.openings) == 2
