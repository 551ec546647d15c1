"""Distances, kernels and clustering for collections of graphs.

What this module exports is the public interface; everything else is private. Names are imported
on first use, so that starting the app does not wait for scikit-learn or NetworkX.
"""

import importlib
from typing import Any

_EXPORTS = {
    "errors": ("Cancelled", "InputError"),
    "graphs.graphset": ("GraphSet",),
    "graphs.convert": ("as_graphs",),
    "graphs.generators": ("Family", "noisy_copies", "synthesize"),
    "graphs.collections": ("builtin_graphs",),
    "graphs.prepare": ("prepare",),
    "io.files": ("Upload",),
    "io.read": ("read_graphs",),
    "io.tables": ("read_table",),
    "io.write": ("write_graphs",),
    "io.download": ("fetch_tu",),
    "kernels.vector_sets": ("documents", "vector_sets"),
    "node_matching": ("match_nodes", "node_cloud"),
    "prediction": ("cross_validate", "fit_predictor"),
    "estimators": ("GraphClustering", "GraphEmbedding", "GraphKernel"),
    "api": (
        "align",
        "attribute_graphs",
        "cluster",
        "clustering_scores",
        "embed",
        "graph_map",
        "kernel_matrix",
        "methods",
        "mmfd_embedding",
        "outlier_scores",
        "pairwise_distances",
        "suggest_beta",
        "two_sample_test",
    ),
}
_HOME = {name: module for module, names in _EXPORTS.items() for name in names}

__all__ = sorted([*_HOME, "plots"])


def __getattr__(name: str) -> Any:
    if name == "plots":
        return importlib.import_module("mfd_core.plots")
    if name not in _HOME:
        raise AttributeError(f"module 'mfd_core' has no attribute {name!r}")
    return getattr(importlib.import_module(f"mfd_core.{_HOME[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
