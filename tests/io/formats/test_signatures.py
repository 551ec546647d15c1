"""Formats that are told by their signature: what is read, what is named, and what is refused."""

import gzip
import io
import json
import sqlite3
import zipfile

import networkx as nx
import numpy as np
import pytest
from rdkit import Chem

from mfd_core import InputError, Upload, read_graphs
from mfd_core.io import limits

NODES = [{"id": name} for name in "abc"]


def spreadsheet():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", "<a/>")
    return stream.getvalue()


def database():
    connection = sqlite3.connect(":memory:")
    connection.execute("create table edges (a, b)")
    data = connection.serialize()
    connection.close()
    return data


UNREAD = {
    "CoNLL-U": "# text\n1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n2\ton\ton\tADP\t_\t_\t1\tx\t_\t_",
    "Newick": "((a,b),(c,d));\n((a:0.1,c:0.2):1,b);",
    "Nexus": "#NEXUS\nbegin trees;\nend;",
    "mmCIF": "data_1ABC\n#\n_entry.id 1ABC\nloop_\n_atom_site.id\nATOM   1    N",
    "XYZ": "2\nwater, in part\nO 0.0 0.0 0.1\nH 0.0 0.7 -0.4\n",
    "CML": '<?xml version="1.0"?>\n<molecule id="m"><atomArray/></molecule>',
    "RDF/XML": '<?xml version="1.0"?><rdf:RDF xmlns:rdf="urn:r"></rdf:RDF>',
    "Turtle": "@prefix x: <urn:x> .\nx:a x:knows x:b .",
    "N-Triples": "<urn:a> <urn:knows> <urn:b> .\n<urn:b> <urn:knows> <urn:c> .",
    "OSM": '<?xml version="1.0"?>\n<osm version="0.6"><node id="1"/></osm>',
    "BioPAX": '<rdf:RDF xmlns:bp="http://www.biopax.org/release/biopax-level3.owl#"/>',
    "SBML": '<?xml version="1.0"?><sbml level="3"/>',
    "KGML": '<?xml version="1.0"?><!DOCTYPE pathway SYSTEM "k.dtd"><pathway name="p"/>',
    "NIfTI": gzip.compress(b"\x5c\x01".ljust(344, b"\0") + b"n+1\0"),
    "HDF5": b"\x89HDF\r\n\x1a\n\0\0",
    "MATLAB 7.3": b"MATLAB 7.3 MAT-file",
    "RDS": gzip.compress(b"X\n\0\0\0\3\0\4"),
    "SQLite": database(),
    "TLP": '(tlp "2.3"\n(nodes 0..2)\n(edge 0 0 1))',
    "GDF": "nodedef>name VARCHAR\na\nb\nedgedef>node1,node2\na,b",
    "DL": "DL N=3\nformat = edgelist1\ndata:\n1 2",
    ".ods": spreadsheet(),
    "UTF-16": "source,target\na,b".encode("utf-16-le"),
}


@pytest.mark.parametrize("title", UNREAD)
def test_a_known_format_is_refused_by_its_name(read, title):
    with pytest.raises(InputError, match=f"{title}.* cannot be read"):
        read(UNREAD[title], "file")


def test_edges_in_brackets_are_no_tree(read):
    assert read("(1,2),(2,3)").n_edges.tolist() == [2]


def mol2(name, atoms, bonds):
    lines = ["@<TRIPOS>MOLECULE", name, f"{len(atoms)} {len(bonds)}", "SMALL", "NO_CHARGES", ""]
    lines += ["@<TRIPOS>ATOM"]
    lines += [f"{i} A{i} {i}.0 {i % 2}.0 0.0 {atom} 1 UNL" for i, atom in enumerate(atoms, 1)]
    lines += ["@<TRIPOS>BOND", *(f"{i} {bond}" for i, bond in enumerate(bonds, 1))]
    return "\n".join(lines) + "\n"


def test_mol2_gives_the_graphs_of_smiles(read):
    ring = [f"{i} {i % 6 + 1} ar" for i in range(1, 7)]
    content = (
        mol2("ethanol", ["C.3", "C.3", "O.3"], ["1 2 1", "2 3 1"])
        + mol2("pyridine", [*["C.ar"] * 5, "N.ar"], ring)
        + mol2("amide", ["C.3", "C.2", "O.2", "N.am"], ["1 2 1", "2 3 2", "2 4 am"])
        + mol2("water", ["O.3", "H", "H"], ["1 2 1", "1 3 1"])
    )
    graphs = read(content + "@<TRIPOS>SUBSTRUCTURE\n1 UNL 1\n")
    assert graphs.content_digest == read("CCO\nc1ccccn1\nCC(=O)N\nO", "m.smi").content_digest
    assert graphs.names.tolist() == ["ethanol", "pyridine", "amide", "water"]
    assert graphs.columns["smiles"].tolist() == ["CCO", "c1ccncc1", "CC(N)=O", "O"]
    assert "Sections not used: SUBSTRUCTURE." in graphs.notes


def test_pdb_gives_the_graphs_of_smiles(read):
    lines = ["CC(=O)O acid", "c1ccccc1 benzene"]
    blocks = [Chem.MolToPDBBlock(Chem.MolFromSmiles(line)) for line in lines]
    graphs = read("".join(blocks))
    assert graphs.digest == read("\n".join(lines), "m.smi").digest
    atoms, mark, bonds = blocks[0].partition("CONECT")
    models = read(f"MODEL        1\n{atoms}ENDMDL\n" * 2 + mark + bonds)
    assert models.content_digest == graphs[[0, 0]].content_digest


