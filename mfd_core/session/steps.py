"""The changes made to a collection since it was opened. docs/workspace.md defines their form."""

import functools
import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from mfd_core.datasets.noise import noisy_copies
from mfd_core.errors import InputError, warn
from mfd_core.graphs.cuts import split
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.hydrogens import are_molecules, hold_hydrogens
from mfd_core.graphs.predicted import with_errors
from mfd_core.graphs.prepare import STEPS, prepare
from mfd_core.io.join.subjects import with_class, with_subjects
from mfd_core.runtime import cache
from mfd_core.runtime.sampling import sample
from mfd_core.session import filters
from mfd_core.session.selection import as_mask, unpack

#: A step is one of ["prepare", arguments], ["keep", packed graphs, perhaps the filters that chose
#: them], ["sample", count], ["noisy", graph number, arguments], ["class", column],
#: ["split", arguments] and ["name", column, packed graphs].
Step = list[Any]
MAX_STEPS = 50


def parse(text: str) -> list[Step]:
    try:
        steps = json.loads(text or "[]")
    except (ValueError, RecursionError):
        steps = None
    if not isinstance(steps, list) or not all(isinstance(s, list) and s for s in steps):
        raise InputError("The list of changes to the data cannot be read.")
    if len(steps) > MAX_STEPS:
        raise InputError(f"At most {MAX_STEPS} changes can be stacked. Undo some first.")
    return steps


def to_text(steps: Sequence[Step]) -> str:
    return json.dumps(steps, separators=(",", ":")) if steps else ""


def checked(steps: Any) -> list[Step]:
    """Steps from a program, as they will be once they have been saved and opened."""
    try:
        return parse(json.dumps(steps, default=lambda value: value.tolist()))
    except AttributeError:
        raise InputError(f"steps must be a list of lists, not {steps!r:.80}.") from None


def apply_all(graphs: GraphSet, steps: Sequence[Step]) -> GraphSet:
    graphs = with_errors(with_subjects(graphs))
    for step in steps:
        key = "step", graphs.fingerprint, json.dumps(step)
        graphs = cache.remember(key, functools.partial(apply, graphs, step))
    return graphs


def apply_to_new(opened: GraphSet, steps: Sequence[Step], graphs: GraphSet) -> GraphSet:
    """Prepare new graphs like the collection. A part that they do not allow is a caveat.

    Molecules are read without hydrogens, but those of a workspace may have been saved with them.
    """
    if are_molecules(graphs) and hold_hydrogens(opened):
        steps = [["prepare", {"hydrogens": "add"}], *steps]
    for arguments in (step[1] for step in steps if step[0] == "prepare"):
        for name in (spec.name for spec in STEPS if spec.name in arguments):
            try:
                graphs = apply_all(graphs, [["prepare", {name: arguments[name]}]])
            except InputError as error:
                warn([f"The new graphs skip one of the collection's steps: {error}"])
    return graphs


def class_column(steps: Sequence[Step]) -> str:
    """The column that the steps make the class, if any."""
    return next((step[1] for step in reversed(steps) if step[0] == "class"), "")


def all_classes(opened: GraphSet, steps: Sequence[Step]) -> np.ndarray | None:
    """The classes before any graph was left out, so that each keeps its colour."""
    at = cut_in(steps)
    whole = apply_all(opened, [] if at is None else steps[: at + 1])
    return whole.columns.get(class_column(steps), whole.labels)


def cut_in(steps: Sequence[Step]) -> int | None:
    """The place of the last step that cuts a network, if any does."""
    return next((i for i in reversed(range(len(steps))) if steps[i][0] == "split"), None)


def changes_positions(step: Step) -> bool:
    return step[0] not in ("prepare", "class", "name")


def named_in(steps: Sequence[Step]) -> list[str]:
    """The columns that were made by naming a selection."""
    return [step[1] for step in steps if step[0] == "name"]


def trace(graphs: GraphSet, steps: Sequence[Step]) -> tuple[str, np.ndarray]:
    """Where the graphs after `steps` come from.

    That is the steps up to the last that made new graphs, and positions among those.
    """
    made, positions = "", np.arange(len(graphs))
    for i, (kind, *details) in enumerate(steps):
        if kind == "keep":
            positions = positions[unpack(details[0], len(positions))]
        elif kind == "sample":
            positions = positions[sample(len(positions), details[0])]
        elif kind in ("noisy", "split"):
            made = to_text(steps[: i + 1])
            positions = np.arange(len(apply_all(graphs, steps[: i + 1])))
    return made, positions


def apply(graphs: GraphSet, step: Step) -> GraphSet:
    try:
        match step:
            case ["prepare", dict(arguments)]:
                return _with_given(prepare(graphs, **_known(arguments)), graphs)
            case ["keep", str(packed), *_] if len(kept := unpack(packed, len(graphs))):
                return graphs[kept]
            case ["sample", int(count)] if count > 0:
                return graphs[sample(len(graphs), count)]
            case ["noisy", int(i), dict(arguments)] if 0 <= i < len(graphs):
                return noisy_copies(graphs[i], **arguments)
            case ["name", str(column), str(packed)] if column:
                members = as_mask(unpack(packed, len(graphs)), len(graphs))
                values = np.array(["no", "yes"], object)[members.astype(int)]
                return graphs.replace(columns={**graphs.columns, column: values})
            case ["split", dict(arguments)]:
                return split(graphs, **arguments)
            case ["class", str(column)] if column in graphs.columns:
                return with_class(graphs, column)
    except TypeError:  # an argument that the function does not take
        pass
    raise InputError(f"This change does not fit the data: {str(step)[:80]}")


def _with_given(prepared: GraphSet, graphs: GraphSet) -> GraphSet:
    return prepared.replace(given=graphs.given) if graphs.given else prepared


def _known(arguments: dict[str, Any]) -> dict[str, Any]:
    names = [spec.name for spec in STEPS]
    if unknown := [str(name) for name in arguments if name not in names]:
        raise InputError(f"Prepare has no step {unknown[0][:80]!r}. It has: {', '.join(names)}.")
    return arguments


def describe(step: Step) -> str:
    words = {
        "keep": "isolated a selection",
        "sample": "took a sample",
        "noisy": "made noisy copies",
    }
    if step[0] == "name":
        return f"named a selection {step[1]}"
    if step[0] == "split":
        by = step[1].get("by", "ego")
        named = {"ego": "ego networks", "time": f"windows of {step[1].get('window', 'time')}"}
        return f"cut into {named[by]}" if by in named else f"cut by {by}"
    if step[0] == "prepare":
        return ", ".join(name.replace("_", " ") for name in step[1])
    return f"{step[1]} as the class" if step[0] == "class" else words[step[0]]


def filters_of(step: Step) -> list[filters.Filter]:
    """Those that chose the graphs which a step keeps, if it knows them."""
    return filters.parse(str(step[2])) if step[0] == "keep" and len(step) > 2 else []


def in_full(step: Step) -> str:
    """As `describe`, with the values."""
    if every := filters_of(step):
        return f"isolated by {' and '.join(map(filters.describe, every))}"
    if step[0] in ("prepare", "split"):
        return ", ".join(f"{name}={value!r}" for name, value in step[1].items())
    return f"took a sample of {step[1]:,}" if step[0] == "sample" else describe(step)
