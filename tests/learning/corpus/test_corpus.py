import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingo_learning.corpus import batches, read_corpus
from ingo_learning.corpus.arrays import MISSING, PackedTexts
from ingo_learning.corpus.compounds import join_compounds
from ingo_lexicon.errors import IngoError
from ingo_lexicon.message import Message
from ingo_lexicon.terms import Term
from ingo_lexicon.text.folding import fold


def sentences(corpus):
    return [[corpus.words[word] for word in part] for part in np.split(corpus.tokens, corpus.starts[1:-1])]


def test_a_known_term_is_one_word_however_it_is_written():
    corpus = read_corpus([Message("some BLUE DREAM here"), Message("blue-dream")], [Term("blue dream")])
    assert sentences(corpus) == [["some", "blue dream", "here"], ["blue dream"]]
    assert list(corpus.known.values()) == [Term("blue dream")]


def test_links_mentions_and_named_emoji_are_single_words():
    corpus = read_corpus([Message("<@U1> @ann see https://example.com/a?b=c :herb: 🍁")], [])
    assert sentences(corpus) == [["<mention>", "<mention>", "see", "<link>", ":herb:", "🍁"]]


def test_a_name_that_sudachi_splits_is_joined():
    corpus = read_corpus([Message("ホワイトウィドーが好き"), Message("ホワイトウィドーある?"), Message("ホワイト")], [])
    assert sentences(corpus)[0][:2] == ["ホワイト", "ウィドー"]
    joined = join_compounds(corpus)
    assert [words[0] for words in sentences(joined)] == ["ホワイトウィドー", "ホワイトウィドー", "ホワイト"]
    assert joined.spelling(0) == "ホワイトウィドー"


def test_the_previous_message_is_in_the_same_channel():
    messages = [Message("x", channel=channel) for channel in ("a", "b", None, "a", None, "b")]
    assert read_corpus(messages, []).previous.tolist() == [MISSING, MISSING, MISSING, 0, MISSING, 1]


@given(st.lists(st.text("a草🍁\ud800", max_size=3)), st.slices(9))
def test_packed_texts_are_the_list_that_they_were_made_from(strings, part):
    texts = PackedTexts()
    for string in strings:
        texts.append(string)
    assert (list(texts), texts[part]) == (strings, strings[part])


def test_an_empty_message_has_no_uses():
    corpus = read_corpus(map(Message, ["", "a b", "", "", "c", ""]), [])
    assert corpus.message_of(np.arange(3)).tolist() == [1, 1, 4]


def test_long_messages_make_short_batches():
    assert list(map(len, batches(["a" * 40_000] * 60))) == [25, 25, 10]


def test_a_pair_is_joined_down_to_a_fifth_of_the_commoner_words_uses():
    for alone, first in ((12, "sour diesel"), (13, "sour")):
        corpus = read_corpus(map(Message, ["sour diesel"] * 3 + ["diesel"] * alone), [])
        assert sentences(join_compounds(corpus))[0][0] == first


def test_too_many_words_are_refused(monkeypatch):
    monkeypatch.setattr("ingo_learning.corpus.MAX_TOKENS", 3)
    with pytest.raises(IngoError, match="can read 3 words"):
        read_corpus([Message("a b c d")], [])


@given(st.lists(st.text("ab :@<>ブルーウィド草を🍁\ud800\n", max_size=20), max_size=8))
def test_spans_are_in_order_and_inside_their_text(texts):
    corpus = join_compounds(read_corpus(map(Message, texts * 3), [Term("ab"), Term("草")]))
    assert corpus.starts[-1] == len(corpus.tokens)
    for message, text in enumerate(corpus.texts):
        edges = corpus.spans[corpus.starts[message] : corpus.starts[message + 1]].ravel().tolist()
        assert edges == sorted(edges)
        assert all(edge <= len(fold(text).text) for edge in edges)
