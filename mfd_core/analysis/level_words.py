"""A few words on what sets a group apart from its siblings.

A hundred groups must be named in a second, so nothing is searched for or tested here. The words
rest on node labels, columns and plain statistics, and for molecules on their named parts.
"""

import functools

import numpy as np
import pandas as pd
from scipy import sparse

from mfd_core.analysis.why.traits import GAP, WORDS
from mfd_core.graphs import columns, moieties
from mfd_core.graphs.cores import Molecules
from mfd_core.graphs.graphset import GraphSet, graph_of_node
from mfd_core.graphs.node_data import label_text
from mfd_core.graphs.statistics import node_summaries, statistics
from mfd_core.runtime.sampling import sample

LONGEST = 40
#: What is said parts a group from its siblings at least this well, where 1 is perfectly.
TELLING = 0.6
#: Of equally good words, a shape says the most, then a label or a column, then a statistic.
SHAPE, STATISTIC = 1.1, 0.8
#: So many molecules on each side are searched for named parts.
MOLECULES = 16
#: How well some words part the group, and the words.
Rated = tuple[float, str]


def joined(words: list[str]) -> str:
    """The first, and the second if there is room."""
    words = [word for word in words if len(word) <= LONGEST]
    return both if len(both := ", ".join(words[:2])) <= LONGEST else words[0]


class Namer:
    """Both `ours` and `theirs` are positions among `graphs`."""

    def __init__(self, graphs: GraphSet) -> None:
        self.graphs, self.molecules = graphs, Molecules(graphs)
        self._moieties: dict[int, list[str]] = {}

    def of_molecules(self, ours: np.ndarray, theirs: np.ndarray, most: int = MOLECULES) -> str:
        sides = [side[sample(len(side), most)].tolist() for side in (ours, theirs)]
        for i in {*sides[0], *sides[1]} - self._moieties.keys():
            molecule = self.molecules[i]
            self._moieties[i] = [] if molecule is None else moieties.moieties(molecule)
        return joined(moieties.telling(*([self._moieties[i] for i in side] for side in sides)))

    def of_kind(self, ours: np.ndarray, theirs: np.ndarray) -> str:
        rated = [(SHAPE * gap, words) for gap, words in _gaps(*self._shapes, ours, theirs)[:1]]
        rated += _gaps(*self._marks, ours, theirs)[:2]
        for effect, name in self._amounts(ours, theirs):
            label = name.removeprefix("share of nodes labelled ")
            pair = WORDS.get(name, (f"low {name}", f"high {name}"))
            if label != name:
                pair = f"few “{label}” nodes", f"many “{label}” nodes"
            if not any(f"“{label}”" in words for _, words in rated):
                rated.append((STATISTIC * abs(effect), pair[effect > 0].partition(",")[0]))
        return joined([words for _, words in sorted(rated, key=lambda each: -each[0])])

    def of_stretch(self, ours: np.ndarray, theirs: np.ndarray) -> str:
        """Where along a continuum the middle 80% lie, such as "20 to 35 nodes"."""
        for _, name in self._amounts(ours, theirs)[:1]:
            ends = np.nanquantile(self._table[name][ours], [0.1, 0.9], method="nearest")
            label = name.removeprefix("share of nodes labelled ")
            form = "{:.0%}" if label != name else "{:,.0f}" if abs(ends).max() >= 10 else "{:.2g}"
            span = " to ".join(dict.fromkeys(map(form.format, ends)))
            if label != name:
                return joined([f"{span} “{label}” nodes"])
            return joined(
                [f"{span} node{'s' * (span != '1')}" if name == "nodes" else f"{name} {span}"]
            )
        return ""

    def _amounts(self, ours: np.ndarray, theirs: np.ndarray) -> list[Rated]:
        """The statistics that tell, with how much more often ours are the higher than the lower."""
        rated = []
        for name, values in self._table.items():
            here, there = (np.sort(x[np.isfinite(x)]) for x in (values[ours], values[theirs]))
            if not (len(here) and len(there)):
                continue
            beaten = np.searchsorted(there, here) + np.searchsorted(there, here, "right")
            effect = float(beaten.mean() / len(there) - 1)
            a, b = here[len(here) // 2], there[len(there) // 2]
            if abs(effect) >= TELLING and abs(a - b) > GAP * max(abs(a), abs(b)):
                rated.append((effect, name))
        return sorted(rated, key=lambda each: -round(20 * abs(each[0])))

    @functools.cached_property
    def _table(self) -> dict[str, np.ndarray]:
        table = pd.concat([statistics(self.graphs), node_summaries(self.graphs)], axis=1)
        table = table.drop(columns=["edges", "largest degree"])
        return {str(name): values.to_numpy(float) for name, values in table.items()}

    @functools.cached_property
    def _shapes(self) -> tuple[sparse.csr_array, list[str]]:
        nodes, edges = self.graphs.n_nodes, self.graphs.undirected.n_edges
        whole = (self._table["components"] == 1) & (nodes > 2)
        shapes = {
            "complete graphs": whole & (2 * edges == nodes * (nodes - 1)),
            "trees": whole & (edges == nodes - 1),
            "rings": whole & (edges == nodes) & (self._table["degree spread"] < 1e-6),
            "no edges": edges == 0,
        }
        return sparse.csr_array(np.column_stack([*shapes.values()])), [*shapes]

    @functools.cached_property
    def _marks(self) -> tuple[sparse.csr_array, list[str]]:
        """Which graph has which node label, and which value of a column of classes."""
        graphs, words = self.graphs, list[str]()
        parts = [sparse.csr_array((len(graphs), 0), dtype=bool)]

        def add(owners: np.ndarray, values: np.ndarray, before: str, after: str) -> None:
            codes, distinct = pd.factorize(values)
            entries = np.ones((codes >= 0).sum(), bool), (owners[codes >= 0], codes[codes >= 0])
            parts.append(sparse.csr_array(entries, shape=(len(graphs), len(distinct))))
            words.extend(f"{before}{label_text(value)}{after}" for value in distinct)

        if graphs.node_labels is not None:
            add(graph_of_node(graphs), graphs.node_labels, "with “", "”")
        for name, values in graphs.columns.items():
            if columns.has_classes(values):
                known = np.flatnonzero(columns.known(values))
                add(known, values[known], f"{name} ", "")
        return sparse.hstack(parts, format="csr"), words


def _gaps(
    marks: sparse.csr_array, words: list[str], ours: np.ndarray, theirs: np.ndarray
) -> list[Rated]:
    """The marks that ours have far more often, best first."""
    gaps = marks[ours].sum(axis=0) / len(ours) - marks[theirs].sum(axis=0) / len(theirs)
    telling = np.flatnonzero(gaps >= TELLING)
    return [(gaps[k], words[k]) for k in telling[np.argsort(-gaps[telling], kind="stable")]]
