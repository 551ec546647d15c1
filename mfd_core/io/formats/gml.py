"""GML, with any number of graphs, repeated edges, repeated labels and text in any encoding.

Of nested lists, only the places in "graphics" are read. See `networks` for what values mean.
"""

import html
import re
from typing import Any

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits, text
from mfd_core.io.formats.networks import Network, Values, assemble
from mfd_core.io.options import Options

_TOKEN = re.compile(r'\n|#.*|"[^"]*"|[\[\]"]|[^\s\[\]"]+')

#: Key, value and line. A value is a number, a string or another such list.
Items = list[tuple[str, Any, int]]


def parse(content: str, name: str, options: Options) -> GraphSet:
    tree = _tree(content)
    graphs = [v for key, v, _ in tree if key.lower() == "graph" and isinstance(v, list)]
    unused = [key for key, _, _ in tree if key.lower() != "graph"]
    return assemble([_network(items, [*unused]) for items in graphs], name, options)


def _tree(content: str) -> Items:
    open_lists: list[Items] = [[]]
    key, line = None, 1
    for match in _TOKEN.finditer(content):
        token = match[0]
        if token == "\n" or token[0] == "#":
            line += token == "\n"
        elif token == '"':
            raise InputError(f"line {line:,}: a quote is opened and never closed.")
        elif key is None and token == "]" and len(open_lists) > 1:
            open_lists.pop()
        elif key is None:
            if not (token[0].isalpha() or token[0] == "_"):
                raise InputError(f"line {line:,}: expected a key, not {token!r:.40}.")
            key = token
        elif token == "]":
            raise InputError(f"line {line:,}: {key!r:.40} has no value.")
        else:
            value = _value(token)
            open_lists[-1].append((key, value, line))
            if token == "[":
                open_lists.append(value)
                limits.check(len(open_lists), limits.MAX_DEPTH, "levels of nesting")
            key, line = None, line + token.count("\n")
    if key is not None or len(open_lists) > 1:
        raise InputError(f"line {line:,}: the file ends before its last ']'.")
    return open_lists[0]


def _value(token: str) -> Any:
    if token[0] == '"':
        return html.unescape(token[1:-1]) if ";" in token else token[1:-1]
    return [] if token == "[" else text.declared(token, "int")


def _values(items: Items, unused: list[str]) -> Values:
    values = {key.lower(): value for key, value, _ in items if not isinstance(value, list)}
    for key, inner, _ in items:
        if key == "graphics" and isinstance(inner, list):
            values = {k: x for k, x, _ in inner if k in ("x", "y", "z")} | values
            unused += [f"graphics {k}" for k, _, _ in inner if k not in ("x", "y", "z")]
        elif isinstance(inner, list) and key.lower() not in ("node", "edge"):
            unused.append(key)
    # A list of numbers is written as one key, repeated.
    for name in values.keys() & {"attributes", "pos"}:
        listed = [x for key, x, _ in items if key == name and text.number(x) is not None]
        values[name] = listed or values[name]
    return values


def _network(items: Items, unused: list[str]) -> Network:
    values = _values(items, unused)
    network = Network(directed=values.pop("directed", 0) == 1, unused=unused)
    settings = ("multigraph", "hierarchic", "id", "comment", "version", "creator")
    unused += [key for key in values if key in settings[1:]]
    network.values = {k: v for k, v in values.items() if k not in settings and v != ""}
    if isinstance(values.get("label"), str) and "name" not in values:
        network.values["name"] = network.values.pop("label", "")
    for key, inner, line in items:
        if isinstance(inner, list) and key.lower() in ("node", "edge"):
            values, place = _values(inner, unused), f"line {line:,}"
            if key.lower() == "node":
                network.add_node(values.get("id", values.get("label")), values, place)
            else:
                network.add_edge(values.get("source"), values.get("target"), values, place)
    return network
