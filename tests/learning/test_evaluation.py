import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from ingo_learning.evaluation import flag_highest, mcnemar, measure


def test_measures_match_values_worked_out_by_hand():
    quality = measure([True] * 10 + [False] * 10, [True] * 8 + [False] * 2 + [True] * 4 + [False] * 6)
    assert (quality.precision.value, quality.f1.value) == pytest.approx((8 / 12, 16 / 22))
    assert quality.recall == pytest.approx((0.8, 0.4902, 0.9433), abs=1e-4)
    assert quality.f1.low < 16 / 22 < quality.f1.high
    assert mcnemar([True] * 10, [True] * 9 + [False], [False] * 9 + [True]) == (9, 1, pytest.approx(22 / 1024))
    assert flag_highest([3, 1, 1, 0], 2) == [True, False, False, False]


@given(st.integers(0, 60), st.integers(0, 60))
def test_intervals_and_p_values_agree_with_scipys(right, wrong):
    flags = [True] * right + [False] * (wrong + 1)
    labels, expected = [True] * len(flags), binomtest(right, len(flags))
    assert measure(labels, flags).recall[1:] == pytest.approx(tuple(expected.proportion_ci(method="wilson")))
    assert mcnemar(labels, flags, [not flag for flag in flags]).p_value == pytest.approx(expected.pvalue)


def test_equal_verdicts_do_not_differ():
    assert mcnemar([True], [False], [False]) == (0, 0, 1.0)
