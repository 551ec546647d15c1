"""Random collections, written as tables in any way, read back equal or ask. None is misread."""

import csv
import io

import numpy as np
from hypothesis import given, seed, settings
from hypothesis import strategies as st

import mfd_core as mfd
from mfd_core.graphs.graphset import entry_rows, graph_of_entry
from mfd_core.io.read import read_report

ENDS = [("source", "target"), ("From", "To"), ("node1", "node2"), ("left", "right")]
UNRELATED = {
    "comment": lambda random, rows: random.choice(["ok", "seen twice", "a, b; c", ""], rows),
    "row_id": lambda random, rows: np.arange(rows),
    "age": lambda random, rows: random.integers(18, 80, rows),
    "noise": lambda random, rows: random.random(rows).round(3),
    "observer": lambda random, rows: random.choice(["Ann", "Bo"], rows),
    "typ": lambda random, rows: random.integers(0, 3, rows),
}


@st.composite
def tables(draw):
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    prefix, weighted = draw(st.sampled_from(["", "n", "Node "])), draw(st.booleans())
    edges = {}
    for graph in range(count := draw(st.integers(1, 4))):
        pairs = np.transpose(np.triu_indices(random.integers(6, 12), 1))
        for pair in random.permutation(pairs)[: random.integers(8, 15)]:
            weight = float(random.integers(1, 40)) / 4 if weighted else 1.0
            edges[f"g{graph}", f"{prefix}{pair[0]}", f"{prefix}{pair[1]}"] = weight
    graphs, *ends = zip(*edges, strict=True)
    columns = dict(zip(draw(st.sampled_from(ENDS)), ends, strict=True))
    if count > 1:
        columns[draw(st.sampled_from(["graph", "Subject", "book_id", "colony"]))] = graphs
    if weighted:
        columns[draw(st.sampled_from(["weight", "Count", "visits", "stuff"]))] = edges.values()
    for name in draw(st.lists(st.sampled_from(list(UNRELATED)), max_size=2, unique=True)):
        columns[name] = UNRELATED[name](random, len(edges))
    names = draw(st.permutations(list(columns)))
    rows = list(zip(*(columns[name] for name in names), strict=True))
    rows = [rows[i] for i in random.permutation(len(rows))] if draw(st.booleans()) else rows
    text = io.StringIO()
    text.write(draw(st.sampled_from(["", "My networks\n", "Field notes\nMay 2020\n\n", "# raw\n"])))
    csv.writer(text, delimiter=draw(st.sampled_from(",;\t| "))).writerows([names, *rows])
    return text.getvalue(), edges, count


def edges_of(graphs, count):
    owners = graphs.names[graph_of_entry(graphs)] if count > 1 else ["g0"] * len(graphs.indices)
    names = graphs.node_names.astype(str)
    entries = zip(owners, entry_rows(graphs), graphs.indices, graphs.weights, strict=True)
    return {(graph, frozenset(names[[u, v]])): weight for graph, u, v, weight in entries}


def test_a_table_reads_back_equal_or_asks():
    outcomes = []

    @seed(0)
    @settings(max_examples=400, deadline=None, database=None)
    @given(tables())
    def check(table):
        text, edges, count = table
        report = read_report(mfd.Upload("t.csv", text.encode()))
        outcomes.append(report.graphs is not None)
        if report.graphs is None:
            assert report.files[0].cause, report.problems
            return
        assert len(report.graphs) == count and not report.graphs.directed
        expected = {(graph, frozenset(ends)): weight for (graph, *ends), weight in edges.items()}
        assert edges_of(report.graphs, count) == expected

    check()
    assert 0.4 < np.mean(outcomes) < 1
