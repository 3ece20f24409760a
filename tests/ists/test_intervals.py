import math

import numpy as np
import pytest
from scipy import stats

from ists.intervals import BLOCKS, RESAMPLES, bootstrap, difference, paired_test
from ists.metric import figures


def mean(sums):
    total, count = sums
    with np.errstate(invalid="ignore"):
        return [total / count]


def rows(values):
    return np.column_stack([values, np.ones(len(values))])


@pytest.mark.parametrize("size", [200, 20 * BLOCKS + 7])
def test_an_interval_is_as_wide_as_theory_says_with_or_without_blocks(size):
    values = np.random.default_rng(1).normal(size=size)
    [(value, low, high)] = bootstrap(rows(values), mean)
    assert value == pytest.approx(values.mean())
    assert (value - low, high - value) == pytest.approx([1.96 * values.std() / size**0.5] * 2, rel=0.1)


def test_groups_share_a_call_and_an_empty_one_is_undefined():
    table = np.zeros((30, 2, 3))
    table[:28, :, 0], table[28:, :, 1] = (1, 1), (3, 1)
    many, few, none = bootstrap(table, lambda sums: mean(sums)[0])
    assert (many, few) == ((1, 1, 1), (3, 3, 3))
    assert all(map(math.isnan, none))


def test_the_metric_is_a_statistic_even_of_no_pairs():
    tallies = np.random.default_rng(2).random((40, 10))
    assert [each.value for each in bootstrap(tallies, lambda sums: figures([sums]))] == pytest.approx(figures(tallies))
    assert bootstrap(np.zeros((0, 10)), lambda sums: figures([sums])) == [(0, 0, 0)] * 4


def test_a_steady_gain_on_uneven_pairs_is_certain():
    values = np.random.default_rng(3).normal(size=50)
    assert difference(rows(values + 0.1), rows(values), mean) == [pytest.approx((0.1, 0.1, 0.1))]
    assert paired_test(rows(values + 0.1), rows(values), mean) == [1 / (RESAMPLES + 1)]
    assert paired_test(rows(values), rows(values), mean) == [1]


@pytest.mark.parametrize("seed", range(5))
def test_the_paired_test_agrees_with_scipys_exact_one(seed):
    first, second = np.random.default_rng(seed).normal([[0.5], [0]], size=(2, 10))
    exact = stats.permutation_test((first - second,), np.mean, permutation_type="samples").pvalue
    assert paired_test(rows(first), rows(second), mean) == [pytest.approx(exact, abs=0.03)]
