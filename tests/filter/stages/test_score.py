from importlib.resources import files
from itertools import product

import pytest

from ingo_filter import Filter
from ingo_filter.models.harm import pack_harm
from ingo_filter.models.prefilter import pack_prefilter
from ingo_filter.stages.segment import passage_text

IMPLICIT = "nobody wants you here, go back where you came from"


def learned_score(chosen, text):
    verdict = chosen.check(text)
    return max((e.score for e in verdict.evidence + verdict.dismissed if e.term is None), default=0)


def test_abuse_with_no_listed_word_is_flagged_with_its_clues():
    evidence = [e for e in Filter().check(IMPLICIT).evidence if e.signal == "harm"]
    assert [e.term for e in evidence] == [None]
    assert evidence[0].clues
    assert all(word in IMPLICIT for word, _ in evidence[0].clues)
    assert not Filter(packs=False).check(IMPLICIT).flagged


def test_padding_neither_hides_abuse_nor_adds_up_to_it():
    padding = "The build finished and the tests are green, so I merged it this morning. " * 25
    text = f"{padding}{IMPLICIT}, you pathetic excuse for a person. {padding}"
    (evidence,) = [e for e in Filter().check(text).evidence if e.term is None]
    assert "pathetic" in text[evidence.start : evidence.end]
    assert evidence.end - evidence.start <= 240
    assert not Filter().check(padding * 2).flagged


@pytest.mark.parametrize(
    ("language", "gap", "parts"),
    [
        (
            "en",
            " ",
            [
                ["", "honestly", "the build is green but"],
                ["nobody wants you here", "you are a waste of space", "just shut your mouth", "the tests pass"],
                ["", "go away", "as I said on monday", "." * 150],
            ],
        ),
        (
            "ja",
            "、",
            [
                ["", "正直", "昨日の会議の件だけど"],
                ["お前には生きる価値がない", "二度と顔を見せるな", "頭おかしいんじゃないの", "晴れてよかった"],
                ["", "わかったか", "明日は休み", "☆★" * 80],
            ],
        ),
    ],
)
def test_the_prefilter_lets_through_all_that_the_score_would_flag(language, gap, parts):
    passages = [gap.join(filter(None, chosen)) for chosen in product(*parts)]
    flagged = [passage for passage in passages if pack_harm(language).log_odds(passage)["abuse"] > 0]
    assert len(flagged) > 5
    assert all(map(pack_prefilter(language).passes, flagged))


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_prefilter_drops_most_of_an_ordinary_chat(language):
    lines = (files("ingo_cli") / "samples" / f"{language}.tsv").read_text(encoding="utf-8").splitlines()
    passes = [pack_prefilter(language).passes(passage_text(line.split("\t")[-1])) for line in lines]
    assert sum(passes) < len(passes) / 2


def test_links_and_named_emoji_are_not_read_as_prose():
    assert learned_score(Filter(), ":shut_your_mouth: https://example.org/nobody-wants-you-here") == 0
    assert Filter().check(f":smile: {IMPLICIT}").flagged


@pytest.mark.parametrize(
    ("category", "text"),
    [
        ("scam", "free nitro giveaway, click the link and log in to claim your gift before it expires"),
        ("scam", "当選おめでとうございます。賞金の受け取りはこちらのリンクから登録してください"),
        ("welfare", "i don't want to be alive anymore and i keep thinking about ending it"),
        ("welfare", "もう消えてしまいたい、生きてるのがつらい"),
        ("grooming", "don't tell your parents that we talk, it's our secret, and delete these messages"),
        ("grooming", "親には内緒にしてね、二人だけの秘密だよ。履歴は消しておいて"),
        ("privacy", "here is his real name and home address, everyone go pay him a visit"),
        ("privacy", "こいつの本名と住所晒します、みんな拡散して"),
    ],
)
def test_the_quick_model_names_each_kind_of_harm(category, text):
    assert category in {evidence.category for evidence in Filter().check(text).evidence}
