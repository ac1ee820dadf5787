from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import spinnet as sn
from spinnet._seeds import generator
from spinnet.cli import main
from spinnet.neural import HebbianNetwork, NoveltyFilter, essay_novelty, relative_changes

COVARIANCE = np.array([[1, 0.98, 0.3], [0.98, 1, 0.3], [0.3, 0.3, 1]])


@pytest.fixture
def X():
    return np.random.default_rng(1).multivariate_normal(np.zeros(3), COVARIANCE, 3000)


def distances(X, covariance):
    return np.sqrt(np.sum(X @ np.linalg.inv(covariance) * X, axis=1))


def test_scores_approach_the_mahalanobis_distance_of_the_columns_present(X):
    expected = distances(X, COVARIANCE)
    expected[2000:2500] = distances(X[2000:2500, 1:], COVARIANCE[1:, 1:])
    X[2000:2500, 0] = np.nan
    errors = NoveltyFilter(memory=np.inf).scores(X) - expected
    assert errors[1000:].reshape(4, 500).std(axis=1).max() < 0.1
    assert abs(errors[1000:].mean()) < 0.1


def test_scores_are_causal_and_the_same_in_any_chunks(X):
    scores, stream = NoveltyFilter().scores(X), NoveltyFilter()
    pieces = [stream.run(piece) for piece in np.split(X[:111], [1, 11])]
    for _ in range(2):
        np.testing.assert_array_equal(np.concatenate([*pieces, stream.scores(X[111:])]), scores)


def test_units_do_not_matter(X):
    rescaled = NoveltyFilter().scores((X + 100) * [1e-200, -3, 1e200])
    np.testing.assert_allclose(rescaled, NoveltyFilter().scores(X), rtol=1e-8)


def test_anomalies_stand_out_among_gaps_and_idle_columns(X):
    X[500, 2], X[520, 2], X[900, :2] = 1e9, 12, (1.2, -1.2)  # the last only breaks a correlation
    X = np.column_stack([X, X[:, 2], np.full(len(X), 0.1), np.full(len(X), np.nan)])
    X[1000:2500, 0], X[1200], X[1300, 1] = np.nan, np.nan, np.inf
    scores = NoveltyFilter().scores(X)
    assert np.isfinite(scores).all()
    assert set(np.argsort(-scores)[:3]) == {500, 520, 900}


@pytest.mark.parametrize("change", ["level", "spread", "correlation"])
def test_a_lasting_change_is_noticed_and_then_learned(X, change):
    if change == "correlation":
        X[:2000, 0] = X[:2000, 2]
    else:
        X[2000:, 0] = X[2000:, 0] + 100 if change == "level" else X[2000:, 0] * 1e4
    scores = NoveltyFilter().scores(X)
    assert 2000 <= scores.argmax() < 2010
    assert np.median(scores[2030:2060]) < 5


def test_relative_changes():
    levels = [2, 4, np.nan, np.nan, np.nan, 8, 0, 1]
    expected = [np.nan, 1, np.nan, np.nan, np.nan, 0.5, -1, np.nan]
    np.testing.assert_allclose(relative_changes(levels), expected)
    np.testing.assert_allclose(relative_changes([[2], [4]], base="current"), [[np.nan], [0.5]])


def test_the_essays_filter_averages_centred_networks(X):
    rng = generator(1, "essay")
    nets = [HebbianNetwork((3, 1), rate=-0.003, unit="falling", seed=rng) for _ in range(10)]
    outputs = np.hstack([net.run(X) for net in nets])
    expected = (outputs - outputs.mean(axis=0)).mean(axis=1)
    np.testing.assert_allclose(essay_novelty(X, seed=1), expected, atol=1e-12)


@pytest.mark.parametrize("name", ["djia_yahoo_1928_2006.csv", "djia_stooq_1896_2013.csv"])
def test_black_monday_is_among_the_three_most_novel_days(name, data_folder):
    table = sn.io.read_series(data_folder / name)
    for rows in (table, table["1985":]):
        for columns in (None, ["open", "close", "volume"]):
            result = sn.studies.novelty(rows, columns=columns, start="1985", end="1992")
            assert "1987-10-19" in sn.studies.most_novel(result, 3).indexes["date"]


def test_the_command(X, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    X[200, 0], X[100, 2] = 15, 30
    levels = np.column_stack([np.exp(X[:300, :2].cumsum(axis=0) / 100), X[:300, 2]])
    dates = pd.date_range("2020-01-01", periods=300, name="day")
    pd.DataFrame(levels, dates, ["a", r"$\oops$", "date"]).to_csv("x.csv")
    assert main(["novelty", "x.csv", "--top", "2"]) == 0
    output = capsys.readouterr().out
    assert "2020-07-19" in output and "2020-04-10" in output and "values of date" in output
    assert Path("novelty.png").exists() and sn.io.load("novelty.nc")["score"].values.argmax() == 200
    for mistake, cause in [
        ("--columns b", "unknown column 'b'"),
        ("--start 2021", "no date lies"),
        ("--start soon", "1985-03-31"),
        ("--end 2020-01-09", "can be scored"),
    ]:
        assert main(["novelty", "x.csv", *mistake.split()]) == 2
        assert cause in capsys.readouterr().err
    only = sn.studies.novelty(sn.io.read_series("x.csv"), columns=["A"], levels=True)
    np.testing.assert_allclose(only["score"], NoveltyFilter().scores(levels[:, 0]))


@pytest.mark.parametrize(("count", "dates"), [(1, [4]), (3, [4, 0, 3]), (9, [4, 0, 3, 5, 6])])
def test_the_earliest_of_equally_novel_dates_comes_first_and_unscored_ones_never(count, dates):
    result = xr.Dataset({"score": ("date", [2, 0, np.nan, 2, 3, 2, 1])}, {"date": range(7)})
    assert sn.studies.most_novel(result, count)["date"].values.tolist() == dates
