"""Novelty of the Dow, 1985 to 1992: by the filter and by the essay's network."""

from matplotlib import pyplot

import spinnet as sn
from settings import FIGURES, data

dow = sn.io.read_series(data("djia_yahoo_1928_2006.csv"))
choice = {"columns": ["Open", "Close", "Volume"], "start": "1985", "end": "1992", "seed": 1}

figure, (top, *axes) = pyplot.subplots(
    3, figsize=(9, 7.5), dpi=110, sharex=True, layout="constrained"
)
top.plot(dow["Close"]["1985":"1992"], "k", lw=0.8)
top.set_ylabel("close")
for ax, method, title in zip(
    axes, ["filter", "essay"], ["NoveltyFilter", "The essay's network"], strict=True
):
    result = sn.studies.novelty(dow, method=method, **choice)
    rank = int((result["score"] >= result["score"].sel(date="1987-10-19")).sum())
    sn.plot.novelty(result, ax)
    ax.set_title(f"{title}: 19 October 1987 ranks {rank:,} of {result.sizes['date']:,}")
    ax.label_outer()
figure.savefig(FIGURES / "novelty.png")
