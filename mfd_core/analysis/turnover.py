"""Who came, who left and whose ties changed most, between two periods of one network."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from mfd_core.analysis.why.places import have_places
from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet, amounts, entry_rows
from mfd_core.graphs.shared_nodes import node_ids
from mfd_core.runtime.display import Result

LEFT, CAME, STAYED = "left", "came", "stayed"
#: So many nodes of each kind are named in a sentence.
NAMED = 3


@dataclass(frozen=True, repr=False)
class Turnover(Result):
    """The result of `Timeline.turnover`: a `table` and a `summary`. It tests nothing."""

    #: Every `node` with an edge in either period, most changed first. Its `status` is "left",
    #: "came" or "stayed"; `before` and `after` are its mean total weight in a graph; and `change`
    #: adds up how far the mean weight of each of its edges moved, so new partners count too.
    #: Arcs count at both their ends.
    table: pd.DataFrame

    def of(self, status: str | None) -> pd.DataFrame:
        """The rows with one status, or all."""
        return self.table if status is None else self.table[self.table["status"] == status]

    @property
    def summary(self) -> str:
        left, came = self.of(LEFT), self.of(CAME)
        stayed = self.of(STAYED)
        said = [
            f"{_counted(rows)} {verb}"
            + (f", above all {_named(rows)}." if len(rows) > NAMED else f": {_named(rows)}.")
            for verb, rows in ((LEFT, left), (CAME, came))
            if len(rows)
        ]
        if absent := [verb for verb, rows in ((CAME, came), (LEFT, left)) if rows.empty]:
            said.append(f"No node {' or '.join(absent)}.")
        if len(changed := stayed[stayed["change"] > 0]):
            said.append(
                f"Of the {len(stayed):,} that stayed, the ties of {_named(changed)} changed most."
            )
        return " ".join(said)

    def _facts(self) -> dict[str, Any]:
        return {"summary": self.summary}


def turnover_between(graphs: GraphSet, before: np.ndarray, after: np.ndarray) -> Turnover:
    """`before` and `after` are positions. A node is present in a period if it has an edge in it."""
    if graphs.node_names is None and not have_places(graphs):
        raise InputError("These graphs do not share their nodes, so none can come or leave.")
    both = graphs[np.r_[before, after]]
    codes, names = pd.factorize(node_ids(both), use_na_sentinel=False)
    rows, columns = codes[entry_rows(both)], codes[both.indices]
    cut, means, present = both.indptr[both.offsets[len(before)]], [], []
    for part, count in (slice(cut), len(before)), (slice(cut, None), len(after)):
        entries = amounts(both)[part], (rows[part], columns[part])
        means.append(sparse.csr_array(entries, (len(names),) * 2) / count)
        present.append(np.bincount(rows[part], minlength=len(names)) > 0)

    def at_nodes(matrix: sparse.csr_array) -> np.ndarray:
        return matrix.sum(axis=1) + (matrix.sum(axis=0) if graphs.directed else 0)

    table = pd.DataFrame(
        {
            "node": names,
            "status": np.select([~present[1], ~present[0]], [LEFT, CAME], STAYED),
            "before": at_nodes(means[0]),
            "after": at_nodes(means[1]),
            "change": at_nodes(abs(means[1] - means[0])),
        }
    )[present[0] | present[1]]
    return Turnover(table.sort_values("change", ascending=False, kind="stable", ignore_index=True))


def _counted(rows: pd.DataFrame) -> str:
    return f"{len(rows):,} node{'s' * (len(rows) != 1)}"


def _named(rows: pd.DataFrame) -> str:
    *first, last = map(str, rows["node"].head(NAMED))
    return f"{', '.join(first)} and {last}" if first else last
