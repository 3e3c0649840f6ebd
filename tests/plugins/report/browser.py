"""The Chromium on PATH, driven by Playwright, for the report's tests, its benchmark and the manual's pictures."""

import html
import re
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
FLAGS = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]


@contextmanager
def chromium():
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS) as browser:
        yield browser


@contextmanager
def visit(browser, path, width=1100, height=800, **options):
    """Open a file. The page must raise no error, break no rule of its policy, and ask for nothing else."""
    faults = []
    with browser.new_context(viewport={"width": width, "height": height}, **options) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        page.goto(path.as_uri(), timeout=120_000)
        yield page
    assert not faults, faults


def said(page):
    """The words of a page's markup, without what its script adds."""
    return " ".join(html.unescape(re.sub(r"<(style|script|noscript)\b.*?</\1>|<[^>]*>", " ", page, flags=re.S)).split())
