"""Small files with a trait that real ones have. tests/fixtures/inputs/cases.json has the readings.

Counts are totals over the collection, in which a pair counts once, whichever way it points. "note"
and "error" must be mentioned; with "or_error", a refusal that mentions it is right too.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mfd_core as mfd
from mfd_core.graphs.graphset import amounts, mirror_entries

FOLDER = Path(__file__).parents[1] / "fixtures" / "inputs"
CASES = json.loads((FOLDER / "cases.json").read_text())


def uploads(path):
    """As a browser sends a file or a folder."""
    files = sorted(path.rglob("*")) if path.is_dir() else [path]
    return [
        mfd.Upload(file.relative_to(FOLDER).as_posix(), file.read_bytes())
        for file in files
        if file.is_file()
    ]


def facts(graphs):
    labels, node_labels = graphs.labels, graphs.node_labels
    forth, back = amounts(graphs), amounts(graphs)[mirror_entries(graphs)]
    return {
        "graphs": len(graphs),
        "nodes": graphs.n_nodes.sum(),
        "edges": graphs.undirected.n_edges.sum(),
        "total_weight": pytest.approx(np.where(forth == back, forth / 2, forth).sum()),
        "names": list(map(str, graphs.names)),
        "labels": None if labels is None else [str(label).lower() for label in labels],
        "degrees": np.diff(graphs.indptr).tolist(),
        "node_labels": None if node_labels is None else len(set(node_labels)),
    }


@pytest.mark.parametrize("given", [Path, uploads], ids=["path", "upload"])
@pytest.mark.parametrize("case", CASES, ids=[case["path"] for case in CASES])
def test_case(case, given):
    try:
        graphs = mfd.read_graphs(given(FOLDER / case["path"]), **case.get("arguments", {}))
    except mfd.InputError as error:
        expected = case.get("error") or case.get("or_error")
        assert expected and expected.lower() in str(error).lower(), error
        return
    assert "error" not in case
    found = {name: value for name, value in facts(graphs).items() if name in case}
    assert found == {name: case[name] for name in found}
    if column := case.get("column"):
        values = graphs.columns.get(column["name"], graphs.labels)
        assert [None if pd.isna(value) else value for value in values] == column["values"]
    assert case.get("note", "").lower() in " ".join(graphs.notes).lower()
