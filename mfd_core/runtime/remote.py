"""Sending blocks of work to the joblib backend that the caller chose."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import joblib
from joblib.parallel import get_active_backend


def backend_chosen() -> bool:
    """Whether a joblib context names a backend other than threads."""
    backend, _ = get_active_backend(prefer="threads")
    return not getattr(backend, "supports_sharedmem", False)


def each(
    function: Callable[..., Any], blocks: Sequence[Any], shared: tuple[Any, ...], n_jobs: int | None
) -> Iterator[tuple[int, Any]]:
    parallel = joblib.Parallel(n_jobs=n_jobs or -1, return_as="generator_unordered")
    yield from parallel(
        joblib.delayed(_numbered)(i, function, shared, block) for i, block in enumerate(blocks)
    )


def _numbered(
    i: int, function: Callable[..., Any], shared: tuple[Any, ...], block: Any
) -> tuple[int, Any]:
    return i, function(*shared, block)
