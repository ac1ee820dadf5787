"""The novelty of each date in a table of dated numbers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr

from spinnet._checks import check_choice, check_count
from spinnet._seeds import Seed, resolve_seed
from spinnet.neural import NoveltyFilter, essay_novelty, relative_changes


def novelty(
    table: pd.DataFrame,
    *,
    columns: Sequence[str] | None = None,
    levels: bool = False,
    start: str | None = None,
    end: str | None = None,
    method: str = "filter",
    memory: float = NoveltyFilter.memory,
    seed: Seed = None,
) -> xr.Dataset:
    """Score the relative changes of a table's columns, or their `levels`, from `start` to `end`.

    `table` is indexed by date, as `io.read_series` gives it. A column that takes both signs has no
    relative changes, and is taken as it is. The "filter" also learns from the dates before `start`;
    the "essay" sees only the period, and its score is the size of its signal.
    Gives "score" on date, "level" and "input" on (date, column), and "relative" on column.
    """
    essay = check_choice(method, "method", ("filter", "essay")) == "essay"
    if not isinstance(getattr(table, "index", None), pd.DatetimeIndex):
        raise ValueError("table must be a DataFrame indexed by date, as io.read_series gives")
    table, seed = _chosen(pd.DataFrame(table), columns).sort_index(), resolve_seed(seed)
    period = _period(table.index, start, end)
    values = table.to_numpy(float, na_value=np.nan)[: period.stop]
    relative = ~((values > 0).any(axis=0) & (values < 0).any(axis=0)) & (not levels)
    changes = relative_changes(values, base="current" if essay else "previous")
    inputs = np.where(relative, changes, values)
    if essay:
        scores = np.abs(essay_novelty(inputs[period], seed=seed))
    else:
        scores = NoveltyFilter(memory=memory).scores(inputs)[period]
    if not scores.any():
        raise ValueError(
            f"none of these {len(scores)} dates can be scored; a column must vary, and its first "
            f"{NoveltyFilter.warm_up} values only teach the filter"
        )
    return xr.Dataset(
        {
            "score": ("date", scores),
            "level": (("date", "column"), values[period]),
            "input": (("date", "column"), inputs[period]),
            "relative": ("column", relative),
        },
        {"date": table.index[period].tz_localize(None).to_numpy(), "column": list(map(str, table))},
        {"method": method, "memory": memory, "seed": seed},
    )


def most_novel(result: xr.Dataset, count: int = 10) -> xr.Dataset:
    """The dates of `novelty`'s result with the highest scores, the highest first."""
    count, scores = check_count(count, "the number of dates", 1), result.variables["score"].values
    dates = np.flatnonzero(scores > 0)
    if len(dates) > count:
        dates = np.flatnonzero(scores >= np.partition(scores[dates], -count)[-count])
    return result.isel(date=dates[np.argsort(-scores[dates], kind="stable")[:count]])


def _chosen(table: pd.DataFrame, columns: Sequence[str] | None) -> pd.DataFrame:
    table = table.select_dtypes("number")
    if columns is None:
        return table
    names = {str(name).casefold(): name for name in table} | {str(name): name for name in table}
    wanted = [columns] if isinstance(columns, str) else list(map(str, columns))
    for name in wanted:
        if name not in names and name.casefold() not in names:
            check_choice(name, "column", list(map(str, table)))
    return table[list(dict.fromkeys(names.get(name, names[name.casefold()]) for name in wanted))]


def _period(dates: pd.DatetimeIndex, start: str | None, end: str | None) -> slice:
    try:
        limits = [None if limit is None else str(limit) for limit in (start, end)]
        period = dates.slice_indexer(*limits)
    except TypeError, ValueError, KeyError:
        raise ValueError("write the start and the end as 1985, 1985-03 or 1985-03-31") from None
    if period.start >= period.stop:
        raise ValueError(
            f"no date lies in that period; they run from {dates.min()} to {dates.max()}"
        )
    return period
