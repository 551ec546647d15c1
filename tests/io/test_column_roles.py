"""Columns that have a role by their name or their values, and codes that are no values."""

import pytest

import mfd_core as mfd


def read(**files):
    return mfd.read_graphs([mfd.Upload(f"d/{k}.csv", text.encode()) for k, text in files.items()])


def test_inchi_gives_the_molecules_that_smiles_does():
    graphs = read(x='name,InChI,pKa\nethanol,"InChI=1S/C2H6O/c1-2-3/h3H,2H2,1H3",15.9\n')
    assert graphs.node_labels.tolist() == ["C", "C", "O"]
    assert graphs.columns["smiles"].tolist() == ["CCO"]
    assert graphs.names.tolist() == ["ethanol"]


def test_the_types_of_bonds_label_the_edges_beside_the_classes():
    text = "graph,source,target,{},class\na,1,2,single,x\na,2,3,double,x\nb,1,2,single,y\n"
    odd = mfd.Upload("x.csv", text.format("art").encode())
    for graphs in read(x=text.format("bond_type")), mfd.read_graphs(odd, edge_label="art"):
        assert graphs.edge_labels.tolist() == ["single"] * 2 + ["double"] * 2 + ["single"] * 2
        assert graphs.labels.tolist() == ["x", "y"]


def test_a_code_among_words_is_missing():
    edges = "graph,source,target\na,1,2\nb,1,2\nc,1,2\n"
    graphs = read(edges=edges, graphs="graph,class,hand\na,ill,L\nb,-9999,-9999\nc,well,R\n")
    assert graphs.labels.tolist() == ["ill", "unlabelled", "well"]
    assert graphs.columns["hand"].tolist() == ["L", "", "R"]


def test_a_table_of_nodes_is_no_fault_while_the_edges_ask():
    links = "link_id,from_node_id,to_node_id,length_m,lanes\n"
    links += "1,10,11,120.5,2\n2,11,12,80.1,1\n3,12,13,44.0,2\n4,13,10,91.2,1\n"
    places = "node_id,x_coord,y_coord\n10,0.5,0.1\n11,1.5,0.2\n12,1.4,1.3\n13,0.2,1.1\n"
    with pytest.raises(mfd.InputError, match="could be weights") as error:
        read(links=links, junctions=places)
    assert "junctions" not in str(error.value)


def test_a_plain_list_of_inchi():
    text = b"InChI=1S/C2H6O/c1-2-3/h3H,2H2,1H3\nInChI=1S/CH4O/c1-2/h2H,1H3\n"
    assert mfd.read_graphs(mfd.Upload("x.txt", text)).columns["smiles"].tolist() == ["CCO", "CO"]
