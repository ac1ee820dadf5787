"""A signed network, drawn as its two camps."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from spinnet.frustration import Balance, Index
from spinnet.frustration.bonds import signed_bonds
from spinnet.models import Ising
from spinnet.plot.canvas import COLOURS, axes_or_new

MOST_NAMES = 80
MOST_LINES = 2000  # of each kind; more would only blacken the picture
_LONGEST_NAME = 20
_GAP = 0.16  # the share of the circle that parts the camps


def camps(
    model: Ising,
    result: Index | Balance,
    ax: Axes | None = None,
    *,
    names: Sequence[object] | None = None,
) -> Axes:
    """The two camps of `frustration.index` or `frustration.balance`, facing each other on a circle.

    The unsatisfied bonds are drawn heavy. `names` label the spins, if there are at most 80.
    """
    bonds = signed_bonds(model, "camps")
    if not isinstance(result, Index | Balance) or result.state is None:
        raise ValueError("expected two camps: the result of spinnet.frustration.index(model)")
    labels = range(model.n) if names is None else names
    if not len(result.state) == len(labels) == model.n:
        raise ValueError(
            f"the model has {model.n:,} spins, the result {len(result.state):,} and names "
            f"{len(labels):,}; they must belong together"
        )
    ax, broken = axes_or_new(ax, (6.4, 7.4)), bonds.unsatisfied(result.state)
    shown = np.flatnonzero(bonds.strengths()) if model.n > MOST_NAMES else np.arange(model.n)
    angles = np.zeros(model.n)
    angles[shown] = _angles(result.state[shown] > 0)
    points = np.column_stack([np.cos(angles), np.sin(angles)])

    for heavy, verdict in (False, "satisfied"), (True, "unsatisfied"):
        for sign, word, colour, dashes in (1, "positive", 0, "-"), (-1, "negative", 1, "--"):
            kind = bonds.only((broken == heavy) & (sign == bonds.J))
            _draw_bonds(
                ax, points[np.column_stack([kind.i, kind.j])], f"{word}, {verdict}", heavy,
                color=COLOURS[colour], linestyle=dashes,
            )  # fmt: skip
    size = np.clip(4000 / max(len(shown), 1), 2, 70)
    faces = np.where(result.state[shown] > 0, "black", "white")
    ax.scatter(
        points[shown, 0],
        points[shown, 1],
        s=size,
        c=faces,
        edgecolors="black",
        linewidths=size / 70,
        zorder=3,
    )
    texts = (
        [_shortened(str(labels[int(spin)])) for spin in shown] if len(shown) <= MOST_NAMES else []
    )
    upright = len(texts) < 30 and all(len(text) <= 3 for text in texts)
    for text, spin in zip(texts, shown, strict=False):
        _draw_name(ax, text, angles[spin], upright)

    reach = 1.15 + 0.035 * max(map(len, texts), default=0)
    title = f"{broken.sum():,} of {len(bonds):,} bonds unsatisfied"
    if isinstance(result, Index):
        bound = f"at least {result.lower_bound:,} must be"
        title += f" ({'the fewest possible' if result.proven else bound})"
    ax.set(xlim=(-reach, reach), ylim=(-reach - 0.2, reach), aspect="equal", title=title)
    ax.set_axis_off()
    if len(bonds):
        for line in ax.legend(loc="lower center", ncols=2, frameon=False).get_lines():
            line.set_alpha(1)
    return ax


def _angles(up: np.ndarray) -> np.ndarray:
    """The first camp goes on the left, and each is listed from the top down."""
    angles, spacing = np.empty(len(up)), 2 * np.pi * (1 - _GAP) / max(len(up), 1)
    for camp, middle, turn in (up, np.pi, 1), (~up, 0, -1):
        angles[camp] = middle + turn * spacing * (np.arange(camp.sum()) - (camp.sum() - 1) / 2)
    return angles


def _draw_bonds(ax: Axes, ends: np.ndarray, label: str, heavy: bool, **style: Any) -> None:
    if len(ends):
        lines = np.random.default_rng(0).permutation(ends)[:MOST_LINES]
        crowding = min((40 / len(lines)) ** 0.4, 1)
        style.update(
            linewidth=(2.6 if heavy else 0.9) * crowding, alpha=(0.5 + heavy / 2) * crowding
        )
        drawn = f", {len(lines):,} drawn" if len(lines) < len(ends) else ""
        ax.add_collection(
            LineCollection(list(lines), label=f"{label} ({len(ends):,}{drawn})", **style)
        )


def _draw_name(ax: Axes, text: str, angle: float, upright: bool) -> None:
    x, y = np.cos(angle), np.sin(angle)
    place: dict[str, Any] = {"ha": "center"}
    if not upright:
        rotation = np.degrees(angle) + 180 * (x < 0)
        place = {"ha": "right" if x < 0 else "left", "rotation": rotation, "size": "small"}
    radius = 1.11 if upright else 1.06
    ax.text(
        radius * x, radius * y, text, va="center", rotation_mode="anchor", parse_math=False, **place
    )


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
