"""The graphs that contain one pattern, by backtracking; or for SMARTS, through RDKit."""

import time
from typing import Any

import numpy as np

from mfd_core.errors import InputError, warn
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.hydrogens import are_molecules
from mfd_core.graphs.molecules import rdkit
from mfd_core.graphs.patterns.census import census
from mfd_core.graphs.patterns.from_words import from_words
from mfd_core.graphs.patterns.keys import (
    LABEL_BITS,
    Keyed,
    key_of_edge_label,
    key_of_label,
    key_of_tie,
    keyed,
)
from mfd_core.graphs.patterns.pattern import Pattern
from mfd_core.graphs.patterns.ties import ANY, HOW_TO_TYPE, exactly
from mfd_core.runtime.compiled import compiled
from mfd_core.runtime.work import Work

#: A search takes about so many steps in all, and between these many in any one graph.
STEPS, STEPS_A_GRAPH = 1_000_000_000, (100_000, 50_000_000)
#: RDKit cannot be stopped within a molecule, and each loose piece multiplies its work.
SMARTS_SECONDS, SMARTS_PIECES = 60, 3
FOUND, ABSENT, GAVE_UP = range(3)
STAGE = "Searching for the pattern"
#: A pattern, or SMARTS.
Wanted = Pattern | str


def wanted_in(graphs: GraphSet, given: Any) -> Wanted:
    """From a NetworkX graph, a finding's name or typed edges. For molecules, a word is SMARTS."""
    if isinstance(given, Pattern):
        return given
    if hasattr(given, "nodes") and hasattr(given, "edges"):
        return Pattern.of_networkx(given)
    if not isinstance(given, str):
        raise InputError(f"A pattern is a NetworkX graph or text, not {type(given).__name__}.")
    text = given.strip()
    elements = graphs.node_labels is not None and graphs.node_labels.dtype == object
    if named := from_words(text, bonded=elements and graphs.edge_labels is not None):
        return named
    if len(text.split()) == 1 and are_molecules(graphs) and text[0] not in "{0123456789":
        return text
    pattern = Pattern.of_text(text)
    if not pattern.edges and set(pattern.labels) == {None} and not text.startswith("{"):
        raise InputError(
            f"{text!r} holds no edge, and SMARTS needs molecules read from SMILES or an SD file. "
            f"{HOW_TO_TYPE}"
        )
    return pattern


