"""Graphs that are copies of one another, and those that only look it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mfd_core.analysis.audit.finding import EXAMPLES, Finding, Severity, counted
from mfd_core.graphs.canonical import canonical
from mfd_core.graphs.columns import has_classes, known, label_in_words
from mfd_core.graphs.graphset import GraphSet, amounts
from mfd_core.graphs.hydrogens import are_molecules
from mfd_core.graphs.node_data import row_keys, scramble, value_keys
from mfd_core.graphs.prepare import with_amounts
from mfd_core.graphs.shared_nodes import node_ids, share_nodes
from mfd_core.runtime.work import Work


@dataclass(frozen=True)
class Copies:
    """Numbers that graphs share: if they are true copies, and if they are at least variants."""

    exact: np.ndarray
    #: Variants are stereoisomers, or graphs that differ in their nodes' attributes alone.
    loose: np.ndarray


def copies_in(graphs: GraphSet, work: Work) -> Copies:
    keys = np.zeros(graphs.offsets[-1], np.uint64)
    if graphs.node_labels is not None:
        keys = value_keys(graphs.node_labels)
    if share_nodes(graphs):
        keys = scramble(keys) + value_keys(node_ids(graphs))
    edged = graphs
    if graphs.edge_labels is not None:  # Each pair of a weight and a label becomes one weight.
        pairs = scramble(value_keys(graphs.edge_labels)) + amounts(graphs).view(np.uint64)
        edged = with_amounts(graphs, (pd.factorize(pairs)[0] + 1.0) * (amounts(graphs) != 0))
    same = canonical(edged, work, keys).index
    if are_molecules(graphs):
        return _by_smiles(graphs.columns["smiles"], same)
    if graphs.node_attributes is None:
        return Copies(same, same)
    keys = scramble(keys) + row_keys(graphs.node_attributes)
    return Copies(canonical(edged, work, keys).index, same)


def _by_smiles(smiles: np.ndarray, same: np.ndarray) -> Copies:
    """Equal graphs may still differ in charges or in their arrangement in space."""
    try:
        from rdkit import Chem, rdBase
    except ImportError:  # A workspace of molecules opens without RDKit.
        return Copies(pd.MultiIndex.from_arrays([same, smiles]).factorize()[0], same)
    exact, loose = same.astype(object), same.astype(object)
    with rdBase.BlockLogs():
        for i in np.flatnonzero(np.bincount(same)[same] > 1):
            if (molecule := Chem.MolFromSmiles(str(smiles[i]))) is not None:
                exact[i] = f"{same[i]} {Chem.MolToSmiles(molecule)}"
                Chem.RemoveStereochemistry(molecule)
                loose[i] = f"{same[i]} {Chem.MolToSmiles(molecule)}"
    return Copies(pd.factorize(exact)[0], pd.factorize(loose)[0])


def findings(graphs: GraphSet, copies: Copies) -> list[Finding]:
    kind = copies.exact
    repeated = _side_by_side(kind, np.bincount(kind)[kind] > 1)
    text = (
        "Graphs that are true copies of another, up to numbering: edges, weights, labels and "
        f"attributes all agree. Distinct graphs: {kind.max() + 1:,}."
    )
    severity = Severity.WARNING if len(repeated) > len(graphs) / 10 else Severity.NOTE
    found = [counted("Duplicates", severity, repeated, text)]
    if graphs.labels is not None and has_classes(graphs.labels):
        classes = np.where(known(graphs.labels), pd.factorize(graphs.labels)[0], np.nan)
        mixed = _differing(kind, classes)
        text = "True copies in different classes. No method can get them all right."
        captions = [label_in_words(graphs, i) for i in mixed[:EXAMPLES]]
        title = "Duplicates with conflicting classes"
        found.append(counted(title, Severity.WARNING, mixed, text, captions))
    variants = _differing(copies.loose, kind)
    if are_molecules(graphs):
        text = "The same atoms and bonds as another, arranged otherwise in space. No method here "
        text += "tells them apart, but they are different molecules."
        found.append(counted("Stereoisomers", Severity.NOTE, variants, text))
    elif graphs.node_attributes is not None:
        text = "The same edges and labels as another graph, with other attributes on the nodes."
        found.append(counted("Copies but for their attributes", Severity.NOTE, variants, text))
    return found


def _differing(kind: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The graphs whose kind has several values. Each kind's first two differ."""
    table = pd.DataFrame({"kind": kind, "value": values})
    mixed = np.flatnonzero(table.groupby("kind")["value"].transform("nunique") > 1)
    return mixed[np.lexsort((kind[mixed], table.duplicated().to_numpy()[mixed]))]


def _side_by_side(kind: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Positions, beginning with two of each kind."""
    positions = np.flatnonzero(chosen)
    later = pd.Series(kind[positions]).groupby(kind[positions]).cumcount().to_numpy() > 1
    return positions[np.lexsort((kind[positions], later))]
