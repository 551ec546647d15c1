"""Functions from results to Plotly figures. The names listed here are public."""

from mfd_core.plots.convergence import moving_clouds
from mfd_core.plots.drawings import adjacency, drawing, gallery
from mfd_core.plots.matrices import confusion, toy_table
from mfd_core.plots.points import line, scatter_map

__all__ = [
    "adjacency",
    "confusion",
    "drawing",
    "gallery",
    "line",
    "moving_clouds",
    "scatter_map",
    "toy_table",
]
