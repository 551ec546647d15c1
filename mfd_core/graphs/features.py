"""What the feature matrices of graph learning mean, as labels, attributes and weights.

- The atom and bond codes of OGB and of PyTorch Geometric become elements and bond orders.
- One-hot columns, alone or after other columns, are a label.
- Integers are codes of categories, and the first column is the label.
- Other node features are attributes. A single column of fractions or of large counts on edges is
  their weight.
"""

from dataclasses import dataclass, field

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.values import are_whole

ELEMENTS = (
    "* H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se "
    "Br Kr Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy "
    "Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am Cm Bk Cf "
    "Es Fm Md No Lr Rf Db Sg Bh Hs Mt Ds Rg Cn Nh Fl Mc Lv Ts Og *"
)
_CARBON = 6
#: Whole numbers on edges that reach beyond this, with no zero among them, count something.
_LARGEST_CODE = 64
#: For the code of carbon, the order of each bond code: first OGB's, then PyTorch Geometric's.
_BOND_ORDERS = {
    5: {0: 1.0, 1: 2.0, 2: 3.0, 3: 1.5, 4: 1.0},
    6: {1: 1.0, 2: 2.0, 3: 3.0, 12: 1.5, 17: 1.0},
}


@dataclass
class Meaning:
    node_labels: np.ndarray | None = None
    node_attributes: np.ndarray | None = None
    edge_labels: np.ndarray | None = None
    weights: np.ndarray | None = None
    are_molecules: bool = False
    notes: list[str] = field(default_factory=list)


def interpret(
    nodes: np.ndarray | None, edges: np.ndarray | None, weight: int | bool | None = None
) -> Meaning:
    """Each matrix has a row for a node or an edge. `weight` is a column of `edges`, or False."""
    for what, matrix in ("node", nodes), ("edge", edges):
        if matrix is not None and not np.isfinite(matrix).all():
            row = int(np.argmin(np.isfinite(matrix).all(axis=1)))
            raise InputError(f"the features of {what} {row + 1:,} hold NaN or infinity.")
    found = _of_molecules(nodes, edges)
    if found is None:
        found = Meaning()
        if nodes is not None:
            _read_nodes(nodes, found)
        if edges is not None and type(weight) is not int:
            _read_edges(edges, found, may_weigh=weight is None)
    if edges is not None and type(weight) is int:
        if not 0 <= weight < edges.shape[1]:
            raise InputError(f"weight={weight}, but edges have {edges.shape[1]} features.")
        found.weights = edges[:, weight]
    return found


def _of_molecules(atoms: np.ndarray | None, bonds: np.ndarray | None) -> Meaning | None:
    """Both libraries give nine codes to an atom, of which the fourth is its charge plus 5."""
    if atoms is None or bonds is None or (atoms.shape[1], bonds.shape[1]) != (9, 3):
        return None
    if not are_whole(atoms) or atoms.min() < 0 or atoms.max() > 118 or np.median(atoms[:, 3]) != 5:
        return None
    codes = atoms[:, 0].astype(np.int64)
    carbon = max(_BOND_ORDERS, key=lambda code: np.count_nonzero(codes == code))
    kinds, kind_of_bond = np.unique(bonds[:, 0], return_inverse=True)
    if carbon not in codes or not set(kinds.tolist()) <= _BOND_ORDERS[carbon].keys():
        return None
    orders = np.array([_BOND_ORDERS[carbon][kind] for kind in kinds.tolist()])
    return Meaning(
        node_labels=np.array(ELEMENTS.split(), object)[codes + _CARBON - carbon],
        edge_labels=orders[kind_of_bond],
        are_molecules=True,
        notes=["The first features were read as elements and bond orders. The rest are not used."],
    )


def _read_nodes(features: np.ndarray, found: Meaning) -> None:
    width = features.shape[1]
    start = _one_hot_start(features)
    if start is not None:
        found.node_labels = features[:, start:].argmax(axis=1)
        found.node_attributes = features[:, :start] if start else None
        found.notes.append("One-hot node features were read as node labels.")
    elif width == 1 and are_whole(features):
        found.node_labels = features[:, 0].astype(np.int64)
    elif features.dtype.kind in "iu" and features.max() > 1:
        found.node_labels = features[:, 0].astype(np.int64)
        found.notes.append(f"The first of {width} node features is the label. No other is used.")
    else:
        found.node_attributes = features


def _read_edges(features: np.ndarray, found: Meaning, may_weigh: bool) -> None:
    width = features.shape[1]
    if _one_hot_start(features) == 0:
        found.edge_labels = features.argmax(axis=1)
    elif width == 1 and may_weigh and features.all() and not _are_codes(features):
        found.weights = features[:, 0]
        found.notes.append("The edges' only feature was taken for their weight.")
    elif features.dtype.kind in "iu" or (width == 1 and are_whole(features)):
        found.edge_labels = features[:, 0].astype(np.int64)
        advice = " To weigh by it, set weight=0 for a file, or give it as edge_weight."
        found.notes.append(
            f"The edges' first feature was taken for their label.{advice * may_weigh}"
        )
    else:
        found.notes.append("The edges' features are not used.")


def _are_codes(features: np.ndarray) -> bool:
    return are_whole(features) and features.max(initial=0) <= _LARGEST_CODE


def _one_hot_start(features: np.ndarray) -> int | None:
    """The first of the last columns, if two or more of them hold a single 1 in each row."""
    start, ones = features.shape[1], np.zeros(len(features))
    while start and np.isin(column := features[:, start - 1], (0, 1)).all():
        if (ones + column > 1).any():
            break
        start, ones = start - 1, ones + column
    if features.shape[1] - start < 2 or not ones.all():
        return None
    # Among integer codes, two flags may exclude each other by chance.
    return None if start and features.dtype.kind in "iu" else start
