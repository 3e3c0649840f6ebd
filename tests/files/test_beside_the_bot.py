"""The commands that use the bot's database."""

import asyncio
from functools import partial

from files.commands import ingo
from ingo_bot.bot import Bot
from ingo_bot.settings import Settings
from ingo_plugins.terminal.platform import TerminalPlatform


async def test_report_backup_and_restore(tmp_path):
    run = partial(asyncio.to_thread, ingo, cwd=tmp_path, INGO_DATA_DIR=tmp_path / "data")
    terminal, page = TerminalPlatform(), tmp_path / "ingo-report.html"
    assert "There is no database" in (await run("report")).stderr

    async with Bot(Settings(data_dir=tmp_path / "data"), [terminal]) as bot:
        for line in ("setup language:ja", "add quuxel"):
            await bot.command_line(terminal.caller("mod", "mods"), line)
        await bot.receive(terminal.write("ann", "general", "quuxel in stock"))
        assert "ingo.key" in (await run("backup", "monday.db")).stderr
        await bot.receive(terminal.write("bob", "random", "who has quuxel"))
        await run("report")
        assert '<dt>検知数</dt><dd class="value">2</dd>' in page.read_text("utf-8")
        assert "Another ingo is running" in (await run("restore", "monday.db", "--replace")).stderr

    assert "--replace" in (await run("restore", "monday.db")).stderr
    assert (await run("restore", "monday.db", "--replace")).returncode == 0
    await run("report", "--language", "en")
    assert '<dt>Flags</dt><dd class="value">1</dd>' in page.read_text("utf-8")
