import pytest

from plugins.report.browser import CHROMIUM, chromium


@pytest.fixture(scope="module")  # Playwright holds the thread's event loop, which other modules need
def browser():
    if not CHROMIUM:
        pytest.skip("there is no chromium on PATH")
    with chromium() as running:
        yield running
