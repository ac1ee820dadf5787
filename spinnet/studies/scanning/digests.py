"""Any value as a short text, which is the same in every process and under every NumPy."""

from collections.abc import Iterator
from hashlib import blake2b
from numbers import Number
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from scipy import sparse

from spinnet.studies.axes import label

CODE = FunctionType, type, ModuleType
_LONGEST = 200


def summarise(value: Any, code: list[Any]) -> str:
    """The functions, classes and modules in it count only by name, and are added to `code`."""
    if isinstance(value, np.generic | np.ndarray) and value.size < _LONGEST:
        value = value.tolist()
    if _is_plain(value) and len(text := label(value)) <= _LONGEST:
        return text
    digest = blake2b(digest_size=6)
    for token in _tokens(value, code):
        digest.update(f"{token},".encode(errors="replace"))
    return f"{type(value).__name__} #{digest.hexdigest()}"


def _is_plain(value: Any, depth: int = 3) -> bool:
    if depth and type(value) in (list, tuple, dict) and len(value) < _LONGEST:
        parts = value.items() if isinstance(value, dict) else value
        return all(_is_plain(part, depth - 1) for part in parts)
    return value is None or type(value) in (bool, int, float, str)


def _tokens(root: Any, code: list[Any]) -> Iterator[object]:
    waiting, seen = [root], dict[int, tuple[int, Any]]()  # it holds them, so that no id is reused
    while waiting:
        value = waiting.pop()
        if isinstance(value, Number | str | bytes | None):
            yield label(value.item() if isinstance(value, np.generic) else value)
        elif isinstance(value, CODE):
            code.append(value)
            yield value.__name__
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
            yield value.dtype.str, value.shape, blake2b(value.ravel().view("u1").data).hexdigest()
        elif type(value) in (set, frozenset):
            yield sorted(text for item in value if " at 0x" not in (text := repr(item)))
        elif id(value) in seen:
            yield "again", seen[id(value)][0]
        else:
            seen[id(value)] = len(seen), value
            yield type(value).__name__
            waiting += reversed(_parts(value))


def _parts(value: Any) -> list[Any]:
    if sparse.issparse(value):
        rows = value.tocsr()
        return [rows.shape, rows.data, rows.indices.astype(int), rows.indptr.astype(int)]
    if type(value) in (list, tuple, dict):
        return [len(value), *(value.items() if isinstance(value, dict) else value)]
    if wrapped := getattr(value, "__dict__", {}).get("__wrapped__"):  # by Numba, or a cache
        return [wrapped]
    try:
        recipe = value.__reduce_ex__(4)
    except Exception:  # a lock or an open file says nothing about the numbers
        return []
    return [list(part) if isinstance(part, Iterator) else part for part in recipe]
