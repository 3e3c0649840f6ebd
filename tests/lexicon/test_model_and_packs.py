import gzip
from collections import Counter

import pytest

from ingo_filter.models.community import BadModel, Model
from ingo_learning.packs.harm import Row, fit_harm
from ingo_learning.packs.sources import public_rows
from ingo_lexicon.categories import CATEGORIES
from ingo_lexicon.matching import term_key
from ingo_lexicon.packs import FOLDER, pack_matcher, pack_terms
from ingo_lexicon.terms import Mode, codewords
from ingo_lexicon.text.folding import fold


def test_a_model_survives_saving(tmp_path):
    model = Model(harm={"en": {" you ": -0.5}}, polarity={"豚": (1.5, "insult")})
    model.save(tmp_path / "model")
    assert Model.load(tmp_path / "model") == model


@pytest.mark.parametrize(
    "data", [b"", b"junk", Model().to_bytes()[:-9], gzip.compress(b"[]"), gzip.compress(b'{"format":1}')]
)
def test_a_damaged_model_is_refused(data):
    with pytest.raises(BadModel, match="damaged"):
        Model.from_bytes(data)


def test_a_newer_format_asks_for_an_upgrade():
    with pytest.raises(BadModel, match="upgrade"):
        Model.from_bytes(gzip.compress(b'{"format": 99}'))


def test_pack_entries_are_listed_once_in_a_known_category():
    keys = Counter(term_key(term.text) for term in pack_terms() if term.mode is not Mode.SEED)
    assert [key for key, count in keys.items() if count > 1] == []
    assert {term.category for term in codewords(pack_terms())} == set(CATEGORIES)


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


def test_the_packs_learn_from_no_test_rows(tmp_path):
    (tmp_path / "en-chat.jsonl.gz").write_bytes(gzip.compress(b'{"id":"1","split":"train"}\n{"id":"2","split":"test"}'))
    assert [row["id"] for row in public_rows(tmp_path, "en-chat")] == ["1"]
    with pytest.raises(ValueError, match="ja-chat"):
        public_rows(tmp_path, "ja-chat")


def test_fitting_learns_what_tells_harm_from_the_rest():
    things = [f"{a}{b}" for a in ("ta", "mo", "ki", "su", "ne", "ro") for b in ("pel", "vin", "dor", "lum", "gat")]
    rows = [
        Row(fold(f"you {t} {w}"), harm, "chat") for t in things for w, harm in (("gronk", 1), ("pal", 0), ("idiot", 1))
    ]
    model = fit_harm(rows, "en")
    assert model.log_odds("what a gronk", []) > model.log_odds("what a day", []) > model.log_odds("what a pal", [])
