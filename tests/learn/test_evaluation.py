import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from ingo_lexicon.learn.evaluation import mcnemar, measure


@given(st.integers(0, 60), st.integers(0, 60))
def test_intervals_and_p_values_agree_with_scipys(right, wrong):
    flags = [True] * right + [False] * (wrong + 1)
    labels, expected = [True] * len(flags), binomtest(right, len(flags))
    assert measure(labels, flags).recall[1:] == pytest.approx(tuple(expected.proportion_ci(method="wilson")))
    assert mcnemar(labels, flags, [not flag for flag in flags]).p_value == pytest.approx(expected.pvalue)


def test_equal_verdicts_do_not_differ():
    assert mcnemar([True], [False], [False]) == (0, 0, 1.0)
