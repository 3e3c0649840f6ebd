from bot.chat import words
from ingo_bot.services.learning.gate import compare
from ingo_filter import Filter
from ingo_filter.models.community import Model
from ingo_filter.verdict import Evidence
from ingo_learning.results import Decision
from ingo_lexicon.message import Message
from ingo_lexicon.terms import Term


def flagging(word):
    def detector(reading):
        return [Evidence("harm", None, "insult", 0, 1, 0.9)] if word in reading.text else []

    return Filter(packs=False, detectors=[detector])


def test_the_gate():
    old, talk = Filter(packs=False), [Message("hello there")] * 100 + [Message("you blorp")] * 2
    held_out = [Decision("blorp", True), Decision("kitten", False)]
    assert compare(old, flagging("blorp"), held_out, talk)[0] == "accepted"
    assert compare(old, flagging("kitten"), held_out, talk)[0] == "worse"
    assert compare(flagging("blorp"), old, held_out, talk)[0] == "worse"
    assert compare(old, flagging("hello"), held_out, talk)[0] == "floods"
    assert compare(old, Filter([Term("hello")], packs=False), held_out, talk)[0] == "floods"


async def test_a_model_that_floods_stays_out_of_service(chat, learner):
    await chat.fill((f"user{n}", "nice weather") for n in range(20))
    learner.model = Model(harm={"en": {"weather": 50.0}})
    await chat.run("retrain")
    assert "held back" in words(chat.cards[-1])
    assert await chat.say("nice weather") is None
