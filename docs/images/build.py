"""Rebuild the manual's pictures, which show invented data only. Needs Chromium and the Noto CJK fonts."""

import io
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1] / "tests"))

from files.commands import ingo  # noqa: E402
from ingo_plugins.report.community import report_community  # noqa: E402
from ingo_plugins.report.page import render  # noqa: E402
from plugins.report.browser import chromium, visit  # noqa: E402
from plugins.report.invented import NOW, summary  # noqa: E402

LINE_PIXELS = 16
COLOURS = "1b1f29", "ee6a5a", "4fb98d", "e5b550", "5b86d6", "a386e0", "56b6c9", "ffffff"  # ANSI's eight
THEME = TerminalTheme((60, 66, 82), (233, 234, 238), [(r, g, b) for r, g, b in map(bytes.fromhex, COLOURS)])
TERMINAL = """<meta charset="utf-8"><body style="margin: 0; padding: 16px 24px; background: #1b1f29; color: #e9eaee">
<pre style="margin: 0; font: 14px/16px 'DejaVu Sans Mono', monospace">{code}</pre>"""


def photograph(html: str, name: str, width: int, height: int, start: str = "html") -> None:
    """Save a window's view of the page, scrolled to the element `start`."""
    with TemporaryDirectory() as folder, chromium() as browser:
        path = Path(folder, "page.html")
        path.write_text(html, encoding="utf-8")
        with visit(browser, path, width, height) as page:
            page.locator(start).evaluate("element => element.scrollIntoView()")
            page.screenshot(path=HERE / name)


def report(language: str) -> str:
    return render(report_community(summary(language), NOW), language, NOW)


def demo() -> None:
    """The real demo, from the step at which a codeword slips by."""
    done = ingo("demo", "--language", "en", FORCE_COLOR=1, COLUMNS=92, TERM="xterm-256color")
    if done.returncode:
        sys.exit(done.stderr)
    lines = Text.from_ansi(done.stdout).split()
    steps = [number for number, line in enumerate(lines) if line.plain.endswith("──")]
    shown = lines[steps[1] : steps[-1] - 1]
    console = Console(record=True, file=io.StringIO(), width=92)
    console.print(*shown, sep="\n")
    page = console.export_html(theme=THEME, code_format=TERMINAL, inline_styles=True)
    page = re.sub("[【】]", r'<span style="display: inline-block; width: 2ch">\g<0></span>', page)  # as in a terminal
    photograph(page, "demo.png", 824, LINE_PIXELS * (len(shown) + 2))


if __name__ == "__main__":
    photograph(report("en"), "report.png", 1000, 1200)
    photograph(report("ja"), "report.ja.png", 1000, 1200)
    photograph(report("en"), "report-messages.png", 1000, 900, "#messages")
    demo()
