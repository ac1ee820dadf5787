"""The rows, a file for each topic. Round sizes are those that a target names."""

import pkgutil
from importlib import import_module

import scipy.linalg  # noqa: F401 (its BLAS must be loaded before threads are limited)

from harness import ROWS, Row


def load() -> list[Row]:
    for topic in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{topic.name}")
    return ROWS
