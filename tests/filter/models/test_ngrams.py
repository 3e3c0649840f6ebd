import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingo_filter.models.ngrams import NgramWeights, length_scale, ngrams

TEXTS = st.text("abc d.あい", max_size=30)


@pytest.mark.parametrize("language", ["en", "ja"])
@given(TEXTS, TEXTS)
def test_judging_adds_up_the_features_that_training_sees(language, trained_on, judged):
    heads = [{name: sign * len(name) / 8 for name in ngrams(trained_on, language)} for sign in (1, -1, 0)]
    expected = [sum(head.get(name, 0) for name in ngrams(judged, language)) for head in heads]
    scale = length_scale(len(judged), language)
    assert NgramWeights(heads, language).totals(judged) == pytest.approx([scale * total for total in expected])
