import random
from itertools import product

import pytest

from ingo_filter import Filter
from ingo_filter.models.community import Model
from ingo_filter.models.harm import HarmModel, pack_harm
from ingo_filter.models.prefilter import Prefilter, pack_prefilter
from ingo_learning.harm.corrections import learn_corrections
from ingo_learning.packs.prefilter import fit_prefilter
from ingo_learning.results import Decision

IMPLICIT = "nobody wants you here, go back where you came from"
CHAT = [f"{who} {what}" for who in ("we", "you", "they") for what in ("are here", "came back", "want lunch", "go home")]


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
def test_the_screen_lets_through_all_that_the_score_would_flag(language, gap, parts):
    passages = [gap.join(filter(None, chosen)) for chosen in product(*parts)]
    flagged = [passage for passage in passages if pack_harm(language).log_odds(passage, []) > 0]
    assert len(flagged) > 10
    assert all(map(pack_prefilter(language).passes, flagged))
    assert not pack_prefilter(language).passes(gap.join([parts[0][2], parts[1][3], parts[2][2]]))


def test_a_fitted_screen_follows_its_model():
    rng, plain = random.Random(0), ["the", "we", "build", "lunch", "home", "you"]
    model = HarmModel("en", {" zorb ": 5.0, " you ": 0.1, " lunch ": -0.3}, {}, -3.0, 0.0, {}, {})
    passages = [" ".join(rng.choices(plain, k=rng.randint(2, 9)) + ["zorb"] * (n % 10 == 0)) for n in range(2000)]
    screen = Prefilter(**fit_prefilter(model, passages))
    assert [screen.passes(passage) for passage in passages] == ["zorb" in passage for passage in passages]


def test_links_and_named_emoji_are_not_read_as_prose():
    assert learned_score(Filter(), ":shut_your_mouth: https://example.org/nobody-wants-you-here") == 0
    assert Filter().check(f":smile: {IMPLICIT}").flagged


def test_not_harmful_lowers_the_score_and_a_later_confirm_undoes_that():
    dismissed = [Decision(IMPLICIT, False)]
    before = learned_score(Filter(), IMPLICIT)
    assert learned_score(Filter(model=Model(harm=learn_corrections(dismissed, CHAT))), IMPLICIT) < 0.5 < before
    corrected = Model(harm=learn_corrections([*dismissed, Decision(IMPLICIT, True)], CHAT))
    assert learned_score(Filter(model=corrected), IMPLICIT) >= before


def test_confirm_teaches_a_new_insult_and_leaves_ordinary_chat_alone():
    taught = ["お前ほんとズンドコベロンだな", "このズンドコベロンが", "ズンドコベロンは来るなよ"]
    chat = ["ほんとに楽しかった", "この本がおすすめです", "明日は来るよ"]
    model = Model.from_bytes(Model(harm=learn_corrections([Decision(t, True) for t in taught], chat)).to_bytes())
    assert not Filter().check("またズンドコベロンかよ").flagged
    assert Filter(model=model).check("またズンドコベロンかよ").flagged
    assert not any(Filter(model=model).check(text).flagged for text in chat)


def test_a_confirmed_sale_teaches_no_abuse():
    assert learn_corrections([Decision("selling cocaine tonight", True)], CHAT) == {}
