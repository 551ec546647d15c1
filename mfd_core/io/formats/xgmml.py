"""XGMML, as Cytoscape exports it. Groups and styles are lost. See `networks` for the values."""

from xml.etree.ElementTree import Element

from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import text
from mfd_core.io.formats import markup
from mfd_core.io.formats.networks import Network, Values, assemble
from mfd_core.io.options import Options

_WORDS = "label directed source target weight href att name value type graphics x y z"


def parse(content: str, name: str, options: Options) -> GraphSet:
    root = markup.parse(content)
    network = Network({"name": root.get("label", "")}, unused=markup.unread(root, _WORDS))
    network.unused += [key for key in _values(root) if key != "name"]
    network.directed = markup.DIRECTED.get(root.get("directed"))
    return assemble([markup.fill(network, root, _values)], name, options)


def _values(element: Element) -> Values:
    values = {"weight": element.get("weight")} if element.get("weight") else {}
    if element.tag == "node":
        values["name"] = element.get("label", element.get("id"))
        values |= markup.axes(element.find("graphics"))
    return values | {
        item.attrib["name"]: text.declared(item.attrib["value"], item.get("type", ""))
        for item in element.findall("att[@name][@value]")
        if item.attrib["value"]
    }
