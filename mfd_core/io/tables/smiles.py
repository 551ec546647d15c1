"""A table with a molecule in each row. Its other columns become the graphs' columns."""

import re
from collections.abc import Sequence

import numpy as np

from mfd_core.graphs.build import counted
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import limits, molecules
from mfd_core.io.columns import ROLE_NAMES, TITLES, find, key
from mfd_core.io.options import Options
from mfd_core.io.tables.numbers import classes, measured, mostly_numbers
from mfd_core.io.tables.reading import Reading

_SMILES = re.compile(r"(Cl|Br|[BCNOPSFIbcnops*]|\[[^\]]+\]|[-=#:/\\().%0-9])+")
_TELLING = re.compile(r"[A-Za-z\]][=(]|c1\w\w+1|^C[CO]{2}")


def column_of(table: Reading) -> int | None:
    """The column that is named for SMILES, or the only one that holds them, or else InChI."""
    if "smiles" in table.roles:
        return table.roles["smiles"]
    if table.header and (named := find(ROLE_NAMES["smiles"], table.names)) is not None:
        return named
    sample = table.grid.head[int(table.header) : 50, :50]
    filled = [[cell for cell in cells if cell] for cells in sample.T]
    found = [i for i, cells in enumerate(filled) if _are_smiles(cells)]
    found = found or [i for i, cells in enumerate(filled) if _are_inchi(cells)]
    return found[0] if len(found) == 1 else None


def _are_smiles(cells: list[str]) -> bool:
    return any(map(_TELLING.search, cells)) and all(map(_SMILES.fullmatch, cells))


def _are_inchi(cells: Sequence[str]) -> bool:
    return 2 * sum(cell.startswith("InChI=") for cell in cells) > len(cells)


def molecules_in(table: Reading, column: int, options: Options) -> Reading:
    roles = {
        role: i for role, i in table.roles.items() if role in ("graph", "label") and i != column
    }
    if options.graph is None and "graph" not in roles:
        others = [i for i in range(table.grid.width) if i != column and i not in roles.values()]
        if table.header:
            others = [i for i in others if re.fullmatch(TITLES, key(table.names[i]))]
        elif others and mostly_numbers(table.grid.cells(slice(200), others[0])):
            others = []
        roles |= {"graph": others[0]} if others else {}
    return table.replace(kind="molecules", roles=roles | {"smiles": column}, named=True)


def to_graphs(found: Reading, name: str, options: Options) -> GraphSet:
    roles = found.roles
    present = found.body.filled[:, roles["smiles"]]
    body = found.body.rows(present)
    limits.check_size(graphs=len(body))
    smiles = body.cells(columns=roles["smiles"])
    places = [f"{body.place(row)} ({cell!r:.60})" for row, cell in enumerate(smiles)]
    reader = "MolFromInchi" if _are_inchi(list(smiles[:50])) else "MolFromSmiles"
    graphs, kept = molecules.convert(reader, list(smiles), places, options)
    cells, notes = body.cells(kept), [*body.notes, f"Columns read: {found.roles_in_words()}."]
    notes += counted("Rows without SMILES, left out", int(np.count_nonzero(~present)))
    labels = None
    if "label" in roles:
        labels, merged = classes(cells[:, roles["label"]], body.delimiter, options.decimal)
        notes += merged
    columns = {
        found.names[i]: measured(cells[:, i], body.delimiter, options.decimal) for i in found.free
    }
    # A molecule without a name goes by its id, if the table has one.
    spare = [i for i in found.free if re.fullmatch(TITLES, key(found.names[i]))]
    titles = cells[:, [roles["graph"], *spare] if "graph" in roles else []]
    return graphs.replace(
        names=[next(filter(None, own), smiles[row]) for own, row in zip(titles, kept, strict=True)],
        labels=labels,
        label_name=found.names[roles["label"]] if "label" in roles and found.header else None,
        columns={**columns, "smiles": graphs.columns.get("smiles", smiles[kept])},
        notes=(*notes, *graphs.notes),
    )
