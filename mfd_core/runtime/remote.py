"""Sending blocks of work to the joblib backend that the caller chose, such as Dask."""

import contextlib
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Any

import joblib
from joblib.parallel import get_active_backend

from mfd_core.errors import InputError
from mfd_core.runtime.extras import install_command


class Parcel:
    """What all blocks share, in a wrapper that Dask does not look into."""

    def __init__(self, function: Callable[..., Any], shared: tuple[Any, ...]) -> None:
        self.function, self.shared = function, shared


def backend_chosen() -> bool:
    """Whether a joblib context names a backend other than threads."""
    backend, _ = get_active_backend(prefer="threads")
    return not getattr(backend, "supports_sharedmem", False)


def each(
    function: Callable[..., Any], blocks: Sequence[Any], shared: tuple[Any, ...], n_jobs: int | None
) -> Generator[tuple[int, Any], None, None]:
    parcel: Any = Parcel(function, shared)
    if client := getattr(get_active_backend()[0], "client", None):
        # As a task's result, the parcel reaches each worker once, unless Dask's memory manager
        # drops an idle copy. Unlike data that joblib would scatter, the scheduler can make it
        # again when the worker that held it dies.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            parcel = client.submit(_deliver, parcel, pure=False)
    parallel = joblib.Parallel(n_jobs or -1, return_as="generator_unordered")
    yield from parallel(joblib.delayed(_run)(parcel, i, block) for i, block in enumerate(blocks))


def _deliver(parcel: Parcel) -> Parcel:
    return parcel


def _run(parcel: Parcel, i: int, block: Any) -> tuple[int, Any]:
    return i, parcel.function(*parcel.shared, block)


@contextlib.contextmanager
def on_scheduler(address: str | None) -> Iterator[None]:
    """Run the enclosed calls on the Dask cluster at `address`, or here if there is none."""
    if address is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError(f"A scheduler needs Dask. Run: {install_command('dask')}") from None
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    with client, joblib.parallel_config(backend="dask"):
        yield
