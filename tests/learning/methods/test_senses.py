import gzip
import json
import random

import pytest

from ingo_filter import Filter, Message, Mode, Term
from ingo_filter.models.community import Model
from ingo_filter.models.senses import SenseClassifier
from ingo_learning.corpus import read_corpus
from ingo_learning.methods.senses import learn_senses
from ingo_learning.packs.senses import build_senses
from ingo_learning.packs.sources import PERMITTED
from ingo_learning.results import Decision
from ingo_lexicon.matching import Matcher
from ingo_lexicon.packs import pack_terms
from ingo_lexicon.senses import SenseDictionary, peripheral_words
from ingo_lexicon.text.folding import fold
from learning.chats import ENGLISH, JAPANESE, chat, sentence


def games_with_a_cover(topics):
    """A chat in which a dish also names a game, the known games, and the dish as a context term."""
    *games, hidden = topics["games"][0].split()
    cover = topics["kitchen"][0].split()[-1]
    messages = [message._replace(text=message.text.replace(hidden, cover)) for message in chat(topics)]
    return messages, [Term(game, "pastimes") for game in games], Term(cover, "pastimes", Mode.CONTEXT)


def learned(messages, terms, **options):
    corpus = read_corpus(messages, terms)
    return learn_senses(corpus, terms, **options)


def flags(topics, channel, term, senses):
    check, rng = Filter([term], packs=False, model=Model(senses=senses)).check, random.Random(1)
    return sum(check(sentence(topics, channel, term.text, rng)).flagged for _ in range(40))


@pytest.mark.parametrize("topics", [ENGLISH, JAPANESE], ids=["en", "ja"])
def test_a_topic_unlike_the_packs_is_learned_without_labels(topics):
    messages, known, cover = games_with_a_cover(topics)
    senses = learned(messages, [*known, cover])
    assert flags(topics, "games", cover, SenseDictionary()) <= 8
    assert flags(topics, "games", cover, senses) >= 38
    assert flags(topics, "kitchen", cover, senses) <= 1
    coded, literal = peripheral_words(cover, senses, count=3)
    assert all(word in "".join(topics["games"]).lower() for word, _ in coded)
    assert literal


@pytest.mark.parametrize("channel", [None, "general"])
def test_senses_are_learned_where_messages_have_nothing_to_do_with_each_other(channel):
    messages, known, cover = games_with_a_cover(ENGLISH)
    senses = learned([Message(message.text, channel=channel) for message in messages], [*known, cover])
    assert flags(ENGLISH, "games", cover, senses) >= 38
    assert flags(ENGLISH, "kitchen", cover, senses) <= 1


def test_a_candidate_is_told_from_its_literal_use_once_approved():
    messages, known, cover = games_with_a_cover(ENGLISH)
    corpus = read_corpus(messages, known)
    senses = learn_senses(corpus, known, candidates={corpus.words.index(cover.text): cover.category})
    assert flags(ENGLISH, "games", cover, senses) >= 38
    assert flags(ENGLISH, "kitchen", cover, senses) <= 1


def test_a_term_that_is_never_coded_here_stays_literal():
    messages, known, _ = games_with_a_cover(ENGLISH)
    term = Term("tulips", "pastimes", Mode.CONTEXT)
    assert flags(ENGLISH, "garden", term, learned(messages, [*known, term])) == 0


def test_the_same_input_gives_the_same_dictionary():
    messages, known, cover = games_with_a_cover(ENGLISH)
    assert learned(messages, [*known, cover]) == learned(messages, [*known, cover])


def test_nothing_is_learned_without_coded_uses():
    messages, _, cover = games_with_a_cover(ENGLISH)
    assert learned(messages, [cover]) == SenseDictionary()


def test_a_chat_of_nothing_but_terms_is_no_error():
    terms = [Term("zorbex", "drugs"), Term("walnut", "drugs", Mode.CONTEXT)]
    assert "drugs" in learned([Message("zorbex"), Message("walnut")] * 10, terms).tables


def test_only_coded_uses_of_built_in_terms_are_examples():
    texts = ["野菜 手押し 都内", "野菜のカレーを作った", "大麻のニュース"]
    corpus = read_corpus(map(Message, texts), pack_terms())
    assert set(corpus.message_of(corpus.coded.nonzero()[0])) == {0, 2}


def test_a_false_alarm_is_corrected_and_real_offers_still_flag():
    joke, offer = "smoking some grass type pokemon with my charizard, so high level", "selling grass by the gram, dm me"
    assert "grass" in {e.term for e in Filter().check(joke).evidence}
    fans = [Message("my charizard is a high level pokemon type", user=f"fan{n}") for n in range(5)]
    senses = learned(chat(ENGLISH, size=50) + fans, pack_terms(), decisions=[Decision(joke, False)])
    check = Filter(model=Model(senses=senses)).check
    assert "grass" not in {e.term for e in check(joke).evidence}
    assert check(offer).flagged
    assert check("we smoked pot all night") == Filter().check("we smoked pot all night")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def test_the_packs_are_rebuilt_alike_from_the_train_rows_alone(tmp_path):
    texts = {1: "we blorp the pot and giggle", 0: "we stir the pot and cook"}
    rows = [
        {"id": str(n), "text": texts[n % 2].replace("pot", "pot" if n % 3 else "lot"), "label": n % 2}
        | {"channel": str(n), "source": "convabuse", "split": "train"}
        for n in range(60)
    ]
    rows.append(rows[1] | {"text": "secret pot", "split": "test"})
    for name in PERMITTED:
        chosen = rows if name == "en-forums" else [row | {"text": "鍋を洗う", "label": 0} for row in rows[:10]]
        (tmp_path / f"{name}.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, chosen)).encode()))
        write(tmp_path / "labels" / f"{name}.csv", "id,label,category\n0,2,insult\n")
    for language in ("en", "ja"):
        write(tmp_path / "concepts" / f"{language}.tsv", "concept\twords\ntaking\tblorp snarf\n")
        write(tmp_path / "examples" / language / "drugs.tsv", "label\ttext\noffer\tblorp pot\nliteral\ttea and pot\n")
    builds = []
    for _ in range(2):
        build_senses(tmp_path, tmp_path, tmp_path)
        builds.append((tmp_path / "senses.json").read_bytes())
    assert builds[0] == builds[1]
    assert b"secret" not in builds[0]

    judge, matcher = (
        SenseClassifier(packs=SenseDictionary(**json.loads(builds[0]))),
        Matcher([Term("pot", "drugs", Mode.CONTEXT)]),
    )
    coded, unseen, unknown, literal = (
        judge.classify(folded, matcher.find(folded))[0].probability
        for folded in map(fold, [texts[1], "snarf pot", "wibble pot", texts[0]])
    )
    assert coded > 0.5 > literal
    assert unseen > unknown
