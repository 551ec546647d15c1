"""What earlier formats stored, in today's terms."""

import contextlib
import dataclasses
from collections.abc import Mapping

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.scaling import SCALE
from mfd_core.graphs.times import in_seconds_if_doubtful
from mfd_core.graphs.windows import clock_in
from mfd_core.session import kept, steps
from mfd_core.session.view import PENDING


def view_of_version_1(view: Mapping[str, str], graphs: GraphSet) -> dict[str, str]:
    """Then, weights were not scaled, signs had no probes, and the strongest edges were the most
    positive. A window without a unit was in the file's own."""
    view = dict(view)
    # Windows count their events, and bonds can become weights.
    if graphs.weighted or graphs.events or "bond_orders" in view.get("steps", ""):
        view[SCALE.name] = "none"
    if graphs.signed:
        view["probe-mmfd.direction_weight"] = "0.0"
        if f"{PENDING}keep_strongest" in view:
            view[f"{PENDING}keep_highest"] = view.pop(f"{PENDING}keep_strongest")
    for name in view.keys() & {"steps", "after"}:
        with contextlib.suppress(InputError):  # Whoever applies the steps says what is wrong.
            old = list(steps.parse(view[name]))
            if (new := [_step_of_version_1(step, graphs) for step in old]) != old:
                view[name] = steps.to_text(new)
    return view


def _step_of_version_1(step: steps.Step, graphs: GraphSet) -> steps.Step:
    match step:
        case ["prepare", {"keep_strongest": share, **others}] if graphs.signed:
            return ["prepare", {**others, "keep_highest": share}]
        case ["split", {"by": "time"}]:
            cut = step[1]
            clock = clock_in(graphs, cut.get("time"), cut.get("dayfirst"))
            lengths = {k: in_seconds_if_doubtful(cut.get(k), clock) for k in ("window", "step")}
            return ["split", cut | {k: length for k, length in lengths.items() if length}]
    return step


def entry_of_version_1(entry: kept.Entry, graphs: GraphSet) -> kept.Entry:
    view, *earlier = (view_of_version_1(view, graphs) for view in (entry.view, *entry.earlier))
    return dataclasses.replace(entry, view=view, earlier=earlier, version=kept.VERSION)
