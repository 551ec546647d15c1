"""Which columns of a table of time series are regions, and what the others say."""

import numpy as np
import pyarrow as pa

from mfd_core.io import series, text
from mfd_core.io.columns import ROLE_NAMES, SESSION, SUBJECT, find, position
from mfd_core.io.options import ROLES_IN, Options, is_given
from mfd_core.io.tables.grid import SAMPLE
from mfd_core.io.tables.matrix_rules import has_words_in
from mfd_core.io.tables.numbers import are_fractions, numbers
from mfd_core.io.tables.reading import Reading

_NAMES = {
    "graph": f"{SUBJECT}|{ROLE_NAMES['graph']}|id",
    "layer": SESSION,
    "time": r"t|tr|time\w*|frame|vol(ume)?",
    "label": ROLE_NAMES["label"],
    "node": r"(region|roi|parcel|channel|electrode)(id|name)?",
    "weight": r"value|signal|bold|amplitude",
}
#: What imaging tools write beside the regions.
_CONFOUNDS = r"fd|framewise\w*|\w*dvars|(trans|rot)[xyz]\w*|globalsignal\w*|\w*motion(outlier)?\d*"
_CONFOUNDS += r"|[at]compcor\d*|csf|whitematter"
#: The names of columns that tell a subject's scans apart.
_SCANS = rf"{SESSION}|(scan|task|day|condition|acq|acquisition|echo|state|block)(id|name|no)?"


def is_worth_a_look(table: Reading) -> bool:
    """From the first rows alone, so that a long list of edges costs nothing here."""
    top = table.grid.head[:20, :200]
    if series.NAMED.search(table.file) or find(_NAMES["node"], list(top[0])) is not None:
        return True
    return sum(are_fractions(column) for column in top[1:].T) > 1


def with_roles(found: Reading, options: Options) -> Reading:
    """Those that the user gives, and those that the header does. All but time must recur."""
    asked = {role: getattr(options, role) for role in ROLES_IN[series.BY_COLUMN]}
    roles = {role: position(x, found.names, role) for role, x in asked.items() if is_given(x)}
    for role, pattern in _NAMES.items() if found.header and len(found.body) else ():
        free = ["" if i in roles.values() else name for i, name in enumerate(found.names)]
        if asked[role] is None and (column := find(pattern, free)) is not None:
            recurs = 3 * len(found.body.distinct(column)) <= len(found.body)
            roles |= {role: column} if recurs or role in ("time", "weight") else {}
    if "node" not in roles or "weight" not in roles:
        unpaired = [role for role in ("node", "weight") if asked[role] is None]
        roles = {role: column for role, column in roles.items() if role not in unpaired}
    found = found.giving(roles)
    if "label" in roles and asked["label"] is None and not is_about(found, roles["label"]):
        found = found.replace(roles={k: i for k, i in roles.items() if k != "label"})
    return with_scans_apart(found, options)


def subjects_in(found: Reading, options: Options) -> int | None:
    """Where no name says so: the column of words with the most values, each on many rows."""
    if found.graph_columns or options.graph is False or not found.header:
        return None
    worded = [i for i in found.free[:200] if has_words_in(found.body.head[:SAMPLE, i])]
    counts = {i: len(found.body.distinct(i)) for i in worded}
    fitting = [i for i in worded if 1 < counts[i] <= len(found.body) / 10]
    return max(fitting, key=counts.__getitem__, default=None)


def with_scans_apart(found: Reading, options: Options) -> Reading:
    """Where a subject's times recur, the columns that tell its scans apart are layers too."""
    if "time" not in found.roles:
        return found
    moment = [found.roles[role] for role in ("time", "node") if role in found.roles]
    for column in others_in(found, options):
        count, scans = found.body.count_distinct, found.graph_columns
        is_finer = count([*scans, *moment, column]) > count([*scans, *moment])
        if is_finer and 10 * count([*scans, column]) <= count([*scans, *moment, column]):
            found = found.giving(
                {"layer" if "layer" not in found.roles else f"layer {column}": column}
            )
    return found


def unexplained(found: Reading, options: Options) -> list[int]:
    """The columns that change within a subject, and are no regions, confounds or named scans."""
    layers = [i for i in found.graph_columns[1:] if find(_SCANS, [found.names[i]]) is None]
    others = [i for i in others_in(found, options) if find(_CONFOUNDS, [found.names[i]]) is None]
    return [*layers, *(i for i in others if not is_about(found, i))]


def is_scale(cells: np.ndarray) -> bool:
    """Whether numbers rise as a clock or an atlas's codes do: for long, evenly, or being whole."""
    values = np.array([text.number(cell.replace(",", ".")) for cell in cells], float)
    steps = np.diff(values)
    if len(steps) < 8 or not np.isfinite(values).all() or steps.min() <= 0:
        return False
    return len(steps) >= 20 or bool(np.ptp(steps) <= 0.05 * steps.mean() or not (values % 1).any())


def is_about(found: Reading, column: int) -> bool:
    """Whether a column has one value in each graph, as an age does."""
    count, graphs = found.body.count_distinct, found.graph_columns
    return bool(graphs) and count([*graphs, column]) == count(graphs)


def others_in(found: Reading, options: Options) -> list[int]:
    """The columns without a role that are no regions: words, whole numbers among fractions, what is
    constant in each subject, confounds, and those that the user names."""
    if "node" in found.roles or not found.header or not len(found.body):
        return found.free if "node" in found.roles else []
    named = {position(name, found.names, "not_regions") for name in options.not_regions or ()}
    if options.not_regions != ():
        named |= {i for i in found.free if find(_CONFOUNDS, [found.names[i]]) == 0}
    cells = found.body.cells(first_scan(found)[:SAMPLE])
    values = numbers(pa.array(cells.ravel(), pa.string()), ";").reshape(cells.shape)
    is_whole, is_still = ~(np.nan_to_num(values) % 1).any(axis=0), (cells == cells[0]).all(axis=0)
    # A region that is zero or missing throughout is whole too.
    is_code = is_whole & np.nan_to_num(values).any(axis=0) & ((~is_whole).sum() >= 3)

    is_rising = np.diff(values, axis=0).min(axis=0, initial=1) > 0

    def is_other(i: int) -> bool:
        if np.isnan(values[:, i]).mean() > 0.5 and has_words_in(cells[:, i]):
            return True
        if not is_still[i]:
            return bool(is_code[i]) or (is_rising[i] and is_scale(cells[:, i]))
        varies = len(found.body.distinct(i)) > 1
        is_counted = varies and all(each.isdecimal() for each in found.body.distinct(i))
        return bool(is_code[i]) or is_counted or (varies and is_about(found, i))

    return [i for i in found.free if i in named or is_other(i)]


def first_scan(found: Reading) -> np.ndarray:
    """The rows of the first graph."""
    if not found.graph_columns:
        return np.arange(len(found.body))
    codes = found.body.codes(found.graph_columns)[0]
    return np.flatnonzero((codes == codes[0]).all(axis=1))
