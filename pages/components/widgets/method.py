"""The method and its settings, chosen in the sidebar, and the study that follows from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

import mfd_core as mfd
from mfd_core import GraphSet, Study
from mfd_core.plots.matrices import plain_heatmap
from mfd_core.session import choices, methods, specs
from mfd_core.session.answers import Clustering
from mfd_core.session.methods import title_of
from mfd_core.session.specs import FULL_MATRIX_GRAPHS, LANDMARKS, Parameter
from mfd_core.session.study import varied
from pages.components.state import asking, history, jobs, view
from pages.components.text import count, duration, plain
from pages.components.widgets import controls, shell, show

#: Beyond this many seconds, the page asks before it starts.
ASK_FIRST = 60.0


def name_in_view(data: Study) -> str:
    return choices.method_in(view.everything(), data.graphs) or data.method


def as_left(data: Study, name: str, without: tuple[str, ...] = ()) -> Study:
    """A method with the settings that the user gave it, on this page or another."""
    _parameters(name, data.graphs)
    kept = {k: text for k, text in view.everything().items() if k.rpartition(".")[2] not in without}
    study = methods.in_view(data, kept, name)
    asking.transcript().about(study)
    return study


def _parameters(name: str, graphs: GraphSet) -> Sequence[Parameter]:
    """Only weights take time to look at, and every job delays a page a little."""
    if graphs.weighted:
        return jobs.run(specs.parameters_for, name, graphs, view.get("scale"))
    return specs.parameters_for(name, graphs)


def panel(
    data: Study,
    fixed: str | None = None,
    between: Callable[[], None] | None = None,
    without: tuple[str, ...] = (),
    late: bool = False,
) -> Study:
    """The sidebar's method, or the `fixed` one, and its settings. `between` adds controls.

    The settings that the page does `without` get no control, and keep their specs. A `late`
    panel is put off, and so must be the last thing in the sidebar.
    """
    name = fixed or name_in_view(data)
    with st.sidebar:
        offered = [spec for spec in _parameters(name, data.graphs) if spec.name not in without]

    def settings(prominent: bool) -> None:
        for spec in offered:
            if spec.prominent == prominent and choices.applies(spec, data.graphs, study.settings):
                key = choices.key_for(name, spec.name)
                controls.parameter(spec, key, study.settings[spec.name])

    def draw() -> None:
        with st.sidebar:
            if not fixed:
                _pick(data, study)
                together(data, said)
            settings(prominent=True)
            if between:
                between()
            with st.expander("More settings"):
                settings(prominent=False)
                if "landmarks" not in without and specs.may_use_landmarks(name, data.graphs):
                    _landmarks(study)

    study = as_left(data, name, without)
    said = jobs.run(methods.together, study) if data.graphs.columns and not fixed else ""
    jobs.put_off(draw)
    if not late:
        jobs.catch_up()
    return study


def _pick(data: Study, study: Study) -> None:
    def grouped(name: str) -> str:
        return f"{title_of(name)} · {specs.lookup(name).sees.title.lower()}"

    help = (
        "How two graphs are compared, grouped by what each sees. Everything else follows from it."
    )
    help += f"\n\n{specs.lookup(name_in_view(data)).summary}"
    names = specs.offered(data.graphs)
    name = controls.choose("method", "Method", names, data.method, help=help, show=grouped)
    with st.container(horizontal=True, gap="xsmall", key="swaps"):
        for other in dict.fromkeys(
            [*[specs.GIVEN.name] * bool(data.graphs.given), data.method, "mmfd", "mfd"]
        ):
            if other != name:
                look: dict[str, Any] = {"icon": ":material/swap_horiz:", "type": "tertiary"}
                st.button(title_of(other), on_click=view.put, args=("method", other), **look)
    st.caption(study.reason if name == data.method else specs.lookup(name).summary)


def together(data: Study, said: str) -> None:
    """One line on which graphs belong together, and the way to change that."""
    if not (columns := data.graphs.columns):
        return
    with st.container(horizontal=True, gap="xxsmall", vertical_alignment="center", key="together"):
        st.caption(plain(said or "No column ties graphs together."), width="stretch")
        with st.popover("Change", type="tertiary"):
            words = {"": "find it from the data", choices.NO_UNIT: "nothing: all are independent"}
            words |= {name: name for name in columns if name}
            help = "Such as a subject or a team. Tests count it once, and folds keep it whole."
            controls.choose(
                "unit", "Graphs belong together by", words, "", help=help, show=words.__getitem__
            )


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


def compared(study: Study) -> Study:
    """The study with its distances at hand, after showing their progress and their caveats."""
    if not methods.is_quick(study):
        ask_first(study, jobs.run(methods.seconds, study), study.graphs, study.method)
    if inference := jobs.run(methods.made_ready, study, draw=draw_partial):
        st.caption(inference)
    return study


def allow_among(study: Study, chosen: Any) -> None:
    """Ask first, if the exact distances among a few of the graphs would take minutes."""
    if not methods.is_quick(study):
        some = study.graphs[chosen]
        seconds = jobs.run(methods.seconds_among, study, some)
        ask_first(study, seconds, some, study.method, sampling=False)


def draw_partial(partial: Any) -> None:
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
    clusters: Clustering

    @property
    def graphs(self) -> GraphSet:
        return self.study.graphs

    @property
    def labels(self) -> np.ndarray:
        return self.clusters.labels

    def line(self, shown: bool = True) -> np.ndarray:
        """Each graph's MMFD value, under those of the method's settings that MMFD shares."""
        shared = methods.line_settings(self.study)
        return asking.ask(mfd.mmfd_embedding, self.graphs.undirected, shown=shown, **shared)


def clustered(data: Study, fixed: str | None = None, **changes: Any) -> Clustered:
    """`panel`, with the controls for clustering too, and the clusters that they give.

    `changes` to the settings hold on this page alone.
    """
    spot: list[Any] = []
    study = panel(data, fixed, lambda: spot.append(st.container()))
    return _clusters(varied(study, **changes) if changes else study, spot, late=False)


def before_clusters(data: Study) -> tuple[Study, Callable[[], Clustered]]:
    """As `clustered` with a late panel, in two steps: the study, and a call for its clusters."""
    spot: list[Any] = []
    study = panel(data, None, lambda: spot.append(st.container()), late=True)
    return study, lambda: _clusters(study, spot, late=True)


def beside_clusters(data: Study, fixed: str) -> tuple[Study, Clustered]:
    """The `fixed` method's panel, with the clusters that the Clusters page shows."""
    spot: list[Any] = []
    study = panel(data, fixed, lambda: spot.append(st.container()))
    return study, _clusters(as_left(data, name_in_view(data)), spot, late=False)


def _clusters(study: Study, spot: list[Any], late: bool) -> Clustered:
    """The controls go into the container that the panel puts into `spot`."""
    suggested = not view.get("k")
    if suggested:
        # The suggestion is made once, so that K stays put while other sliders move.
        study = compared(study)
        view.put("k", jobs.run(study.cluster_counts).best)
    most = min(len(study.graphs), 20)
    k, ways = controls.number_in_view("k", 1, most, 2), specs.algorithms_for(study.method)
    algorithm = choices.algorithm_in(view.everything(), study.method)
    titles = {name: way.title for name, way in ways.items()}
    now = next(name for name, way in ways.items() if way.name == algorithm)

    def draw() -> None:
        help = "k-means and K-distributions find centres; spectral clustering cuts weak links."
        with spot[0]:
            controls.number("k", "Clusters K", 1, most, k, help=specs.N_CLUSTERS.help)
            look: dict[str, Any] = {"help": help, "show": titles.__getitem__}
            controls.choose("algorithm", "Clustering", titles, now, **look)

    jobs.put_off(draw)
    if not late:
        jobs.catch_up()
    study = study if suggested else compared(study)
    return Clustered(study, asking.ask(study.cluster, k, algorithm, shown=False))