@pytest.mark.parametrize(
    "others",
    [
        {"connections": [{"source": "a", "target": "b"}, {"source": "b", "target": "c"}]},
        {"rels": [{"endNode": v, "startNode": u, "id": u} for u, v in ("ab", "bc")]},
        {"ties": [{"u": "a", "v": "b"}, {"u": "b", "v": "c"}], "links": []},
        {"edges": [{"src": "a", "dst": "b"}, {"src": "b", "dst": "c"}]},
        {"pairs": [["a", "b"], ["b", "c"]], "eras": [{"start": 1990, "end": 2000}]},
    ],
)
def test_json_edges_under_any_key(read, arcs, others):
    assert arcs(read(json.dumps({"nodes": NODES, **others}), directed=True)) == {"a>b": 1, "b>c": 1}


def test_json_with_unclear_edges_is_refused(read):
    with pytest.raises(InputError, match="'triples' may hold edges"):
        read(json.dumps({"nodes": NODES, "triples": [{"p": "a", "q": "b", "r": "c"}]}))
    with pytest.raises(InputError, match="link 1: an edge lacks its source"):
        read(json.dumps({"nodes": NODES, "ties": [{"to": "a"}, {"from": "a", "to": "b"}]}))


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (json.dumps({"made": 1, "g": {"nodes": NODES, "sets": [["a"]]}}), ["made", "sets"]),
        (json.dumps({"nodes": [{f"k{i}": 1 for i in range(9)}]}), ["k0", "k8"]),
        ('graph [ node [ id 1 graphics [ fill "red" ] more [ a 1 ] ] ]', ["fill", "more"]),
        (
            '<gexf><graph><nodes><node id="1" pid="0"><size/></node></nodes></graph></gexf>',
            ["pid", "size"],
        ),
        ('<graphml><graph><node id="1"><port name="p"/></node></graph></graphml>', ["port"]),
        ("graph { rankdir=LR; a [shape=box] }", ["rankdir", "shape"]),
        ("*Vertices 2\n*Edges\n1 2 1 c Red\n*Vector age\n*Vertices 2\n3\n4", ["age", "styles"]),
    ],
)
def test_what_is_not_used_is_named(read, content, names):
    notes = " ".join(note for note in read(content).notes if "not used" in note)
    assert [name for name in names if name in notes] == names


@pytest.mark.parametrize("order", ["pPnN", "nNpP", "npNP", "pnPN"])
def test_pajek_partitions_find_their_networks(read, order):
    parts = {
        "n": "*Network a\n*Vertices 2\n*Edges\n1 2\n",
        "p": "*Partition a\n*Vertices 2\n1\n2\n",
        "N": "*Network b\n*Vertices 3\n*Edges\n1 3\n",
        "P": "*Partition b\n*Vertices 3\n3\n4\n5\n",
    }
    assert read("".join(map(parts.get, order))).node_labels.tolist() == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    "periods",
    [("timestamp='1'", "timestamp='2'"), ("start='1' endopen='2'", "start='2' endopen='3'")],
)
def test_each_window_has_the_weights_of_its_time(read, periods):
    content = (
        "<gexf><graph mode='dynamic'><edges><edge source='a' target='b'><attvalues>"
        "<attvalue for='weight' value='4' {}/><attvalue for='weight' value='1' {}/>"
        "</attvalues></edge></edges></graph></gexf>"
    ).format(*periods)
    assert read(content, window=1).weights.tolist() == [4, 4, 1, 1]
    whole = read(content)
    assert whole.weights.tolist() == [2.5, 2.5] and "mean weight" in whole.notes[0]


def test_elements_are_labels_even_if_all_differ(read):
    graph = nx.path_graph(3)
    nx.set_node_attributes(graph, dict(enumerate("CNO")), "label")
    assert read("\n".join(nx.generate_graphml(graph))).node_labels.tolist() == list("CNO")


def test_tu_files_without_a_prefix():
    files = {"A": b"1,2\n3,4\n", "graph_indicator": b"1\n1\n2\n2\n", "graph_labels": b"7\n8\n"}
    graphs = read_graphs([Upload(f"set/{name}.txt", data) for name, data in files.items()])
    assert (graphs.n_edges.tolist(), graphs.labels.tolist()) == ([1, 1], [7, 8])


def test_one_graph_too_many_is_refused_before_any_is_parsed(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_GRAPHS", 9)
    with pytest.raises(InputError, match="too many graphs: 10"):
        read("A_\n" * 9 + "faulty!\n", "g.g6")


@pytest.mark.parametrize(
    "content",
    [
        "graph [ node [ id 1 graphics [ x 1 y 2 ] ] node [ id 2 x 3 y 4 ] node [ id 3 ] ]",
        '*Vertices 3\n1 "a" 1 2 0.0 box\n2 b 3 4',
        'graph { a [pos="1,2!"]; b [pos="3,4"]; c }',
        json.dumps({"nodes": [{"x": 1, "y": 2}, {"x": 3, "y": 4}, {}]}),
        json.dumps({"nodes": [{"position": {"x": 1, "y": 2}}, {"position": [3, 4]}, {}]}),
        '<gexf><graph><node id="1"><position x="1" y="2" z="0"/></node><node id="2">'
        '<position x="3" y="4"/></node><node id="3"/></graph></gexf>',
        '<graph><node id="1"><graphics x="1" y="2"/></node><node id="2"><graphics x="3" y="4"/>'
        '</node><node id="3"/></graph>',
    ],
)
def test_coordinates_are_places(read, content):
    np.testing.assert_array_equal(read(content).node_places, [[1, 2], [3, 4], [np.nan] * 2])


def test_one_spot_for_all_nodes_is_no_place(read):
    assert read("\n".join(nx.generate_pajek(nx.path_graph(3)))).node_places is None
