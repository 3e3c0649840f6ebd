import asyncio

from files.commands import ingo
from ingo_bot.bot import Bot
from ingo_bot.settings import Settings
from ingo_plugins.terminal.platform import TerminalPlatform
from plugins.report.browser import visit

TEXT = "quuxel </script><img src=x onerror=alert(1)>\r\nin stock"


async def moderate(data):
    terminal = TerminalPlatform()
    async with Bot(Settings(data_dir=data), [terminal]) as bot:
        for line in ("setup timezone:Asia/Tokyo", "add quuxel", "collect on"):
            await bot.command_line(terminal.caller("mod", "mods"), line)
        for author, text in (("bob", "anything new?"), ("ann", TEXT), ("bob", "how much?")):
            await bot.receive(terminal.write(author, "general", text))


def test_a_report_from_the_bots_database(tmp_path, request):
    asyncio.run(moderate(tmp_path))  # before Playwright takes the thread's event loop
    done = ingo("report", cwd=tmp_path, INGO_DATA_DIR=tmp_path)
    assert done.returncode == 0, done.stderr
    with visit(request.getfixturevalue("browser"), tmp_path / "ingo-report.html") as page:
        assert "Asia/Tokyo" in page.inner_text("header")
        assert page.locator(".neighbour").all_text_contents() == ["anything new?", "how much?"]
        assert page.text_content("#list blockquote") == TEXT.replace("\r", "")
        assert page.inner_text("#list [data-author]") == "ann"
        assert "To review" in page.inner_text("#list .heading")
