"""What the XML formats share: a tree whose elements know their line, and its nodes and edges.

Tags and attribute names are in lower case, without their namespace. Entities are refused.
"""

import re
from collections.abc import Callable
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from mfd_core.errors import InputError
from mfd_core.io import limits
from mfd_core.io.formats.networks import Network, Values

#: How a graph or an edge says whether it is directed.
DIRECTED: dict[str | None, bool] = {
    **dict.fromkeys(("directed", "defaultdirected", "true", "1"), True),
    **dict.fromkeys(("undirected", "defaultundirected", "mutual", "false", "0"), False),
}
#: The attribute that is added to each element, such as "line 3".
PLACE = "#place"


class _Builder(TreeBuilder):
    expat: Any = None
    depth = 0

    def start(self, tag: Any, attributes: dict[Any, Any]) -> Element:
        self.depth += 1
        limits.check(self.depth, limits.MAX_DEPTH, "levels of nesting")
        plain = {name.rpartition("}")[2].lower(): item for name, item in attributes.items()}
        plain[PLACE] = f"line {self.expat.CurrentLineNumber:,}"
        return super().start(tag.rpartition("}")[2].lower(), plain)

    def end(self, tag: str) -> Element:
        self.depth -= 1
        return super().end(tag)


def parse(content: str) -> Element:
    # Counting tags is a thousand times cheaper than building their elements.
    tags = content.count("<") - sum(map(content.count, ("</", "<!", "<?")))
    limits.check(tags, limits.MAX_CELLS // 5, "XML elements")
    parser = DefusedXMLParser(target=(builder := _Builder()))
    builder.expat = parser.parser
    try:
        # The text is decoded already, and a declaration after blank lines would be refused.
        parser.feed(re.sub(r"\A(\s*)<\?xml\s[^>]*>", r"\1", content))
        return parser.close()
    except DefusedXmlException:
        raise InputError("it declares XML entities, which are never expanded.") from None
    except ParseError as error:
        cause = expat.errors.messages.get(error.code, "a syntax error")
        raise InputError(f"line {error.position[0]:,}: the XML is faulty ({cause}).") from None


def fill(network: Network, graph: Element, values: Callable[[Element], Values]) -> Network:
    """Add the nodes and edges at any depth, as GraphML, GXL and XGMML spell them."""
    for element in graph.iter():
        get, place = element.get, element.attrib[PLACE]
        if get("href") and not get("id"):  # It stands for one that is declared elsewhere.
            continue
        if element.tag == "node":
            network.add_node(get("id"), values(element), place)
        elif element.tag == "edge":
            ends = get("source", get("from")), get("target", get("to"))
            directed = DIRECTED.get(get("directed", get("isdirected")))
            network.add_edge(*ends, values(element), place, directed)
        elif element.tag in ("hyperedge", "rel"):
            members = [*element.findall("endpoint"), *element.findall("relend")]
            nodes = [end.get("node", end.get("target")) for end in members]
            network.add_hyperedge(nodes, values(element), place)
    return network


def unread(root: Element, vocabulary: str) -> list[str]:
    """The tags and attributes that are not among a format's words, nor inside such a tag."""
    known = {*vocabulary.split(), PLACE, "graph", "node", "edge", "id", "version", "schemalocation"}
    names: list[str] = []
    elements = [root]
    for element in elements:
        names += (name for name in element.attrib if name not in known)
        names += (f"<{child.tag}>" for child in element if child.tag not in known)
        elements += (child for child in element if child.tag in known)
    return list(dict.fromkeys(names))


def axes(element: Element | None) -> Values:
    """The coordinates among an element's attributes."""
    return {} if element is None else {k: x for k, x in element.items() if k in ("x", "y", "z")}
