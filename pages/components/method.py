"""The method and its settings, chosen in the sidebar, and the work that follows from them."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from mfd_core import api, grouping, registry
from mfd_core.analysis.explain import suggest_count
from mfd_core.graphs import attribute_graph
from mfd_core.graphs.graphset import GraphSet
from mfd_core.method import BETA, Parameter
from mfd_core.plots.matrices import plain_heatmap
from mfd_core.runtime.work import Work
from mfd_core.space import FULL_MATRIX_GRAPHS, LANDMARKS, Space, forecast, space_of
from pages.components import controls, dataset, jobs, shell, show, view
from pages.components.text import count, duration

#: Seconds: beyond the first, landmarks replace the full matrix; beyond the second, the page asks.
QUICK, ASK_FIRST = 3.0, 60.0
#: Up to this many graphs, distances are shown as the paper's table, and MFD is Algorithm 2's.
FEW = 12
#: Beyond this many nodes in all, probe MMFD takes minutes and is not started unasked.
MAX_PROBED_NODES = 2_000_000


@dataclass(frozen=True)
class Setup:
    graphs: GraphSet
    method: str
    settings: dict[str, Any]
    landmarks: int | str | None = None

    @property
    def key(self) -> Hashable:
        return self.graphs.digest, self.method, tuple(self.settings.items()), self.landmarks

    @property
    def title(self) -> str:
        return registry.lookup(self.method).title

    def compute(self, work: Work) -> Space:
        fitted = registry.fit(self.method, self.graphs, work, **self.settings)
        return space_of(fitted, self.landmarks, work)

    def space(self, slot: str = "space") -> Space:
        """The distances, with progress on the page, and with what should be said about them."""
        seconds = forecast(self.graphs, self.method, self.landmarks, self.settings)
        ask_first(seconds, self.graphs, (self.graphs.digest, self.method))

        def compute(work: Work) -> tuple[Space, tuple[str, ...]]:
            space = self.compute(work)
            return space, space.caveats(work)

        space, caveats = jobs.run(slot, self.key, compute, _draw_partial)
        show.caveats(caveats)
        if space.landmarks:
            st.caption(
                f"{self.title} is inferred from {len(space.landmarks.chosen)} landmark graphs. "
                f"Measured on {count(len(space.landmarks.checked))}, the distances are off by "
                f"{space.landmarks.error:.1%} (root mean square)."
            )
        return space


def _draw_partial(partial: Any) -> None:
    if isinstance(partial, np.ndarray):
        show.passing_chart(plain_heatmap(partial, "The distances so far"))


def ask_first(seconds: float, graphs: GraphSet, what: Hashable) -> None:
    """If work would take minutes, end the page and offer a sample, until `what` is allowed."""
    allowed = st.session_state.setdefault("allowed", {})
    if seconds <= max(ASK_FIRST, 2 * allowed.get(what, 0)):
        return
    # Time grows with the square of the count up to about 100 graphs, where landmarks take over.
    size = max(2, int(len(graphs) * 20 / seconds))
    size = size if size > 100 else min(int(np.sqrt(size * min(len(graphs), 100))), 100)
    st.warning(f"This would take about {duration(seconds)} for {count(len(graphs))}.")
    with st.container(horizontal=True):
        if size < len(graphs):
            label, step = f"Use a sample of {count(size)}", ["sample", size]
            st.button(label, on_click=dataset.change, args=(step,), type="primary")
        st.button("Run it anyway", on_click=allowed.update, args=({what: seconds},))
    shell.stop()


def carries_data(graphs: GraphSet) -> bool:
    return graphs.node_labels is not None or graphs.node_attributes is not None


def default_method(graphs: GraphSet) -> str:
    probed = carries_data(graphs) and graphs.offsets[-1] <= MAX_PROBED_NODES
    return "probe-mmfd" if probed else "mmfd"


def panel(
    graphs: GraphSet,
    fixed: str | None = None,
    between: Callable[[], None] | None = None,
    landmarks: bool = True,
) -> Setup:
    """The sidebar's method, or the `fixed` one, and its settings. `between` adds controls."""
    with st.sidebar:
        name = fixed or pick_method(graphs)
        settings = settings_of(name, graphs, prominent=True)
        if between:
            between()
        with st.expander("More settings"):
            settings |= settings_of(name, graphs, prominent=False)
            chosen = _landmarks(graphs, name, settings) if landmarks else None
    return Setup(graphs, name, settings, chosen)


def pick_method(
    graphs: GraphSet, name: str = "method", among: Iterable[str] = registry.METHODS
) -> str:
    default = default_method(graphs)
    help = "How two graphs are compared. Everything on these pages follows from it."
    chosen = controls.choose(name, "Method", among, default, help=help, show=title_of)
    why = chosen == default == "probe-mmfd"
    why_text = " Chosen because these nodes carry data."
    st.caption(registry.lookup(chosen).summary + why_text * why)
    return chosen


