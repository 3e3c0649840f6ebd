import pytest

from ingo_filter import Filter, Message, Mode, Term
from ingo_filter.reading import Reading
from ingo_filter.stages.own_senses import passages
from ingo_filter.verdict import Evidence
from ingo_lexicon.text.folding import fold

KNOWN = "piano", "violin", "trumpet", "ピアノ", "バイオリン", "フルート"
TERMS = [*(Term(word, "music") for word in KNOWN), *(Term(w, "music", Mode.CONTEXT) for w in ("towel", "タオル"))]
CODED = "I have played the towel in an orchestra since I was six", "吹奏楽部でタオルを吹いていました"
LITERAL = "dry your hands on the towel by the sink", "お風呂上がりにタオルで体を拭きます"


@pytest.fixture(scope="module")
def filter(encoder):
    return Filter(TERMS, packs=False, encoder=encoder)


def test_an_approved_word_is_told_from_its_literal_sense_with_no_model(filter):
    verdicts = filter.check_many((text, (), None) for text in CODED + LITERAL)
    assert [verdict.flagged for verdict in verdicts] == [True, True, False, False]


def test_the_quick_filter_leaves_those_messages_and_no_others_to_the_encoder(filter):
    assert [filter.quick.check(text).needs_encoder for text in (CODED[0], "a piano", "hello")] == [True, False, False]
    assert not filter.quick.check(CODED[0]).flagged


def test_another_members_message_does_not_convict(filter):
    earlier = [Message(CODED[0], user="bob")]
    assert not filter.check(LITERAL[0], earlier, "ann").flagged
    unrelated = [Message("our orchestra needs another instrument", user="bob")]
    assert filter.check("get a towel", unrelated, "ann").score <= filter.check("get a towel").score + 0.02


def test_a_quotation_that_only_the_encoder_flags_has_its_stance(filter):
    [evidence] = filter.check(f'bob said "{CODED[0]}"').evidence
    assert evidence.stance


def test_a_passage_masks_every_use_of_the_word_and_ends_at_the_next():
    text, earlier = "Nice ICE here, more ice later", [Message("my ice", user="ann"), Message("got ice?", user="bob")]
    reading = Reading(text, fold(text), earlier=earlier, user="ann")
    own, everyone = passages(reading, Evidence("sense", "ice", "drugs", 5, 8, 0))
    assert [part.strip() for part in own] == ["my", "nice", "here, more"]
    assert [part.strip() for part in everyone] == ["my", "got", "? nice", "here, more"]
