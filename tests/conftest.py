"""Every test runs with no tokens or proxies, repeatable examples, and no network but loopback."""

import os
import socket

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith(("SLACK_", "INGO_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("INGO_ENCODER", "false")  # a test that wants it asks for `encoder`
    refused = []
    resolve, connect = socket.getaddrinfo, socket.socket.connect

    def check(host):
        if host != "127.0.0.1":
            refused.append(host)  # clients swallow errors and retry, so the teardown fails too
            raise RuntimeError(f"tests may only reach 127.0.0.1, not {host!r}")

    def guarded_resolve(host, *args, **kwargs):
        check(host)
        return resolve(host, *args, **kwargs)

    def guarded_connect(self, address):
        if isinstance(address, tuple):
            check(address[0])
        return connect(self, address)

    monkeypatch.setattr(socket, "getaddrinfo", guarded_resolve)
    monkeypatch.setattr(socket.socket, "connect", guarded_connect)
    yield
    assert not refused


@pytest.fixture(scope="session")
def encoder():
    """The `encoder` argument of a filter. A session's fixture runs before the network is closed, so it can download."""
    from ingo_filter.encoder import load_classifier

    load_classifier()
    return True
