"""Seeded damage to a file of each format gives sound graphs or an `InputError`."""

import contextlib
import io
import json
import random
import re

import numpy as np
import pandas as pd
import pytest
import scipy.io

from mfd_core import InputError, Upload, read_graphs

ROUNDS = 60
RECORD = {
    "edge_index": [[0, 1], [1, 0]],
    "node_feat": [[1, 0], [0, 1]],
    "edge_attr": [[0.5], [0.5]],
    "y": [1],
    "num_nodes": 2,
    "note": "a",
}


def structs():
    graph = (np.ones((2, 2)), {"values": [[1], [2]]}, {"values": [[1, 2, 7]]}, 1)
    fields = [(key, object) for key in ("am", "nl", "el", "y")]
    stream = io.BytesIO()
    scipy.io.savemat(stream, {"G": np.array([graph, graph], fields), "lg": [1, 2]})
    return stream.getvalue()


GXL = (
    '<gxl><graph id="g"><node id="1"><attr name="x"><float>1.5</float></attr></node><node id="2">'
    '<attr name="x"><int>2</int></attr></node><edge from="1" to="2"/><rel><relend target="1"/>'
    '<relend target="2"/></rel></graph></gxl>'
)
SAMPLES = {
    "sif": {"g.sif": 'a pp b "c d"\nb pd 1\nalone\n'},
    "smi": {"m.smi": "CCO |&1:1| ethyl alcohol\n[H]O[H] water 1\nc1ccccc1 b\n"},
    "smi-header": {"m.smi": "smiles,name,y\nCCO,a,1\nCC,b,0\n"},
    "gspan": {"g": "t # 0 1\nv 0 6\nv 1 8\ne 0 1 1\nt # 1 * 3\nv 0 6\nt # -1\n"},
    "gin": {"g": "2\n2 1\n4 1 1 0.5\n5 1 0 1.5\n1 0\n4 0 2.5\n"},
    "dot": {"g": 'digraph g { node [label=x]; a:p -> {b "c"} [weight=2]; subgraph s { d } }'},
    "gxl": {"d/1.gxl": GXL, "d/train.cxl": '<c><print file="1.gxl" class="1"/></c>'},
    "market": {"g": "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 1.5\n2 3 1\n"},
    "market-array": {"g": "%%MatrixMarket matrix array real symmetric\n2 2\n0\n1\n0\n"},
    "pajek": {"g": '*Vertices 2\n1 a\n*Arcs :1 "x"\n1 2\n*Edges\n2: 1 2 3\n'},
    "jsonl": {"g": f"{json.dumps(RECORD)}\n{json.dumps(RECORD)}"},
    "parquet": {"g": pd.DataFrame([RECORD] * 2).to_parquet(compression=None)},
    "json-columns": {"g": pd.DataFrame([RECORD] * 2).to_json()},
    "table-of-lists": {"g": pd.DataFrame([RECORD] * 2).to_csv()},
    "nodes-by-graph": {
        "d/edges.csv": "graph,source,target\na,0,1\na,1,2\nb,0,1\n",
        "d/nodes.csv": "graph,node,label\na,0,C\na,1,C\na,2,N\nb,0,C\nb,1,N\n",
    },
    "graph2vec": {
        "g": '{"edges": [[0, 1], [1, 2, 3]], "features": {"0": "6", "1": 7}, "target": 1}'
    },
    "karate": {"g": '{"0": [[0, 1], [1, 2]], "1": [[0, 1, 2]], "2": []}'},
    "cytoscape": {"g": '[{"data": {"id": "a"}}, {"data": {"source": "a", "target": "a"}}]'},
    "json-graph": {
        "g": '{"graphs": [{"label": "x", "nodes": {"a": {}, "b": {}}, '
        '"hyperedges": [{"nodes": ["a", "b"], "metadata": {"weight": 2}}]}]}'
    },
    "records": {"g": '[{"pre": "a", "post": "b", "n": 1}, {"pre": "b", "post": "c", "n": 2}]'},
    "structs": {"g": structs()},
    "ogb": {
        "d/raw/edge.csv": "0,1\n0,1\n",
        "d/raw/num-node-list.csv": "2\n2\n",
        "d/raw/num-edge-list.csv": "1\n1\n",
        "d/raw/node-feat.csv": "5,0,4,5,3,0,2,0,0\n" * 4,
        "d/raw/edge-feat.csv": "0,0,0\n1,0,0\n",
        "d/raw/graph-label.csv": "1\n0\n",
        "d/split/s/train.csv": "0\n1\n",
        "d/mapping/mol.csv": "y,smiles,mol_id\n1,CC,a\n0,C=C,b\n",
    },
}
PIECES = [b"", b"-1", b"0", b"1", b"7", b"0.5", b"1e999", b"NaN", b"9" * 25, b"9" * 400, b"null"]
PIECES += [b"true", b"{}", b"[]", b"[[]]", b"[1]", b'"a"', b"\xff", b"\0", b"\xc2\xa0"]
PIECES += [bytes([mark]) for mark in b'"[]{}\n\t ,;*#|']
TOKEN = re.compile(rb'"[^"]*"|\[[^\[\]]*\]|[\w.]+')


def damaged(data, rng):
    """Whole words are swapped more often than bytes, which seldom gets past the syntax."""
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        spans = [match.span() for match in TOKEN.finditer(bytes(data))]
        at = rng.randrange(len(data) + 1)
        if b"\0" in data[:200] and at < len(data):
            data[at] = rng.choice([0, 1, 2, 5, 14, 255, rng.randrange(256)])
        elif spans and rng.random() < 0.7:
            data[slice(*rng.choice(spans))] = rng.choice(PIECES)
        else:
            data[at : at + rng.choice([0, 1, 3, 10**6])] = rng.choice(PIECES)
    return bytes(data)


@pytest.mark.parametrize("form", SAMPLES)
def test_damaged_files_load_or_raise_input_error(form):
    rng = random.Random(form)
    files = {name: c.encode() if isinstance(c, str) else c for name, c in SAMPLES[form].items()}
    assert len(read_graphs([Upload(*file) for file in files.items()]))
    for _ in range(ROUNDS):
        name = rng.choice(list(files))
        changed = files | {name: damaged(files[name], rng)}
        with contextlib.suppress(InputError):
            graphs = read_graphs([Upload(*file) for file in changed.items()])
            assert np.isfinite(graphs.adjacency().data).all()
            matrix = graphs.undirected.adjacency()
            assert np.isfinite(matrix.data).all() and not (matrix != matrix.T).nnz
