import csv
import re
from dataclasses import replace
from datetime import timedelta

import pytest

from ingo_filter import Evidence, Severity
from ingo_learning.results import Example
from ingo_plugins.report.community import report_community
from ingo_plugins.report.contents import Candidate, Flag, Line, Report
from ingo_plugins.report.page import render
from plugins.report.browser import said, visit
from plugins.report.invented import NOW, summary

MARKUP = (
    "\"'></title></style><script>document.title='ran'</script><!--<script></noscript><img src=x> {{ 7*7 }} " + "w" * 200
)


def invented(language):
    return report_community(summary(language), NOW)


def flag(text, author="ann", channel="general", category="insult", days=0, severity=Severity.LOW, **more):
    evidence = [Evidence("term", text[:3], category, 0, 3, 1, severity)]
    line = Line(text, author, NOW - timedelta(days))
    return Flag(line, more.pop("id", "m"), channel, [category], severity, [text[:3]], evidence, **more)


def written(tmp_path, report, language="en"):
    if not isinstance(report, Report):
        report = Report("file", "chat", period=(NOW.date() - timedelta(9), NOW.date()), messages=9999, flags=report)
    (path := tmp_path / "report.html").write_text(render(report, language, NOW), encoding="utf-8")
    return path


def listed(page):
    return page.locator("#list blockquote").all_text_contents()


def downloaded(page):
    with page.expect_download() as download:
        page.click("#download")
    with download.value.path().open(encoding="utf-8", newline="") as file:
        assert file.read(1) == "\ufeff"
        return list(csv.DictReader(file))


def with_markup(report):
    """Markup in every place where someone else's text goes."""
    example = Example(None, MARKUP, 19, 27)
    found = replace(
        report.candidates[0].suggestion, term=MARKUP, category=MARKUP, stands_for=MARKUP, examples=[example]
    )
    line, evidence = Line(MARKUP, MARKUP, NOW), [Evidence(MARKUP, MARKUP, MARKUP, 19, 27, 1, gloss=MARKUP)]
    worst = Flag(
        line, MARKUP, MARKUP, [MARKUP], Severity.HIGH, [MARKUP], evidence, "javascript:x", "open", [line], [line]
    )
    flags, candidates = [*[worst] * 500, *report.flags], [Candidate(found, "pending")]
    return replace(report, title=MARKUP, names={MARKUP: MARKUP}, notes=[MARKUP], flags=flags, candidates=candidates)


@pytest.mark.parametrize(("language", "width", "scripts"), [("en", 1100, True), ("ja", 360, True), ("en", 360, False)])
def test_quoted_text_stays_text_and_the_page_fits(browser, tmp_path, language, width, scripts):
    path = written(tmp_path, with_markup(invented(language)), language)
    with visit(browser, path, width, java_script_enabled=scripts) as page:
        assert page.title().endswith(MARKUP)
        assert page.locator("img, [href^=javascript]").count() == 0
        assert page.locator("script").count() == 2
        assert page.locator(".flag blockquote").first.text_content() == MARKUP
        assert page.locator(".flag mark").first.text_content() == "<script>"
        assert page.evaluate("document.documentElement.scrollWidth") == width
        if scripts:
            page.locator("#authors button").first.click()
            assert listed(page) == [MARKUP]
            assert page.evaluate("document.documentElement.scrollWidth") == width


def test_the_policy_stops_a_script_that_is_not_the_pages_own(browser, tmp_path):
    path = written(tmp_path, [flag("bad")])
    path.write_text(path.read_text("utf-8") + "<script>document.title = 'ran'</script>", encoding="utf-8")
    with pytest.raises(AssertionError, match="Content Security Policy"), visit(browser, path):
        pass


