"""model-1/ was written by the first release, from an invented chat and three confirmed insults."""

import gzip
import json
from pathlib import Path

from ingo_filter import Filter, Mode, Model, Term

FOLDER = Path(__file__).with_name("model-1")


def test_it_opens_whole():
    stored = json.loads(gzip.decompress((FOLDER / "model.json.gz").read_bytes()))
    model = Model.load(FOLDER)
    assert model.harm == stored["harm"]
    assert {item: list(value) for item, value in model.polarity.items()} == stored["polarity"]
    assert (model.senses.tables, model.senses.classes) == (stored["senses"]["tables"], stored["senses"]["classes"])


def test_what_it_learned_still_counts():
    terms = [Term("walnut", "drugs", Mode.CONTEXT)]
    plain, taught = Filter(terms), Filter(terms, model=Model.load(FOLDER))
    assert taught.check("fresh batch of walnut arrived, very potent").flagged
    assert not taught.check("yum, this walnut needs more salt").flagged
    assert taught.check("what a blorple you are").score > plain.check("what a blorple you are").score
