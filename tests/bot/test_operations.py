"""Settings, plugins, backups, the summary and the endpoints."""

import asyncio
from types import SimpleNamespace

import aiohttp
import pytest

from bot.chat import BOB, SALES, words
from ingo_bot.backup import backup, restore
from ingo_bot.hooks import Plugins, hookimpl
from ingo_bot.platform import PlatformError
from ingo_bot.settings import Settings, load_settings
from ingo_bot.store import archive
from ingo_bot.summary import summarise
from ingo_lexicon.errors import IngoError


def test_the_environment_overrides_the_file_and_paths_follow_the_file(tmp_path, monkeypatch):
    (path := tmp_path / "ingo.toml").write_text('\ufeffdata_dir = "data"\nretention_days = 7\nlanguage = "ja"')
    monkeypatch.setenv("INGO_RETENTION_DAYS", "9")
    monkeypatch.setenv("INGO_DISCORD_TOKEN", "hush")
    settings = load_settings(path)
    assert (settings.data_dir, settings.retention_days, settings.language) == (tmp_path / "data", 9, "ja")
    assert "hush" not in repr(settings)


@pytest.mark.parametrize(
    ("written", "refusal"),
    [
        ("retention_dayz = 1", "retention_dayz in .*no such setting"),
        ("retention_days = 0", "greater"),
        ("a b", "not valid"),
    ],
)
def test_a_wrong_setting_is_one_clear_line(tmp_path, written, refusal):
    (path := tmp_path / "ingo.toml").write_text(written)
    with pytest.raises(IngoError, match=refusal):
        load_settings(path)


def test_a_plugin_that_raises_is_reported_and_stops_no_other():
    class Broken:
        @hookimpl
        def ingo_detectors(self):
            raise RuntimeError("no luck")

    class Working:
        @hookimpl
        def ingo_detectors(self):
            return [len]

        @hookimpl
        def ingo_platforms(self, settings):
            yield SimpleNamespace(name=settings.language)

    plugins = Plugins(Broken(), Working(), installed=False)
    assert plugins.detectors() == [len]
    assert plugins.platforms(Settings())[0].name == "en"
    assert plugins.readers() == []
    assert ["no luck" in failure for failure in plugins.failures] == [True]


async def test_a_backup_of_a_running_bot_restores_without_repeating_or_reviving(chat, tmp_path):
    await chat.say("zorblax by the gymnasium", BOB)
    chat.service.failures["warn"] = [PlatformError("429", temporary=True, retry_after=5)]
    await chat.click(await chat.say("zorblax at noon"), "Warn")
    await asyncio.to_thread(backup, chat.settings, file := tmp_path / "backup.db")
    assert b"gymnasium" not in file.read_bytes()
    chat.clock.advance(seconds=5)
    await chat.run("forget-me", BOB)
    await chat.run("remove zorblax")
    with pytest.raises(IngoError, match="Another ingo is running"):
        restore(chat.settings, file, replace=True)
    await chat.stop()
    with pytest.raises(IngoError, match="--replace"):
        restore(chat.settings, file)
    restore(chat.settings, file, replace=True)
    await chat.start()
    assert chat.service.actions == [("warn", "ann")]
    assert "has been erased" in await chat.run("queue")
    assert "[zorblax] at noon" in words(chat.cards[1])
    assert await chat.say("zorblax")


async def test_a_bad_backup_changes_nothing(open_chat, tmp_path):
    chat, stranger = await open_chat(), await open_chat()
    backup(stranger.settings, tmp_path / "foreign")
    backup(chat.settings, tmp_path / "own")
    (tmp_path / "cut").write_bytes((tmp_path / "own").read_bytes()[:9000])
    (tmp_path / "text").write_text("hello " * 100)
    (tmp_path / "empty").touch()
    with pytest.raises(IngoError, match="already exists"):
        backup(chat.settings, tmp_path / "own")
    await chat.stop()
    before = chat.bytes_on_disk()
    for name in ("foreign", "cut", "text", "empty", "absent"):
        with pytest.raises(IngoError, match=name):
            restore(chat.settings, tmp_path / name, replace=True)
    assert chat.bytes_on_disk() == before


async def test_the_summary_of_a_running_bot(chat, learner):
    await chat.run("collect on")
    await chat.fill(SALES)
    await chat.click(await chat.say("zorblax"), "Confirm")
    await chat.run("retrain")
    summary = summarise(chat.settings)
    assert summary.flags == [("2030-01-01", "drugs", 1)]
    assert [(record.term, record.precision) for record in summary.terms] == [("zorblax", 1.0)]
    assert summary.proposals[0].suggestion.examples[0].text == "quuxel in stock"
    assert [(run.version, run.outcome) for run in summary.runs] == [(summary.live_version, "accepted")]
    with pytest.raises(IngoError, match="The bot knows: slack:one"):
        summarise(chat.settings, "two")


async def test_history_is_read_in_pages_newest_first_even_with_equal_times(chat, monkeypatch):
    monkeypatch.setattr(archive, "PAGE", 3)
    await chat.run("collect on")
    for number in range(10):
        await chat.send(chat.post(f"hello {number}."))
    for limit in (0, 3, 7, 10, 99):
        found = await chat.stored(lambda records, limit=limit: records.messages.archive(0, limit).messages())
        assert [message.text for message in found] == [f"hello {n}." for n in range(max(0, 10 - limit), 10)]


async def test_health_and_metrics_are_off_by_default_and_on_loopback_when_on(open_chat, expect_errors):
    assert (await open_chat()).bot.http_port is None
    chat = await open_chat(http_port=0)
    await chat.say("zorblax")
    async with aiohttp.ClientSession(f"http://{chat.settings.http_host}:{chat.bot.http_port}") as session:
        assert (await session.get("/health")).status == 200
        assert "# TYPE ingo_cases_total counter\ningo_cases_total 1\n" in await (await session.get("/metrics")).text()
        with chat.database() as other:
            other.execute("begin immediate")
            await chat.say("zorblax again")
            assert (await session.get("/health")).status == 503
        await chat.bot.idle()
        assert (await session.get("/health")).status == 200
    with pytest.raises(IngoError, match="Cannot listen"):
        await open_chat(http_port=chat.bot.http_port)
