"""Small collections for Hypothesis."""

import itertools

import numpy as np
from hypothesis import strategies as st

from mfd_core.graphs.build import from_pairs

TEXT = st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn"]) | st.just("\n"), max_size=4)
AWKWARD = st.sampled_from(["007", "7", "NA", "nan", "", " ", "n0", "true", "1,5", "<&>"])
FLOATS = st.floats(allow_nan=False, allow_infinity=False)
KINDS = [st.integers(-(2**40), 2**40), FLOATS, TEXT | AWKWARD]


@st.composite
def collections(draw, described=False):
    """Graphs with weights and labels. Those that are `described` carry any values anywhere."""

    def values(count, *kinds):
        kind = draw(st.sampled_from([None, *kinds]))
        return None if kind is None else draw(st.lists(kind, min_size=count, max_size=count))

    sizes = draw(st.lists(st.integers(1, 7), min_size=1 if described else 2, max_size=4))
    every = (itertools.combinations(range(size), 2) for size in sizes)
    edges = [[pair for pair in pairs if draw(st.booleans())] for pairs in every]
    n, m = sum(sizes), sum(map(len, edges))
    if not described:
        return from_pairs(
            sizes,
            edges,
            weights=values(m, st.sampled_from([0.5, 1.0, 2.0])),
            node_labels=values(n, st.sampled_from("ab")),
            edge_labels=values(m, st.sampled_from([1, 2])),
        )
    attributes, column = values(2 * n, FLOATS), values(len(sizes), *KINDS, st.floats())
    return from_pairs(
        sizes,
        edges,
        weights=values(m, FLOATS.filter(bool)),
        edge_labels=values(m, *KINDS),
        names=values(len(sizes), (TEXT | AWKWARD).filter(bool)),
        labels=values(len(sizes), *KINDS),
        columns={} if column is None else {draw(TEXT | st.just("label")): np.array(column)},
        node_attributes=None if attributes is None else np.reshape(attributes, (n, 2)),
        **{name: values(n, *KINDS) for name in ("node_names", "node_labels", "node_groups")},
    )
