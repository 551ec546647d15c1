"""One lesson on the screen, in type that a class can read, with the way to the next."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import plotly.graph_objects as go
import streamlit as st

from mfd_core.session.background import Work, collecting_caveats
from mfd_core.session.lessons.lesson import Lesson, Scene
from pages.components.state import jobs, view
from pages.components.widgets import controls, show

_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding-bottom: 0.5rem !important; }
.st-key-lesson-words p { font-size: 1.3rem; line-height: 1.4; }
.st-key-lesson-words h2 { font-size: 1.7rem; padding: 0.3rem 0 0.8rem; }
.st-key-lesson-words .katex { font-size: 1.35rem; }
.st-key-lesson-words .katex-display { margin: 0.3rem 0 1rem; }
.st-key-lesson-words button p, .st-key-lesson-words label p { font-size: 1.05rem; }
.st-key-lesson-words [data-testid="stAlertContainer"] { padding: 0.6rem 0.9rem; }
.st-key-lesson-scene [data-testid="stMetricLabel"] p { font-size: 1.05rem; }
.st-key-lesson-scene [data-testid="stMetricValue"] { font-size: 2rem !important; }
</style>"""


def present(lessons: Sequence[Lesson]) -> None:
    st.html(_STYLE)
    left, right = st.columns([5, 7], gap="medium")
    with left:
        lesson = _pick(lessons)
        with st.container(key="lesson-words"):
            st.header(lesson.title, anchor=False)
            st.markdown(lesson.idea)
            formula, spec = st.container(), lesson.control
            look: dict[str, Any] = {"help": spec.help, "show": spec.show, "style": spec.style}
            value = controls.choose(
                f"lesson_{lesson.name}", spec.label, spec.options, spec.default, **look
            )
            st.info(f"**Try this.** {lesson.task}")
    with right, st.container(key="lesson-scene"):
        scene = jobs.run(_scene, lesson.scene, value)
        formula.latex(scene.formula)
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            for label, number in scene.numbers.items():
                st.metric(label, number, width="content")
        drawn = 0
        for column, figures in zip(st.columns(len(scene.figures)), scene.figures, strict=True):
            for figure in figures:
                drawn += 1
                with column:
                    show.chart(_enlarged(figure), f"{lesson.name}-{drawn}")


def _scene(make: Callable[[Any, Work], Scene], value: Any, work: Work) -> Scene:
    with collecting_caveats():  # A lesson goes to extremes on purpose, and says so itself.
        return make(value, work)


def _pick(lessons: Sequence[Lesson]) -> Lesson:
    names = [lesson.name for lesson in lessons]
    titles = {lesson.name: f"{i}. {lesson.title}" for i, lesson in enumerate(lessons, 1)}
    at = names.index(view.get("lesson")) if view.get("lesson") in names else 0

    def step(label: str, to: int, kind: Literal["primary", "secondary"]) -> None:
        exists = 0 <= to < len(names)
        goal = "lesson", names[to if exists else at]
        st.button(label, on_click=view.put, args=goal, disabled=not exists, type=kind)

    with st.container(horizontal=True, vertical_alignment="center"):
        step("Previous", at - 1, "secondary")
        look: dict[str, Any] = {
            "show": titles.__getitem__,
            "label_visibility": "collapsed",
            "width": 280,
        }
        controls.choose("lesson", "Lesson", names, names[0], help="Jump to any lesson.", **look)
        step("Next", at + 1, "primary")
    return lessons[at]


def _enlarged(figure: go.Figure) -> go.Figure:
    large = {"size": 16}
    axis = {"tickfont": large, "title": {"font": large}}
    figure.update_layout(font=large, legend={"font": large}, xaxis=axis, yaxis=axis)
    return figure
