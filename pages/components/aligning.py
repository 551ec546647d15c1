"""Algorithm 2 on two graphs of the dataset, under the sidebar's MFD settings."""

from typing import Any

import streamlit as st

from mfd_core import api, registry
from mfd_core.analysis import snippet
from mfd_core.distances.alignment import RHO, Alignment
from mfd_core.graphs import attribute_graph
from mfd_core.graphs.graphset import GraphSet
from mfd_core.runtime.work import Work
from pages.components import jobs, method

#: Settings that `align` takes; the attribute graph is appended beforehand, at the dataset's scale.
TAKEN = ("rank", "beta", "max_iter", "max_nodes", "random_state")
#: Larger graphs are sampled unless the user says otherwise.
MAX_NODES = 500


def settings_panel(graphs: GraphSet) -> dict[str, Any]:
    with st.sidebar:
        settings = method.settings_of("mfd", graphs, prominent=True)
        with st.expander("More settings"):
            return settings | method.settings_of(
                "mfd", graphs, prominent=False, without=("solver",)
            )


def seen_pair(graphs: GraphSet, pair: tuple[int, int], settings: dict[str, Any]) -> GraphSet:
    """The two graphs as MFD sees them."""
    return jobs.run(
        "seen pair",
        (graphs.digest, pair, tuple(settings.items())),
        lambda work: registry.fit("mfd", graphs, work, **settings).seen(graphs[list(pair)]),
    )


def arguments(two: GraphSet, settings: dict[str, Any]) -> dict[str, Any]:
    taken = {name: settings[name] for name in TAKEN}
    if taken["max_nodes"] is None and two.n_nodes.max() > MAX_NODES:
        taken["max_nodes"] = MAX_NODES
    return taken


def code(pair: tuple[int, int], two: GraphSet, settings: dict[str, Any]) -> list[str]:
    """Lines that set `fit` to the alignment shown."""
    taken = snippet.keywords(arguments(two, settings))
    if not settings.get("attributes"):
        return [f"fit = mfd.align(graphs[{pair[0]}], graphs[{pair[1]}]{taken})"]
    how = snippet.keywords({p.name: settings[p.name] for p in attribute_graph.PARAMETERS[1:]})
    aligned = f"fit = mfd.align(seen[{pair[0]}], seen[{pair[1]}]{taken})"
    return [f"seen = mfd.attribute_graphs(graphs{how})", aligned]


def align(
    two: GraphSet, settings: dict[str, Any], rhos: tuple[float, ...] = (RHO.default,)
) -> list[Alignment]:
    taken = arguments(two, settings)
    if taken["max_nodes"] and taken["max_nodes"] < two.n_nodes.max():
        st.caption(f"Large graphs are represented here by {taken['max_nodes']} of their nodes.")

    def compute(work: Work) -> list[Alignment]:
        return work.map("Aligning", lambda rho: api.align(two[0], two[1], rho=rho, **taken), rhos)

    return jobs.run("align", (two.digest, tuple(taken.items()), rhos), compute)
