from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingo_filter.encoder import load_base


@pytest.fixture(scope="module")
def base():
    return load_base()


def test_threads_get_one_copy(base):
    with ThreadPoolExecutor(3) as pool:
        assert all(copy is base for copy in pool.map(lambda _: load_base(), range(3)))


def test_ids_are_those_of_the_published_tokenizer(base):
    assert base.tokenize("Hello world").ids == [35378, 8999]
    assert (base.mask_id, base.vocabulary_size) == (250001, 250002)
    assert [base.piece(token) for token in (0, 8999, base.mask_id)] == ["", "▁world", ""]


def test_spans_count_characters(base):
    text = "😀\ud800 野菜 hello"
    assert "野菜" in [text[start:end] for start, end in base.tokenize(text).spans]


@given(text=st.text(st.characters()))
def test_any_text_has_ordered_spans_inside_it(base, text):
    ids, spans = base.tokenize(text)
    assert ids == base.tokenizer.ids(text)
    assert len(spans) == len(ids)
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    assert edges == sorted(edges)


@pytest.mark.parametrize(
    ("before", "after", "word"), [("The capital of France is", ".", "Paris"), ("日本の首都は", "です。", "東京")]
)
def test_it_fills_in_a_masked_word(base, before, after, word):
    start = base.tokenize(before).ids
    [states] = base.hidden_states([[*start, base.mask_id, *base.tokenize(after).ids]])
    choices = [base.tokenize(text).ids[-1] for text in (word, "London", "大阪", "cheese")]
    assert (base.embeddings(choices) @ base.predictions(states)[len(start)]).argmax() == 0


def test_static_vectors_of_related_words_are_near(base):
    vectors = base.embeddings(base.tokenize("dog cat because").ids)
    dog, cat, because = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    assert dog @ cat > dog @ because


def test_states_keep_their_order_and_long_input_is_cut(base):
    states = base.hidden_states([[5] * 600, [], [5, 6]])
    assert [state.shape for state in states] == [(510, 768), (0, 768), (2, 768)]
