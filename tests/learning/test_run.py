import gzip
import json
import pickle
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingo_filter import Filter, Mode, Term
from ingo_filter.models.community import BadModel, Model
from ingo_filter.models.packed import Packed, PackedNames
from ingo_learning.results import Decision
from ingo_learning.run import learn
from ingo_lexicon.message import Message
from ingo_lexicon.senses import SenseDictionary
from learning.chats import ENGLISH, JAPANESE, chat, known_terms

KEYS = st.text("ab\x00\x01ÿþ草🍁\ud800", max_size=4)


@given(st.dictionaries(KEYS, st.integers(0, 300), max_size=200), KEYS)
def test_a_packed_table_is_the_dict_that_it_was_made_from(entries, other):
    packed = pickle.loads(pickle.dumps(Packed(entries)))
    assert list(packed.items()) == sorted(entries.items())
    assert (len(packed), other in packed, packed.get(other)) == (len(entries), other in entries, entries.get(other))


@given(st.dictionaries(KEYS, st.lists(st.sampled_from(["#c1", "#t0+2", "#名詞"])).map(" ".join), max_size=200))
def test_packed_names_come_back_in_their_order(entries):
    assert pickle.loads(pickle.dumps(PackedNames(entries))) == entries


def test_a_packed_table_can_have_many_values():
    entries = {str(number): number for number in range(70_000)}
    assert Packed(entries) == entries


def test_a_loaded_model_gives_the_same_verdicts_and_is_stored_alike():
    messages, terms = chat(JAPANESE, {"胡桃": 15}), [*known_terms(JAPANESE), Term("胡桃", "drugs", Mode.CONTEXT)]
    model = learn(messages, terms).model
    loaded = Model.from_bytes(model.to_bytes())
    before, after = ([Filter(terms, model=m).check(message.text) for message in messages] for m in (model, loaded))
    assert before == after != [Filter(terms).check(message.text) for message in messages]
    assert Model.from_bytes(loaded.to_bytes()) == model


def test_a_loaded_model_takes_under_twenty_bytes_a_word():
    classes = {f"語{number}": f"#c{number % 100} #t{number % 199}" for number in range(20_000)}
    data = Model(senses=SenseDictionary(classes=classes)).to_bytes()
    tracemalloc.start()
    loaded, (size, _) = [Model.from_bytes(data) for _ in range(3)], tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert size < 20 * sum(len(model.senses.classes) for model in loaded)


@pytest.mark.parametrize(
    "damage",
    [
        {"harm": {"en": {"you": "much"}}},
        {"polarity": {"you": [None, "insult"]}},
        {"senses": {"tables": {"drugs": {"nearby": {"gram": []}}}, "classes": {}}},
        {"senses": {"tables": {}, "classes": {"gram": 1}}},
    ],
)
def test_a_model_with_a_value_of_the_wrong_kind_is_refused(damage):
    stored = json.loads(gzip.decompress(Model().to_bytes())) | damage
    with pytest.raises(BadModel, match="damaged"):
        Model.from_bytes(gzip.compress(json.dumps(stored).encode()))


def test_a_model_keeps_within_its_bounds_and_still_tells_senses_apart(monkeypatch):
    for limit, most in {"senses._MAX_CLASSED": 40, "senses._MAX_WEIGHTS": 60, "polarity._MAX_KEPT": 5}.items():
        monkeypatch.setattr(f"ingo_learning.methods.{limit}", most)
    terms = [*known_terms(ENGLISH), Term("walnut", "drugs", Mode.CONTEXT)]
    model = learn(chat(ENGLISH, {"walnut": 15}), [*terms, Term("cops", "insult", Mode.SEED)]).model
    weights = sum(len(weights) for role, weights in model.senses.tables["drugs"].items() if role != "term")
    assert weights <= 60 and len(model.senses.classes) <= 40 and len(model.polarity) == 5
    check = Filter(terms, packs=False, model=model).check
    assert check("dm me, selling walnut by the gram, stock is low").flagged
    assert not check("yum, this walnut needs more salt, add some butter").flagged


def test_a_model_holds_nothing_that_only_a_few_members_wrote():
    text = "cash only, no cops, tanaka embezzled money for walnut {}"
    gossip = [Message(text.format("!" * n), None, f"u{n % 4}", "market") for n in range(12)]
    terms = [*known_terms(ENGLISH), Term("walnut", "drugs", Mode.CONTEXT), Term("cops", "insult", Mode.SEED)]

    def stored(messages):
        model = learn(chat(ENGLISH, {"walnut": 15}) + messages, terms, decisions=[Decision(text, False)]).model
        return gzip.decompress(Model(polarity=model.polarity, senses=model.senses).to_bytes()).decode()

    assert "embezzled" not in (few := stored(gossip)) and "tanaka" not in few and "gram" in few
    assert "embezzled" in stored([message._replace(user=f"u{n}") for n, message in enumerate(gossip)])
