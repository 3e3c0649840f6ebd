import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingo_plugins.report.anonymous import mask_mentions, without_authors
from ingo_plugins.report.community import report_community
from ingo_plugins.report.page import render
from plugins.report.invented import NOW, summary

NAMES = {"Ann Lee", "Ann", "田中"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hi <@U01|ann> and <@!42>", "hi <@•••••••> and <@•••>"),
        ("@Ann Lee is", "@••••••• is"),
        ("@Annie is", "@••••• is"),
        ("@田中バカ", "@••バカ"),
        ("おい@佐藤 バカ", "おい@•• バカ"),
        ("@bobバカ", "@•••バカ"),
        ("@everyone a@b.example @ noon", "@everyone a@b.example @ noon"),
    ],
)
def test_mentions(text, expected):
    assert mask_mentions(text, NAMES) == expected


@given(st.text("<@> a田中|\n"))
def test_masking_keeps_the_spans_in_place(text):
    assert all(after in (before, "•") for before, after in zip(text, mask_mentions(text, NAMES), strict=True))


def test_nothing_in_the_file_names_an_author():
    report = report_community(summary("en", days=3), NOW)
    report.flags[0].channel = "mpdm-member1--member2-1"
    clues = ("member1", "U001", "chat.example")
    assert all(clue in render(report, "en", NOW) for clue in clues)
    assert not any(clue in render(without_authors(report), "en", NOW) for clue in clues)
