"""Molecules, from a table of SMILES or an SD or MOL file, through RDKit.

Atoms are nodes labelled with their element, and bonds are edges of weight 1 labelled with their
order (1.5 if aromatic). Other columns and SD fields become columns, beside "smiles". Hydrogens on
other atoms, charges, isotopes, stereochemistry and coordinates are lost.
"""

import re
from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.molecules import from_molecules, rdkit, without_bound_hydrogens
from mfd_core.io import limits, text
from mfd_core.io.columns import is_label_name, position
from mfd_core.io.options import Options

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
    limits.check_size(graphs=len(blocks))
    graphs, kept = convert("MolFromMolBlock", blocks, places, options)
    names = list(dict.fromkeys(field for i in kept for field in fields[i]))
    limits.check(len(names) * len(kept), limits.MAX_CELLS, "cells")
    columns = {field: text.typed([fields[i].get(field, "") for i in kept]) for field in names}
    label = next(filter(is_label_name, names), None) if options.label is None else None
    if options.label is not None and options.label is not False:
        label = names[position(options.label, names, "label")]
    untitled = [name] if len(blocks) == 1 else [f"{name} {i + 1}" for i in range(len(blocks))]
    return graphs.replace(
        names=[blocks[i].partition("\n")[0].strip() or untitled[i] for i in kept],
        labels=columns.pop(label) if label else None,
        columns={**columns, **graphs.columns},
    )


def convert(
    reader: str, records: list[str], places: list[str], options: Options
) -> tuple[GraphSet, np.ndarray]:
    """The molecules, and which records they came from."""
    chem, base = rdkit()
    blocks = reader == "MolFromMolBlock"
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
    return graphs if options.listed_hydrogens else without_bound_hydrogens(graphs), np.array(kept)


def _molecule(chem: Any, reader: str, record: str, sanitize: bool) -> Any:
    """The molecule, or None. RDKit would remove only some hydrogens, so it removes none here."""
    if reader == "MolFromMolBlock":
        return chem.MolFromMolBlock(record, sanitize=sanitize, removeHs=False)
    settings = chem.SmilesParserParams()
    settings.sanitize, settings.removeHs = sanitize, False
    return chem.MolFromSmiles(record, settings)
