import logging
from contextlib import asynccontextmanager

import pytest

from drivers import DRIVERS
from ingo_bot.delivery import posting


@pytest.fixture
def own_folder(tmp_path, monkeypatch, loopback_only):
    monkeypatch.setenv("INGO_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def unstarted(tmp_path, monkeypatch, caplog, own_folder):
    """A driver whose fake is up. Afterwards, no payload may have broken a limit, and no error may have been logged."""
    monkeypatch.setattr(posting, "GATHER_SECONDS", 0.1)

    @asynccontextmanager
    async def open_driver(name):
        driver = DRIVERS[name](tmp_path / "data")
        if driver.fake:
            await driver.fake.start(monkeypatch.setattr)
        try:
            yield driver
        finally:
            await driver.stop()
            if driver.fake:
                await driver.fake.close()
        assert not driver.fake or driver.fake.violations == []
        records = [*caplog.get_records("setup"), *caplog.get_records("call"), *caplog.records]
        assert driver.errors_expected or [r.getMessage() for r in records if r.levelno >= logging.ERROR] == []

    return open_driver


@asynccontextmanager
async def set_up(opening):
    async with opening as driver:
        await driver.start()
        assert "ingo is set up" in await driver.command("setup")
        assert "Added" in await driver.command("add", term="zorblax", category="drugs")
        yield driver


@pytest.fixture(params=["discord", "slack"])
async def chat(request, unstarted):
    """A running bot, set up, with the invented term `zorblax` listed."""
    async with set_up(unstarted(request.param)) as driver:
        yield driver


@pytest.fixture
async def discord(unstarted):
    async with set_up(unstarted("discord")) as driver:
        yield driver


@pytest.fixture
async def slack(unstarted):
    async with set_up(unstarted("slack")) as driver:
        yield driver
