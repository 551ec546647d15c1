"""The ring systems and functional groups that chemists call by name."""

import functools
from collections import Counter
from collections.abc import Sequence
from typing import Any

from mfd_core.graphs.patterns.search import smarts_query

#: SMARTS by name. A match that lies within an earlier one does not count, so the larger come first.
RINGS = {
    "steroid": "*1~*~*~*2~*(~*1)~C~C~C1~C~2~C~C~C2~C~C~C~C~1~2",
    "phenothiazine": "c1ccc2c(c1)Nc1ccccc1S2",
    "benzodiazepine": "c1ccc2c(c1)C~NCCN2",
    "morphinan": "c1ccc2c(c1)CC1NCCC23C~C~C~CC13",
    "adamantane": "C1C2CC3CC1CC(C2)C3",
    "biphenyl": "c1ccccc1-c1ccccc1",
    "naphthalene": "c1ccc2ccccc2c1",
    "quinoline": "c1ccc2ncccc2c1",
    "isoquinoline": "c1ccc2cnccc2c1",
    "tetrahydroisoquinoline": "c1ccc2CNCCc2c1",
    "quinazoline": "c1ccc2ncncc2c1",
    "quinoxaline": "c1ccc2nccnc2c1",
    "coumarin": "O=c1ccc2ccccc2o1",
    "chromone": "O=c1ccoc2ccccc12",
    "indole": "c1ccc2nccc2c1",
    "indazole": "c1ccc2nncc2c1",
    "benzimidazole": "c1ccc2ncnc2c1",
    "benzoxazole": "c1ccc2ocnc2c1",
    "benzothiazole": "c1ccc2scnc2c1",
    "benzofuran": "c1ccc2occc2c1",
    "benzothiophene": "c1ccc2sccc2c1",
    "benzodioxole": "c1ccc2OCOc2c1",
    "imidazopyridine": "c1ccn2ccnc2c1",
    "purine": "c1ncc2ncnc2n1",
    "tropane": "C1CC2CCC(C1)N2",
    "octahydropyrrolopyrrole": "C1NCC2CNCC12",
    "barbiturate": "O=C1CC(=O)NC(=O)N1",
    "β-lactam": "O=C1CCN1",
    "diazepane": "C1CNCCNC1",
    "azepane": "C1CCCNCC1",
    "piperazine": "C1CNCCN1",
    "morpholine": "C1COCCN1",
    "piperidine": "C1CCNCC1",
    "dioxane": "C1COCOC1",
    "tetrahydropyran": "C1CCOCC1",
    "pyrrolidine": "C1CCNC1",
    "tetrahydrofuran": "C1CCOC1",
    "azetidine": "C1CNC1",
    "cyclohexane": "C1CCCCC1",
    "cyclopentane": "C1CCCC1",
    "cyclopropane": "C1CC1",
    "triazine": "c1ncncn1",
    "pyrimidine": "c1cncnc1",
    "pyrazine": "c1cnccn1",
    "pyridazine": "c1ccnnc1",
    "pyridine": "c1ccncc1",
    "tetrazole": "c1nnnn1",
    "triazole": "[$(n1nncc1),$(n1ncnc1)]1aaaa1",
    "oxadiazole": "[$(o1ncnc1),$(o1cnnc1),$(o1nccn1)]1aaaa1",
    "imidazole": "c1cncn1",
    "pyrazole": "c1cnnc1",
    "thiazole": "c1cscn1",
    "oxazole": "c1cocn1",
    "isoxazole": "c1cnoc1",
    "thiophene": "c1ccsc1",
    "furan": "c1ccoc1",
    "pyrrole": "c1ccnc1",
    "benzene": "c1ccccc1",
}
GROUPS = {
    "sulfonamide": "S(=O)(=O)N",
    "phosphate": "P(=[O,S])([O,S])O",
    "urea": "NC(=O)N",
    "carbamate": "NC(=O)O",
    "amide": "C(=O)N",
    "carboxylic acid": "C(=O)[OH,O-]",
    "ester": "C(=O)O[#6]",
    "ketone": "[#6]C(=O)[#6]",
    "nitro": "[N+](=O)[O-]",
    "nitrile": "C#N",
    "trifluoromethyl": "C(F)(F)F",
    "phenol": "c[OH]",
    "alcohol": "[CX4][OH]",
    "aryl ether": "cO[#6]",
    "aryl halide": "c[F,Cl,Br,I]",
    "alkyl halide": "[CX4][F,Cl,Br,I]",
}
#: Of two that part a group from the others equally well, a ring system says more.
GROUP_WEIGHT = 0.8
#: A name's share of the group must exceed its share of the others by this much.
TELLING = 0.35


@functools.cache
def _queries() -> list[tuple[str, Any]]:
    return [(name, smarts_query(smarts)) for name, smarts in (RINGS | GROUPS).items()]


def moieties(molecule: Any) -> list[str]:
    names, covered = list[str](), list[set[int]]()
    for name, query in _queries():
        matches = [set(match) for match in molecule.GetSubstructMatches(query, maxMatches=20)]
        if new := [x for x in matches if not any(x <= earlier for earlier in covered)]:
            names.append(name)
            covered += new
    return names


def telling(ours: Sequence[list[str]], theirs: Sequence[list[str]]) -> list[str]:
    """Of the `moieties` that most of our molecules have, those that set them apart, best first."""
    here, there = (Counter(name for names in side for name in names) for side in (ours, theirs))
    gaps = {
        name: count / len(ours) - there[name] / max(len(theirs), 1)
        for name, count in here.items()
        if 2 * count > len(ours)
    }
    names = [name for name, gap in gaps.items() if gap >= TELLING]
    return sorted(names, key=lambda name: -gaps[name] * (1 if name in RINGS else GROUP_WEIGHT))