def test_filtering_searching_and_sorting(browser, tmp_path):
    flags = [
        flag("old ＢＡＤ バカ", days=9),
        flag("new one", "bob", "random"),
        flag("worst", "bob", category="threat", days=4, severity=Severity.HIGH, status="confirmed"),
    ]
    old, new, worst = (each.line.text for each in flags)
    with visit(browser, written(tmp_path, flags)) as page:
        assert listed(page) == [worst, old, new]
        page.select_option("[name=sort]", "newest")
        assert listed(page) == [new, worst, old]
        page.fill("[name=search]", "ばか bad")
        assert listed(page) == [old]
        page.click("[data-author=bob]")
        assert (listed(page), page.inner_text("#count b")) == ([new, worst], "2 of 3 flagged")
        page.click("#list [data-channel=general]")
        assert listed(page) == [worst]
        page.select_option("[name=severity]", "low")
        assert page.is_visible("#none")
        for button, expected in (("until='2026-06-10'", worst), ("category=threat", worst), ("term=new", new)):
            page.locator(f"[data-{button}]").first.click()
            assert listed(page) == [expected]
        page.click("#clear")
        assert len(listed(page)) == 3


def test_a_card_has_all_that_a_decision_needs(browser, tmp_path):
    text, link = "bad\r\nline\rends " + "and on " * 500, "https://chat.example/1"
    flags = [flag(text, id="m42", link=link, before=[Line("before", "bob")], after=[Line("after", "cy")])]
    with visit(browser, written(tmp_path, flags)) as page:
        assert listed(page) == ["bad\nline\nends " + "and on " * 500]
        shown = " ".join(page.inner_text(".flag").split())
        assert re.match(
            r"bob ?before ann ?#general ?2026-06-14 12:00 bad .* cy ?after .*“bad” is listed under Insult.*m42", shown
        )
        assert page.get_attribute(".flag a", "href") == link


def test_every_flag_can_be_reached_counted_downloaded_and_printed(browser, tmp_path):
    spam = [flag("spam", f"u{n % 3}", id=f"s{n}") for n in range(7)]
    flags = [*spam, *(flag(f"bad {n}") for n in range(2000)), flag('=1+1, "x"', id="1234567890123456789")]
    with visit(browser, written(tmp_path, flags)) as page:
        assert "2,008 flagged" in page.inner_text("#count")
        page.click("#next")
        assert listed(page)[0] == "bad 19"
        page.fill("#page", "999")
        page.press("#page", "Enter")
        assert listed(page) == ["bad 1999", '=1+1, "x"']
        rows = downloaded(page)
        assert (len(rows), rows[-1]["text"], rows[-1]["id"]) == (2008, '\'=1+1, "x"', "'1234567890123456789")
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        assert (len(listed(page)), page.inner_text("#unprinted")[:10]) == (500, "1,502 more")
        page.evaluate("dispatchEvent(new Event('afterprint'))")
        page.select_option("[name=sort]", "repeated")
        page.click("text=Sent 7 times by 3 authors")
        assert [row["id"] for row in downloaded(page)] == [each.id for each in spam]
        assert page.pdf().startswith(b"%PDF")
        assert listed(page) == ["spam"] * 7


def test_a_call_for_help_is_announced_and_is_no_offence(tmp_path):
    flags = [flag("help", "ann", category="welfare"), flag("fine", "bob", status="dismissed"), flag("bad", "cy")]
    text = said(written(tmp_path, flags).read_text("utf-8"))
    assert "1 message may be a call for help." in text
    assert "Author Flags cy 1 Flagged messages" in text


def test_the_terms_are_reconciled_with_the_total(tmp_path):
    flags = [flag("bad"), replace(flag("bad"), terms=["bad", "sad", "mad"]), replace(flag("hmm"), terms=[])]
    text = said(written(tmp_path, flags).read_text("utf-8"))
    assert "add up to 4, and there are 3 flags. 1 flag has no listed term" in text
    assert "1 has several terms and counts under each, which adds 2." in text


def test_a_communitys_page():
    text = said(render(invented("en"), "en", NOW))
    assert "Times are in Europe/London" in text
    assert "clown Noisy" in text
    assert "broccoli To review Drugs may stand for “weed”" in text
    assert '/ingo add "broccoli" drugs mode:context' in text
    assert "v4 14 Jun 2026 On schedule In service 48,210 7 → 5 141 → 158 1" in text
    assert "ゴミ 誤検知が多い" in said(render(invented("ja"), "ja", NOW))


def test_an_empty_report():
    assert "Nothing was flagged." in render(Report("file", "empty.txt"), "en", NOW)
