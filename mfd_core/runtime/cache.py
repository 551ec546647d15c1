"""A process-wide cache of results, keyed by content and bounded in bytes.

Keys hold digests of the inputs, so two users share an entry only if they hold the same data.
Values are shared between callers, who must not change them.
"""

import dataclasses
import os
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

MAX_BYTES = int(float(os.environ.get("MFD_CACHE_MB", "1024")) * 2**20)

_entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
_lock = threading.Lock()
_held = 0


def remember(key: Hashable, compute: Callable[[], T]) -> T:
    """The value stored under `key`, computed if absent. The least recently used go first."""
    global _held
    with _lock:
        if key in _entries:
            _entries.move_to_end(key)
            return _entries[key][0]
    value = compute()
    size = size_of(value) + 512
    with _lock:
        if size <= MAX_BYTES and key not in _entries:
            _entries[key] = value, size
            _held += size
            while _held > MAX_BYTES:
                _held -= _entries.popitem(last=False)[1][1]
    return value


def clear() -> None:
    global _held
    with _lock:
        _entries.clear()
        _held = 0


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
