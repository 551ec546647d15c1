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
from mfd_core.io.formats.arrays import reading
from mfd_core.io.options import Options

_BANNER = re.compile(
    r"\s*%+\s*matrixmarket\s+matrix\s+(coordinate|array)\s+(real|double|integer|pattern)[ \t]+"
    r"(\S+).*",
    re.I,
)
_NUMBER = r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?"
#: How a line of each layout starts. SciPy would read any other up to its first odd character.
_STARTS = {"array": "", "coordinate": r"(?=[0-9]++[ \t]++[0-9]++(?!\S))"}


def parse(content: str, name: str, options: Options) -> GraphSet:
    banner = _BANNER.match(content := content.replace("\xa0", " "))
    if not banner:
        first = content.lstrip().partition("\n")[0]
        raise InputError(f"only real matrices can be read, not {first!r:.80}.")
    layout, field, symmetry = (word.lower() for word in banner.groups())
    # Comments become empty lines, so that every line keeps its number.
    body = re.sub(r"(?m)^[ \t]*(%.*)?|(?<![eE])\+|\.0*(?!\S)", "", content)
    if odd := re.search(rf"(?m)^(?!{_STARTS[layout]}(?:{_NUMBER}(?:[ \t]++|$))*+$).+", body):
        line = body.count("\n", 0, odd.start()) + 1
        raise InputError(f"line {line:,}: {odd[0]!r:.40} is not an entry of a {layout} matrix.")
    if layout == "array":
        return from_matrices([_full(body, symmetry)], directed=options.directed, names=[name])
    # As a general matrix, its entries come as they are listed.
    matrix = _read(f"coordinate {'pattern' if field == 'pattern' else 'real'} general", body)
    return from_edges(
        matrix.shape[:1],
        matrix.row,
        matrix.col,
        matrix.data,
        listing=MATRIX if symmetry == "general" else BOTH_WAYS,
        two_way=np.full(matrix.nnz, symmetry != "general"),
        **options.rules,
        names=[name],
    )


def _full(body: str, symmetry: str) -> np.ndarray:
    """SciPy wants one value a line, and does not notice that a triangle is cut short."""
    words = body.split()
    matrix = _read(f"array real {symmetry}", "\n".join(["", " ".join(words[:2]), *words[2:]]))
    skew = symmetry == "skew-symmetric"
    if len(words) - 2 < (wanted := len(matrix) * (len(matrix) + (-1 if skew else 1)) // 2):
        raise InputError(f"it should have {wanted:,} entries, but has {len(words) - 2:,}.")
    return np.tril(matrix) + np.tril(matrix).T if skew else matrix


def _read(kind: str, body: str) -> Any:
    from scipy.io import mminfo, mmread

    data = f"%%MatrixMarket matrix {kind}{body}\n".encode()
    with reading("Matrix Market"):
        rows, columns, entries, *_ = mminfo(io.BytesIO(data))
        if rows != columns or not rows:
            raise InputError(f"the matrix must be square, not {rows}×{columns}.")
        limits.check_size(nodes=rows, edges=entries)
        return mmread(io.BytesIO(data), spmatrix=False)
