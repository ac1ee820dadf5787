"""What all plots share."""

from collections.abc import Iterable, Iterator
from itertools import cycle
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes

from spinnet.studies.scanning import mean_and_error

# Okabe and Ito's colours, with markers, so that curves differ under colour blindness and in print.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555")
_MARKERS = "os^Dv<>P"
_SYMBOLS = {"alpha": r"$\alpha$", "temperature": "$T$", "p": "$p$", "L": "$L$", "n": "$n$"}
LOAD = r"load $\alpha = p/n$"
TEMPERATURE = "temperature $T$"


def axes_or_new(ax: Axes | None, size: tuple[float, float] = (6.4, 4.8)) -> Axes:
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(figsize=size, dpi=130, layout="constrained")[1]


def styles() -> Iterator[dict[str, Any]]:
    """Options of `errorbar` for one curve after another."""
    for colour, marker in zip(cycle(COLOURS), cycle(_MARKERS)):
        yield {"color": colour, "marker": marker, "markersize": 4, "capsize": 2, "linewidth": 1}


def check_result(result: object, study: str, *variables: str) -> xr.Dataset:
    if not isinstance(result, xr.Dataset) or any(name not in result for name in variables):
        raise ValueError(
            f"expected the result of spinnet.studies.{study}: a Dataset with {', '.join(variables)}"
        )
    return result


def with_axes(values: xr.DataArray, *names: str, sort: Iterable[str] = ()) -> xr.DataArray:
    """The values on these axes, in rising order, even after `.sel` or `.mean` has removed one."""
    missing = [name for name in names if name not in values.dims]
    values = values.expand_dims(missing).transpose(*names)
    return values.sortby([name for name in sort or names if name in values.coords])


def draw_curves(ax: Axes, values: xr.DataArray, x: str) -> None:
    """Means over "sample" against the axis `x`, with a curve for each point of the other axes."""
    others = [str(name) for name in values.dims if name not in (x, "sample")]
    mean, error = mean_and_error(with_axes(values, *others, x, "sample", sort=[x]))
    style = styles()
    for place in np.ndindex(mean.shape[:-1]):
        point = {name: mean[name].values[k] for name, k in zip(others, place, strict=True)}
        varying = {name: value for name, value in point.items() if mean.sizes[name] > 1} or point
        label = ", ".join(_describe(name, value) for name, value in varying.items())
        ax.errorbar(mean[x], mean[place], error[place], label=label, **next(style))


def _describe(name: str, value: Any) -> str:
    if isinstance(value, str):
        return value.replace("$", r"\$")
    return f"{_SYMBOLS.get(name, name)} = {value:g}"


def has_theory(result: xr.Dataset) -> bool:
    return result.attrs.get("theory") == "hopfield"
