"""Functions from results to Plotly figures. The names listed here are public."""

from mfd_core.plots.convergence import moving_clouds
from mfd_core.plots.drawings import adjacency, drawing, gallery
from mfd_core.plots.matching import hierarchy, matched_nodes, partition, vertex_histograms
from mfd_core.plots.matrices import confusion, toy_table
from mfd_core.plots.points import line, scatter_map
from mfd_core.plots.predictions import fold_scores, predicted_amounts

__all__ = [
    "adjacency",
    "confusion",
    "drawing",
    "fold_scores",
    "gallery",
    "hierarchy",
    "line",
    "matched_nodes",
    "moving_clouds",
    "partition",
    "predicted_amounts",
    "scatter_map",
    "toy_table",
    "vertex_histograms",
]
