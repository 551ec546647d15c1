"""Known formats that are not read. They are refused by name, as many would pass for tables."""

import re
from typing import Any

from mfd_core.io.refusals import NotGraphs

_GRAPHS = "Export it as GraphML or as a table of edges."
_MOLECULES = "Convert it to an SD file or to SMILES."
_TABLE = "Save its tables or matrices as CSV."
_XML = r"(?s:<.*?)??<(\w+:)?"
_CONLL = r"(1-\d\t.*\n)?1(\t[^\t\n]+){5}\t(\d+|_)\t[A-Za-z_][^\t\n]*(\t[^\t\n]+){2}(\n|$)"
#: A tree has brackets within brackets, or lengths. "(1,2),(2,3);" is a list of edges.
_NEWICK = r"(\[.*?\]\s*)?\((?=[^()]*[(:]|[^()]*\)\w*;$)([^;]*\)[^;(),]*;|(?=.*:\d)[^;]{30000,}+$)"
#: How each file starts, and what to do instead.
BYTES = {
    "Python's pickle": (rb"\x80[\x02-\x05]", f"Pickles can run code. {_GRAPHS}"),
    "MATLAB 7.3 (HDF5)": (rb"MATLAB 7\.3", "In MATLAB, use save(..., '-v7')."),
    "HDF5": (rb"\x89HDF", _TABLE),
    "NIfTI or CIFTI": (rb"(?s)(.{344}n[i+]1|.{4}n[i+]2)\0", "Save each region's series as CSV."),
    "RData or RDS": (rb"RD[XAB][23]\n|X\n\0\0\0[\x02\x03]", _TABLE),
    "SQLite": (rb"SQLite format 3\0", _TABLE),
    "Feather or Arrow": (rb"ARROW1\0|FEA1", "Save it as Parquet."),
    "SPSS or Stata": (rb"\$FL[23]@|<stata_dta>", _TABLE),
    "old Excel (.xls)": (rb"\xd0\xcf\x11\xe0", "Save it as .xlsx or CSV."),
    "RAR, 7z or Zstandard": (rb"Rar!|7z\xbc\xaf|\x28\xb5\x2f\xfd", "Use zip or tar."),
    "UTF-16 without its byte-order mark": (rb"([\t-~]\0){8}|(\0[\t-~]){8}", "Save it as UTF-8."),
    "graph-tool": (rb"\xe2\x9b\xbe gt", _GRAPHS),
    "Nexus": (rb"(?i)(\xef\xbb\xbf)?\s*#nexus\b", _GRAPHS),
}
#: The same for text without its comments.
TEXT = {
    "OpenStreetMap (OSM)": (_XML + r"osm\b|(?s:.{0,8})OSMHeader", _GRAPHS),
    "BioPAX": (r"(?s)<.{0,2000}biopax\.org", _GRAPHS),
    "SBML": (_XML + r"sbml\b", _GRAPHS),
    "KGML or GPML": (_XML + r"[Pp]athway\s", _GRAPHS),
    "phyloXML or NeXML": (_XML + r"(phyloxml|nexml)\b", _GRAPHS),
    "CML": (_XML + r"(cml|molecule)[\s>]", _MOLECULES),
    "RDF/XML": (_XML + r"RDF\b", _GRAPHS),
    "RDF (Turtle)": (r"(?i)@?(prefix +\S*:|base) *<", _GRAPHS),
    "RDF (N-Triples)": (r"(<\w+:\S*>|_:\S+)\s+<\w+:\S*>\s.*[.;](\n|$)", _GRAPHS),
    "CoNLL-U": (_CONLL, _GRAPHS),
    "TLP": (r"\(tlp\s", _GRAPHS),
    "Newick": (_NEWICK, _GRAPHS),
    "mmCIF or CIF": (r"data_\S*\n(loop_\n)?_\w", _MOLECULES),
    "XYZ": (r"\d+\n(.*\n)?[A-Z][a-z]?([ \t]+-?\d*\.\d\S*){3}", _MOLECULES),
    "GROMACS (.gro)": (r"(.*\n)?\d+\n\d+[A-Z]\w* +\w+ +\d+( +-?\d+\.\d{3}){3}", _MOLECULES),
    "ChemDraw (CDXML)": (_XML + r"CDXML\b", _MOLECULES),
    "FASTA": (r">(?!>).*\n[A-Za-z*-]+(\n|$)", _GRAPHS),
    "VNA": (r"(?i)\*(node|tie) data\b", _GRAPHS),
    "GDF": (r"(?i)nodedef>", _GRAPHS),
    "UCINET DL": (r"(?i)dl[\s,]+(n[rcm]?\s*=|n\s+\d|format\b)", _GRAPHS),
    "LEDA": (r"LEDA\.GRAPH", _GRAPHS),
    "DIMACS": (r"(c\b.*\n)*p\s+[a-z]+\s+\d+\s+\d+\s*\n[acen]\s", _GRAPHS),
}


def refusal(title: str, advice: str) -> NotGraphs:
    return NotGraphs(f"the format {title} cannot be read. {advice}")


def check(start: Any, signatures: dict[str, Any]) -> None:
    for title, (signature, advice) in signatures.items():
        if re.match(signature, start):
            raise refusal(title, advice)


def is_metis(lines: list[str]) -> bool:
    """Counts of nodes and edges, and then a line of neighbours for each node."""
    counts = re.fullmatch(r"(\d{1,18})(\s+\d+){1,3}", lines[0])
    ragged = len({len(line.split()) for line in lines[1:-1]}) > 1
    return bool(counts and (ragged or int(counts[1]) == len(lines) - 1))
