"""The toy table as LaTeX."""

import numpy as np

from mfd_core.plots.matrices import extremes, number

_LATEX = {c: "\\" + c for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
}


def latex_table(names: np.ndarray, distances: np.ndarray) -> str:
    """The toy table, with each row's nearest in bold and its farthest underlined."""
    heads = [str(name).translate(str.maketrans(_LATEX)) for name in names]
    near, far = extremes(distances)
    lines = [" & ".join(["", *heads]) + r" \\ \hline"]
    for i, head in enumerate(heads):
        cells = [number(value, distances.max()) for value in distances[i]]
        cells = [rf"\textbf{{{c}}}" if near[i, j] else c for j, c in enumerate(cells)]
        cells = [rf"\underline{{{c}}}" if far[i, j] else c for j, c in enumerate(cells)]
        cells[i] = "--"
        lines.append(" & ".join([head, *cells]) + r" \\")
    return "\n".join([rf"\begin{{tabular}}{{l|{'r' * len(heads)}}}", *lines, r"\end{tabular}", ""])
