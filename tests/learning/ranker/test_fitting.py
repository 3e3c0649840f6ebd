import numpy as np
import pytest

from ingo_learning.methods.discovery.ranker import rank, shipped_ranker
from ingo_learning.ranker.fitting import fit_ranker, label, prepare
from ingo_learning.ranker.planting import plant
from learning.chats import ENGLISH, JAPANESE, chat


def planted(topics, name, seed=0):
    return plant(chat(topics, size=600), {name: topics[name][0]}, hidden=3, seed=seed)


@pytest.fixture(autouse=True)
def any_noun_is_a_cover(monkeypatch):
    monkeypatch.setattr("ingo_learning.ranker.planting._COVER_USES", (0, 1))


@pytest.mark.parametrize("topics", [ENGLISH, JAPANESE], ids=["en", "ja"])
def test_planting_renames_the_hidden_words_and_notes_where(topics):
    messages, coded, [topic] = planted(topics, "games")
    kept = {term.text for term in topic.terms} | topic.members
    assert (len(topic.terms), len(topic.answers), len(topic.members)) == (4, 3, 1)
    assert not any(word in m.text for word in set(topics["games"][0].split()) - kept for m in messages)
    assert all(
        word in m.text and m.channel == "games" for m, words in zip(messages, coded, strict=True) for word in words
    )


def test_a_ranker_fitted_on_one_topic_finds_the_words_of_another():
    def task(name):
        sample = planted(ENGLISH, name)
        search = prepare(sample, None)
        return label(search.features.table(search.seeds(name))[0], search, sample, sample.topics[0])

    ranker, unseen = fit_ranker([task("garden")]), task("games")
    ranking = rank(unseen.table, ranker)
    assert unseen.words["member"][ranking.words[np.argsort(-ranking.word_scores)[:3]]].all()
    assert ranker["counts"]["coded"]["uses"].keys() == shipped_ranker()["counts"]["coded"]["uses"].keys()
