"""Checks of the generators' arguments."""

from typing import Any

import numpy as np

from spinnet._checks import check_count


def check_counts(values: Any, name: str) -> list[int]:
    """One or more whole numbers, each at least 1."""
    if np.ndim(values) == 0:
        return [check_count(values, name, 1)]
    if len(values) == 0:
        raise ValueError(f"{name} must hold at least one number")
    return [check_count(value, f"{name}[{k}]", 1) for k, value in enumerate(values)]


def equal_share(nodes: int, parts: int, name: str) -> int:
    """The size of each of `parts` equal groups."""
    if nodes % parts:
        below = nodes // parts * parts
        sizes = " or ".join(f"{size:,}" for size in (below, below + parts) if size)
        raise ValueError(
            f"{parts:,} {name} do not divide {nodes:,} nodes equally; that needs a multiple of "
            f"{parts:,}, such as {sizes}"
        )
    return nodes // parts
