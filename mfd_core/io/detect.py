"""Which format a file is in, by its content. The extension only breaks ties."""

import functools
import io
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import molecules, text
from mfd_core.io.files import File
from mfd_core.io.formats import (
    arrays,
    dot,
    edge_index,
    gexf,
    gin,
    gml,
    graph6,
    graphml,
    gspan,
    gxl,
    json_file,
    market,
    markup,
    matlab,
    ogb,
    pajek,
    sif,
    smi,
    tu,
    xgmml,
)
from mfd_core.io.options import Options
from mfd_core.io.refusals import NotGraphs


@dataclass(frozen=True)
class Format:
    title: str
    #: `parse(content, name, options)`, where the content is text unless `binary`.
    parse: Callable[[Any, str, Options], GraphSet]
    binary: bool = False

    def read(self, data: bytes, name: str, options: Options) -> GraphSet:
        if self.binary:
            return self.parse(data, name, options)
        content, notes = markup.decoded(data)
        graphs = self.parse(content, name, options)
        return graphs.replace(notes=(*graphs.notes, *notes)) if notes else graphs


@dataclass(frozen=True)
class _Head:
    """The beginning of a text file."""

    text: str
    #: Those that are not empty, without the blanks around them.
    lines: list[str]
    #: The same without comments, as one text.
    start: str
    extension: str
    is_whole: bool


def _is_dot(head: _Head) -> bool:
    named = head.extension in ("dot", "gv") and "{" in head.text
    return named or bool(dot.SIGNATURE.match(head.text) or dot.SIGNATURE.match(head.start))


def _is_gml(head: _Head) -> bool:
    found = re.search(r"(?im)(^|[\"\d] +)graph\s*\[\s*(\w+\s|\w+\[|\]|#)", head.start)
    return bool(found) and not head.start.startswith(("{", "["))


def _is_graph6(head: _Head) -> bool:
    lines = head.lines
    if not lines:
        return False
    marked = lines[0].startswith((">>graph6", ">>sparse6", ">>digraph6"))
    cut = len(lines) == 1 and not head.is_whole and re.fullmatch(r"[:&]?~[?-~]+", lines[0])
    named = head.extension in ("g6", "s6", "d6")
    return bool(marked or cut or named) or all(map(graph6.matches, lines[:5]))


def _is_json(head: _Head) -> bool:
    if re.match(r"\{\s*([\"'}]|$)|\[\s*([\[{\]]|$)", head.start):
        return True
    return head.extension == "json" and head.start.startswith(("{", "["))


_XML = {
    "graphml": Format("GraphML", graphml.parse),
    "gexf": Format("GEXF", gexf.parse),
    "gxl": Format("GXL", gxl.parse),
    "graph": Format("XGMML", xgmml.parse),
}
_SMILES_FILES = ("smi", "smiles", "ism", "cxsmiles", "cxsmi")
_MARKET = r"\s*%+\s*matrixmarket"
_PAJEK = r"\*\s*(vertices|network|edges|arcs|partition)\b"
_SD_FILE = r"(?m)^[ \d]{6}.*V[23]000\s*$|^M  END"
#: The first test that a text passes gives its format.
_TEXT: list[tuple[Format, Callable[[_Head], Any]]] = [
    (Format("Matrix Market", market.parse), lambda head: re.match(_MARKET, head.text, re.I)),
    (Format("Pajek", pajek.parse), lambda head: re.match(_PAJEK, head.start, re.I)),
    (Format("SD file", molecules.parse_sdf), lambda head: re.search(_SD_FILE, head.text)),
    (Format("DOT", dot.parse), _is_dot),
    (Format("GML", gml.parse), _is_gml),
    (Format("SMILES file", smi.parse), lambda head: head.extension in _SMILES_FILES),
    (Format("SIF", sif.parse), lambda head: head.extension == "sif"),
    (Format("graph6", graph6.parse), _is_graph6),
    (Format("JSON", json_file.parse), _is_json),
    (Format("gSpan", gspan.parse), lambda head: gspan.SIGNATURE.match(head.start)),
    (Format("GIN text", gin.parse), lambda head: gin.matches(head.start.split("\n"))),
]
#: Formats that would pass for tables, and be misread.
_UNREAD: dict[str, Callable[[_Head], Any]] = {
    "UCINET DL and GDF": lambda head: re.match(r"dl\s+n\s*=|nodedef>", head.start, re.I),
    "LEDA": lambda head: head.start.startswith("LEDA.GRAPH"),
    "LGL": lambda head: head.extension == "lgl" and head.text.startswith("#"),
    "DIMACS": lambda head: re.match(r"(c\b.*\n)*p\s+[a-z]+\s+\d+\s+\d+\s*\n[acen]\s", head.start),
}
#: A file with one of these extensions is a table only if it plainly looks like one.
_NO_TABLES = ("graphml", "gexf", "gml", "gxl", "json", "sdf", "npy", "npz", "zip", "xlsx", "gz")
_REFUSED = {
    rb"\x80[\x02-\x05]": "pickles are never loaded, as they can run code. Save as GraphML instead.",
    rb"\xd0\xcf\x11\xe0": "old Excel files cannot be read. Save it as .xlsx or CSV.",
    rb"Rar!|7z\xbc\xaf": "this kind of archive cannot be read. Use zip or tar.",
}
_HEAD_BYTES = 65_536


