import html
import json
import re
import tomllib
from collections import Counter
from dataclasses import replace
from datetime import date, timedelta
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from files.browser import CHROMIUM, visit
from files.commands import ingo
from files.exports import discord
from files.invented import NOW, summary
from ingo_bot.store.cases import TermRecord
from ingo_cli.tour import sample_chat
from ingo_filter import Evidence, Message, Verdict
from ingo_learning.results import Example
from ingo_plugins.report.chart import chart
from ingo_plugins.report.community import report_community
from ingo_plugins.report.contents import Candidate, Report
from ingo_plugins.report.page import render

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


def said(page):
    return " ".join(html.unescape(re.sub(r"<style>.*?</style>|<[^>]*>", " ", page, flags=re.DOTALL)).split())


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


def test_both_languages_say_the_same_things():
    def keys(table):
        return {key: keys(value) if isinstance(value, dict) else None for key, value in table.items()}

    en, ja = (
        tomllib.loads((files("ingo_plugins.report") / f"{name}.toml").read_text("utf-8")) for name in ("en", "ja")
    )
    assert keys(en) == keys(ja)


def test_an_empty_report():
    assert "Nothing was flagged." in render(Report("file", "empty.txt"), "en", NOW)


@given(st.dictionaries(st.integers(0, 3000), st.integers(1, 10**6), min_size=1, max_size=9))
def test_the_chart_holds_every_flag(counts):
    flags = {(date(2020, 1, 1) + timedelta(day), "drugs"): count for day, count in counts.items()}
    drawn = chart(flags, min(flags)[0], max(flags)[0])
    totals = [column.counts.total() for column in drawn.columns]
    assert sum(totals) == sum(counts.values())
    assert max(totals) <= drawn.ticks[0]
    assert len(drawn.columns) <= 70


def test_a_files_labels_give_precision(tmp_path):
    (tmp_path / "ours.txt").write_text("quuxel\n")
    rows = "text,label,date\nhello,0,2024-01-01\nquuxel a,1,2024-01-02\nquuxel b,0,2024-01-03\nquuxel c,,\n"
    done = ingo("report", "-", "--lexicon", "ours.txt", stdin=rows.encode(), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    text = said((tmp_path / "ingo-report.html").read_text("utf-8"))
    for expected in (
        "Messages 4",
        "1 Jan 2024 – 3 Jan 2024",
        "having no time: 1",
        "quuxel 3 1 1 50%",
        "too few messages",
    ):
        assert expected in text


def test_a_files_suggestions(tmp_path):
    chat = sample_chat("en")
    renamed = [(channel, user, re.sub("weed|ganja|cocaine", "blorp", text)) for channel, user, text in chat]
    rows = [("channel", "user", "text"), *chat, *(row for row in renamed if "blorp" in row[2] and row[0] == "market")]
    (tmp_path / "chat.tsv").write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    assert ingo("report", "chat.tsv", cwd=tmp_path).returncode == 0
    assert "<h3><bdi>blorp</bdi></h3>" in (tmp_path / "ingo-report.html").read_text("utf-8")


def test_a_file_with_no_known_term_is_not_called_free_of_codewords(tmp_path):
    ingo("report", "-", stdin=b"hello there\n" * 100, cwd=tmp_path)
    assert "too few messages with known codewords" in (tmp_path / "ingo-report.html").read_text("utf-8")


def test_a_discord_export_is_scanned_but_not_learned_from(tmp_path):
    ingo("report", "-", stdin=json.dumps(discord("hello")).encode(), cwd=tmp_path)
    assert "Discord forbids training" in (tmp_path / "ingo-report.html").read_text("utf-8")


def test_the_input_cannot_be_overwritten(tmp_path):
    (tmp_path / "chat.txt").write_text("hello\n")
    assert "name an .html file" in ingo("report", "chat.txt", "--out", "chat.txt", cwd=tmp_path).stderr
    assert (tmp_path / "chat.txt").read_text() == "hello\n"
