"""A gallery of adjacency matrices."""

import numpy as np
import plotly.graph_objects as go

from mfd_core.graphs.graphset import GraphSet
from mfd_core.plots import style
from mfd_core.plots.drawings import adjacency, gallery

#: The side of a matrix, as a share of its cell, and the most rows drawn.
SIDE, MAX_ROWS = 0.66, 70


def adjacency_gallery(
    graphs: GraphSet, chosen: np.ndarray, columns: int = 6, cell: int = 135
) -> go.Figure:
    """`gallery`'s grid, with each drawing replaced by a matrix on a colour scale of its own."""
    grid = gallery(graphs, chosen, columns=columns, cell=cell)
    matrices = []
    for i, picture in zip(chosen, grid.layout.images, strict=True):
        values = np.asarray(adjacency(graphs, i, most=MAX_ROWS).data[0].z, np.float32)
        step = SIDE / len(values)
        corner = {"x0": picture.x + (step - SIDE) / 2, "y0": picture.y + (step - SIDE) / 2}
        scale = {"zmin": float(values.min()), "zmax": float(values.max()) or 1.0}
        look = {"colorscale": style.SCALE, "showscale": False, "hoverinfo": "skip", **scale}
        matrices.append({"type": "heatmap", "z": values, "dx": step, "dy": step, **corner, **look})
    parts = grid.to_dict()
    layout = {name: parts["layout"][name] for name in ("xaxis", "yaxis", "margin")}
    layout["yaxis"] |= {"scaleanchor": "x"}
    return style.figure([*matrices, *parts["data"]], grid.layout.height, **layout)
