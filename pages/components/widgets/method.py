"""The method and its settings, chosen in the sidebar, and the study that follows from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from mfd_core import GraphSet, Study
from mfd_core.analysis import clustering, defaults
from mfd_core.analysis.forecast import FEW_NODES
from mfd_core.analysis.space import FULL_MATRIX_GRAPHS, LANDMARKS
from mfd_core.method import registry
from mfd_core.parameters import Parameter
from mfd_core.plots.matrices import plain_heatmap
from mfd_core.runtime.work import Callback
from mfd_core.session import choices
from pages.components.state import history, jobs, view
from pages.components.text import count, duration
from pages.components.widgets import controls, shell, show

#: Beyond this many seconds, the page asks before it starts.
ASK_FIRST = 60.0


def title_of(method: str) -> str:
    return registry.lookup(method).title


def name_in_view(data: Study) -> str:
    return choices.method_in(view.everything()) or data.method


def as_left(
    data: Study, name: str, like: Study | None = None, without: tuple[str, ...] = ()
) -> Study:
    """A method with the settings that the user gave it elsewhere, but with `like`'s d and β."""
    specs = _parameters(name, data.graphs)
    shared = {spec.name for spec in specs} & {"rank", "beta"}
    taken = {k: value for k, value in (like.settings if like else {}).items() if k in shared}
    return data.as_in(_view_without(without), name, **taken)


def _parameters(name: str, graphs: GraphSet) -> Sequence[Parameter]:
    """Only weights take time to look at, and every job delays a page a little."""
    if graphs.weighted:
        return jobs.run(defaults.parameters_for, name, graphs)
    return defaults.parameters_for(name, graphs)


def _view_without(settings: tuple[str, ...]) -> dict[str, str]:
    return {
        k: text for k, text in view.everything().items() if k.rpartition(".")[2] not in settings
    }


def panel(
    data: Study,
    fixed: str | None = None,
    between: Callable[[], None] | None = None,
    without: tuple[str, ...] = (),
    late: bool = False,
) -> Study:
    """The sidebar's method, or the `fixed` one, and its settings. `between` adds controls.

    The settings that the page does `without` get no control, and keep their defaults. A `late`
    panel is put off, and so must be the last thing in the sidebar.
    """
    name = fixed or name_in_view(data)
    with st.sidebar:
        specs = [spec for spec in _parameters(name, data.graphs) if spec.name not in without]

    def settings(prominent: bool) -> None:
        for spec in specs:
            if spec.prominent == prominent and choices.applies(spec, data.graphs, study.settings):
                key = choices.key_for(name, spec.name)
                controls.parameter(spec, key, study.settings[spec.name])

    def draw() -> None:
        with st.sidebar:
            if not fixed:
                _pick(data)
            settings(prominent=True)
            if between:
                between()
            with st.expander("More settings"):
                settings(prominent=False)
                if "landmarks" not in without and defaults.may_use_landmarks(name, data.graphs):
                    _landmarks(study)

    study = data.as_in(_view_without(without) | {"method": name})
    jobs.put_off(draw)
    if not late:
        jobs.catch_up()
    return study


def _pick(data: Study) -> None:
    def grouped(name: str) -> str:
        return f"{title_of(name)} · {registry.lookup(name).sees.title.lower()}"

    help = (
        "How two graphs are compared, grouped by what each sees. Everything else follows from it."
    )
    help += f"\n\n{registry.lookup(name_in_view(data)).summary}"
    names = registry.by_sight()
    name = controls.choose("method", "Method", names, data.method, help=help, show=grouped)
    with st.container(horizontal=True, gap="xsmall", key="swaps"):
        for other in dict.fromkeys([data.method, "mmfd", "mfd"]):
            if other != name:
                look: dict[str, Any] = {"icon": ":material/swap_horiz:", "type": "tertiary"}
                st.button(title_of(other), on_click=view.put, args=("method", other), **look)
    st.caption(data.reason if name == data.method else registry.lookup(name).summary)


def _landmarks(study: Study) -> None:
    words: dict[Any, str] = {"auto": "as many as needed", None: "none: exact distances"}
    options: list[Any] = ["auto", *LANDMARKS.values]
    if len(study.graphs) <= FULL_MATRIX_GRAPHS:
        options.insert(0, None)
    if isinstance(study.landmarks, int) and study.landmarks not in options:
        options.append(study.landmarks)
    controls.choose(
        "landmarks",
        LANDMARKS.label,
        options,
        study.landmarks,
        help=LANDMARKS.help,
        show=lambda option: words.get(option, str(option)),
    )


