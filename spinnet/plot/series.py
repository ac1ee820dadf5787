"""The novelty of a dated series."""

import pandas as pd
import xarray as xr
from matplotlib.axes import Axes

from spinnet.plot.canvas import COLOURS, axes_or_new, check_result
from spinnet.studies import most_novel

_CROWDED = 0.08, 0.05  # the width and the height of a label, as fractions of the axes


def novelty(result: xr.Dataset, ax: Axes | None = None, *, top: int = 5) -> Axes:
    """The score against the date, with the `top` dates marked, and named where there is room."""
    check_result(result, "novelty", "score", "input")
    ax, best = axes_or_new(ax, (9, 4)), most_novel(result, top)
    dates, highest = result["date"].values, float(result["score"].max())
    ax.plot(dates, result["score"], color=COLOURS[0], linewidth=0.6)
    ax.plot(best["date"], best["score"], "o", color=COLOURS[1], markersize=4)
    named: list[tuple[float, float]] = []
    labels = pd.DatetimeIndex(best["date"].values).astype(str)
    for date, score, label in zip(best["date"].values, best["score"].values, labels, strict=True):
        x, y = dates.searchsorted(date) / len(dates), score / highest
        if all(abs(x - u) > _CROWDED[0] or abs(y - v) > _CROWDED[1] for u, v in named):
            side, offset = ("right", -5) if x > 0.8 else ("left", 5)
            ax.annotate(
                label, (date, score), (offset, 0), textcoords="offset points", ha=side, size=8
            )
            named.append((x, y))
    essay = result.attrs.get("method") == "essay"
    ax.set(xlabel="date", ylabel="|mean output|" if essay else "novelty $|y|$")
    ax.set_ylim(0, 1.1 * highest)
    ax.set_title(", ".join(result["column"].values)[:90], parse_math=False, size=10)
    return ax
