"""Stored patterns, cues and what the network made of them."""

import math

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from spinnet.plot.canvas import COLOURS, axes_or_new, check_result

MOST_CUES = 12
_GAP, _CAPTION = 0.08, 0.28  # in widths of a picture
_LONGEST_NAME = 12


def recall(
    result: xr.Dataset, ax: Axes | None = None, *, shape: tuple[int, int] | None = None
) -> Axes:
    """Stored, cue and recalled pictures of `studies.recall`, for its first twelve cues.

    `shape` is a picture's (height, width): by default `result.attrs["shape"]`, or nearly square.
    A "name" coordinate along "pattern" labels the columns.
    """
    check_result(result, "recall", "stored", "start", "recalled")
    n = result.sizes["spin"]
    height, width = shape or result.attrs.get("shape") or _nearly_square(n)
    if not (height - 1) * width < n <= height * width:
        raise ValueError(f"{n} spins do not make a picture of {height} × {width}")
    count, tall = min(result.sizes["cue"], MOST_CUES), height / width
    ax = axes_or_new(ax, (1.2 + max(count, 2), 0.5 + 3 * (min(tall, 2) + _CAPTION)))
    for column in range(count):
        cue = result.isel(cue=column)
        stored = result["stored"].sel(pattern=int(cue["target"]))
        name = str(stored.coords.get("name", stored["pattern"]).item())
        panels = [
            (stored, name if len(name) <= _LONGEST_NAME else f"…{name[1 - _LONGEST_NAME :]}"),
            (cue["start"], f"m = {float(cue['start_overlap']):.3f}"),
            (cue["recalled"], f"m = {float(cue['recalled_overlap']):.3f}"),
        ]
        for row, (spins, caption) in enumerate(panels):
            left, top = column * (1 + _GAP), row * (tall + _CAPTION)
            pixels = np.pad(spins.values, (0, height * width - n)).reshape(height, width)
            extent = left, left + 1, top + tall, top
            ax.imshow(pixels, cmap="gray", vmin=-1, vmax=1.2, extent=extent)  # white needs an edge
            ax.text(left + 0.5, top - 0.04, caption, ha="center", size="small", parse_math=False)
    ax.set_yticks(np.arange(3) * (tall + _CAPTION) + tall / 2, ["stored", "cue", "recalled"])
    ax.set(xlim=(-_GAP, count * (1 + _GAP)), ylim=(3 * tall + 2.2 * _CAPTION, -_CAPTION), xticks=[])
    ax.tick_params(length=0)
    ax.set_frame_on(False)
    return ax


def energy(result: xr.Dataset, ax: Axes | None = None) -> Axes:
    """The energy of each cue of `studies.recall`, sweep by sweep."""
    check_result(result, "recall", "energy_per_spin")
    ax = axes_or_new(ax)
    ax.plot(result["sweep"], result["energy_per_spin"], color=COLOURS[0], alpha=0.6, linewidth=1)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(xlabel="sweeps", ylabel="energy per spin $E/n$")
    return ax


def _nearly_square(n: int) -> tuple[int, int]:
    width = math.isqrt(n - 1) + 1
    return -(-n // width), width
