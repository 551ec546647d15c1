"""Algorithm 2 at work: its curves, and the two clouds moving into line."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from mfd_core.method.distances.mfd.alignment import RHO, Alignment, Run
from mfd_core.plots.charts import curves
from mfd_core.plots.style import axis, colour, figure, player, telling


def convergence(runs: Mapping[str, Run], what: str = "distance", height: int = 260) -> go.Figure:
    """One curve a run, of "objective", "distance" or "change"."""
    if what == "change":
        changes = {name: np.maximum(run.changes, 1e-16) for name, run in runs.items()}
        series = {name: (range(1, len(y) + 1), y) for name, y in changes.items()}
        return curves(series, "step", "change ‖ΔR‖", log_y=True, height=height)
    values = {k: run.history if what == "distance" else run.objectives for k, run in runs.items()}
    title = "distance" if what == "distance" else "objective L"
    return curves({k: (range(len(y)), y) for k, y in values.items()}, "step", title, height=height)


def runs_to_show(
    fit: Alignment, others: Mapping[float, Alignment], start: int | None
) -> dict[str, Run]:
    """The run from one start, by default the best, under each ρ of `others`; and the table's."""
    start = fit.best if start is None else start
    # The compiled solver has no ρ. Beside it stands Algorithm 2 from the same start, the identity.
    damped = 0 if fit.compiled and start == fit.best else start
    runs = {f"ρ = {rho:g}": other.runs[damped] for rho, other in others.items()}
    runs = runs or {f"ρ = {RHO.default:g}": fit.runs[damped]}
    if damped != fit.best or f"ρ = {RHO.default:g}" not in runs:
        runs = {"the table's": fit.runs[fit.best]} | runs
    return runs


def convergence_panels(runs: Mapping[str, Run]) -> dict[str, go.Figure]:
    """The distance, and two smaller figures that share its legend."""
    panels = {"distance": convergence(runs, "distance", 190)}
    for what in "objective", "change":
        panels[what] = convergence(runs, what, 160)
        panels[what].layout.showlegend = False
    return panels


def moving_clouds(
    fit: Alignment, names: Any = ("first", "second"), run: int | None = None, height: int = 430
) -> go.Figure:
    """Both clouds in the plane where they spread most, with a play button and a step slider.

    Parameters:
        fit: What `align` gave.
        names: The two graphs' names.
        run: Which start to play; by default the best.
        height: In pixels.

    Returns:
        A Plotly figure.

    Example:
        >>> figure = mfd.plots.moving_clouds(mfd.align(graphs[0], graphs[1]))
    """
    path = fit.runs[fit.best if run is None else run]
    fixed, moving = (cloud[:: -(-len(cloud) // 600)] for cloud in fit.factors)
    both = np.vstack([fixed, moving @ path.rotations[-1].T])
    both -= both.mean(axis=0)
    plane = np.linalg.eigh(both.T @ both)[1][:, :-3:-1]
    plane = np.pad(plane, ((0, 0), (0, 2 - plane.shape[1])))
    steps = np.unique(np.geomspace(1, len(path.history), 60).round().astype(int) - 1)
    still, turned = fixed @ plane, moving @ path.rotations[steps].swapaxes(1, 2) @ plane
    reach = 1.15 * max(abs(still).max(), abs(turned).max(), 1e-9)

    def cloud(places: np.ndarray, which: int) -> dict[str, Any]:
        marker: dict[str, Any] = {
            "color": colour(which),
            "size": (17, 10)[which] if len(both) < 90 else 7,
        }
        marker |= {"symbol": ("circle-open", "circle")[which], "line": {"width": 2 - 2 * which}}
        x, y = places.T.tolist()
        name = f"{telling(names, 24)[which]} ({('fixed', 'turning')[which]})"
        return {
            "type": "scatter",
            "mode": "markers",
            "x": x,
            "y": y,
            "marker": marker,
            "name": name,
        }

    labels = [f"{step} · distance {path.history[step]:.4f}" for step in steps]
    result = figure(
        [cloud(still, 0), cloud(turned[0], 1)],
        height,
        xaxis=axis("", range=[-reach, reach]),
        yaxis=axis("", range=[-reach, reach], scaleanchor="x"),
        **player(labels, "step ", glide=True),
    )
    result.frames = [
        {"name": name, "data": [cloud(places, 1)], "traces": [1]}
        for name, places in zip(labels, turned, strict=True)
    ]
    return result
