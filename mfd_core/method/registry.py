"""Names every method, and checks its settings."""

import difflib
from typing import Any

import numpy as np

from mfd_core.errors import InputError
from mfd_core.graphs import attribute_graph
from mfd_core.graphs.graphset import GraphSet
from mfd_core.graphs.scaling import SCALE
from mfd_core.method.distances import edgewise, edit, gromov, mmd, mmfd, probe, size, transport
from mfd_core.method.distances.given import GIVEN
from mfd_core.method.distances.mfd import models as mfd
from mfd_core.method.kernels import (
    assignment,
    graphlet,
    pyramid,
    shortest_path,
    tanimoto,
    text_baselines,
    weisfeiler_lehman,
)
from mfd_core.method.model import SIGHTS, Method
from mfd_core.parameters import BETA, RANDOM_STATE, RANK, Parameter
from mfd_core.runtime.work import Work

_MODULES = (
    mmfd,
    probe,
    mfd,
    transport,
    mmd,
    assignment,
    pyramid,
    tanimoto,
    weisfeiler_lehman,
    shortest_path,
    graphlet,
    gromov,
    edit,
    edgewise,
    size,
    text_baselines,
)
_ENTRIES: list[Method] = [entry for module in _MODULES for entry in module.METHODS]
METHODS = {entry.name: entry for entry in _ENTRIES if not entry.texts_only}
TEXT_BASELINES = {entry.name: entry for entry in _ENTRIES if entry.texts_only}

#: Every method accepts these, and ignores the ones it has no use for.
SHARED = {p.name: p for p in (RANK, BETA, RANDOM_STATE, SCALE, *attribute_graph.PARAMETERS)}


def lookup(name: str) -> Method:
    known = METHODS | TEXT_BASELINES | {GIVEN.name: GIVEN}
    if not isinstance(name, str) or name not in known:
        raise InputError(f"There is no method {name!r}. {_suggest(str(name), list(METHODS))}")
    return known[name]


def offered(graphs: GraphSet) -> list[str]:
    """The names of the methods for these graphs, grouped by what they see."""
    names = [*METHODS, GIVEN.name] if graphs.given else METHODS
    return sorted(names, key=lambda name: SIGHTS.index(lookup(name).sees))


def parameters_of(method: Method) -> tuple[Parameter, ...]:
    own = (*method.parameters, SCALE) if method.reads_weights else method.parameters
    return own + (attribute_graph.PARAMETERS if method.takes_attribute_graph else ())


def check_settings(method: Method, given: dict[str, Any]) -> dict[str, Any]:
    """A checked value for each of the method's parameters."""
    known = {parameter.name: parameter for parameter in parameters_of(method)}
    for name in given.keys() - known.keys():
        if name not in SHARED:
            raise InputError(f"{method.name} has no setting {name!r}. {_suggest(name, [*known])}")
        if SHARED[name].check(given[name]) and name == "attributes":
            takers = ", ".join(m.name for m in METHODS.values() if m.takes_attribute_graph)
            raise InputError(f"attributes='append' is for {takers}, not for {method.name}.")
    return {name: p.check(given.get(name, p.default)) for name, p in known.items()}


def seconds_for(name: str, graphs: GraphSet, pairs: float, **given: Any) -> float:
    """A rough forecast of the time that so many pairs of these graphs take, on all cores."""
    method = lookup(name)
    settings = check_settings(method, given)
    nodes = float(np.sqrt(np.mean(graphs.n_nodes**2.0))) * (2 if settings.get("attributes") else 1)
    return pairs * method.cost(nodes, own_settings(method, settings)) / Work().threads


def own_settings(method: Method, settings: dict[str, Any]) -> dict[str, Any]:
    return {parameter.name: settings[parameter.name] for parameter in method.parameters}


def _suggest(name: str, known: list[str]) -> str:
    close = difflib.get_close_matches(name, known, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"It takes: {', '.join(known) or 'none'}."
