"""Maximum-entropy fits against their data."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import cycle
from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from spinnet import maxent
from spinnet._checks import check_choice
from spinnet._seeds import Seed
from spinnet.maxent import Comparison, Fit
from spinnet.maxent.units import pairwise_part
from spinnet.plot.canvas import COLOURS, TEMPERATURE, as_label, axes_or_new, styles

SHEET_SIZE = (13.0, 6.8)
_MOMENTS = {
    "rates": r"rates $\langle x_i \rangle$",
    "pairs": r"pairs $\langle \delta x_i \delta x_j \rangle$",
    "triplets": r"triplets $\langle \delta x_i \delta x_j \delta x_k \rangle$",
}
_MOST_POINTS = 3000
Models = Comparison | Mapping[str, Comparison]


def fit_sheet(fit: Fit, figure: Figure | None = None, *, seed: Seed = None) -> Figure:
    """The verdict on a fit, with its moments, predictions, couplings and heat capacity.

    It samples a large model, by default with the fit's own seed. Panels that need its chains to mix
    say so if they do not.
    """
    _check(fit, Fit, "fit")
    if figure is None:
        from matplotlib import pyplot

        figure = pyplot.figure(figsize=SHEET_SIZE, dpi=110, layout="constrained")
    seed = fit.seed if seed is None else seed
    top, bottom = figure.subplots(2, 4)
    with _unless_stuck(top):
        comparison = maxent.compare(fit, seed=seed, threads=fit.threads)
        for kind, ax in zip(_MOMENTS, top, strict=False):
            moments(comparison, ax, kind=kind)
        activity(comparison, top[3])
    couplings(fit, bottom[0])
    learning_curve(fit, bottom[1])
    with _unless_stuck(bottom[2:3]):
        heat_capacity(maxent.heat_capacity(fit, seed=seed, threads=fit.threads), bottom[2])
    _write(str(fit), bottom[3])
    return figure


def moments(models: Models, ax: Axes | None = None, *, kind: str = "pairs") -> Axes:
    """Model against data, for one `Comparison` or several by name: "rates", "pairs", "triplets"."""
    ax = axes_or_new(ax)
    ax.set(xlabel="data", ylabel="model", title=_MOMENTS[check_choice(kind, "kind", _MOMENTS)])
    for (name, comparison), style in zip(_named(models).items(), styles(), strict=False):
        match = getattr(comparison, kind)
        data, model, error = (values[:: 1 + len(values) // _MOST_POINTS] for values in match)
        if np.isfinite(data).any():
            style.update(markersize=4 if len(data) < 200 else 2, capsize=0, alpha=0.6)
            ax.errorbar(data, model, error, linestyle="", label=as_label(name), **style)
    middle = sum(ax.get_xlim()) / 2
    ax.axline((middle, middle), slope=1, color="black", linewidth=0.6)
    ax.locator_params(nbins=4)
    if isinstance(models, Mapping):
        ax.legend()
    return ax


def activity(models: Models, ax: Axes | None = None) -> Axes:
    """P(K) of the number of active units, for one `Comparison` or several by name."""
    ax, named = axes_or_new(ax), _named(models)
    first = next(iter(named.values()))
    K, seen = np.arange(len(first.activity.data)), first.activity.data
    shown = seen > 0
    error = np.sqrt(seen[shown] * (1 - seen[shown]) / first.samples)
    ax.errorbar(K[shown], seen[shown], error, fmt="k.", label="data", zorder=3, linewidth=0.8)
    floor = max(0.1 / first.samples, 1e-9)
    for (name, comparison), colour in zip(named.items(), cycle(COLOURS), strict=False):
        _, model, error = comparison.activity
        shown = np.where(model > floor, model, np.nan)
        ax.plot(K, shown, color=colour, label=as_label(name))
        ax.fill_between(K, shown - error, shown + error, color=colour, alpha=0.3, linewidth=0)
    ax.set(xlabel="active units $K$", ylabel="$P(K)$", yscale="log")
    ax.set_ylim(bottom=max(floor, ax.get_ylim()[0]))
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    ax.legend()
    return ax


def couplings(fit: Fit, ax: Axes | None = None) -> Axes:
    """The matrix J. The few largest couplings saturate the colours."""
    _check(fit, Fit, "fit")
    ax, J = axes_or_new(ax), pairwise_part(fit.model).J
    limit = np.quantile(abs(J), 0.99) or 1
    image = ax.imshow(J, cmap="RdBu_r", vmin=-limit, vmax=limit, interpolation="nearest")
    ax.figure.colorbar(image, ax=ax, shrink=0.7)
    ax.set(xlabel="unit $j$", ylabel="unit $i$", title="couplings $J_{ij}$")
    ax.locator_params(integer=True, nbins=5)
    return ax


def learning_curve(fit: Fit, ax: Axes | None = None) -> Axes:
    """The residual z round by round, with the part of it that is sampling noise."""
    _check(fit, Fit, "fit")
    ax, curve = axes_or_new(ax), fit.curve
    ax.plot([fit.residual] if curve is None else curve.residual, ".-", label="residual")
    if curve is not None and curve.noise.any():
        ax.plot(curve.noise, color=COLOURS[1], linewidth=1, label="sampling noise")
    ax.axhline(1, color="black", linewidth=0.6, linestyle="--", label="the data's precision")
    ax.set(xlabel="round", ylabel="$z$", yscale="log")
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    ax.legend(fontsize="small")
    return ax


def heat_capacity(result: maxent.HeatCapacity, ax: Axes | None = None) -> Axes:
    """The result of `maxent.heat_capacity`, with a line at the fit's own T = 1."""
    _check(result, maxent.HeatCapacity, "heat_capacity")
    ax = axes_or_new(ax)
    ax.errorbar(*result, **next(styles()))
    ax.axvline(1, color="black", linewidth=0.6, linestyle="--")
    ax.set(xlabel=TEMPERATURE, ylabel="heat capacity $C$")
    return ax


@contextmanager
def _unless_stuck(axes: Iterable[Axes]) -> Iterator[None]:
    try:
        yield
    except maxent.NotMixedError:
        for ax in axes:
            _write("Not drawn: the model's chains do not mix.", ax)


def _check(result: object, kind: type, maker: str) -> None:
    if not isinstance(result, kind):
        found = type(result).__name__
        raise TypeError(f"expected the result of spinnet.maxent.{maker}, not {found}")


def _named(models: Models) -> Mapping[str, Comparison]:
    named = models if isinstance(models, Mapping) else {"model": models}
    if not named or not all(isinstance(one, Comparison) for one in named.values()):
        raise TypeError("expected the result of spinnet.maxent.compare, or a dict of them")
    return named


def _write(text: str, ax: Axes) -> None:
    lines = "\n\n".join(fill(line, 38) for line in text.splitlines())
    ax.text(0, 1, lines, va="top", size="small", in_layout=False)
    ax.set_axis_off()
