import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from authoring.engine.learning.extra_costs import logistic_weights


@pytest.mark.parametrize("responses", [12, 600])
def test_the_regression_is_scikit_learns(responses):
    random = np.random.default_rng(0)
    present = random.random((responses, 40)) < 0.3
    reaches = present[:, :3].any(axis=1) ^ (random.random(responses) < 0.1)
    examples = csr_array(present).astype(np.float64)
    expected = LogisticRegression(C=0.05, tol=1e-3).fit(examples, reaches).coef_[0]
    assert logistic_weights(examples, reaches) == pytest.approx(expected, abs=1e-6)
