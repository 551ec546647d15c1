"""XGMML, as Cytoscape exports it. Groups and styles are lost. See `networks` for the values."""

from mfd_core.graphs.graphset import GraphSet
from mfd_core.io.formats import markup
from mfd_core.io.formats.markup import Element
from mfd_core.io.formats.networks import DIRECTED, Network, Values, assemble
from mfd_core.io.options import Options


def parse(content: str, name: str, options: Options) -> GraphSet:
    root = markup.parse(content)
    network = Network({"name": root.get("label", "")}, directed=DIRECTED.get(root.get("directed")))
    for element in root.walk():
        if element.tag == "node" and not element.get("href"):
            values = {"name": element.get("label", element.get("id")), **_values(element)}
            network.add_node(element.get("id"), values, element.place)
        elif element.tag == "edge" and not element.get("href"):
            ends = element.get("source"), element.get("target")
            network.add_edge(
                *ends, _values(element), element.place, DIRECTED.get(element.get("directed"))
            )
    return assemble([network], name, options)


def _values(element: Element) -> Values:
    values = {"weight": element.get("weight")} if element.get("weight") else {}
    return values | {
        item.get("name"): markup.value(item.get("value"), item.get("type", ""))
        for item in element.all("att")
        if item.get("name") and item.get("value")
    }
