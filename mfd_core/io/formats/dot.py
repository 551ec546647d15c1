"""Graphviz DOT, through pydot, with any number of graphs.

Subgraphs are flattened, an edge to a subgraph goes to each of its nodes, and the defaults of
`node [...]` and `edge [...]` hold. An edge's `dir` says which way it points. Ports and drawing
styles are lost. See `networks` for what values mean.
"""

import re
import threading
import warnings
from collections.abc import Mapping
from typing import Any

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits, text
from mfd_core.io.formats.networks import Network, Values, assemble
from mfd_core.io.options import Options

_QUOTED = r'"(?:[^"\\]|\\.)*+"'
SIGNATURE = re.compile(
    rf"(?:\s|//[^\n]*|/\*.*?\*/)*+(strict\s+)?(di)?graph\b\s*({_QUOTED}|[\w.]+)?"
    r"(?:\s|//[^\n]*)*+\{",
    re.I | re.S,
)
_BRACES = re.compile(rf"{_QUOTED}|//[^\n]*|[{{}}]", re.S)
_STYLE = re.compile(
    r"(font|arrow|label|head|tail).+|\w*(color|width)|shape|style|lp|height|fixedsize|margin"
    r"|len|minlen|constraint|tooltip|url|href|peripheries|_\w+_|l(head|tail)|rects",
    re.I,
)
#: pydot takes an attribute with one of these names for an argument of its own, unless it is quoted.
_RESERVED = re.compile(
    rf"{_QUOTED}|//[^\n]*|/\*.*?\*/|\b(name|src|dst|self|obj_dict)(?=\s*=)", re.S
)
#: pydot's grammar is shared, and is not safe for two threads.
_PARSING = threading.Lock()


def parse(content: str, name: str, options: Options) -> GraphSet:
    _check_size(content)
    graphs, networks = _graphs(content), []
    for graph in graphs:
        title = _unquoted(graph.get_name()) if len(graphs) > 1 else ""
        network = Network({"name": title}, directed=graph.get_type().lower() == "digraph")
        network.adds_up = not graph.obj_dict.get("strict")
        _fill(network, graph.obj_dict, {"node": {}, "edge": {}, "graph": {}})
        networks.append(network)
    return assemble(networks, name, options)


def _check_size(content: str) -> None:
    """pydot reads a subgraph twice, so text counts double for each subgraph around it."""
    depth = start = 0
    work = len(content)
    for match in _BRACES.finditer(content):
        if match[0] in ("{", "}"):
            work += (match.start() - start) * (2 ** max(depth - 1, 0) - 1)
            depth, start = depth + (1 if match[0] == "{" else -1), match.start()
        if work > limits.MAX_DOT_CHARACTERS:
            break
    if work > limits.MAX_DOT_CHARACTERS:
        raise limits.LimitError(
            f"DOT is read up to {limits.MAX_DOT_CHARACTERS:,} characters, and fewer where "
            "subgraphs nest. Convert it with Graphviz's gv2gml."
        )


def _graphs(content: str) -> list[Any]:
    content = _RESERVED.sub(lambda match: f'"{match[1]}"' if match[1] else match[0], content)
    with _PARSING, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from pydot.dot_parser import graphparser
        from pyparsing import ParseBaseException

        try:
            # pydot's own function prints its errors, and stops quietly at a faulty graph.
            return list(graphparser.parse_string(content, parse_all=True))
        except ParseBaseException as error:
            raise InputError(
                f"line {error.lineno:,}: the DOT cannot be read from here on: "
                f"{content[error.loc :].strip()!r:.40}."
            ) from None
        except RecursionError:
            raise limits.LimitError("the DOT is nested too deeply.") from None
        except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
            raise InputError(f"the DOT is faulty ({error}).") from None


def _fill(network: Network, graph: Mapping[str, Any], defaults: dict[str, Values]) -> list[str]:
    """Add a graph's or subgraph's statements in their order. Returns the nodes that it names."""
    defaults = dict(defaults)
    kinds = ("nodes", "edges", "subgraphs")
    statements = [
        (kind, item) for kind in kinds for items in graph[kind].values() for item in items
    ]
    named: list[str] = []
    network.unused += graph["attributes"]
    for kind, item in sorted(statements, key=lambda statement: statement[1]["sequence"]):
        values = _values(item["attributes"], network.unused)
        if kind == "subgraphs":
            named += _fill(network, item, defaults)
        elif kind == "edges":
            sources, targets = (_nodes(network, end, defaults) for end in item["points"])
            count = len(network.edges) + len(sources) * len(targets)
            limits.check(count, limits.MAX_CELLS // 5, "edges")
            values = defaults["edge"] | values
            way = values.pop("dir", None)
            directed = None if way is None else way in ("forward", "back")
            for source in sources:
                for target in targets:
                    place = f"the edge from {source!r:.40} to {target!r:.40}"
                    ends = (target, source) if way == "back" else (source, target)
                    network.add_edge(*ends, values, place, directed)
            named += sources + targets
        elif (keyword := item["name"].lower()) in defaults:
            defaults[keyword] = defaults[keyword] | values
            network.unused += defaults["graph"]
        else:
            named += _nodes(network, item["name"], defaults)
            network.nodes[named[-1]] |= values
    return list(dict.fromkeys(named))


def _nodes(network: Network, end: Any, defaults: dict[str, Values]) -> list[str]:
    """The nodes of a subgraph, or the one node of an id with an optional port."""
    if isinstance(end, Mapping):
        return _fill(network, end, defaults)
    match = re.match(rf"{_QUOTED}|<.*>|[^:]*", str(end), re.S)
    node = _unquoted(match[0] if match else end)
    network.nodes.setdefault(node, dict(defaults["node"]))
    return [node]


def _values(attributes: Mapping[str, Any], unused: list[str]) -> Values:
    values = {_unquoted(key): _unquoted(value) for key, value in attributes.items() if value}
    unused += filter(_STYLE.fullmatch, values)
    # "\N" is the default label, which stands for the node's id.
    return {
        key: text.declared(value, "int") if "," not in value else value
        for key, value in values.items()
        if value not in ("", "\\N") and not _STYLE.fullmatch(key)
    }


def _unquoted(word: Any) -> str:
    word = str(word)
    if len(word) > 1 and word[0] == word[-1] == '"':
        return word[1:-1].replace('\\"', '"').replace("\\\n", "")
    return word
