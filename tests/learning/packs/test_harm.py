import gzip
import random

import pytest

from ingo_filter.models.harm import ABUSE, DOUBT, HarmModel, Head
from ingo_filter.models.prefilter import Prefilter
from ingo_learning.packs.harm import Design, fit_harm
from ingo_learning.packs.labelled import Row
from ingo_learning.packs.prefilter import fit_prefilter
from ingo_learning.packs.sources import public_rows


def test_the_packs_learn_from_no_test_rows(tmp_path):
    (tmp_path / "en-chat.jsonl.gz").write_bytes(gzip.compress(b'{"id":"1","split":"train"}\n{"id":"2","split":"test"}'))
    assert [row["id"] for row in public_rows(tmp_path, "en-chat")] == ["1"]
    with pytest.raises(ValueError, match="ja-chat"):
        public_rows(tmp_path, "ja-chat")


def test_each_head_learns_its_own_harm_and_nothing_from_the_validation_rows():
    things = [f"{a}{b}" for a in ("ta", "mo", "ki", "su", "ne", "ro") for b in ("pel", "vin", "dor", "lum", "gat")]
    kinds = [("gronk", "insult", False), ("pal", "", False), ("prize", "scam", False), ("zib", "insult", True)]
    rows = [
        Row(f"you {thing} {word}", "en", float(bool(category)), category, "contrast", 4, held_out, "plain")
        for thing in things
        for word, category, held_out in kinds
    ]
    model = fit_harm(Design(rows, "en"))
    scores = {word: model.log_odds(f"what a {word}") for word in ("gronk", "prize", "day", "zib", "pal")}
    assert scores["gronk"][ABUSE] > scores["day"][ABUSE] > scores["pal"][ABUSE]
    assert scores["prize"]["scam"] > scores["day"]["scam"] > scores["gronk"]["scam"]
    assert scores["zib"] == scores["day"]


def test_a_fitted_prefilter_follows_its_model():
    rng, plain = random.Random(0), ["the", "we", "build", "lunch", "home", "you"]
    model = HarmModel("en", {ABUSE: Head(-3.0, {" zorb ": 5.0, " you ": 0.1, " lunch ": -0.3}), DOUBT: Head()})
    passages = [" ".join(rng.choices(plain, k=rng.randint(2, 9)) + ["zorb"] * (n % 10 == 0)) for n in range(2000)]
    prefilter = Prefilter(**fit_prefilter(model, passages))
    assert [prefilter.passes(passage, doubts=True) for passage in passages] == [
        "zorb" in passage for passage in passages
    ]
