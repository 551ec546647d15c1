"""Which format a file is in, by its content. The extension only breaks ties."""

import io
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import molecules, text, unread
from mfd_core.io.files import Bundle, File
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
        content, notes = (data, []) if self.binary else text.decoded(data)
        graphs = self.parse(content, name, options)
        return graphs.replace(notes=(*graphs.notes, *notes)) if notes else graphs


_XML = {
    "graphml": Format("GraphML", graphml.parse),
    "gexf": Format("GEXF", gexf.parse),
    "gxl": Format("GXL", gxl.parse),
    "graph": Format("XGMML", xgmml.parse),
}
_PAJEK = r"(?i)\A\*\s*(vertices|network|edges|arcs|partition|vector|cluster|permutation)\b"
_SD_FILE = r"(?m)^\d[ \d]{3}.*V[23]000$|^M  END"
_GML = r"(?ims)\A(?![{\[]).*?(^|[\"\d] +)graph\s*\[\s*(\w+\s|\w+\[|\]|#)"
_JSON = r"\A(\{\s*([\"'}]|$)|\[\s*([\[{\]]|$))"
#: Each format; a pattern or a test for the text without its comments; and extensions that decide,
#: each with a pattern that must be there too. The first that fits is taken.
_TEXT: list[tuple[Format, Any, dict[str, str]]] = [
    (Format("Pajek", pajek.parse), _PAJEK, {}),
    (Format("MOL2", molecules.parse_mol2), "(?m)^@<TRIPOS>MOLECULE", {}),
    (Format("SD file", molecules.parse_sdf), _SD_FILE, {}),
    (Format("PDB", molecules.parse_pdb), molecules.PDB_ATOM, {"pdb|ent": "(?m)^(HEADER|REMARK)"}),
    (Format("DOT", dot.parse), dot.SIGNATURE.match, {"dot|gv": "{"}),
    (Format("GML", gml.parse), _GML, {}),
    (Format("SMILES file", smi.parse), r"\AInChI=", {"smi|smiles|ism|cxsmiles|cxsmi": ""}),
    (Format("SIF", sif.parse), None, {"sif": ""}),
    (Format("graph6", graph6.parse), graph6.matches, {"g6|s6|d6": ""}),
    (Format("JSON", json_file.parse), _JSON, {"json": r"\A[{\[]"}),
    (Format("gSpan", gspan.parse), gspan.SIGNATURE.match, {}),
    (Format("GIN text", gin.parse), gin.matches, {}),
]
#: A file with one of these extensions is a table only if it plainly looks like one.
_NO_TABLES = ("graphml", "gexf", "gml", "gxl", "json", "sdf", "npy", "npz", "zip", "xlsx", "gz")
_HEAD_BYTES = 65_536


def detect(data: bytes, filename: str, kind: str | None = None) -> Format | None:
    """The file's format, or None for a table. A table's `kind` overrules the name ".sif"."""
    extension = filename.lower().rpartition(".")[2]
    if not data:
        raise NotGraphs("there is nothing in it.")
    if data.startswith(b"\x93NUMPY"):
        return Format("NumPy array", arrays.parse_npy, binary=True)
    if data.startswith(b"PK\x03\x04"):
        members = zipfile.ZipFile(io.BytesIO(data)).namelist()
        if "[Content_Types].xml" in members:
            return None
        if "content.xml" in members:
            raise unread.refusal("OpenDocument (.ods)", "Save it as .xlsx or CSV.")
        return Format("NumPy archive", arrays.parse_npz, binary=True)
    if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
        form = Format("Parquet with edge_index", edge_index.parse_parquet, binary=True)
        return form if edge_index.is_in_parquet(data) else None
    unread.check(data, unread.BYTES)
    head = text.decode(data[:_HEAD_BYTES])
    # MATLAB's level 4 has no signature, but its first number has a zero byte.
    old = extension == "mat" and b"\0" in data[:4] and not text.is_text(head)
    if old or re.match(rb"MATLAB \d\.\d MAT", data):
        return Format("MATLAB", matlab.parse, binary=True)
    return _text_format(head, "" if kind and extension == "sif" else extension, kind)


def _text_format(head: str, extension: str, kind: str | None) -> Format | None:
    if re.match(r"\s*%+\s*matrixmarket", head, re.I):
        return Format("Matrix Market", market.parse)
    lines = [line for line in map(str.strip, head.split("\n")) if line]
    start = "\n".join(line for line in lines if not line.startswith(("#", "%", "//")))
    root = re.search(r"<(?:\w+:)?(graphml|gexf|gxl|graph)(?=[\s/>])", head, re.I)
    if root and start.startswith("<"):
        return _XML[root[1].lower()]
    if kind is None:
        unread.check(start, unread.TEXT)
        if extension in ("graph", "metis") and unread.is_metis(start.split("\n")):
            raise unread.refusal("METIS", "Save it as an edge list or as Matrix Market.")
    if extension == "lgl" and head.startswith("#"):
        raise unread.refusal("LGL", "Export it as GraphML.")
    if re.match(r"<(\?xml|!|html)", start, re.I):
        raise NotGraphs("this is XML or HTML, but not GraphML, GEXF, GXL or XGMML.")
    for form, test, extensions in _TEXT:
        named = any(
            extension in k.split("|") and re.search(x, start) for k, x in extensions.items()
        )
        if named or (re.search(test, start) if isinstance(test, str) else test and test(start)):
            return form
    counts = {len(re.split(r"[,;\t]|\s+", line)) for line in lines[:20]}
    if extension in _NO_TABLES and (len(lines) < 2 or len(counts) > 1):
        raise InputError(f"its content is not that of a .{extension} file.")
    return None


def bundles(files: list[File]) -> tuple[list[Bundle], list[File]]:
    """The datasets of several files among `files`, and the files that belong to none."""
    datasets: list[Bundle] = []
    for find in ogb.bundles, gxl.bundles, tu.bundles:
        datasets += find(files)
        taken = {file for dataset in datasets for file in (*dataset.files, *dataset.strays)}
        files = [file for file in files if file not in taken]
    return datasets, files
