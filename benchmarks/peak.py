"""How near the MFD solver's inner loop comes to what one core can do in float32."""

from functools import partial
from typing import Any

import numpy as np

from benchmarks.document import timed
from mfd_core.graphs.canonical import canonical
from mfd_core.method.distances.mfd import plane_turns
from mfd_core.method.fitted import fit
from mfd_core.runtime.compiled import compiled
from mfd_core.runtime.lanes import SINGLES, load, total
from mfd_core.runtime.work import QUIET

CHAINS = 12


@compiled
def _multiply_adds(values: np.ndarray, rounds: int) -> float:
    """Twelve independent chains of fused multiply-adds that never leave the registers."""
    x, y = load(values, 0), load(values, 1)
    a, b, c, d = load(values, 2), load(values, 3), load(values, 4), load(values, 5)
    e, f, g, h = load(values, 6), load(values, 7), load(values, 8), load(values, 9)
    i, j, k, m = load(values, 10), load(values, 11), load(values, 12), load(values, 13)
    for _ in range(rounds):
        a, b, c, d, e, f = a * x + y, b * x + y, c * x + y, d * x + y, e * x + y, f * x + y
        g, h, i, j, k, m = g * x + y, h * x + y, i * x + y, j * x + y, k * x + y, m * x + y
    return total(a + b + c + d + e + f + g + h + i + j + k + m)


@compiled
def _products(a: np.ndarray, b: np.ndarray, c: np.ndarray, shape: tuple, rounds: int) -> None:
    zero, one = np.int64(0), np.int64(1)
    for _ in range(rounds):
        plane_turns.multiply(
            a, (zero, shape[2], one), b, (zero, shape[1]), c, (zero, shape[1]), shape
        )


def report(graphs: Any) -> str:
    values = np.random.default_rng(0).uniform(0.1, 0.9, 4096).astype(np.float32)
    rounds = 20_000_000
    peak = 2 * SINGLES * CHAINS * rounds / timed(partial(_multiply_adds, values, rounds), 4)[0]
    call = partial(_products, values, values, values.copy(), (48, 48, 30), 50_000)
    product = 2 * 48 * 48 * 30 * 50_000 / timed(call, 4)[0]

    form = canonical(graphs, QUIET)
    model: Any = fit("mfd", graphs).model
    clouds = model.describe(form.graphs, QUIET)
    first, second = np.sort(np.random.default_rng(0).choice(form.index, (2, 20_000)), axis=0)
    (_, n, rank), (_, m, larger_rank) = clouds.shapes[first].T, clouds.shapes[second].T
    # One step is Q's three products, the plane turns, and the product that evaluates the result.
    flops = 2.0 * (3 * n * m * rank + m * rank * larger_rank).sum()
    step = flops / timed(partial(clouds.squared_distances, clouds, first, second, 1), 3)[0]
    return (
        f"One core's measured float32 peak is {peak / 1e9:.0f} GFLOP/s, in fused multiply-adds on "
        f"registers. The solver's inner loop, a matrix product, reaches **{product / peak:.0%}** "
        f"of it at a typical size (48 × 30 × 48). A whole step on PROTEINS' pairs reaches "
        f"**{step / peak:.0%}**, counting only the products' unpadded operations against a time "
        "that includes the exponentials and the plane turns."
    )
