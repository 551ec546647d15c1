"""The part in which two nearly equal graphs differ."""

from collections import defaultdict
from typing import Any

import numpy as np

from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.node_data import label_keys, refined, scramble

#: Nodes are compared by what lies within so many steps of them.
DEPTH = 4


def differing_nodes(two: GraphSet) -> list[np.ndarray]:
    """Each graph's nodes that are left over once those with the most alike surroundings are paired.

    If none is, then those that were paired last.
    """
    own = np.diff(two.indptr).astype(np.uint64)
    colours = [scramble(own) + label_keys(two) if two.node_labels is not None else own]
    for _ in range(DEPTH):
        colours.append(refined(two, colours[-1], colours[-1][two.indices]))
    left, size = np.arange(len(own)), two.n_nodes[0]
    for depth, keys in enumerate(reversed(colours)):
        sides: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for node in left.tolist():
            sides[keys[node]][int(node >= size)].append(node)
        over = [node for a, b in sides.values() for node in (*a[len(b) :], *b[len(a) :])]
        if depth and not over:
            break
        left = np.array(sorted(over), int)
    return [left[left < size], left[left >= size] - size]


def differing_atoms(first: Any, second: Any) -> list[np.ndarray]:
    """Each RDKit molecule's atoms outside their largest common part. If there are none, then those
    with a charge or a handedness."""
    from rdkit.Chem import rdFMCS

    common = rdFMCS.FindMCS([first, second], ringMatchesRingOnly=True, timeout=2).queryMol
    outside = [
        np.setdiff1d(range(each.GetNumAtoms()), each.GetSubstructMatch(common) if common else [])
        for each in (first, second)
    ]
    if any(map(len, outside)):
        return outside
    return [
        np.flatnonzero([x.GetFormalCharge() or int(x.GetChiralTag()) for x in each.GetAtoms()])
        for each in (first, second)
    ]
