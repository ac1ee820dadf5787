import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import spinnet as sn
from spinnet import _threads
from spinnet.boltzmann import RBM, BoltzmannMachine, DeepBeliefNetwork

LABELS = np.arange(120) % 2
ROWS = (np.random.default_rng(0).random((120, 6)) < 0.1) ^ LABELS[:, None].astype(bool)
QUICK = {"epochs": 30, "batch_size": 30, "rate": 1.0, "method": "persistent", "seed": 0}
ESTIMATORS = [
    BoltzmannMachine(2, starts=1, l2=0.5, seed=0),
    RBM(3, **QUICK),
    DeepBeliefNetwork((6, 3), **QUICK),
]


@pytest.fixture(params=ESTIMATORS, ids=lambda estimator: type(estimator).__name__)
def estimator(request):
    return clone(request.param)


def test_scikit_learn_takes_it(estimator):
    pipeline = make_pipeline(estimator, LogisticRegression(alpha=0.01))
    assert cross_val_score(pipeline, ROWS, LABELS, cv=2).min() > 0.9
    assert cross_val_score(estimator, ROWS, cv=2).min() > -6 * np.log(2)


def test_a_seed_fixes_everything_and_copies_carry_on(estimator, tmp_path):
    spins = np.asfortranarray(2.0 * ROWS - 1)
    twin = clone(estimator).fit(spins)
    sn.io.save(tmp_path / "saved.nc", estimator.fit(ROWS))
    copies = twin, pickle.loads(pickle.dumps(estimator)), sn.io.load(tmp_path / "saved.nc")
    drawn = estimator.sample(20)
    assert set(drawn.ravel()) == {0, 1}
    assert not np.array_equal(estimator.sample(20), drawn)
    for copy in copies:
        assert np.array_equal(copy.sample(20), drawn)
        assert copy.log_likelihood(ROWS) == estimator.log_likelihood(ROWS)


def test_threads_change_nothing(monkeypatch):
    rbm, ends = RBM(3, **QUICK).fit(ROWS), []
    for cores in (1, 3):
        monkeypatch.setattr(_threads, "usable_cores", lambda cores=cores: cores)
        ends.append(rbm.gibbs(np.zeros((1000, 6)), 50, seed=1))
    assert np.array_equal(*ends)


def test_bad_data_is_named(estimator):
    for use in (estimator.transform, estimator.log_likelihood, lambda _: estimator.sample(1)):
        with pytest.raises(ValueError, match="not fitted"):
            use(ROWS)
    for bad, cause in [
        (ROWS * 0.5, r"X\[0, \d\] is 0.5.*threshold"),
        (ROWS * 255, "is 255.*threshold"),
        (np.where(ROWS, np.nan, 0), "is nan"),
        (ROWS[0], "shape"),
        (ROWS[:0], "at least one"),
    ]:
        with pytest.raises(ValueError, match=cause):
            estimator.fit(bad)
    with pytest.raises(ValueError, match=r"5 features.*fitted to 6"):
        estimator.fit(ROWS).transform(ROWS[:, :5])


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (RBM(0), "hidden"),
        (RBM(rate=-1), "rate"),
        (RBM(batch_size=0), "batch_size"),
        (RBM(method="pcd"), "unknown method"),
        (RBM(weight_decay=np.nan), "weight_decay"),
        (RBM(rate=1e38, epochs=20), "lower the rate"),
        (DeepBeliefNetwork(()), "layers"),
        (BoltzmannMachine(l2=-1), "l2"),
        (BoltzmannMachine(30, method="exact"), "too many states"),
    ],
    ids=repr,
)
def test_bad_parameters_are_named(bad, cause):
    with pytest.raises(ValueError, match=cause):
        bad.fit(ROWS)
    assert not bad.__sklearn_is_fitted__()


def test_a_partition_serves_as_log_z(estimator):
    partition = estimator.fit(ROWS).log_partition()
    assert estimator.log_likelihood(ROWS, log_z=partition) == estimator.log_likelihood(ROWS)


def test_a_machine_has_no_other_temperature():
    with pytest.raises(ValueError, match="unknown option 'T'"):
        clone(ESTIMATORS[0]).fit(ROWS).log_partition(T=2)
