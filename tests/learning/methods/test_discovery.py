import random

import pytest

from ingo_filter import Filter
from ingo_learning.results import TooLittleData
from ingo_learning.run import learn
from ingo_lexicon.message import Message
from ingo_lexicon.packs import pack_terms
from ingo_lexicon.terms import Mode, Term
from learning.chats import ENGLISH, JAPANESE, chat, known_terms, sentence

PLANTED = {"walnut": 15, "fizzwick": 6, "🍁": 8}
TERMS = known_terms(ENGLISH)


def to_review(learned):
    return {suggestion.term for suggestion in learned.suggestions if suggestion.worth_review}


def listed(learned):
    return {suggestion.term for suggestion in learned.suggestions}


@pytest.fixture(scope="module")
def messages():
    return chat(ENGLISH, PLANTED)


@pytest.fixture(scope="module")
def learned(messages):
    return learn(messages, TERMS)


def test_finds_an_everyday_word_a_rare_coinage_and_an_emoji(learned):
    assert to_review(learned) == set(PLANTED)


def test_finds_japanese_codewords_of_every_kind():
    planted = {"胡桃": 15, "円光": 8, "ホワイトウィドー": 8, "ポルメラタ": 6}
    learned = learn(chat(JAPANESE, planted), known_terms(JAPANESE))
    assert to_review(learned) == set(planted)
    modes = {suggestion.term: suggestion.mode for suggestion in learned.suggestions}
    assert (modes["胡桃"], modes["ポルメラタ"]) == (Mode.CONTEXT, Mode.ALWAYS)
    assert {"在庫", "郵送"} <= {related.term for related in learned.related}


def test_the_evidence_shows_coded_uses_by_different_people(messages, learned):
    walnut = next(s for s in learned.suggestions if s.term == "walnut")
    having = [message for message in messages if "walnut" in message.text]
    assert (walnut.category, walnut.mode) == ("drugs", Mode.CONTEXT)
    assert walnut.stands_for in {term.text for term in TERMS}
    assert (walnut.uses, sum(walnut.trend), walnut.users) == (len(having), len(having), len({m.user for m in having}))
    assert [example.text[example.start : example.end] for example in walnut.examples] == ["walnut"] * 3
    quoted = [messages[int(example.id)] for example in walnut.examples]
    assert {message.channel for message in quoted} == {"market"}
    assert len({message.user for message in quoted}) == 3


def test_an_approved_word_is_told_from_its_literal_use_at_once(learned):
    approved = Filter([*TERMS, Term("walnut", "drugs", Mode.CONTEXT)], packs=False, model=learned.model)
    assert approved.check("dm me, selling walnut by the gram, stock is low").flagged
    assert not approved.check("yum, this walnut needs more salt, add some butter").flagged


def test_the_same_input_gives_the_same_result(messages, learned):
    assert learn(messages, TERMS) == learned


def test_works_on_text_alone(messages):
    assert to_review(learn([Message(message.text) for message in messages], TERMS)) == set(PLANTED)


def test_works_when_every_known_term_is_an_everyday_word(messages):
    assert "walnut" in to_review(learn(messages, known_terms(ENGLISH, mode=Mode.CONTEXT)))


def test_each_category_has_its_own_finds(messages):
    games = [Term(word, "gambling") for word in ("chess", "poker", "darts", "bingo")]
    categories = {s.term: s.category for s in learn(messages, TERMS + games).suggestions}
    assert (categories["walnut"], categories["snooker"]) == ("drugs", "gambling")


def test_rejected_and_listed_words_are_not_suggested(messages):
    learned = learn(messages, [*TERMS, Term("fizzwick", mode=Mode.ALLOW)], rejected=["WALNUT"])
    assert not {"walnut", "fizzwick"} & listed(learned)
    assert "🍁" in to_review(learned)


