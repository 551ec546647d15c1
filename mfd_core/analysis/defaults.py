"""The defaults that depend on the data. None of them looks at classes or names."""

from dataclasses import replace
from typing import Any

import numpy as np

from mfd_core.analysis.space import FULL_MATRIX_GRAPHS, rough_seconds
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.hydrogens import are_molecules
from mfd_core.graphs.scaling import LARGEST, SCALE, scale_for, scaled
from mfd_core.graphs.shared_nodes import share_nodes
from mfd_core.method import registry
from mfd_core.method.distances.mfd.models import SOLVER, suggest_beta
from mfd_core.parameters import BETA, RANK, Parameter
from mfd_core.runtime.sampling import sample
from mfd_core.runtime.work import QUIET

#: Up to this many graphs, distances are shown as the paper's table, and MFD is Algorithm 2's.
FEW = 12
#: Beyond this many nodes in all, probe MMFD takes minutes and is not started unasked.
MAX_PROBED_NODES = 2_000_000
#: Beyond this many seconds, landmarks replace the full matrix.
QUICK = 3.0
ORGANIC = frozenset(["C", "H", "N", "O", "S", "P", "F", "Cl", "Br", "I"])


def carries_data(graphs: GraphSet) -> bool:
    return graphs.node_labels is not None or graphs.node_attributes is not None


def method_for(graphs: GraphSet) -> tuple[str, str]:
    """A method, and the reason for it."""
    if _are_molecules(graphs):
        return "tanimoto", "Chosen because these are molecules."
    if share_nodes(graphs):
        return "edges", "Chosen because these graphs share their nodes: the same edges recur."
    if graphs.offsets[-1] > MAX_PROBED_NODES:
        return "mmfd", "Chosen because this collection is very large."
    seen = (
        "these nodes carry data" if carries_data(graphs) else "it sees more than size and density"
    )
    return "probe-mmfd", f"Chosen because {seen}."


def _are_molecules(graphs: GraphSet) -> bool:
    """They come with SMILES, or their nodes are labelled with elements and have few edges."""
    labels = graphs.node_labels
    if labels is None or labels.dtype != object or are_molecules(graphs):
        return are_molecules(graphs)
    some = labels[sample(len(labels), 2000)].tolist()
    organic = sum(label in ORGANIC for label in some) >= 0.95 * len(some)
    return organic and "C" in some and len(graphs.indices) <= 3 * len(labels)


def usual_scale(method: str, graphs: GraphSet) -> str:
    """Weights are scaled for the method that the data calls for. Any other gets them as given."""
    if (
        graphs.weighted
        and registry.lookup(method).reads_weights
        and method == method_for(graphs)[0]
    ):
        return scale_for(graphs)
    return SCALE.default


def parameters_for(
    method: str, graphs: GraphSet, scale: str | None = None
) -> tuple[Parameter, ...]:
    """A method's controls, with defaults and slider stops that suit the data's size and scale."""
    usual = usual_scale(method, graphs)
    scale = scale if scale in SCALE.values else usual
    return tuple(
        replace(spec, default=usual) if spec is SCALE else _suited(spec, graphs, str(scale))
        for spec in registry.parameters_of(registry.lookup(method))
    )


def settings_for(method: str, graphs: GraphSet, given: dict[str, Any]) -> dict[str, Any]:
    """`given`, and those of the other settings for which the data changes the default."""
    others = [p for p in registry.parameters_of(registry.lookup(method)) if p.name not in given]
    scale = SCALE.check(given.get(SCALE.name, SCALE.default))
    suited = {spec: _suited(spec, graphs, scale).default for spec in others}
    return {spec.name: value for spec, value in suited.items() if value != spec.default} | given


def _suited(spec: Parameter, graphs: GraphSet, scale: str) -> Parameter:
    if spec is SOLVER and len(graphs) <= FEW and graphs.n_nodes.max() <= 100:
        return replace(spec, default="algorithm-2")
    if spec is BETA and graphs.weighted:
        seen = scaled(graphs.undirected, scale)
        if abs(seen.weights).max(initial=0) > LARGEST:
            return spec  # The method refuses these, and says why.
        beta = suggest_beta(seen, RANK.default, QUIET)
        if not 0.02 <= beta <= 0.5:
            factor = 10.0 ** round(np.log10(beta / BETA.default))
            stops = tuple(float(f"{stop * factor:.0e}") for stop in BETA.values)
            return replace(spec, default=beta, values=stops)
    return spec


def may_use_landmarks(method: str, graphs: GraphSet) -> bool:
    entry = registry.lookup(method)
    return len(graphs) > 60 and not entry.has_embedding and entry is not registry.GIVEN


def landmarks_for(method: str, graphs: GraphSet, settings: dict[str, Any]) -> str | None:
    if not may_use_landmarks(method, graphs) or registry.lookup(method).searches:
        return None
    slow = len(graphs) > 150 and rough_seconds(graphs, method, None, settings) > QUICK
    return "auto" if slow or len(graphs) > FULL_MATRIX_GRAPHS else None
