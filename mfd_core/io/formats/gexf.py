"""GEXF, Gephi's format, in any version.

Nested nodes are flattened. Of a graph that changes over time, every node and edge is read, with
the last of its values, and an edge once for each of its spells.
 Positions and colours are lost. See `networks` for what values mean.
"""

import itertools
import re

from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import text
from mfd_core.io.formats import markup
from mfd_core.io.formats.markup import Element
from mfd_core.io.formats.networks import DIRECTED, Network, Values, assemble
from mfd_core.io.options import Options


def parse(content: str, name: str, options: Options) -> GraphSet:
    return assemble([_network(g) for g in markup.parse(content).all("graph")], name, options)


def _network(graph: Element) -> Network:
    declared = {
        (group.get("class"), attribute.get("id")): attribute
        for group in graph.all("attributes")
        for attribute in group.all("attribute")
    }

    def entry(tag: str, key: str, content: str) -> Values:
        attribute = declared.get((tag, key), graph)
        return {attribute.get("title", key): markup.value(content, attribute.get("type", ""))}

    defaults: dict[str, Values] = {"node": {}, "edge": {}}
    for (tag, key), attribute in declared.items():
        for default in attribute.all("default") if tag in defaults and key else ():
            defaults[tag] |= entry(tag, key, default.text)

    def values(element: Element) -> Values:
        result = dict(defaults[element.tag])
        result |= {key: element.get(key) for key in ("label", "weight") if element.get(key)}
        for item in element.all("attvalues", "attvalue"):
            result |= entry(element.tag, item.get("for", item.get("id", "")), item.get("value", ""))
        result.pop("networkx_key", None)
        return result

    network = Network({"name": graph.get("name")} if graph.get("name") else {})
    network.directed = DIRECTED.get(graph.get("defaultedgetype"))
    if graph.get("mode") == "dynamic":
        network.notes.append("The graph changes over time; all its nodes and edges were read.")
    spells: dict[str, list[Values]] = {}
    for element in graph.walk():
        if element.tag == "node":
            network.add_node(element.get("id"), values(element), element.place)
            spells[element.get("id")] = _spells(element)
        elif element.tag == "edge":
            _add_spells(network, element, values(element), spells)
    return network


def _add_spells(
    network: Network, edge: Element, values: Values, of_nodes: dict[str, list[Values]]
) -> None:
    source, target = edge.get("source"), edge.get("target")
    spells = _spells(edge) or _together(of_nodes.get(source, []), of_nodes.get(target, []))
    network.adds_up &= len(spells) < 2  # An edge that comes back is still one edge.
    for spell in spells or [{}]:
        network.add_edge(source, target, values | spell, edge.place, DIRECTED.get(edge.get("type")))


def _spells(element: Element) -> list[Values]:
    """When it exists: each a "start" and an "end", of which either may be missing."""
    found = []
    for part in *element.all("spells", "spell"), *element.all("slices", "slice"), element:
        moments = re.findall(r"[^\s<>\[\],;]+", part.get("timestamps", part.get("timestamp", "")))
        found += [{"start": moment, "end": moment} for moment in moments]
        ends = {name: part.get(name, part.get(f"{name}open")) for name in ("start", "end")}
        if any(ends.values()) and not (found and part is element):
            found.append({name: moment or "" for name, moment in ends.items()})
    return found


def _together(first: list[Values], second: list[Values]) -> list[Values]:
    """An edge without times of its own exists while both its nodes do."""

    def order(moment: str) -> tuple[float, str]:
        return text.number(moment) or 0, moment

    found = []
    for both in itertools.product(first or second, second or first):
        start, end = (
            pick(filter(None, (spell[name] for spell in both)), key=order, default="")
            for name, pick in (("start", max), ("end", min))
        )
        if not start or not end or order(start) <= order(end):
            found.append({"start": start, "end": end})
    return found