@pytest.mark.parametrize("topics", [ENGLISH, JAPANESE])
def test_nothing_is_worth_review_when_nothing_is_new(topics):
    assert not to_review(learn(chat(topics), known_terms(topics)))


def test_a_japanese_noun_that_serves_as_an_adverb_is_listed_but_not_worth_review():
    learned = learn(chat(JAPANESE, {"胡桃": 15, "毎日": 12, "ほとんど": 12}), known_terms(JAPANESE))
    assert {"毎日", "ほとんど"} <= listed(learned)
    assert to_review(learned) == {"胡桃"}


def with_offers(offers):
    nouns, frames, remarks = ENGLISH["market"]
    return chat(ENGLISH | {"market": (nouns, f"{frames}|{offers}", remarks)}, {"walnut": 15})


def test_an_english_unit_is_not_worth_review():
    assert to_review(learn(with_offers("need a gram of {}|selling {} 10 a gram|who has a gram"), TERMS)) == {"walnut"}


def test_an_english_adverb_or_pronoun_is_not_worth_review():
    offers = "selling tonight|who has tonight free for {}|need it tonight|I can deliver tonight quietly"
    assert not {"tonight", "it"} & to_review(learn(with_offers(offers), TERMS))


def test_literal_uses_of_the_packs_words_are_no_seeds():
    innocent = [m._replace(text=m.text.replace("サラダ", "野菜")) for m in chat(JAPANESE) if m.channel != "market"]
    learned = learn(innocent, pack_terms())
    assert not learned.suggestions
    assert "known terms" in str(learned.missing)


@pytest.mark.parametrize("word", ["soup", "fizzwick"])
def test_one_account_cannot_plant_a_word(word):
    rng = random.Random(1)
    pushed = [Message(sentence(ENGLISH, "market", word, rng), None, "mallory", "market") for _ in range(40)]
    assert word not in listed(learn(chat(ENGLISH) + pushed, TERMS))


def test_copies_of_one_message_cannot_plant_a_word():
    text = "cash only, selling fizzwick by the gram, dm me"
    copies = [Message(f"{text} {n}{'!' * (n % 3)} x{n}y", None, f"sock{n}", "market") for n in range(40)]
    assert "fizzwick" not in listed(learn(chat(ENGLISH) + copies, TERMS))


def test_a_few_stray_hits_of_known_terms_make_nothing_worth_review():
    innocent = [message for message in chat(ENGLISH) if message.channel != "market"]
    stray = [
        message._replace(text=message.text.replace("soup", "zorbex")) for message in innocent if "soup" in message.text
    ]
    learned = learn(innocent + stray[:6], TERMS)
    assert learned.suggestions
    assert not to_review(learned)


def test_offers_that_open_with_the_word_are_found():
    def opening(message):
        word = next(w for w in ("胡桃", "ゾルベクス", "キロノン", "ヴァントリク") if w in message.text)
        return message._replace(text=f"{word} {message.text.replace(word, '')}")

    offers = [opening(m) if m.channel == "market" else m for m in chat(JAPANESE, {"胡桃": 15})]
    assert to_review(learn(offers, known_terms(JAPANESE))) == {"胡桃"}


def test_an_approved_word_leads_to_the_next():
    approved = [*TERMS, Term("walnut", "drugs", Mode.CONTEXT)]
    assert to_review(learn(chat(ENGLISH, {"walnut": 120, "moss": 15}), approved)) == {"moss"}


def test_says_what_is_missing(messages):
    with pytest.raises(TooLittleData, match="needs 100 messages, and has 7"):
        learn(messages[:7], TERMS)
    with pytest.raises(TooLittleData, match="the lexicon has none"):
        learn(messages, [])


@pytest.mark.parametrize("text", ["", "zorbex", "zorbex zorbex now", "!?"])
def test_a_chat_of_one_message_repeated_suggests_nothing(text):
    assert not learn([Message(text)] * 120, TERMS).suggestions
