"""Running kernels as plain Python, for a first picture that need not wait for the compiler.

Compiled sums are reordered, so the last digits differ. What is found this way is therefore only
shown until the compiled result is there, and is never kept.
"""

import functools
import time
import types
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numba.core.dispatcher import Dispatcher, OmittedArg

T = TypeVar("T")
Function = Callable[..., Any]
#: After so many seconds of plain Python no further kernel is begun: compiling is then no slower.
PATIENCE = 4.0


@dataclass
class _Attempt:
    #: When the first kernel ran uncompiled.
    since: float | None = None


_attempt: ContextVar[_Attempt | None] = ContextVar("attempt", default=None)
_stand_ins: dict[Function, Function] = {}


def attempt(compute: Callable[[], T]) -> T | None:
    """`compute()` with nothing compiled for it on this thread, or None if that cannot be done."""
    token = _attempt.set(_Attempt())
    try:
        return compute()
    except (NotImplementedError, TimeoutError):  # The first is what `lanes` raise in plain Python.
        return None
    finally:
        _attempt.reset(token)


def is_provisional() -> bool:
    """Whether what this thread computes may rest on a kernel that ran uncompiled."""
    return (state := _attempt.get()) is not None and state.since is not None


def stands_in_for(kernel: Any) -> Callable[[Function], Function]:
    """Use the decorated function in an `attempt`, where the kernel's own source is too slow."""
    return functools.partial(_stand_ins.setdefault, kernel.py_func)


def allow(kernel: Any) -> Any:
    """Numba asks `_compile_for_args` what to call only when it has no code, so this is free."""
    compile_for = kernel._compile_for_args

    def choose(*arguments: Any, **keywords: Any) -> Function:
        state = _attempt.get()
        if state is None or (state.since is None and _is_on_disk(kernel)):
            return compile_for(*arguments, **keywords)
        state.since = state.since or time.monotonic()
        if time.monotonic() - state.since > PATIENCE:
            raise TimeoutError
        return functools.partial(_call, _stand_ins.get(kernel.py_func) or plain(kernel))

    kernel._compile_for_args = choose
    return kernel


def _call(function: Function, *arguments: Any) -> Any:
    with np.errstate(all="ignore"):  # Compiled code wraps and divides by zero without a word.
        return function(*(x.value if isinstance(x, OmittedArg) else x for x in arguments))


def _is_on_disk(kernel: Any) -> bool:
    folder, module = kernel.stats.cache_path, Path(kernel.py_func.__code__.co_filename).stem
    return bool(folder) and any(Path(folder).glob(f"{module}.{kernel.__name__}-*.nbi"))


@functools.cache
def plain(kernel: Any) -> Function:
    """The kernel's own source, calling the source of other kernels in turn."""
    source = kernel.py_func
    names = dict(source.__globals__)
    for name in source.__code__.co_names:
        if isinstance(other := names.get(name), Dispatcher):
            names[name] = lambda *arguments, other=other: plain(other)(*arguments)
    return types.FunctionType(source.__code__, names, argdefs=source.__defaults__)
