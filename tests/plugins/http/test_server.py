import asyncio
import gzip
import socket
import threading
from types import SimpleNamespace

import pytest
from aiohttp.test_utils import TestClient, TestServer
from hypothesis import given
from hypothesis import strategies as st

from ingo_filter import Verdict
from ingo_lexicon.errors import IngoError
from ingo_plugins.http import limits
from ingo_plugins.http.descriptions import ANALYZE, CHECK, MODERATIONS
from ingo_plugins.http.server import build_app, listen
from plugins.http.serving import Server

HELLO = {"text": "hello"}
FIELDS = "text user earlier messages input type comment context entries requestedAttributes TOXICITY languages \ud800"
NAMES = st.sampled_from(FIELDS.split())
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | NAMES,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=5,
)


def client_of(check_many):
    quick = SimpleNamespace(check_many=check_many)
    return TestClient(TestServer(build_app(SimpleNamespace(quick=quick, check_many=check_many))))


@pytest.mark.parametrize(
    ("query", "headers", "status"),
    [
        ("", {}, 401),
        ("", {"Authorization": "Bearer sesam"}, 401),
        ("?key=%E9%8D%B5", {}, 401),
        ("", {"Authorization": "bearer sesame"}, 200),
        ("", {"X-Goog-Api-Key": "sesame"}, 200),
        ("?key=sesame", {}, 200),
    ],
)
def test_the_key(server, query, headers, status):
    assert server.send(CHECK + query, HELLO, headers)[0] == status


def test_any_address_but_loopback_needs_a_key(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, port, **_: [(socket.AF_INET, 0, 0, "", (host, port))])
    monkeypatch.setattr(socket, "create_server", lambda address, **_: address)  # so that nothing is opened
    assert listen("127.0.0.1", 1, None) == ("127.0.0.1", 1)
    assert listen("0.0.0.0", 1, "key") == ("0.0.0.0", 1)
    with pytest.raises(IngoError, match="INGO_API_KEY"):
        listen("0.0.0.0", 1, None)


def test_a_port_in_use(server):
    with pytest.raises(IngoError, match=f"cannot listen on 127.0.0.1 port {server.port}"):
        listen("127.0.0.1", server.port, None)


def test_without_a_key_it_serves_programs_but_not_web_pages_and_logs_no_text():
    with Server("--no-packs") as server:
        assert server.send(CHECK, {"text": "private"}, {})[0] == 200
        assert server.send(CHECK, HELLO, {"Origin": "null"})[0] == 403
        assert server.send(f"{CHECK}?key=private", b"private", {"Content-Encoding": "gzip"})[0] == 400
        with socket.create_connection(("127.0.0.1", server.port)) as connection:
            connection.sendall(b"POST /v1/check?key=private HTTP/1.1\r\nprivate text\r\n\r\n")
            assert b" 400 " in connection.recv(100)
    assert server.output == f"Listening on {server.url}, without a key.\n"


def test_an_oversized_body_is_refused_before_it_is_sent_and_also_when_compressed(server):
    key = {"Authorization": "Bearer sesame"}
    assert server.send(CHECK, b"", key | {"Content-Length": str(limits.MAX_BODY_BYTES + 1)})[0] == 413
    packed = gzip.compress(b" " * (limits.MAX_BODY_BYTES + 1))
    assert server.send(CHECK, packed, key | {"Content-Encoding": "gzip"})[0] == 413


def test_other_routes(server):
    assert server.send("/health", headers={}) == (200, {"status": "ok"})
    assert server.send(CHECK)[0] == 405
    assert server.send("/v1/chat/completions", {})[1]["error"]["code"] == "unknown_url"
    assert server.send("/v1alpha1/comments:suggestscore", {})[1]["error"]["status"] == "NOT_FOUND"


@pytest.mark.parametrize(("limit", "value"), [("MAX_OPEN_REQUESTS", 1), ("MAX_OPEN_BYTES", 20), ("MAX_WAITING", 1)])
async def test_too_many_requests_are_refused_until_the_others_are_done(monkeypatch, limit, value):
    entered, released = threading.Event(), threading.Event()

    def check_many(batch):
        entered.set()
        released.wait(60)
        return [Verdict(False, 0)] * len(batch)

    monkeypatch.setattr(limits, limit, value)
    async with client_of(check_many) as client:
        first = asyncio.ensure_future(client.post(CHECK, json=HELLO))
        await asyncio.to_thread(entered.wait, 60)
        refused = await client.post(CHECK, json=HELLO)
        released.set()
        assert (refused.status, refused.headers["Retry-After"]) == (429, "1")
        assert [(await first).status, (await client.post(CHECK, json=HELLO)).status] == [200, 200]


async def test_a_failure_is_logged_without_the_text(caplog):
    async with client_of(lambda batch: int(batch[0][0])) as client:
        assert (await client.post(CHECK, json=HELLO)).status == 500
    ours = [record.getMessage() for record in caplog.records if record.name.startswith("ingo")]
    assert "ValueError" in ours[0]
    assert "hello" not in ours[0]


@given(st.sampled_from([CHECK, MODERATIONS, ANALYZE]), st.dictionaries(NAMES, JSON, max_size=2))
def test_no_json_makes_it_fail(server, path, fields):
    valid = {ANALYZE: {"comment": HELLO, "requestedAttributes": {"TOXICITY": {}}}, CHECK: HELLO}.get(path, {})
    status, body = server.send(path, valid | fields)
    assert status == 200 or (status == 400 and body["error"]["message"])
