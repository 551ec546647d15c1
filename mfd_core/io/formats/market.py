"""Matrix Market, through SciPy: one real, integer or pattern matrix, as coordinates or in full.

An entry that is listed twice has the mean of its values, unless `repeats` says otherwise.
"""

import io
import re
from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.build import from_edges, from_matrices
from mfd_core.graphs.direction import BOTH_WAYS, MATRIX
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits
from mfd_core.io.options import Options

_BANNER = re.compile(
    r"\s*%+\s*matrixmarket\s+matrix\s+(coordinate|array)\s+(real|double|integer|pattern)[ \t]+"
    r"(\S+).*",
    re.I,
)
_NUMBER = r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?"
#: A line with something other than numbers, which SciPy would read up to its first odd character.
_FAULTY = re.compile(rf"^(?![ \t]*+(?:{_NUMBER}(?:[ \t]++|$))*+$).+", re.M)
_NO_ENDS = re.compile(r"^(?![ \t]*+[0-9]++[ \t]++[0-9]++(?!\S)).+", re.M)


def parse(content: str, name: str, options: Options) -> GraphSet:
    content = content.replace("\xa0", " ")
    banner = _BANNER.match(content)
    if not banner:
        first = content.lstrip().partition("\n")[0]
        raise InputError(f"only real matrices can be read, not {first!r:.80}.")
    layout, field, symmetry = (word.lower() for word in banner.groups())
    # Comments become empty lines, so that every line keeps its number.
    body = re.sub(r"(?m)^[ \t]*(%.*)?$", "", content)
    _check(body, _FAULTY, "finite numbers")
    size = _size(body, layout, symmetry)
    field = "pattern" if field == "pattern" else "real"
    if layout == "array":
        matrix = _read(f"array real {symmetry}", body)
        if symmetry == "skew-symmetric":
            matrix = np.tril(matrix) + np.tril(matrix).T
        return from_matrices([matrix], directed=options.directed, names=[name])
    body = re.sub(r"(?m)^([ \t]*[0-9]+)(?:\.0*)?([ \t]+[0-9]+)\.0*(?!\S)", r"\1\2", body)
    _check(body, _NO_ENDS, "a row and a column")
    # As a general matrix, its entries come as they are listed.
    matrix = _read(f"coordinate {field} general", body)
    return from_edges(
        [size],
        matrix.row,
        matrix.col,
        matrix.data,
        listing=MATRIX if symmetry == "general" else BOTH_WAYS,
        two_way=np.full(matrix.nnz, symmetry != "general"),
        **options.rules,
        names=[name],
    )


def _check(body: str, faulty: re.Pattern[str], wanted: str) -> None:
    if found := faulty.search(body):
        line = body.count("\n", 0, found.start()) + 1
        raise InputError(f"line {line:,}: expected {wanted}, not {found[0]!r:.40}.")


def _size(body: str, layout: str, symmetry: str) -> int:
    """The number of nodes, once the entries are known to be as many as the file says."""
    first, _, entries = body.lstrip().partition("\n")
    shape, listed = first.split(), layout == "coordinate"
    if len(shape) != 2 + listed or not all(re.fullmatch(r"[0-9]{1,18}", n) for n in shape):
        raise InputError(f"expected the matrix's size after the comments, not {first!r:.40}.")
    size = int(shape[0])
    if size != int(shape[1]) or not size:
        raise InputError(f"the matrix must be square, not {shape[0]}×{shape[1]}.")
    limits.check_size(nodes=size)
    if listed:
        wanted, found = int(shape[2]), sum(1 for _ in re.finditer(".+", entries))
    else:
        triangle = size * (size - 1 if symmetry == "skew-symmetric" else size + 1) // 2
        wanted, found = size * size if symmetry == "general" else triangle, len(entries.split())
    if found != wanted:
        raise InputError(f"it should have {wanted:,} entries, but has {found:,}.")
    limits.check_size(edges=found)
    return size


def _read(kind: str, body: str) -> Any:
    from scipy.io import mmread

    body = re.sub(r"(?<![eE])\+", "", body)
    if kind.startswith("array"):
        # SciPy wants one value a line.
        shape, _, values = body.lstrip().partition("\n")
        body = "\n".join(["", shape, *values.split()])
    try:
        return mmread(io.BytesIO(f"%%MatrixMarket matrix {kind}{body}\n".encode()), spmatrix=False)
    except (ValueError, OverflowError) as error:
        cause = str(error).rstrip(".")
        raise InputError(f"{cause[:1].lower()}{cause[1:]}.") from None
