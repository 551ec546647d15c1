"""The tests of whether two groups could come from the same source."""

from typing import Any

import streamlit as st

from mfd_core import InputError, Study
from mfd_core.plots.charts import histogram
from mfd_core.session import methods
from mfd_core.session.answers import Verdict
from mfd_core.session.facts import sample
from mfd_core.session.specs import BASELINE, MAX_GROUP
from pages.components.state import asking, jobs
from pages.components.text import count, plain
from pages.components.widgets import method, show


def tests(study: Study, sides: tuple[Any, ...], how: dict[str, Any]) -> None:
    """The arguments are those of `Study.test`."""
    like = study.graphs[sample(len(study.graphs), 2 * MAX_GROUP)]
    seconds = jobs.run(methods.seconds_among, study, like)
    method.ask_first(study, seconds, study.graphs, study.method)
    verdict = asking.ask(study.test, *sides, **how)
    contrast, words = verdict.contrast, f"Under {method.title_of(study.method)}, {verdict.details}"
    if not contrast.untested:
        baseline = asking.ask(Study(study, BASELINE).test, *sides, **how)
        words += (
            f" Size and density alone give {baseline.share:.1%}, at p = {baseline.p_value:.3f}."
        )
    with st.container(horizontal=True, vertical_alignment="center", gap="medium", border=True):
        if not contrast.untested:
            label = "Paired permutation test" if verdict.paired else "Permutation test"
            st.metric(label, f"p = {verdict.p_value:.3f}", width="content")
        with st.container(gap=None):
            st.write(f"**{plain(verdict.headline)}**")
            st.caption(plain(words))
    if contrast.untested:
        return
    left, right = st.expander("The test's shuffles, and the paper's t-test").columns(2)
    with left:
        title = f"gap between the groups{contrast.adjusted}"
        figure = histogram(verdict.draws, title, counted="regroupings", mark=verdict.statistic)
        show.chart(figure, "permutations")
        st.caption(
            f"The line is your groups; the bars are {len(verdict.draws)} random regroupings."
        )
    with right:
        try:
            _paired(asking.ask(study.test, *sides, **how, test="paired-t"))
        except InputError as error:
            st.info(plain(error))


def _paired(paired: Verdict) -> None:
    st.metric("The paper's t-test", f"p = {paired.p_value:.3g}")
    st.write(f"t = {paired.statistic:.2f}, on {count(len(paired.draws), 'triple')}.")
    st.caption(
        "Each triple is two graphs of the first group and one of the second. If the groups are "
        "alike, the stranger is no farther than the sibling, and the bars centre on the line."
    )
    title = "distance to the stranger − distance to the sibling"
    show.chart(histogram(paired.draws, title, counted="triples", mark=0), "triples")
