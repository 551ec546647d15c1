"""What earlier formats stored, in today's terms."""

from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.scaling import SCALE
from mfd_core.session import steps


def view_of_version_1(view: dict[str, str], graphs: GraphSet) -> dict[str, str]:
    """Then, weights were not scaled, signs had no probes, and the strongest edges were the most
    positive."""
    view = view | ({SCALE.name: "none"} if graphs.weighted else {})
    if not graphs.signed:
        return view
    done = steps.parse(view.get("steps", ""))
    for step in done:
        if step[0] == "prepare" and isinstance(step[-1], dict) and "keep_strongest" in step[-1]:
            step[-1]["keep_highest"] = step[-1].pop("keep_strongest")
    view["probe-mmfd.direction_weight"] = "0.0"
    return view | ({"steps": steps.to_text(done)} if done else {})
