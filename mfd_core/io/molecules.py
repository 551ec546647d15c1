"""Molecules, from a table of SMILES or InChI, or an SD, MOL, MOL2 or PDB file, through RDKit.

Atoms are nodes labelled with their element, and bonds are edges of weight 1 labelled with their
order (1.5 if aromatic). Other columns and SD fields become columns, beside "smiles". Hydrogens on
other atoms, charges, isotopes, stereochemistry and coordinates are lost.
"""

import re
from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.build import not_used
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.molecules import (
    from_molecules,
    rdkit,
    with_implied_hydrogens,
    without_bound_hydrogens,
)
from mfd_core.io import limits, text
from mfd_core.io.columns import is_label_name, position
from mfd_core.io.formats.networks import numbered_names
from mfd_core.io.options import Options

PDB_ATOM = r"(?m)^(ATOM  |HETATM).{24}([ \d-]{4}\.\d{3}){3}"
_COUNTS = re.compile(r"^[ \d]{6}.*V[23]000[ \t]*$", re.M)


def parse_sdf(content: str, name: str, options: Options) -> GraphSet:
    blocks, places, fields = [], [], []
    line = 1
    for record in re.split(r"(?m)^\$\$\$\$.*\n?", content):
        if record.strip():
            # The three header lines may be blank, so editors add and lose them.
            counts = _COUNTS.search(record)
            header = record[: counts.start()].split("\n")[-4:-1] if counts else None
            block = record
            if counts and header is not None:
                block = "\n".join([*[""] * (3 - len(header)), *header, record[counts.start() :]])
            blocks.append(block)
            places.append(f"line {line:,} (molecule {len(blocks):,})")
            items = re.findall(r"(?m)^>[^<\n]*<([^>\n]+)>.*\n((?:.*\S.*\n?)*)", record)
            fields.append({field: value.strip() for field, value in items})
        line += record.count("\n") + 1
    titles = [block.partition("\n")[0] for block in blocks]
    graphs, kept = _named("MolFromMolBlock", blocks, titles, name, options, places)
    names = list(dict.fromkeys(field for i in kept for field in fields[i]))
    limits.check(len(names) * len(kept), limits.MAX_CELLS, "cells")
    columns = {field: text.typed([fields[i].get(field, "") for i in kept]) for field in names}
    label = next(filter(is_label_name, names), None) if options.label is None else None
    if options.label is not None and options.label is not False:
        label = names[position(options.label, names, "label")]
    labels = columns.pop(label) if label else None
    return graphs.replace(labels=labels, label_name=label, columns={**columns, **graphs.columns})


def parse_mol2(content: str, name: str, options: Options) -> GraphSet:
    parts = re.split(r"(?m)^[ \t]*@<TRIPOS>MOLECULE.*\n", content)[1:]
    blocks = [f"@<TRIPOS>MOLECULE\n{part}\n" for part in parts]
    titles = [part.partition("\n")[0].strip("* ") for part in parts]
    graphs, _ = _named("MolFromMol2Block", blocks, titles, name, options)
    unused = re.findall(r"@<TRIPOS>(?!MOLECULE|ATOM|BOND|UNITY_ATOM_ATTR)(\w+)", content)
    return graphs.replace(notes=(*graphs.notes, *not_used("Sections", unused)))


def parse_pdb(content: str, name: str, options: Options) -> GraphSet:
    """Each entry is a molecule, or each of its models, which share the bonds after the last."""
    blocks = []
    for entry in re.split(r"(?m)^END[ \t]*$\n?", content):
        models = re.split(r"(?m)^ENDMDL.*\n?", entry)
        shared = "" if re.search(PDB_ATOM, models[-1]) else models[-1]
        limits.check(len(models) * len(shared), limits.MAX_FILE_BYTES, "bytes in one file")
        blocks += [model + shared for model in models if re.search(PDB_ATOM, model)]
    titles = ["".join(re.findall(r"(?m)^COMPND +([^:\n]*)$", block)[:1]) for block in blocks]
    graphs, _ = _named("MolFromPDBBlock", blocks, titles, name, options)
    unused = re.findall(r"(?m)^(?!ATOM|HETATM|CONECT|COMPND|MODEL|END|TER)[A-Z]+", content)
    note = "Bonds are single, except in standard residues and where CONECT lists one again."
    return graphs.replace(notes=(*graphs.notes, note, *not_used("Records", unused)))


def _named(
    reader: str,
    blocks: list[str],
    titles: list[str],
    name: str,
    options: Options,
    places: list[str] | None = None,
) -> tuple[GraphSet, np.ndarray]:
    limits.check_size(graphs=len(blocks))
    places = places or [f"molecule {i + 1:,}" for i in range(len(blocks))]
    graphs, kept = convert(reader, blocks, places, options)
    untitled = numbered_names(name, len(blocks))
    return graphs.replace(names=[titles[i].strip() or untitled[i] for i in kept]), kept


def convert(
    reader: str, records: list[str], places: list[str], options: Options
) -> tuple[GraphSet, np.ndarray]:
    """The molecules, and which records they came from."""
    chem, base = rdkit()
    blocks = reader != "MolFromSmiles"
    kept: list[int] = []
    invalid: list[str] = []
    odd: list[str] = []
    smiles: list[str] = []

    def molecules() -> Any:
        for i, record in enumerate(records):
            molecule = _molecule(chem, reader, record, sanitize=True)
            if molecule is None:
                molecule = _molecule(chem, reader, record, sanitize=False)
                odd.extend([] if molecule is None else [places[i]])
            if molecule is not None and molecule.GetNumAtoms():
                kept.append(i)
                if blocks:
                    smiles.append(chem.MolToSmiles(chem.RemoveHs(molecule, sanitize=False)))
                yield molecule
            elif options.skip_invalid:
                invalid.append(places[i])
            else:
                raise InputError(
                    f"{places[i]}: this is not a valid molecule. "
                    "Set skip_invalid=True to leave such entries out."
                )

    with base.BlockLogs():
        graphs = from_molecules(molecules())
    notes = [f"Invalid molecules left out: {text.some(invalid)}."] if invalid else []
    notes += [f"Chemically unsound, but read as written: {text.some(odd)}."] if odd else []
    graphs = graphs.replace(notes=notes, columns={"smiles": smiles} if blocks else {})
    return without_bound_hydrogens(graphs), np.array(kept)


def are_one(first: str, second: str) -> bool:
    """Whether two SMILES are of the same molecule."""
    if first == second:
        return True
    chem, base = rdkit()
    with base.BlockLogs():
        both = [chem.MolFromSmiles(str(each)) for each in (first, second)]
    return None not in both and len({chem.MolToSmiles(each) for each in both}) == 1


def _molecule(chem: Any, reader: str, record: str, sanitize: bool) -> Any:
    """The molecule, or None. RDKit would remove only some hydrogens, so it removes none here."""
    if reader == "MolFromMol2Block" and not re.search(r"(?m)^\s*\d+ .*\d\s+H(\s|\.|$)", record):
        return with_implied_hydrogens(chem.MolFromMol2Block(record, sanitize=False), sanitize)
    if reader != "MolFromSmiles":
        return getattr(chem, reader)(record, sanitize=sanitize, removeHs=False)
    settings = chem.SmilesParserParams()
    settings.sanitize, settings.removeHs = sanitize, False
    return chem.MolFromSmiles(record, settings)
