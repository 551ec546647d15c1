"""Molecules as graphs. Every format gives the same one, whether or not it lists the hydrogens."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.build import from_edges
from mfd_core.graphs.graphset import GraphSet, entry_rows
from mfd_core.graphs.subgraphs import keep_nodes
from mfd_core.runtime.extras import install_command


def from_molecules(molecules: Iterable[Any]) -> GraphSet:
    """RDKit molecules, with elements as node labels and bond orders as edge labels."""
    sizes: list[int] = []
    elements: list[str] = []
    bonds: list[tuple[int, int, float]] = []
    for molecule in molecules:
        before = len(elements)
        sizes.append(molecule.GetNumAtoms())
        elements += (molecule.GetAtomWithIdx(i).GetSymbol() for i in range(sizes[-1]))
        for bond in map(molecule.GetBondWithIdx, range(molecule.GetNumBonds())):
            ends = before + bond.GetBeginAtomIdx(), before + bond.GetEndAtomIdx()
            bonds.append((*ends, bond.GetBondTypeAsDouble() or 1.0))
    if not sizes:
        raise InputError("There are no valid molecules.")
    sources, targets, orders = np.array(bonds, float).reshape(-1, 3).T
    return from_edges(sizes, sources, targets, edge_labels=orders, node_labels=elements)


def rdkit() -> tuple[Any, Any]:
    """RDKit's `Chem` and `rdBase`, or an error that says how to get them."""
    try:
        from rdkit import Chem, rdBase
    except ImportError:
        raise InputError(f"molecules need RDKit. Run: {install_command('molecules')}") from None
    return Chem, rdBase


def with_implied_hydrogens(molecule: Any, sanitize: bool) -> Any:
    """A molecule that RDKit took to have no hydrogens, without the ions and radicals of that guess.

    None if there is no molecule, or if it is to be sanitized and is unsound.
    """
    if molecule is None:
        return None
    chem, _ = rdkit()
    for atom in molecule.GetAtoms():
        atom.SetNoImplicit(False)
        atom.SetNumRadicalElectrons(0)
        paired = any(other.GetFormalCharge() > 0 for other in atom.GetNeighbors())
        if atom.GetFormalCharge() < 0 and not paired:
            atom.SetFormalCharge(0)
    return None if sanitize and chem.SanitizeMol(molecule, catchErrors=True) else molecule


def bound_hydrogens(graphs: GraphSet) -> np.ndarray:
    """A mask of the hydrogens whose one bond is to another element, and so not of H₂ or H⁺."""
    hydrogen, rows = np.asarray(graphs.node_labels == "H"), entry_rows(graphs)
    bound = np.zeros(len(hydrogen), bool)
    bound[rows[hydrogen[rows] & ~hydrogen[graphs.indices]]] = True
    return bound & (np.diff(graphs.indptr) == 1)


def without_bound_hydrogens(graphs: GraphSet) -> GraphSet:
    if not (bound := bound_hydrogens(graphs)).any():
        return graphs
    return keep_nodes(graphs, ~bound, "Hydrogens left out, as most formats do not list them")
