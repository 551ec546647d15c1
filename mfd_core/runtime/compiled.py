"""The one way in which loops are compiled."""

import contextlib
import functools
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core import event

from mfd_core.runtime import uncompiled
from mfd_core.runtime.digest import digest_of

PACKAGE = Path(__file__).resolve().parents[1]
NUMERICAL = ("runtime", "graphs", "spectral", "learn", "method")
_config: Any = numba.config
_choosing = threading.Lock()
_background = ContextVar("background", default=False)


def compiled(function: Callable[..., Any]) -> Any:
    """Compile on first call, keep the result on disk if possible, and run without the GIL.

    Never `parallel=True`: two browser sessions calling such a kernel abort the process. Sums may
    be reordered so that they vectorise, but NaN and infinity keep their meaning.
    """
    options: dict[str, Any] = {
        "nogil": True,
        "error_model": "numpy",
        "fastmath": {"reassoc", "contract"},
    }
    with _choosing:
        folder, usual = cache_folder(), _config.CACHE_DIR
        # Numba reads this setting as it decorates, so other packages keep their own folder.
        _config.CACHE_DIR = str(folder or "")
        try:
            return uncompiled.allow(numba.njit(function, cache=folder is not None, **options))
        finally:
            _config.CACHE_DIR = usual


@functools.cache
def cache_folder() -> Path | None:
    """Where compiled code is kept, or None if no place can be written to.

    Numba notices a change only in the file of the function that was called, not in what that
    function calls. So the folder is named after all the files that compiled code can draw on.
    """
    sources = sorted(path for name in NUMERICAL for path in (PACKAGE / name).rglob("*.py"))
    version = digest_of(np.frombuffer(b"".join(path.read_bytes() for path in sources), np.uint8))
    places = PACKAGE / "__pycache__", platformdirs.user_cache_path("mfd-explorer", False)
    for place in filter(None, (_config.CACHE_DIR, *places)):
        folder = Path(place, f"compiled-{version}")
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    return None


class _Watch(event.Listener):
    """Counts compilations under way. Loading from the disk cache is not one."""

    running = begun = 0
    announce: Callable[[], Any] | None = None

    def on_start(self, _: event.Event) -> None:
        self.running += not _background.get()
        self.begun += not _background.get()
        announce, self.announce = self.announce, None
        if announce:
            announce()

    def on_end(self, _: event.Event) -> None:
        self.running -= not _background.get()


_watch = _Watch()
event.register("numba:compile", _watch)


def compiling_in_words() -> str:
    if cache_folder() is None:
        return (
            "Compiling the fast code, as at every start. To keep it, set NUMBA_CACHE_DIR to a "
            "folder that can be written to."
        )
    return "Compiling the fast code for this machine. This happens once; later starts reuse it."


def on_first_compile(announce: Callable[[], Any]) -> None:
    _watch.announce = announce


@contextlib.contextmanager
def in_background() -> Iterator[None]:
    """No one waits for what is compiled here, so it does not count as `compiling`."""
    token = _background.set(True)
    try:
        yield
    finally:
        _background.reset(token)


def compiling() -> bool:
    return _watch.running > 0


def compilations() -> int:
    """How many have begun so far. Work during which this grows was slower than it will be."""
    return _watch.begun
