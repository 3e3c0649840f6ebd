from math import log

import pytest

from ingo_filter import Filter, Mode, Term
from ingo_filter.models.community import Model
from ingo_filter.models.polarity import worst_phrase
from ingo_learning.methods.polarity import Counts, learn_polarity
from ingo_lexicon.text.folding import fold

SEEDS = [Term("idiot", "insult", Mode.SEED), Term("stab", "threat", Mode.SEED), Term("thanks", "harmless", Mode.SEED)]
TOPICS = [
    a + b for a in ("sun", "rain", "snow", "moon", "sea", "star") for b in ("light", "fall", "side", "dust", "way")
]
CHAT = [
    *(f"{topic} {other} {'thanks' * (n % 3 == 0)}" for topic in TOPICS for n, other in enumerate(TOPICS[:12])),
    *(f"idiot gronk {topic}" for topic in TOPICS[:20]),
    *(f"stab shiv {topic}" for topic in TOPICS[:4]),
]


def test_pmi_is_the_smoothed_ratio_of_meetings_to_chance():
    counts = Counts(map(fold, ["idiot gronk", "idiot gronk", "gronk", "tea", "tea", "tea", "tea", "tea"]), SEEDS)
    assert counts.pmi("gronk", "insult") == pytest.approx(log((2 + 1) / (3 * 2 / 8 + 1)))
    assert counts.pmi("tea", "insult") < 0


def test_a_word_takes_its_highest_category():
    table = Counts(map(fold, CHAT), SEEDS).table()
    assert (table["gronk"][1], table["shiv"][1]) == ("insult", "threat")
    assert "thanks" not in table


def test_an_unseen_phrase_backs_off_to_its_words():
    table = {"豚": (2.0, "insult"), "黙る": (1.0, "threat"), "豚 焼く": (0.0, "insult")}
    assert worst_phrase(fold("豚は黙れ").tokens, table) == (1.5, "insult", 0, 4)
    assert worst_phrase(fold("豚を焼いた").tokens, table).pmi == 0


def test_so_pmi_proposes_the_outlier_but_no_listed_word():
    _, proposals = learn_polarity(CHAT, SEEDS)
    assert [(p.word, p.category) for p in proposals] == [("gronk", "insult")]


def test_copies_of_one_message_teach_nothing():
    table, proposals = learn_polarity([*CHAT, *["idiot mallory"] * 50], SEEDS)
    assert "mallory" not in table
    assert "mallory" not in [p.word for p in proposals]


def test_a_communitys_polarity_tips_a_doubtful_message():
    table, _ = learn_polarity(CHAT, SEEDS)
    learned = Filter(model=Model.from_bytes(Model(polarity=table).to_bytes()))
    openings = [
        "you are a",
        "you are such a",
        "you",
        "what a",
        "ur a",
        "you are just a",
        "you little",
        "u r a",
        "shut it",
    ]
    tipped = [
        v for o in openings if not Filter().check(f"{o} gronk").flagged and (v := learned.check(f"{o} gronk")).flagged
    ]
    assert tipped
    assert {(e.signal, e.category) for verdict in tipped for e in verdict.evidence} == {("polarity", "insult")}
    assert not learned.check("thanks for the gronk").flagged
