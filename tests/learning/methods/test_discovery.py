import random
import subprocess
import sys
from pathlib import Path

import pytest

from ingo_cli.tour import sample_chat
from ingo_filter import Filter
from ingo_filter.encoder.masked import MaskedModel
from ingo_filter.models.community import Model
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


def with_offers(offers):
    nouns, frames, remarks = ENGLISH["market"]
    return chat(ENGLISH | {"market": (nouns, f"{frames}|{offers}", remarks)}, {"walnut": 15})


def test_an_english_unit_is_not_worth_review():
    assert to_review(learn(with_offers("need a gram of {}|selling {} 10 a gram|who has a gram"), TERMS)) == {"walnut"}


def test_an_english_adverb_or_pronoun_is_not_worth_review():
    offers = "selling tonight|who has tonight free for {}|need it tonight|I can deliver tonight quietly"
    assert not {"tonight", "it"} & to_review(learn(with_offers(offers), TERMS))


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


def offers(word, users, count, topics=ENGLISH):
    rng = random.Random(1)
    texts = (sentence(topics, "market", word, rng) for _ in range(count))
    return [Message(text, None, users[n % len(users)], "market") for n, text in enumerate(texts)]


@pytest.mark.parametrize("word", ["soup", "fizzwick"])
def test_one_account_cannot_plant_a_word(word):
    assert word not in to_review(learn(chat(ENGLISH) + offers(word, ["mallory"], 60), TERMS, frozen=True))


def test_copies_of_one_message_cannot_plant_a_word():
    text = "cash only, selling fizzwick by the gram, dm me"
    copies = [Message(f"{text} {n}{'!' * (n % 3)} x{n}y", None, f"sock{n}", "market") for n in range(40)]
    assert "fizzwick" not in to_review(learn(chat(ENGLISH) + copies, TERMS, frozen=True))


@pytest.mark.parametrize("channel", ["market", "kitchen"])
def test_one_account_cannot_bury_a_word_under_coded_or_literal_uses(messages, channel):
    rng = random.Random(1)
    flood = [Message(sentence(ENGLISH, channel, "walnut", rng), None, "mallory", channel) for _ in range(60)]
    assert "walnut" in to_review(learn(messages + flood, TERMS, frozen=True))


def test_a_members_name_is_never_suggested():
    framed = [m for name in ("tanaka", "hopper", "quimby") for m in offers(name, ["a", "b", "c"], 9)]
    messages = [*chat(ENGLISH), *framed, Message("hello", user="Tanaka")]
    found = listed(learn(messages, TERMS, frozen=True, names=["Grace Hopper"]))
    assert {"tanaka", "hopper", "quimby"} & found == {"quimby"}


@pytest.mark.parametrize(
    ("topics", "junk"),
    [(ENGLISH, "lol hahaha lmao ng w it something"), (JAPANESE, "www w ng 笑 ワロタ こと もの 毎日")],
)
def test_laughter_fragments_and_function_words_are_never_suggested(topics, junk):
    learned = learn(chat(topics, dict.fromkeys(junk.split(), 8)), known_terms(topics), frozen=True)
    assert learned.suggestions
    assert not set(junk.split()) & (listed(learned) | {related.term for related in learned.related})


def test_literal_uses_of_the_packs_words_make_nothing_worth_review():
    innocent = [m._replace(text=m.text.replace("サラダ", "野菜")) for m in chat(JAPANESE) if m.channel != "market"]
    assert not to_review(learn(innocent, pack_terms()))


@pytest.mark.parametrize(("language", "word"), [("en", "basil"), ("ja", "バジル")])
def test_the_packs_stand_in_where_no_known_term_is_used(language, word):
    check = Filter().find
    rows = [row for row in sample_chat(language) if word in row[2] or not check(row[2])]
    learned = learn([Message(text, None, user, channel) for channel, user, text in rows], pack_terms(), frozen=True)
    assert (learned.suggestions[0].term, learned.suggestions[0].category) == (word, "drugs")
    assert to_review(learned) == {word}


def test_a_frozen_run_gives_no_model_and_loads_nothing_that_fits(messages):
    learned = learn(messages, TERMS, frozen=True)
    assert (to_review(learned), learned.model, learned.seeds) == (set(PLANTED), Model(), ())
    script = f"""import sys; sys.path.append({str(Path(__file__).parents[2])!r})
from ingo_learning.run import learn
from learning.chats import *
assert learn(chat(ENGLISH), known_terms(ENGLISH), frozen=True).suggestions
print(*sys.modules)"""
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"gensim", "sklearn", "scipy.optimize", "ingo_learning.training"} & set(loaded)


def test_the_encoder_finds_the_word_and_a_second_run_reads_only_what_changed(encoder, monkeypatch):
    monkeypatch.setattr("ingo_learning.methods.discovery.reranking._BACKGROUND_BUDGET", 1000)
    rows = enumerate(sample_chat("en"))
    messages = [Message(text, str(n), user, channel) for n, (channel, user, text) in rows]
    terms = [Term(word, "drugs") for word in ("cannabis", "marijuana", "ganja", "hashish", "weed")]
    first = learn(messages, terms, frozen=True, encoder=encoder)
    assert first.suggestions[0].term == "basil"
    assert first.cache

    predict, read = MaskedModel.predict, []
    monkeypatch.setattr(MaskedModel, "predict", lambda self, passages: predict(self, read.extend(passages) or passages))
    second = learn(messages, terms, frozen=True, encoder=encoder, cache=first.cache)
    assert (second.suggestions, second.cache) == (first.suggestions, {})
    assert all(passage[-1] == " and so on" for passage in read)  # only single words were probed

    edited = first.suggestions[0].examples[0].id
    messages[int(edited)] = messages[int(edited)]._replace(text=messages[int(edited)].text + " today")
    assert edited in learn(messages, terms, frozen=True, encoder=encoder, cache=first.cache).cache