def containing(graphs: GraphSet, wanted: Wanted, work: Work) -> np.ndarray:
    """Positions. There is a caveat if a limit stopped the search in some graphs."""
    if isinstance(wanted, str):
        return _by_smarts(graphs, wanted, work)
    _check_labels(graphs, wanted)
    if wanted.many:
        return _with_many(graphs, wanted, work)
    steps = int(np.clip(STEPS // len(graphs), *STEPS_A_GRAPH))
    blocks = np.array_split(np.arange(len(graphs)), min(len(graphs), 100))
    parts = work.here(STAGE, _search, blocks, keyed(graphs), *_plan(wanted)[1:], steps)
    outcomes = np.concatenate([outcome for outcome, _ in parts])
    if stopped := int((outcomes == GAVE_UP).sum()):
        warn(
            [
                f"The search stopped at its limit of {steps:,} steps in {stopped:,} of the graphs, "
                "which may hold the pattern too. Use a smaller pattern, or give it labels."
            ]
        )
    return np.flatnonzero(outcomes == FOUND)


def _with_many(graphs: GraphSet, pattern: Pattern, work: Work) -> np.ndarray:
    counted = census(graphs, work)
    for row in counted.rows_of(pattern):
        above, _ = counted.above_median(graphs, [row])
        return counted.searched[above[0]]
    raise InputError("Copies of this pattern are not counted here: it is too rare or too large.")


def match(graphs: GraphSet, i: int, pattern: Pattern) -> np.ndarray | None:
    """For each of the pattern's nodes, one of graph `i`'s."""
    order, *plan = _plan(pattern)
    outcome, nodes = _search(keyed(graphs), *plan, STEPS_A_GRAPH[1], np.array([i]))
    return nodes[np.argsort(order)] - graphs.offsets[i] if outcome[0] == FOUND else None


def _check_labels(graphs: GraphSet, pattern: Pattern) -> None:
    for what, asked, held in (
        ("nodes", pattern.labels, graphs.node_labels),
        ("edges", [label for *_, label in pattern.edges], graphs.edge_labels),
    ):
        if held is None and any(label is not None for label in asked):
            raise InputError(f"The pattern's {what} have labels, and these graphs' have none.")


def _plan(pattern: Pattern) -> tuple[list[int], np.ndarray, np.ndarray, np.ndarray, bool]:
    """An order in which each node has the most neighbours before it. In that order: the nodes'
    keys; for each pair, the key of its label (0 for any) and the bits that its tie rules out; and
    which nodes are joined."""
    around, order = pattern.neighbours(), list[int]()
    while left := [node for node in range(len(around)) if node not in order]:
        order.append(max(left, key=lambda u: (len(around[u].keys() & order), len(around[u]))))
    joined = np.array([[v in around[u] for v in order] for u in order])
    edges = np.zeros((len(order), len(order), 2), np.uint64)
    for u, v, label, tie in pattern.links():
        forth, back = (ANY & ~way for way in (exactly(tie) if pattern.induced else tie))
        edges[u, v] = key_of_edge_label(label), key_of_tie(forth, back)
        edges[v, u] = key_of_edge_label(label), key_of_tie(back, forth)
    edges = np.ascontiguousarray(edges[order][:, order])
    nodes = np.array([key_of_label(pattern.labels[u]) for u in order])
    return order, nodes, edges, joined, pattern.induced


@compiled
def _search(
    graphs: Keyed,
    nodes: np.ndarray,
    edges: np.ndarray,
    joined: np.ndarray,
    induced: bool,
    steps: int,
    chosen: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The outcome in each chosen graph, and the match in the last."""
    offsets, indptr, indices, node_keys, _ = graphs
    size, outcomes = len(nodes), np.full(len(chosen), ABSENT, np.int8)
    degrees, parents = np.zeros(size, np.int64), np.full(size, -1)
    for u in range(size):
        for v in range(size):
            degrees[u] += joined[u, v]
            if v < u and joined[u, v]:
                parents[u] = v
    # A node is sought among its parent's neighbours, or without one among all the graph's nodes.
    taken, at, stop = np.zeros(size, np.int64), np.zeros(size, np.int64), np.zeros(size, np.int64)
    for i in range(len(chosen)):
        first, last = offsets[chosen[i]], offsets[chosen[i] + 1]
        at[0], stop[0], depth, left = first, last, 0, steps
        while 0 <= depth < size and left and last - first >= size:
            if at[depth] == stop[depth]:
                depth -= 1
                continue
            node = taken[depth] = at[depth] if parents[depth] < 0 else indices[at[depth]]
            at[depth] += 1
            left -= 1
            if nodes[depth] and nodes[depth] != node_keys[node]:
                continue
            if indptr[node + 1] - indptr[node] < degrees[depth]:
                continue
            if _fits(graphs, taken, depth, edges, joined, induced):
                depth += 1
                if depth < size and parents[depth] < 0:
                    at[depth], stop[depth] = first, last
                elif depth < size:
                    parent = taken[parents[depth]]
                    at[depth], stop[depth] = indptr[parent], indptr[parent + 1]
        outcomes[i] = FOUND if depth == size else ABSENT if left else GAVE_UP
    return outcomes, taken


@compiled
def _fits(
    graphs: Keyed,
    taken: np.ndarray,
    depth: int,
    edges: np.ndarray,
    joined: np.ndarray,
    induced: bool,
) -> bool:
    indptr, indices, node = graphs.indptr, graphs.indices, taken[depth]
    for other in range(depth):
        if taken[other] == node:
            return False
        if not induced and not joined[depth, other]:
            continue
        low, high = indptr[node], indptr[node + 1]
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if indices[middle] < taken[other] else (low, middle)
        present = low < indptr[node + 1] and indices[low] == taken[other]
        if present != joined[depth, other]:
            return False
        if present:
            key, label = graphs.edge_keys[low], edges[depth, other, 0]
            if key & edges[depth, other, 1] or (label and label != key & LABEL_BITS):
                return False
    return True


def smarts_query(smarts: str) -> Any:
    chem, base = rdkit()
    with base.BlockLogs():
        query = chem.MolFromSmarts(smarts)
    if query is None or not query.GetNumAtoms():
        raise InputError(f"{smarts!r} is not valid SMARTS. A ring of three carbons is C1CC1.")
    if len(chem.GetMolFrags(query)) > SMARTS_PIECES:
        raise InputError(f"A search takes SMARTS of at most {SMARTS_PIECES} unconnected pieces.")
    return query


def _by_smarts(graphs: GraphSet, smarts: str, work: Work) -> np.ndarray:
    query, found, deadline = smarts_query(smarts), [], time.monotonic() + SMARTS_SECONDS
    for i in range(len(graphs)):
        molecule = molecule_of(graphs, i)
        if i % 100 == 0:
            work.report(STAGE, i, len(graphs))
        if molecule is not None and molecule.HasSubstructMatch(query):
            found.append(i)
        if time.monotonic() > deadline:
            limit = f"The search stopped at its limit of {SMARTS_SECONDS} seconds"
            warn([f"{limit}, after {i + 1:,} of {len(graphs):,} molecules."])
            break
    return np.array(found, int)


def molecule_of(graphs: GraphSet, i: int) -> Any:
    """RDKit's molecule for graph `i`, with hydrogens as atoms if it has them as nodes; or None."""
    chem, base = rdkit()
    with base.BlockLogs():
        molecule = chem.MolFromSmiles(str(graphs.columns["smiles"][i]))
    if molecule is None or graphs.node_labels is None:
        return molecule
    hydrogens = np.count_nonzero(graphs.node_labels[graphs.nodes_of(i)] == "H")
    if (heavy := graphs.n_nodes[i] - hydrogens) < molecule.GetNumHeavyAtoms():
        # Prepare has kept the largest piece.
        pieces = chem.GetMolFrags(molecule, asMols=True, sanitizeFrags=False)
        molecule = next((piece for piece in pieces if piece.GetNumHeavyAtoms() == heavy), molecule)
        chem.FastFindRings(molecule)
    return chem.AddHs(molecule) if hydrogens else molecule
