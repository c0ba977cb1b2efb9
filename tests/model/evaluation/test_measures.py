import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

from qrvet.model.evaluation.measures import Ranking, auc, calibration, caught_at, curve, threshold_at

# Few levels, so that ties are common, as they are among a tree's scores.
SCORES = st.lists(st.integers(0, 8).map(lambda level: level / 8), min_size=1, max_size=40)


def joined(bad, good):
    return np.array(bad + good), np.arange(len(bad + good)) < len(bad)


@given(SCORES, SCORES)
def test_areas_agree_with_scikit_learn(bad, good):
    scores, malicious = joined(bad, good)
    assert auc(scores, malicious) == pytest.approx(roc_auc_score(malicious, scores))
    assert curve(scores, malicious).average_precision == pytest.approx(average_precision_score(malicious, scores))


@given(SCORES, SCORES, st.sampled_from([0, 0.01, 0.1, 0.25, 0.5]))
def test_catches_are_those_of_the_lowest_threshold_allowed(bad, good, rate):
    lowest = min(level for level in good if sum(score > level for score in good) <= rate * len(good))
    assert threshold_at(np.array(good), rate) == lowest
    assert caught_at(*joined(bad, good), rate) == pytest.approx(sum(score > lowest for score in bad) / len(bad))


@given(SCORES, SCORES)
def test_a_weight_counts_as_so_many_rows(bad, good):
    scores, malicious = joined(bad, good)
    weights = np.arange(len(scores)) % 3 + 1
    weighed = Ranking(scores, malicious).curve(weights)
    repeated = curve(scores.repeat(weights), malicious.repeat(weights))
    assert (weighed.auc, weighed.caught_at(0.1)) == (repeated.auc, repeated.caught_at(0.1))


def test_calibration_leaves_out_empty_bands():
    bands = calibration(*joined([1.0, 0.9, 0.04], [0.0, 0.02, 0.95]))
    np.testing.assert_allclose(bands, [[0.02, 0.95], [1 / 3, 2 / 3], [3, 3]])
