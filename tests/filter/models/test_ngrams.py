import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingo_filter.models.ngrams import compile_weights, ngram_text, ngrams

TEXTS = st.text("abc d.あい", max_size=30)


@pytest.mark.parametrize("language", ["en", "ja"])
@given(TEXTS, TEXTS)
def test_judging_adds_up_the_features_that_training_sees(language, trained_on, judged):
    weights = {name: float(len(name)) for name in ngrams(trained_on, language)}
    expected = sum(weights.get(name, 0) for name in ngrams(judged, language))
    assert compile_weights(weights, language).total(ngram_text(judged, language)) == expected