def compared(study: Study, sampling: bool = True) -> Study:
    """The study with its distances at hand, after showing their progress and their caveats."""
    if not study.is_quick or study.graphs.offsets[-1] >= FEW_NODES:
        ask_first(study, jobs.run(study.forecast), study.graphs, study.method, sampling)
    study = jobs.run(_compared, study, draw=_draw_partial)
    if inference := study.space().inference():
        st.caption(inference)
    return study


def _compared(study: Study, progress: Callback) -> Study:
    study.space(progress)
    return study


def _draw_partial(partial: Any) -> None:
    if isinstance(partial, np.ndarray):
        show.passing_chart(plain_heatmap(partial, "The distances so far"))


def ask_first(
    study: Study, seconds: float, graphs: GraphSet, what: str, sampling: bool = True
) -> None:
    """If work on `graphs` would take minutes, end the page until `what` is allowed.

    With `sampling`, they are the dataset, and a sample of it is offered.
    """
    allowed, key = st.session_state.setdefault("allowed", {}), (graphs.content_digest, what)
    place = st.empty()  # Once the work has begun, this takes the question off the page.
    if seconds <= max(ASK_FIRST, 2 * allowed.get(key, 0)):
        return
    # Time grows with the square of the count up to about 100 graphs, where landmarks take over.
    size = max(2, int(len(graphs) * 20 / seconds))
    size = size if size > 100 else min(int(np.sqrt(size * min(len(graphs), 100))), 100)
    question = place.container()
    question.warning(f"This would take about {duration(seconds)} for {count(len(graphs))}.")
    with question.container(horizontal=True):
        if sampling and size < len(graphs):
            label, step = f"Use a sample of {count(size)}", (["sample", size], study.steps)
            controls.once(label, "sample", on_click=history.change, args=step, type="primary")
        st.button("Run it anyway", on_click=allowed.update, args=({key: seconds},))
    shell.stop()


@dataclass(frozen=True)
class Clustered:
    study: Study
    clusters: clustering.Clustering

    @property
    def graphs(self) -> GraphSet:
        return self.study.graphs

    @property
    def labels(self) -> np.ndarray:
        return self.clusters.labels


def clustered(
    data: Study, fixed: str | None = None, late: bool = False, **changes: Any
) -> Clustered:
    """`panel`, with the controls for clustering too, and the clusters that they give.

    `changes` to the settings hold on this page alone.
    """
    spot: list[Any] = []
    study = panel(data, fixed, lambda: spot.append(st.container()), late=late)
    return _clusters(study.varied(**changes) if changes else study, spot, late)


def beside_clusters(data: Study, fixed: str) -> tuple[Study, Clustered]:
    """The `fixed` method's panel, with the clusters that the Clusters page shows."""
    spot: list[Any] = []
    study = panel(data, fixed, lambda: spot.append(st.container()))
    return study, _clusters(data.as_in(dict(view.everything())), spot, late=False)


def _clusters(study: Study, spot: list[Any], late: bool) -> Clustered:
    """The controls go into the container that the panel puts into `spot`."""
    suggested = not view.get("k")
    if suggested:
        # The suggestion is made once, so that K stays put while other sliders move.
        study = compared(study)
        view.put("k", jobs.run(study.suggestion).best)
    most = min(len(study.graphs), 20)
    k, algorithm = controls.number_in_view("k", 1, most, 2), study.algorithm_in(view.everything())
    titles = {name: way.title for name, way in clustering.algorithms_for(study.method).items()}

    def draw() -> None:
        help = "k-means and K-distributions find centres; spectral clustering cuts weak links."
        with spot[0]:
            controls.number("k", "Clusters K", 1, most, k, help=clustering.N_CLUSTERS.help)
            look: dict[str, Any] = {"help": help, "show": titles.__getitem__}
            controls.choose("algorithm", "Clustering", titles, algorithm, **look)

    jobs.put_off(draw)
    if not late:
        jobs.catch_up()
    study = study if suggested else compared(study)
    return Clustered(study, jobs.run(study.cluster, k, algorithm))
