import html
import json
import re
from collections import Counter
from dataclasses import replace

import pytest

from ingo_bot.store.cases import TermRecord
from ingo_filter import Evidence, Message, Verdict
from ingo_learning.results import Example
from ingo_plugins.report.community import report_community
from ingo_plugins.report.contents import Candidate, Report
from ingo_plugins.report.page import render
from plugins.report.browser import CHROMIUM, said, visit
from plugins.report.invented import NOW, summary

MARKUP = "\"'></title></style><script>document.title='ran'</script><img src=x> {{ 7*7 }} " + "w" * 200
MEASURE = """<body><script>
onload = () => document.body.textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(frame => {
  const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
  return {
    active: all("script, img, a, link").length,
    overflow: page.documentElement.scrollWidth - frame.clientWidth,
    bars: all(".column i").filter(bar => bar.offsetHeight && bar.offsetWidth).length,
    marks: all("mark").map(mark => mark.textContent),
    title: page.title,
  };
}));
</script>"""


def invented(language):
    return report_community(summary(language), NOW.date(), may_learn=True)


def with_markup(report):
    """Markup in every place where someone else's text goes."""
    found = replace(
        report.candidates[0].suggestion,
        term=MARKUP,
        category=MARKUP,
        stands_for=MARKUP,
        examples=(Example(None, MARKUP, 19, 27),),
    )
    verdict = Verdict(True, 1, (Evidence("term", MARKUP, MARKUP, 19, 27, 1),))
    return replace(
        report,
        title=MARKUP,
        flags=report.flags + Counter({(NOW.date(), MARKUP): 3}),
        terms=[TermRecord(MARKUP, 3, 1, 1)],
        candidates=[Candidate(found, "pending")],
        gravest=[(Message(MARKUP, MARKUP, MARKUP, MARKUP), verdict)],
    )


@pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")
def test_in_a_browser_quoted_text_stays_text_and_the_page_fits(tmp_path):
    frames = ""
    for language in ("en", "ja"):
        report = with_markup(invented(language))
        (tmp_path / f"{language}.html").write_text(render(report, language, NOW), encoding="utf-8")
        frames += "".join(f'<iframe src="{language}.html" width="{width}"></iframe>' for width in (375, 1100))
    (tmp_path / "measure.html").write_text(MEASURE + frames)
    pages = json.loads(html.unescape(re.search("<body>(.*)</body>", visit(tmp_path / "measure.html", "--dump-dom"))[1]))
    assert len(pages) == 4
    for page in pages:
        assert page.pop("title").endswith(MARKUP)
        assert page == {"active": 0, "overflow": 0, "bars": len(report.flags), "marks": ["<script>"] * 2}


def test_a_communitys_page():
    text = said(render(invented("en"), "en", NOW))
    assert "clown Noisy 31 9 20 31%" in text
    assert "broccoli To review Drugs may stand for “weed” fresh broccoli in stock" in text
    assert "v4 14 Jun 2026 On schedule In service 48,210 7 → 5 141 → 158 1" in text
    assert "草 誤検知が多い 31 9 20 31%" in said(render(invented("ja"), "ja", NOW))


def test_an_empty_report():
    assert "Nothing was flagged." in render(Report("file", "empty.txt"), "en", NOW)
