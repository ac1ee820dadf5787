from math import comb

import numpy as np
import pytest

from spinnet.theory.perceptron import cover, gardner


def test_cover_counts_dichotomies():
    counts = range(1, 41)
    expected = [
        [sum(comb(p - 1, k) for k in range(n)) / 2 ** (p - 1) for n in counts] for p in counts
    ]
    np.testing.assert_allclose(cover(np.array(counts)[:, None], counts), expected, rtol=1e-12)
    assert cover(2e6, 1e6) == pytest.approx(0.5)
    with pytest.raises(ValueError, match="whole number"):
        cover(2.5, 3)


def test_gardner():
    np.testing.assert_allclose(gardner([0, 0.5, 1]), [2, 0.96121, 0.51957], atol=5e-6)
