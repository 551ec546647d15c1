"""The one way in which loops are compiled."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core import event


def compiled(function: Callable[..., Any]) -> Any:
    """Compile on first call, keep the result on disk, and run without the GIL.

    Never `parallel=True`: two browser sessions calling such a kernel abort the process. Sums may
    be reordered so that they vectorise, but NaN and infinity keep their meaning.
    """
    return numba.njit(
        function, cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"}
    )


class _Watch(event.Listener):
    """Counts compilations under way. Loading from the disk cache is not one."""

    running = 0
    announce: Callable[[], Any] | None = None

    def on_start(self, _: event.Event) -> None:
        self.running += 1
        announce, self.announce = self.announce, None
        if announce:
            announce()

    def on_end(self, _: event.Event) -> None:
        self.running -= 1


_watch = _Watch()
event.register("numba:compile", _watch)

COMPILING = "Compiling the fast code for this machine. This happens once; later starts reuse it."


def on_first_compile(announce: Callable[[], Any]) -> None:
    _watch.announce = announce


def compiling() -> bool:
    return _watch.running > 0
