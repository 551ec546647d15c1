"""The pieces of a script: arguments, and lines that open graphs. `repr` keeps users' text text."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mfd_core.graphs.graphset import GraphSet


def literal(value: Any) -> str:
    """Code for plain values, however they are nested. NumPy's become Python's."""
    if isinstance(value, np.ndarray | np.generic):
        return literal(value.tolist())
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{literal(k)}: {literal(x)}" for k, x in value.items()) + "}"
    if isinstance(value, list | tuple):
        items = ", ".join(map(literal, value))
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    assert isinstance(value, str | int | float | None), type(value)
    return repr(value)


def keywords(values: Mapping[str, Any]) -> str:
    """Keyword arguments, each with a comma before it."""
    return "".join(f", {name}={literal(value)}" for name, value in values.items())


def script(lines: Sequence[str]) -> str:
    """`lines`, with the imports among them moved to the top."""
    imports = {line for line in lines if line.startswith(("import ", "from "))}
    body = [line for line in lines if line not in imports]
    ordered = sorted({"import mfd_core as mfd", *imports}, key=lambda line: (line[0] == "f", line))
    return "\n".join([*ordered, "", *body, ""])


def workspace_lines(path: str) -> tuple[str, ...]:
    return (f"graphs = mfd.Study.open({path!r}).opened  # before any step",)


def drawing_lines(name: str, graphs: GraphSet) -> list[str]:
    """Lines that set `name` to a few small graphs, node by node."""
    lines = ["import networkx as nx", f"{name} = {{}}"]
    kind = ", nx.DiGraph" if graphs.directed else ""
    for i, title in enumerate(graphs.names):
        graph = graphs.to_networkx(i)
        lines.append(f"{name}[{title!r}] = nx.empty_graph({list(graph)!r}{kind})")
        lines.append(
            f"{name}[{title!r}].add_weighted_edges_from({list(graph.edges(data='weight'))!r})"
        )
    return lines
