from collections import Counter

import pytest

from ingo_lexicon.categories import ABUSE_CATEGORIES, TRADE_CATEGORIES
from ingo_lexicon.matching import term_key
from ingo_lexicon.packs import FOLDER, pack_matcher, pack_terms
from ingo_lexicon.terms import Mode, codewords
from ingo_lexicon.text.folding import fold


def test_pack_entries_are_listed_once_in_a_known_category():
    keys = Counter(term_key(term.text) for term in pack_terms() if term.mode is not Mode.SEED)
    assert [key for key, count in keys.items() if count > 1] == []
    assert {term.category for term in codewords(pack_terms())} == {*ABUSE_CATEGORIES, *TRADE_CATEGORIES}


def test_every_pack_codeword_matches_itself():
    plain = [term for term in codewords(pack_terms()) if not term.is_regex]
    assert [t.text for t in plain if t not in [h.term for h in pack_matcher().find(fold(t.text.strip("*")))]] == []


@pytest.mark.parametrize("frame", ["{}よ", "お前{}", "{}!!", "{}w", "もう{}って"])
def test_no_allowed_phrase_swallows_a_japanese_threat(frame):
    grave = [
        t
        for t in pack_terms()
        if t.mode is Mode.ALWAYS and t.category in ("threat", "self-harm") and not t.text.isascii()
    ]
    assert [t.text for t in grave if not pack_matcher().find(fold(frame.format(t.text)))] == []


def test_the_packs_ship_in_under_15_mb():
    assert sum(path.stat().st_size for path in FOLDER.rglob("*")) < 15_000_000
