"""One network into many graphs, and the cuts that fit a network."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs import neighbourhoods, windows
from mfd_core.graphs.convert import checked
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.statistics import statistics
from mfd_core.parameters import Parameter
from mfd_core.runtime.work import Callback, Work

RADIUS = Parameter(
    "radius",
    "Radius",
    "How many steps from the centre.",
    1,
    "int",
    low=1,
    high=20,
    values=(1, 2, 3),
)
SAMPLE = Parameter("sample", "Sample", "How many centres.", None, "int", low=1, none="all")
#: A column with at most so many values is offered as layers.
MAX_LAYERS = 200
#: With more edges than this, communities take minutes and are not offered.
MAX_FOR_COMMUNITIES = 150_000
SHOWN = 4


def split(
    network: Any,
    by: str = "ego",
    *,
    radius: int = 1,
    sample: int | None = None,
    window: float | str | None = None,
    step: float | str | None = None,
    time: str | None = None,
    dayfirst: bool | None = None,
    repeats: str | None = None,
    progress: Callback | None = None,
) -> GraphSet:
    """See `mfd.split`."""
    graph, work = checked(network), Work(progress)
    if len(graph) != 1:
        raise InputError(f"Only one network can be cut, and these are {len(graph):,} graphs.")
    if by == "ego":
        graphs = neighbourhoods.egos(graph, RADIUS.check(radius), SAMPLE.check(sample), work)
    elif by == "communities":
        graphs = neighbourhoods.communities(graph, work)
    elif by == "components":
        graphs = neighbourhoods.components(graph, work)
    elif by == "time":
        graphs = windows.by_time(graph, window, step, time, dayfirst, repeats, work)
    elif by in (known := list(graph.events.columns if graph.events else ())):
        graphs = windows.by_layer(graph, by, repeats, work)
    else:
        ways = ", ".join(
            map(repr, dict.fromkeys(["ego", "communities", "components", "time", *known]))
        )
        raise InputError(f"by must be one of {ways}, not {by!r}.")
    return graphs.replace(title=graph.title)


def fitting(network: GraphSet) -> list[str]:
    """The values of `by` that would give several graphs, the most telling first."""
    events, found = network.events, []
    if events is not None:
        found += ["time"] if events.time else []
        for name, text in events.columns.items():
            layers = len(text.cells()[:100_000].unique())
            if name not in (events.time, events.until) and 1 < layers <= min(
                MAX_LAYERS, len(events.ends) / 3
            ):
                found.append(name)
    if network.n_edges[0]:
        found += ["ego", "communities"] if network.n_edges[0] <= MAX_FOR_COMMUNITIES else ["ego"]
    return found + (["components"] if statistics(network)["components"][0] > 1 else [])


@dataclass(frozen=True)
class Preview:
    #: The arguments of `split`, with a sample where all would be too many.
    arguments: dict[str, Any]
    count: int
    words: str
    some: GraphSet


def preview(
    network: GraphSet, arguments: Mapping[str, Any], progress: Callback | None = None
) -> Preview:
    if arguments["by"] != "ego":
        graphs = split(network, **arguments, progress=progress)
        nodes, edges = np.median(graphs.n_nodes), np.median(graphs.n_edges)
        some = graphs[np.unique(np.linspace(0, len(graphs) - 1, SHOWN + 1)[:-1].astype(int))]
        words = f"Typically {nodes:,.0f} nodes and {edges:,.0f} edges."
        return Preview(dict(arguments), len(graphs), words, some)
    total, size = int(network.n_nodes[0]), neighbourhoods.forecast(network, arguments["radius"])
    words = f"About {size.nodes:,.0f} nodes and {size.edges:,.0f} edges on average."
    some = neighbourhoods.egos(network, arguments["radius"], min(SHOWN, size.most))
    if total <= size.most:
        return Preview(dict(arguments), total, words, some)
    words += f" All {total:,} would be too large together, so this takes a sample."
    return Preview({**arguments, "sample": size.most}, size.most, words, some)
