"""The lessons, one a module. They use built-in graphs, whatever the current dataset is."""

from mfd_core.session.lessons import (
    attributes,
    beta,
    direction,
    factors,
    hierarchy,
    line,
    optima,
    rank,
    rotation,
    size,
    table,
    tsne,
)

_IN_ORDER = (
    *(factors, rotation, line, table, rank, beta, optima),
    *(attributes, hierarchy, tsne, size, direction),
)
LESSONS = tuple(module.LESSON for module in _IN_ORDER)
