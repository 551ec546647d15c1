"""What one network keeps for `split`, as JSON: its events and its nodes' columns.

Neither TU nor GraphML has a place for these, so both carry this text, which other tools ignore.
"""

import json

import numpy as np
import pyarrow as pa

from mfd_core.errors import InputError
from mfd_core.graphs.events import Events, Text
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.values import as_column

#: The name of the text, among a TU dataset's extras and a GraphML graph's data.
KEY = "mfd:uncut"


def to_text(graphs: GraphSet) -> str | None:
    if not (graphs.events or graphs.node_columns):
        return None
    parts = {"nodes": {name: values.tolist() for name, values in graphs.node_columns.items()}}
    if events := graphs.events:
        parts["columns"] = {name: x.cells().to_pylist() for name, x in events.columns.items()}
        weights = None if events.weights is None else events.weights.tolist()
        times = [events.time, events.until]
        parts["events"] = {"ends": events.ends.tolist(), "weights": weights, "times": times}
    return json.dumps(parts, separators=(",", ":"), default=str)


def restore(graphs: GraphSet, text: str | None) -> GraphSet:
    """Nothing in the text is trusted, as compiled code follows the events' ends unchecked."""
    if text is None:
        return graphs
    try:
        parts, size = json.loads(text), int(graphs.offsets[-1])
        nodes = {name: as_column(values) for name, values in parts["nodes"].items()}
        events = _events(parts["events"], parts["columns"], size) if "events" in parts else None
        if len(graphs) == 1 and all(len(values) == size for values in nodes.values()):
            return graphs.replace(events=events, node_columns=nodes)
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError, RecursionError):
        pass
    raise InputError(f"its {KEY!r} does not fit the graph. Without that entry, the graph loads.")


def _events(listed: dict[str, list], cells: dict[str, list], size: int) -> Events:
    ends = np.array(listed["ends"], np.int32).reshape(-1, 2)
    weights = None if listed["weights"] is None else np.array(listed["weights"], float)
    columns = {name: Text.of(pa.array(values, pa.string())) for name, values in cells.items()}
    if not (
        ((ends >= 0) & (ends < size)).all()
        and (weights is None or (weights.shape == (len(ends),) and np.isfinite(weights).all()))
        and all(len(values) == len(ends) for values in cells.values())
        and {*listed["times"]} <= {None, *columns}
    ):
        raise ValueError("The events do not fit.")
    return Events(ends, weights, columns, *listed["times"])
