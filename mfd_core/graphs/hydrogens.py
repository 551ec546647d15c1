"""Adding hydrogens to molecules, whose SMILES say how many each atom has."""

from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.build import from_edges
from mfd_core.graphs.graphset import GraphSet, entry_rows, graph_of_node, starts
from mfd_core.graphs.molecules import bound_hydrogens, from_molecules, rdkit


def are_molecules(graphs: GraphSet) -> bool:
    """Whether the steps for molecules apply."""
    return "smiles" in graphs.columns and graphs.node_labels is not None


def hold_hydrogens(graphs: GraphSet) -> bool:
    """Whether these are molecules, most of which have their hydrogens as nodes."""
    if not are_molecules(graphs):
        return False
    return bool(np.logical_or.reduceat(bound_hydrogens(graphs), graphs.offsets[:-1]).mean() > 0.5)


def add_hydrogens(graphs: GraphSet) -> GraphSet:
    """Earlier changes stay: weights, and atoms or bonds that were dropped. New bonds weigh 1."""
    if not are_molecules(graphs):
        raise InputError('hydrogens="add" needs molecules read from SMILES or an SD file.')
    chem, base = rdkit()

    def whole(name: str, smiles: str) -> Any:
        molecule = chem.MolFromSmiles(str(smiles)) if smiles else None
        if molecule is None:
            raise InputError(f"Hydrogens cannot be added to {name!r}: it is chemically unsound.")
        return chem.AddHs(molecule)

    with base.BlockLogs():
        result = from_molecules(map(whole, graphs.names, graphs.columns["smiles"]))
        if graphs.weighted or _skeleton(graphs) != _skeleton(result):
            molecules = map(whole, graphs.names, graphs.columns["smiles"])
            result = _attach(graphs, np.concatenate(list(map(_lacking, graphs, molecules))))
    note = f"Hydrogens added: {result.offsets[-1] - graphs.offsets[-1]:,}."
    note += " Their bonds weigh 1." if graphs.weighted else ""
    kept = "names", "labels", "label_name", "columns", "title"
    return result.replace(notes=(*graphs.notes, note), **{k: getattr(graphs, k) for k in kept})


def _skeleton(graphs: GraphSet) -> tuple[int, int]:
    """How many atoms are not hydrogen, and how many entries join two such atoms."""
    heavy = np.asarray(graphs.node_labels != "H")
    return int(heavy.sum()), int((heavy[entry_rows(graphs)] & heavy[graphs.indices]).sum())


def _lacking(graph: GraphSet, molecule: Any) -> np.ndarray:
    """For each node of one graph, the hydrogens that it has in `molecule` and not in the graph."""
    elements = np.asarray(graph.node_labels)
    heavy = np.flatnonzero(elements != "H")
    wanted = np.zeros(len(elements), int)
    for node, atom in zip(heavy, _atoms_of(graph, heavy, molecule), strict=True):
        wanted[node] = molecule.GetAtomWithIdx(atom).GetTotalNumHs(includeNeighbors=True)
    present = np.bincount(entry_rows(graph)[elements[graph.indices] == "H"], minlength=len(wanted))
    return np.maximum(wanted - present, 0)


def _atoms_of(graph: GraphSet, nodes: np.ndarray, molecule: Any) -> tuple[int, ...]:
    """Which atom of `molecule` each of `nodes` is. They may be a part of it, in another order."""
    chem, _ = rdkit()
    part, place = chem.RWMol(), {node: i for i, node in enumerate(nodes)}
    for element in np.asarray(graph.node_labels)[nodes]:
        part.AddAtom(chem.Atom(str(element)))
    kinds = {bond.GetBondTypeAsDouble(): bond.GetBondType() for bond in molecule.GetBonds()}
    for entry, (u, v) in enumerate(zip(entry_rows(graph), graph.indices, strict=True)):
        if u < v and u in place and v in place:
            order = None if graph.edge_labels is None else graph.edge_labels[entry]
            part.AddBond(place[u], place[v], kinds.get(order, chem.BondType.UNSPECIFIED))
    atoms = molecule.GetSubstructMatch(part)
    if len(atoms) != len(nodes):
        name = graph.names[0]
        raise InputError(f"Hydrogens cannot be added to {name!r}: it does not match its SMILES.")
    return atoms


def _attach(graphs: GraphSet, counts: np.ndarray) -> GraphSet:
    """`counts` hydrogens on each node. They follow their graph's other nodes."""
    owner, rows = graph_of_node(graphs), entry_rows(graphs)
    added = np.add.reduceat(counts, graphs.offsets[:-1])
    old = np.arange(len(owner)) + starts(added)[owner]
    new = np.arange(counts.sum()) + graphs.offsets[1:].repeat(added)
    elements = np.full(len(old) + len(new), "H", object)
    elements[old] = graphs.node_labels
    once, ones, orders = rows < graphs.indices, np.ones(len(new)), graphs.edge_labels
    return from_edges(
        graphs.n_nodes + added,
        np.r_[old[rows[once]], old.repeat(counts)],
        np.r_[old[graphs.indices[once]], new],
        np.r_[graphs.weights[once], ones],
        edge_labels=None if orders is None else np.r_[orders[once], ones],
        node_labels=elements,
    )
