"""A process-wide cache of results, keyed by content and bounded in bytes.

Keys hold digests of the inputs, so two users share an entry only if they hold the same data.
Values are shared between callers, who must not change them.
"""

import dataclasses
import os
import sys
import threading
from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache

from mfd_core.runtime.uncompiled import is_provisional

T = TypeVar("T")

MAX_BYTES = int(float(os.environ.get("MFD_CACHE_MB", "1024")) * 2**20)

_entries: LRUCache = LRUCache(MAX_BYTES, getsizeof=lambda entry: entry[1])
_lock = threading.Lock()


def remember(key: Hashable, compute: Callable[[], T]) -> T:
    """The value stored under `key`, computed if absent. The least recently used go first."""
    with _lock:
        if key in _entries:
            return _entries[key][0]
    value = compute()
    size = size_of(value) + 512
    if size <= _entries.maxsize and not is_provisional():
        with _lock:
            _entries[key] = value, size
    return value


def own(array: np.ndarray) -> np.ndarray:
    """A remembered array for the caller to change. One too large to be held needs no copy."""
    return array if size_of(array) > _entries.maxsize else array.copy()


def shrink() -> None:
    """Keep only the latest results, up to a quarter of the bound, as when other data is opened."""
    with _lock:
        while _entries.currsize > _entries.maxsize / 4:
            _entries.popitem()


def clear() -> None:
    with _lock:
        _entries.clear()


def size_of(value: Any) -> int:
    """Roughly the bytes that `value` keeps alive."""
    if isinstance(value, np.ndarray):
        return value.nbytes * (8 if value.dtype == object else 1)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return sum(size_of(getattr(value, field.name)) for field in dataclasses.fields(value))
    if isinstance(value, Mapping):
        return sys.getsizeof(value) + sum(map(size_of, value.values()))
    if isinstance(value, list | tuple):
        return sys.getsizeof(value) + sum(map(size_of, value))
    if hasattr(value, "indptr"):
        return size_of((value.data, value.indices, value.indptr))
    return sys.getsizeof(value)
