import numpy as np
import pytest

from mfd_core import Upload
from mfd_core.graphs.graphset import entry_rows
from mfd_core.io.read import read_graphs


@pytest.fixture
def read():
    """`read(content, name, **options)` reads text or bytes as an uploaded file."""

    def reader(content, name="g.txt", **options):
        data = content.encode() if isinstance(content, str) else content
        return read_graphs(Upload(name, data), **options)

    return reader


@pytest.fixture
def edges():
    """`edges(graphs)` is {"a-b": weight}, by node name where there are names."""

    def listing(graphs):
        names = graphs.node_names
        names = np.arange(graphs.offsets[-1]) if names is None else names
        entries = zip(entry_rows(graphs), graphs.indices, graphs.weights, strict=True)
        return {"-".join(sorted([str(names[u]), str(names[v])])): float(w) for u, v, w in entries}

    return listing


@pytest.fixture
def arcs():
    """`arcs(graphs)` is {"a>b": weight}, or None if they are undirected."""

    def listing(graphs):
        if not graphs.directed:
            return None
        names = graphs.node_names
        names = np.arange(graphs.offsets[-1]) if names is None else names
        entries = zip(entry_rows(graphs), graphs.indices, graphs.arcs, strict=True)
        return {f"{names[u]}>{names[v]}": float(w) for u, v, w in entries if w}

    return listing
