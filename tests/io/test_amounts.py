"""Repeated rows add up, signs are used, and layers become graphs."""

import networkx as nx
import pytest

import mfd_core as mfd


def test_payments_add_up_each_way(read, arcs):
    table = "payer,payee,amount\n" + "a,b,10\n" * 50 + "b,a,1\nb,c,5\nc,b,-5"
    assert arcs(read(table)) == {"a>b": 500, "b>a": 1, "b>c": 5, "c>b": -5}
    assert arcs(read(table, repeats="mean"))["a>b"] == 10


def test_a_mirrored_list_does_not_count_twice(read, edges):
    assert edges(read("u,v,weight\na,b,2\nb,a,2\nb,c,3\nc,b,3")) == {"a-b": 2, "b-c": 3}


@pytest.mark.parametrize(
    ("name", "plus", "minus"),
    [
        ("sign", "1", "-1"),
        ("Sign", "+", "−"),
        ("polarity", "Positive", "NEGATIVE"),
        ("relation", "ally", "enemy"),
        ("effect", "activation", "repression"),
    ],
)
def test_signs(read, edges, name, plus, minus):
    table = f"source,target,{name}\na,b,{plus}\nb,c,{minus}"
    assert edges(read(table)) == edges(read(table, weight=name)) == {"a-b": 1, "b-c": -1}
    table = f"source,target,{name},weight\na,b,{plus},2\nb,c,{minus},3\nc,d,{minus},-4"
    assert edges(read(table)) == {"a-b": 2, "b-c": -3, "c-d": -4}
    assert edges(read(table, sign=False)) == {"a-b": 2, "b-c": 3, "c-d": -4}


def test_signs_without_a_header_or_by_argument(read, edges):
    assert edges(read("a b +\nb c -\nc d +")) == {"a-b": 1, "b-c": -1, "c-d": 1}
    assert edges(read("u,v,w,x\na,b,2,7\nb,c,3,-7", sign="x")) == {"a-b": 2, "b-c": -3}


def test_what_is_no_sign_is_refused_with_its_place(read):
    with pytest.raises(mfd.InputError, match=r"g.txt: line 3, column 3: 'maybe'.*sign=False"):
        read("source,target,sign\na,b,+\nb,c,maybe")


def test_a_subjects_test_result_is_no_sign(read):
    graphs = read("subject,from,to,covid\np,a,b,positive\np,b,c,positive\nq,a,b,negative")
    assert not graphs.signed and graphs.columns["covid"].tolist() == ["positive", "negative"]


def test_signs_and_layers_as_values_of_edges(read, edges):
    network = nx.MultiGraph()
    network.add_edge("a", "b", weight=2, sign="-", layer="war")
    network.add_edge("a", "b", weight=3, sign="+", layer="trade")
    graphs = read("\n".join(nx.generate_graphml(network)))
    assert {g.names[0]: edges(g) for g in graphs} == {"trade": {"a-b": 3}, "war": {"a-b": -2}}


def test_layers_become_graphs_on_the_same_names(read, edges):
    table = "source,target,layer\na,b,work\nb,c,work\na,b,sport"
    graphs = read(table)
    assert graphs.names.tolist() == ["work", "sport"]
    assert [edges(graph) for graph in graphs] == [{"a-b": 1, "b-c": 1}, {"a-b": 1}]
    assert read(table.replace("layer", "tie"), layer="tie").digest == graphs.digest
    assert edges(read(table, layer=False)) == {"a-b": 2, "b-c": 1}


def test_each_layer_of_each_graph_is_a_graph(read):
    graphs = read("graph,source,target,layer\nx,a,b,work\nx,a,b,sport\ny,a,c,work")
    assert graphs.names.tolist() == ["x/work", "x/sport", "y/work"]
    assert graphs.columns["layer"].tolist() == ["work", "sport", "work"]
