"""A `cached_property` that is safe to fork, and pickles that leave it out."""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVar

Value = TypeVar("Value")


class cached_property(functools.cached_property[Value]):
    """Without the lock that Python 3.11 shares among all instances, and 3.12 dropped.

    It makes threads build their models in turn, and a child forked meanwhile waits for it forever.
    """

    def __init__(self, function: Callable[[Any], Value]) -> None:
        super().__init__(function)
        self.lock = nullcontext()


def without_caches(thing: object) -> dict[str, Any]:
    """A `__getstate__` that leaves out what the copy can work out again."""
    return {
        name: value
        for name, value in vars(thing).items()
        if not isinstance(getattr(type(thing), name, None), cached_property)
    }
