"""The scaffolds of molecules: their rings, and the links between those (Bemis and Murcko, 1996)."""

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.cores import have_structures
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.molecules import rdkit
from mfd_core.graphs.patterns.search import molecule_of
from mfd_core.runtime import cache
from mfd_core.runtime.work import checkpoint

SCAFFOLD, NO_RING = "scaffold", "no ring"


def scaffolds(graphs: GraphSet) -> np.ndarray:
    """As SMILES without stereochemistry. A molecule that RDKit cannot read is its own."""
    if not have_structures(graphs):
        raise InputError("Only molecules that came with their SMILES have scaffolds.")

    def compute() -> np.ndarray:
        with rdkit()[1].BlockLogs():
            return np.array([_scaffold(graphs, i) for i in range(len(graphs))], object)

    return cache.remember(("scaffolds", graphs.digest), compute)


def _scaffold(graphs: GraphSet, i: int) -> str:
    from rdkit.Chem.Scaffolds.MurckoScaffold import MurckoScaffoldSmiles

    checkpoint()
    try:
        return MurckoScaffoldSmiles(mol=molecule_of(graphs, i)) or NO_RING
    except (ValueError, RuntimeError):
        return str(graphs.columns["smiles"][i])
