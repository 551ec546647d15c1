"""Changes to a collection, and sets of its graphs, as short text for URLs and workspaces."""

import base64
import binascii
import json
import zlib
from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs.generators import noisy_copies
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.prepare import prepare
from mfd_core.space import sample

#: A step is one of ["prepare", arguments], ["keep", packed graphs], ["sample", count] and
#: ["noisy", graph number, arguments].
Step = list[Any]
MAX_STEPS = 50


def pack(chosen: Any) -> str:
    """A few graph numbers as "3.1.4", in their order; many as a compressed bit mask."""
    chosen = np.asarray(chosen, int)
    if len(chosen) <= 40:
        return ".".join(map(str, chosen))
    mask = np.packbits(np.bincount(chosen) > 0)
    return "z" + base64.urlsafe_b64encode(zlib.compress(mask.tobytes())).decode()


def unpack(text: str, n: int) -> np.ndarray:
    """The numbers below `n` in what `pack` wrote; none if it is anything else."""
    try:
        if not text.startswith("z"):
            numbers = dict.fromkeys(int(part) for part in text.split("."))
            return np.array([number for number in numbers if 0 <= number < n], int)
        mask = zlib.decompressobj().decompress(base64.urlsafe_b64decode(text[1:]), n // 8 + 1)
    except (ValueError, zlib.error, binascii.Error):
        return np.empty(0, int)
    return np.flatnonzero(np.unpackbits(np.frombuffer(mask, np.uint8))[:n])


def parse_steps(text: str) -> list[Step]:
    try:
        steps = json.loads(text or "[]")
    except (ValueError, RecursionError):
        steps = None
    if not isinstance(steps, list) or not all(isinstance(s, list) and s for s in steps):
        raise InputError("The list of changes to the data cannot be read.")
    if len(steps) > MAX_STEPS:
        raise InputError(f"At most {MAX_STEPS} changes can be stacked. Undo some first.")
    return steps


def apply(graphs: GraphSet, step: Step) -> GraphSet:
    try:
        match step:
            case ["prepare", dict(arguments)]:
                return prepare(graphs, **arguments)
            case ["keep", str(packed)] if len(kept := unpack(packed, len(graphs))):
                return graphs[kept]
            case ["sample", int(count)] if count > 0:
                return graphs[sample(len(graphs), count)]
            case ["noisy", int(i), dict(arguments)] if 0 <= i < len(graphs):
                return noisy_copies(graphs[i], **arguments)
    except TypeError:  # an argument that the function does not take
        pass
    raise InputError(f"This change does not fit the data: {str(step)[:80]}")


def describe(step: Step) -> str:
    words = {
        "keep": "isolated a selection",
        "sample": "took a sample",
        "noisy": "made noisy copies",
    }
    if step[0] == "prepare":
        return ", ".join(name.replace("_", " ") for name in step[1])
    return words[step[0]]
