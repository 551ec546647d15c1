"""GEXF, Gephi's format, in any version. See `networks` for what values mean.

Nested nodes are flattened. Of a graph that changes over time, every node is read with its last
values, and an edge once for each of its spells, with the values that it had then.
"""

import contextlib
import datetime
import itertools
import re
from xml.etree.ElementTree import Element

from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits, text
from mfd_core.io.formats import markup
from mfd_core.io.formats.markup import DIRECTED, PLACE
from mfd_core.io.formats.networks import Network, Values, assemble
from mfd_core.io.options import Options

_WORDS = (
    "name mode defaultedgetype timeformat timerepresentation attributes attribute class title type "
    "default nodes edges count label weight source target attvalues attvalue for value position "
    "x y z spells spell slices slice start end startopen endopen timestamp timestamps"
)
#: A start and an end, of which either may be empty.
Spell = tuple[str, str]


def parse(content: str, name: str, options: Options) -> GraphSet:
    root = markup.parse(content)
    unused = markup.unread(root, _WORDS)
    return assemble([_network(graph, unused) for graph in root.findall("graph")], name, options)


def _network(graph: Element, unused: list[str]) -> Network:
    declared = {
        (group.get("class"), attribute.get("id")): attribute
        for group in graph.findall("attributes")
        for attribute in group.findall("attribute")
    }
    defaults = [
        (tag, Element("", id=key or "", value=default))
        for (tag, key), attribute in declared.items()
        if (default := attribute.findtext("default"))
    ]

    def entry(tag: str, item: Element) -> Values:
        key = item.get("for", item.get("id", ""))
        attribute = declared.get((tag, key), Element(""))
        title = attribute.get("title", key)
        value = text.declared(item.get("value", ""), attribute.get("type", ""))
        return {"weight" if "weight" in (key, title.lower()) else title: value}

    def values(element: Element, items: list[Element]) -> Values:
        result: Values = {}
        for item in [default for tag, default in defaults if tag == element.tag]:
            result |= entry(element.tag, item)
        result |= {key: element.get(key) for key in ("label", "weight") if element.get(key)}
        for item in items:
            result |= entry(element.tag, item)
        result.pop("networkx_key", None)
        return result | markup.axes(element.find("position"))

    network = Network({"name": graph.get("name", "")}, unused=unused)
    network.directed = DIRECTED.get(graph.get("defaultedgetype"))
    if graph.get("mode") == "dynamic":
        network.notes.append(
            "The graph changes over time; all its nodes and edges were read. Over several periods, "
            "an edge has its mean weight and a node its last values."
        )
    of_nodes = {node.get("id"): _spells(node) for node in graph.iter("node")}
    for node in graph.iter("node"):
        own = values(node, node.findall("attvalues/attvalue"))
        network.add_node(node.get("id"), own, node.attrib[PLACE])
    for edge in graph.iter("edge"):
        ends, items = (edge.get("source"), edge.get("target")), edge.findall("attvalues/attvalue")
        spells = _spells(edge) or _together(*(of_nodes.get(end, []) for end in ends))
        # Its spells are cut where its weight changes.
        changes = [spell for x in items if "weight" in entry("edge", x) for spell in _spells(x)]
        spells = [part for own in spells for part in _together([own], changes) or [own]] or changes
        network.adds_up &= len(spells) < 2  # An edge that comes back is still one edge.
        for spell in spells or [("", "")]:
            current = [item for item in items if _together(_spells(item), [spell])]
            # Of two values that meet at the spell's edge, the one that fills it counts.
            current.sort(key=lambda item: spell in _together(_spells(item), [spell]))
            own = values(edge, current) | ({"start": spell[0], "end": spell[1]} if spells else {})
            network.add_edge(*ends, own, edge.attrib[PLACE], DIRECTED.get(edge.get("type")))
    return network


def _spells(element: Element) -> list[Spell]:
    """When it exists."""
    spells = []
    for part in *element.findall("spells/spell"), *element.findall("slices/slice"), element:
        moments = re.findall(r"[^\s<>\[\],;]+", part.get("timestamps", part.get("timestamp", "")))
        spells += [(moment, moment) for moment in moments]
        start, end = (part.get(name, part.get(f"{name}open", "")) for name in ("start", "end"))
        end = _before(start, end) if part.get("endopen") == end else end
        if (start or end) and not (spells and part is element):
            spells.append((start, end))
    return spells


def _before(start: str, end: str) -> str:
    """The last moment of an interval that is open at its end."""
    with contextlib.suppress(ValueError):
        return str(float(end) - 1e-6 * (float(end) - float(start) if start else 1))
    with contextlib.suppress(ValueError, OverflowError):
        return str(datetime.date.fromisoformat(end) - datetime.timedelta(days=1))
    return end


def _together(first: list[Spell], second: list[Spell]) -> list[Spell]:
    """When both exist. What has no spells always does."""

    def order(moment: str) -> tuple[float, str]:
        return text.number(moment) or 0, moment

    if not first or not second:
        return first or second
    limits.check(len(first) * len(second), limits.MAX_CELLS // 5, "pairs of spells")
    spells = []
    for one, other in itertools.product(first, second):
        start = max(filter(None, (one[0], other[0])), key=order, default="")
        end = min(filter(None, (one[1], other[1])), key=order, default="")
        if not start or not end or order(start) <= order(end):
            spells.append((start, end))
    return spells
