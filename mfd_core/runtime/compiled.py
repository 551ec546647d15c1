"""The one way in which loops are compiled."""

from collections.abc import Callable
from typing import Any

import numba


def compiled(function: Callable[..., Any]) -> Any:
    """Compile on first call, keep the result on disk, and run without the GIL.

    Never `parallel=True`: two browser sessions calling such a kernel abort the process. Sums may
    be reordered so that they vectorise, but NaN and infinity keep their meaning.
    """
    return numba.njit(
        function, cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"}
    )
