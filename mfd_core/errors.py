"""The exceptions and the warning that the library raises on purpose."""

import contextlib
import inspect
import warnings
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import Any


class InputError(ValueError):
    """Something that the user can fix: a file, a graph or an argument.

    Parameters:
        args: The message, which names the cause.

    Example:
        >>> try:
        ...     mfd.read_graphs("absent.csv")
        ... except mfd.InputError as error:
        ...     print(error)
        absent.csv: there is no such file or folder.
    """


class Cancelled(Exception):
    """The progress callback asked to stop.

    Parameters:
        partial: What was finished, or None. It is kept under this name.

    Example:
        >>> try:
        ...     mfd.find(graphs, "1-2-3-1", progress=lambda event: True)
        ... except mfd.Cancelled as stop:
        ...     print(stop)
        The computation was cancelled.
    """

    def __init__(self, partial: Any = None) -> None:
        super().__init__("The computation was cancelled.")
        self.partial = partial


class Caveat(UserWarning):
    """A result was computed, but there is something to know before trusting it."""


_collected: ContextVar[list[str] | None] = ContextVar("caveats", default=None)


def warn(caveats: Iterable[str]) -> None:
    """Warn at the line that called the library, however deep inside it this is."""
    if (collected := _collected.get()) is not None:
        collected += [caveat for caveat in caveats if caveat not in collected]
        return
    for caveat in caveats:
        frame, level = inspect.currentframe(), 1
        while frame and frame.f_globals.get("__name__", "").startswith("mfd_core."):
            frame, level = frame.f_back, level + 1
        warnings.warn(caveat, Caveat, stacklevel=level)


@contextlib.contextmanager
def collecting_caveats() -> Iterator[list[str]]:
    """Gather this thread's caveats in a list, for a page or a report, instead of warning."""
    collected: list[str] = []
    token = _collected.set(collected)
    try:
        yield collected
    finally:
        _collected.reset(token)
