"""The few lines of `mfd_core` that reproduce what the app shows."""

from collections.abc import Sequence
from typing import Any

from mfd_core import recipe, registry
from mfd_core.graphs.collections import BUILT_IN
from mfd_core.graphs.generators import from_recipe
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io.write import safe_name
from mfd_core.launch import given_paths
from mfd_core.space import sample


def arguments(method: str, settings: dict[str, Any], landmarks: Any = None) -> str:
    """The settings that differ from the defaults, each with a comma before it."""
    defaults = registry.check_settings(registry.lookup(method), {}) | {"landmarks": None}
    given = settings | {"landmarks": landmarks}
    return keywords({k: v for k, v in given.items() if v != defaults.get(k, v)})


def keywords(values: dict[str, Any]) -> str:
    return "".join(f", {name}={value!r}" for name, value in values.items())


def script(lines: Sequence[str]) -> str:
    return "\n".join(["import mfd_core as mfd", "", *lines, ""])


def dataset_lines(source: str, opened: GraphSet, steps: list[recipe.Step]) -> list[str]:
    """Lines that set `graphs`, from a built-in collection's name, a recipe, "launch" or uploads."""
    if source in BUILT_IN:
        loading = [f"graphs = mfd.builtin_graphs({source!r})"]
    elif source == "launch":
        loading = [f"graphs = mfd.read_graphs({given_paths()!r})"]
    elif source.startswith(("{", "[")):
        given = from_recipe(source)
        families = [f"    mfd.{family!r}," for family in given.pop("families")]
        loading = ["families = [", *families, "]"]
        loading.append(f"graphs = mfd.synthesize(families{keywords(given)})")
    else:
        name = f"{safe_name(opened.title)}.zip"
        loading = [f"graphs = mfd.read_graphs({name!r})  # your files, or their export as a TU zip"]
    size = len(opened)
    for kind, *details in steps:
        if kind == "prepare":
            loading.append(f"graphs = mfd.prepare(graphs{keywords(details[0])})")
        elif kind == "noisy":
            loading.append(f"graphs = mfd.noisy_copies(graphs[{details[0]}]{keywords(details[1])})")
            size = details[1]["count"]
        else:
            kept = recipe.unpack(details[0], size) if kind == "keep" else sample(size, details[0])
            loading.append(f"graphs = graphs[{kept.tolist()}]")
            size = len(kept)
    return loading
