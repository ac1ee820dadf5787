"""Pickles that leave out the cached properties."""

from functools import cached_property
from typing import Any


def without_caches(thing: object) -> dict[str, Any]:
    """A `__getstate__` that leaves out what the copy can work out again."""
    return {
        name: value
        for name, value in vars(thing).items()
        if not isinstance(getattr(type(thing), name, None), cached_property)
    }