def title_of(method: str) -> str:
    return registry.lookup(method).title


def settings_of(
    name: str, graphs: GraphSet, prominent: bool | None = None, without: tuple[str, ...] = ()
) -> dict[str, Any]:
    """Controls for a method's parameters: the prominent ones, the others, or all."""
    settings: dict[str, Any] = {}
    for spec in registry.parameters_of(registry.lookup(name)):
        wanted = prominent in (None, spec.prominent) and spec.name not in without
        if wanted and _applies(spec, graphs, settings):
            settings[spec.name] = controls.parameter(spec, **_fitted_to(spec, graphs))
    return settings


def current_settings(name: str, graphs: GraphSet) -> dict[str, Any]:
    """A method's settings as the user last left them, without drawing any control."""
    settings: dict[str, Any] = {}
    for spec in registry.parameters_of(registry.lookup(name)):
        if _applies(spec, graphs, settings):
            default = _fitted_to(spec, graphs).get("default", spec.default)
            settings[spec.name] = controls.stored(spec, spec.name, default)
    return settings


def _applies(spec: Parameter, graphs: GraphSet, settings: dict[str, Any]) -> bool:
    if spec.name == "attributes":
        return carries_data(graphs)
    return spec not in attribute_graph.PARAMETERS or bool(settings.get("attributes"))


def _fitted_to(spec: Parameter, graphs: GraphSet) -> dict[str, Any]:
    """Defaults and slider stops that follow from the data's size and scale."""
    if spec.name == "solver" and len(graphs) <= FEW and graphs.n_nodes.max() <= 100:
        return {"default": "algorithm-2"}
    if spec.name == "beta" and graphs.weighted:
        beta = jobs.run("beta", graphs.digest, lambda work: api.suggest_beta(graphs))
        if not 0.02 <= beta <= 0.5:
            scale = 10.0 ** round(np.log10(beta / BETA.default))
            return {"default": beta, "values": [float(f"{x * scale:.0e}") for x in BETA.values]}
    return {}


def _landmarks(graphs: GraphSet, name: str, settings: dict[str, Any]) -> int | str | None:
    if registry.lookup(name).has_embedding or len(graphs) <= 60:
        return None
    exact = len(graphs) <= FULL_MATRIX_GRAPHS
    words = {"auto": "as many as needed", None: "none: exact distances"}
    options: list[Any] = [*[None] * exact, "auto", *LANDMARKS.values]
    return controls.choose(
        "landmarks",
        LANDMARKS.label,
        options,
        automatic_landmarks(graphs, name, settings),
        help=LANDMARKS.help,
        show=lambda option: words.get(option, str(option)),
    )


def automatic_landmarks(graphs: GraphSet, name: str, settings: dict[str, Any]) -> str | None:
    slow = forecast(graphs, name, None, settings) > QUICK and len(graphs) > 150
    return "auto" if slow or len(graphs) > FULL_MATRIX_GRAPHS else None


def setup_for(name: str, graphs: GraphSet, **changes: Any) -> Setup:
    """Another method on the same page, with the settings that the user gave it elsewhere."""
    settings = current_settings(name, graphs) | changes
    return Setup(graphs, name, settings, automatic_landmarks(graphs, name, settings))


@dataclass(frozen=True)
class Clustered:
    setup: Setup
    space: Space
    algorithm: str
    n_clusters: int
    result: grouping.Clustering


def clustered(graphs: GraphSet, fixed: str | None = None) -> Clustered:
    """`panel`, with the controls for clustering too, and the clusters that they give."""
    spot: list[Any] = []
    setup = panel(graphs, fixed, lambda: spot.append(st.container()))
    titles = grouping.algorithms_for(setup.method)
    space = None
    if not view.get("k"):
        # The suggestion is made once, so that K stays put while other sliders move.
        space = first = setup.space()
        view.put("k", jobs.run("suggest", setup.key, lambda work: suggest_count(first)).best)
    with spot[0]:
        most = min(len(graphs), 20)
        k = controls.number("k", "Clusters K", 1, most, 2, help=grouping.N_CLUSTERS.help)
        algorithm = next(iter(titles))
        if len(titles) > 1:
            help = "k-means and K-distributions find centres; spectral clustering cuts weak links."
            algorithm = controls.choose(
                "algorithm", "Clustering", titles, algorithm, help=help, show=titles.__getitem__
            )
    space = space or setup.space()
    result = jobs.run(
        "clusters",
        (setup.key, algorithm, k),
        lambda work: grouping.group(graphs, k, algorithm, setup.landmarks, work, **setup.settings),
    )
    return Clustered(setup, space, algorithm, k, result)
