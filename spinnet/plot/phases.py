"""The phase diagram and its cuts, with the replica-symmetric theory where that applies."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from spinnet._checks import check_choice
from spinnet.plot.canvas import (
    LOAD,
    TEMPERATURE,
    as_label,
    axes_or_new,
    check_result,
    draw_boundary,
    draw_map,
    finite_part,
    has_theory,
    styles,
    with_axes,
)
from spinnet.studies.scanning import mean_and_error
from spinnet.theory import hopfield as theory

_USUAL = {"rule": "hebb", "patterns": "random", "graph": "complete"}
_QUANTITIES = {"overlap": "overlap $m$", "q": "Edwards-Anderson $q$"}


def phase_diagram(result: xr.Dataset, ax: Axes | None = None, *, show: str = "overlap") -> Axes:
    """A map of "overlap" or "q" from `studies.phase_diagram`, under the mean-field lines."""
    check_result(result, "phase_diagram", check_choice(show, "quantity", _QUANTITIES))
    ax = axes_or_new(ax)
    draw_map(ax, result[show], "alpha", _QUANTITIES[show])
    if has_theory(result):
        _draw_boundaries(ax, ax.get_xlim()[1])
    ax.set_xlabel(LOAD)
    if "n" in result.attrs:
        named = {key: result.attrs.get(key, usual) for key, usual in _USUAL.items()}
        unusual = [as_label(name) for key, name in named.items() if name != _USUAL[key]]
        ax.set_title(", ".join([f"$n$ = {result.attrs['n']:,}", *unusual]), wrap=True)
    return ax


def overlap(result: xr.Dataset, ax: Axes | None = None) -> Axes:
    """m(T) at each load of `studies.phase_diagram`, with theory as lines."""
    check_result(result, "phase_diagram", "overlap")
    ax = axes_or_new(ax)
    values = finite_part(with_axes(result["overlap"], "alpha", "temperature", "sample"))
    T = values["temperature"].values
    line = "none" if has_theory(result) else "solid"
    fine = np.linspace(T[0], T[-1], 600)
    for curve, style in zip(values, styles(), strict=False):
        alpha = float(curve["alpha"])
        label = rf"$\alpha$ = {alpha:.3g}"
        ax.errorbar(T, *mean_and_error(curve), linestyle=line, label=label, **style)
        if has_theory(result):
            ax.plot(fine, theory.overlap(alpha, fine), color=style["color"], linewidth=1)
    ax.set(xlabel=TEMPERATURE, ylabel=_QUANTITIES["overlap"])
    ax.legend(title="lines: theory" if has_theory(result) else None)
    return ax


def capacity(result: xr.Dataset, ax: Axes | None = None) -> Axes:
    """α_c(T) from `studies.capacity`: each n, the extrapolation, and theory."""
    check_result(result, "capacity", "alpha_c", "alpha_c_error")
    ax = axes_or_new(ax)
    values, errors = (
        with_axes(result[k], "n", "temperature") for k in ("alpha_c", "alpha_c_error")
    )
    labels = [f"$n$ = {n:,}" for n in values["n"].values]
    curves = list(zip(labels, values, errors, strict=True))
    if "alpha_c_infinite" in result:
        limit = (with_axes(result[f"alpha_c_infinite{k}"], "temperature") for k in ("", "_error"))
        curves.append((r"$n \to \infty$", next(limit), next(limit)))
    if has_theory(result):
        T = np.linspace(0, 1, 200)
        ax.plot(T, theory.capacity(T), color="black", linewidth=1, label="replica-symmetric theory")
    line = "none" if has_theory(result) else "solid"
    for (label, value, error), style in zip(curves, styles(), strict=False):
        ax.errorbar(value["temperature"], value, error, linestyle=line, label=label, **style)
    ax.set(xlabel=TEMPERATURE, ylabel=r"capacity $\alpha_c$", ylim=(0, None))
    ax.legend()
    return ax


def _draw_boundaries(ax: Axes, largest_load: float) -> None:
    T, alpha = np.linspace(0, 1, 150), largest_load * np.linspace(0, 1, 150) ** 2
    lines = [
        (alpha, theory.glass_temperature(alpha), "dotted", "$T_g$: spin glass below"),
        (theory.capacity(T), T, "solid", r"$\alpha_c$: memories exist"),
        (theory.global_capacity(T), T, "dashed", r"$\alpha_M$: they are lowest"),
    ]
    for line in lines:
        draw_boundary(ax, *line)
    ax.legend(title="mean-field theory", loc="center right", fontsize="small", framealpha=0.9)
