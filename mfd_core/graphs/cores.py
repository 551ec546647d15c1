"""The core that a series of molecules shares.

It is grown within one molecule, a ring system or an atom at a time, while most of the others
contain it. RDKit's `FindMCS` can only be bounded by the clock, and then varies from run to run.
"""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np

from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.molecules import rdkit
from mfd_core.graphs.patterns.search import molecule_of
from mfd_core.runtime.work import checkpoint

#: So many of a group's molecules are looked at, and this share of them must contain the core.
JUDGES, SHARE = 30, 0.8
#: A core has at least so many atoms, since a lone benzene ring tells nothing.
FEWEST_ATOMS = 7
#: No core is sought in a larger molecule, and at most so many pieces are tried in one.
MOST_ATOMS, MOST_TRIALS = 150, 120
Atoms = frozenset[int]


def have_structures(graphs: GraphSet) -> bool:
    return "smiles" in graphs.columns and find_spec("rdkit") is not None


class Molecules(dict[int, Any]):
    """RDKit's molecules by position, without hydrogens. Each is read when it is first needed."""

    def __init__(self, graphs: GraphSet) -> None:
        self.graphs = graphs

    def __missing__(self, i: int) -> Any:
        molecule = molecule_of(self.graphs, i)
        if molecule is not None and molecule.GetNumAtoms() > molecule.GetNumHeavyAtoms():
            with rdkit()[1].BlockLogs():
                molecule = rdkit()[0].RemoveHs(molecule, sanitize=False)
        self[i] = molecule
        return molecule

    def at(self, positions: Any) -> list[Any]:
        """Those that RDKit can read."""
        return [self[int(i)] for i in positions if self[int(i)] is not None]


def core_of(molecules: Molecules, members: np.ndarray) -> str:
    """As SMILES, or "" if there is none. `members` run from the most typical to the least.

    It is sought in the first, and failing that in the second.
    """
    spread = np.unique(((np.arange(JUDGES) + 0.5) * len(members) / JUDGES).astype(int))
    judges = molecules.at(members[spread])
    for template in molecules.at(members[:2]):
        checkpoint()
        if not judges or template.GetNumAtoms() > MOST_ATOMS:
            continue
        atoms = _grown(template, judges)
        if len(atoms) >= FEWEST_ATOMS:
            return _smiles(template, atoms, judges)
    return ""


def _ends(molecule: Any) -> list[tuple[int, int]]:
    bonds = map(molecule.GetBondWithIdx, range(molecule.GetNumBonds()))
    return [(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()) for bond in bonds]


def _within(ends: list[tuple[int, int]], atoms: Atoms) -> list[int]:
    return [k for k, (u, v) in enumerate(ends) if u in atoms and v in atoms]


def _grown(template: Any, molecules: Sequence[Any]) -> Atoms:
    chem, _ = rdkit()
    ends = _ends(template)
    # Rings and multiple bonds are never cut.
    piece = {atom: frozenset([atom]) for atom in range(template.GetNumAtoms())}
    for k, (u, v) in enumerate(ends):
        bond = template.GetBondWithIdx(k)
        if bond.IsInRing() or bond.GetBondTypeAsDouble() > 1:
            piece |= dict.fromkeys(whole := piece[u] | piece[v], whole)
    needed, trials = SHARE * len(molecules), 0

    def holders(atoms: Atoms, among: Sequence[Any]) -> list[Any]:
        """Empty as soon as too few can contain these atoms."""
        nonlocal trials
        trials += 1
        query, kept = chem.PathToSubmol(template, _within(ends, atoms)), []
        for done, molecule in enumerate(among, 1):
            if molecule.HasSubstructMatch(query):
                kept.append(molecule)
            elif len(kept) + len(among) - done < needed:
                return []
        return kept

    best, seen = frozenset[int](), set[int]()
    for seed in sorted(dict.fromkeys(piece.values()), key=len, reverse=True):
        if len(seed) < 2 or seed <= seen or not (among := holders(seed, molecules)):
            continue
        core, tried = seed, set(seed)
        while trials < MOST_TRIALS:
            beside = [b for u, v in ends for a, b in ((u, v), (v, u)) if a in core]
            if not (untried := [piece[atom] for atom in beside if atom not in tried]):
                break
            added = max(untried, key=len)
            tried |= added
            if kept := holders(core | added, among):
                core, among = core | added, kept
        seen |= core
        best = max(best, core, key=len)
    return best


def _smiles(template: Any, atoms: Atoms, molecules: Sequence[Any]) -> str:
    """A `*` marks where most molecules go on, or an amide would read as an aldehyde.

    Stereochemistry was not compared, and is left out.
    """
    chem, base = rdkit()
    ends, place = _ends(template), dict[int, int]()
    query = chem.PathToSubmol(template, _within(ends, atoms), atomMap=place)
    matches = [(each, match) for each in molecules if (match := each.GetSubstructMatch(query))]

    def goes_on(atom: int) -> bool:
        degree = query.GetAtomWithIdx(place[atom]).GetDegree()
        more = [x.GetAtomWithIdx(match[place[atom]]).GetDegree() > degree for x, match in matches]
        return 2 * sum(more) > len(more)

    cut = {a: b for u, v in ends for a, b in ((u, v), (v, u)) if a in atoms and b not in atoms}
    stars, core = {b for a, b in cut.items() if goes_on(a)}, chem.RWMol(template)
    with base.BlockLogs():
        chem.KekulizeIfPossible(core, clearAromaticFlags=True)
        for i in reversed(range(core.GetNumAtoms())):
            if i in stars:
                core.ReplaceAtom(i, chem.Atom(0))
            elif i in atoms:
                core.GetAtomWithIdx(i).SetNoImplicit(False)
            else:
                core.RemoveAtom(i)
        failed = chem.SanitizeMol(core, catchErrors=True)
    return "" if failed else str(chem.MolToSmiles(core, isomericSmiles=False))
