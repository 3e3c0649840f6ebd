import pytest

from ingo_filter import Filter, Mode, Term

TERMS = ["heroin", "fentanyl", "loser", "rapist", "meth", "go away now", "コカイン", "カス"]
CHECK = Filter([*map(Term, TERMS), Term("bank account", "drugs", Mode.CONTEXT)], packs=False).check


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("whataloser", ["loser"]),
        ("loser \u202enioreh or lynatnef", ["loser", "nioreh", "lynatnef"]),
        ("\u202ecall him a loser", ["loser"]),
        ("loserloser", ["loser", "loser"]),
        ("justgoawaynowplease", ["goawaynow"]),
        ("cheap fen tanyl here", ["fen tanyl"]),
        ("cheap fenta\nnyl here", ["fenta\nnyl"]),
        ("コカイ\nンある", ["コカイ\nン"]),
        ("buy fen[ta](https://example.com/a)nyl", ["fen[ta](https://example.com/a)nyl"]),
        ("コ[カ](https://example.com)イン", ["コ[カ](https://example.com)イン"]),
        ("a[b](https://example.com/heroin)", ["heroin"]),
    ],
)
def test_a_term_is_found_however_it_is_glued_or_split(text, marked):
    assert [text[e.start : e.end] for e in CHECK(text).evidence] == marked


@pytest.mark.parametrize(
    "text",
    [
        "my therapist",
        "a hero in town",
        "come closer",
        "the heroines",
        "give me the pen",
        "new bankaccount()",
        "アメリカ\nスペイン",
    ],
)
def test_real_words_are_left_alone(text):
    verdict = CHECK(text)
    assert not verdict.evidence + verdict.dismissed


def test_a_flag_is_not_letters_and_can_be_a_term():
    check = Filter([Term("us"), Term("🇫🇷")], packs=False).check
    assert not check("go 🇺🇸").flagged
    assert check("go 🇫🇷").flagged