def detect(data: bytes, filename: str, kind: str | None = None) -> Format | None:
    """The file's format, or None for a table. A table's `kind` overrules the name ".sif"."""
    extension = filename.lower().rpartition(".")[2]
    extension = "" if kind and extension == "sif" else extension
    if not data:
        raise NotGraphs("there is nothing in it.")
    if data.startswith(b"\x93NUMPY"):
        return Format("NumPy array", arrays.parse_npy, binary=True)
    if data.startswith(b"PK\x03\x04"):
        if "[Content_Types].xml" in zipfile.ZipFile(io.BytesIO(data)).namelist():
            return None
        return Format("NumPy archive", arrays.parse_npz, binary=True)
    if _is_matlab(data, extension):
        return Format("MATLAB", matlab.parse, binary=True)
    if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
        form = Format("Parquet with edge_index", edge_index.parse_parquet, binary=True)
        return form if edge_index.is_in_parquet(data) else None
    for magic, message in _REFUSED.items():
        if re.match(magic, data):
            raise NotGraphs(message)
    return _text_format(_head(data, extension))


def _is_matlab(data: bytes, extension: str) -> bool:
    """Level 4 has no signature, but its first number has a zero byte."""
    if re.match(rb"MATLAB \d\.\d MAT|\x89HDF", data):
        return True
    return extension == "mat" and b"\0" in data[:4] and not text.is_text(text.decode(data[:200]))


def _head(data: bytes, extension: str) -> _Head:
    content = text.decode(data[:_HEAD_BYTES])
    lines = [line for line in map(str.strip, content.split("\n")) if line]
    start = "\n".join(line for line in lines if not line.startswith(("#", "%", "//")))
    return _Head(content, lines, start, extension, len(data) <= _HEAD_BYTES)


def _text_format(head: _Head) -> Format | None:
    if head.start.startswith("<"):
        if root := re.search(r"<(?:\w+:)?(graphml|gexf|gxl|graph)(?=[\s/>])", head.text, re.I):
            return _XML[root[1].lower()]
        if re.match(r"<(\?xml|!|html)", head.start, re.I):
            raise NotGraphs("this is XML or HTML, but not GraphML, GEXF, GXL or XGMML.")
    for form, test in _TEXT:
        if test(head):
            return form
    for title, is_unread in _UNREAD.items():
        if is_unread(head):
            raise InputError(f"{title} cannot be read. Export as GraphML or Pajek instead.")
    counts = {len(re.split(r"[,;\t]|\s+", line)) for line in head.lines[:20]}
    if head.extension in _NO_TABLES and (len(head.lines) < 2 or len(counts) > 1):
        raise InputError(f"its content is not that of a .{head.extension} file.")
    return None


@dataclass(frozen=True)
class Bundle:
    """Several files that are one dataset."""

    name: str
    format: str
    #: The first stands for all. `strays` belong to the dataset and are not read.
    files: list[File]
    parse: Callable[[Options], GraphSet]
    strays: list[File]


def bundles(files: list[File]) -> tuple[list[Bundle], list[File]]:
    """The datasets of several files among `files`, and the files that belong to none."""
    found = []
    folders, others = ogb.folders(files)
    for folder in folders:
        parse = functools.partial(ogb.parse, folder)
        found.append(Bundle(folder.name, "OGB dataset", folder.files, parse, []))
    databases, others = gxl.databases(others)
    for database in databases:
        parse = functools.partial(gxl.parse_database, database)
        found.append(Bundle(database.name, "GXL", database.graphs + database.lists, parse, []))
    datasets, others = tu.datasets(others)
    for name, parts in datasets.items():
        # Datasets come with side tables of their own, such as MSRC_9_map_id2im.txt.
        strays = [
            f for f in others if f.name.startswith(f"{name}_") and f.name.lower().endswith(".txt")
        ]
        others = [file for file in others if file not in strays]
        parse = functools.partial(tu.parse, name.rsplit("/", 1)[-1], parts)
        found.append(Bundle(name, "TU dataset", list(parts.values()), parse, strays))
    return found, others
