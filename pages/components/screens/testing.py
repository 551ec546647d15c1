"""The tests of whether two groups could come from the same source."""

from typing import Any

import streamlit as st

from mfd_core import Study
from mfd_core.plots.charts import histogram
from mfd_core.session import methods
from mfd_core.session.answers import Verdict
from mfd_core.session.facts import sample
from mfd_core.session.specs import MAX_GROUP
from pages.components.state import asking, jobs
from pages.components.text import count
from pages.components.widgets import method, show


def tests(study: Study, sides: tuple[Any, ...]) -> None:
    """`sides` are the group and what it is compared with."""
    like = study.graphs[sample(len(study.graphs), 2 * MAX_GROUP)]
    method.ask_first(
        study, jobs.run(methods.seconds_among, study, like), study.graphs, study.method
    )
    found, by_size = asking.ask(study.test, *sides), asking.ask(Study(study, "size").test, *sides)
    (ours, theirs), title = found.sizes, method.title_of(study.method)
    sampled = f" At most {MAX_GROUP:,} of each are used." if MAX_GROUP in found.sizes else ""
    with st.container(horizontal=True, vertical_alignment="center", gap="medium", border=True):
        st.metric("Permutation test", f"p = {found.p_value:.3f}", width="content")
        with st.container(gap=None):
            none = f"No difference was found. {methods.blind_to(study)}"
            st.write("**The groups differ.**" if found.p_value < 0.05 else none)
            st.caption(
                f"{count(ours)} against {count(theirs)}, under {title}, with "
                f"nothing adjusted for.{sampled} Size alone gives p = {by_size.p_value:.3f}. "
                "Groups chosen by looking at these distances will always seem to differ."
            )
    left, right = st.expander("The test's shuffles, and the paper's t-test").columns(2)
    with left:
        figure = histogram(
            found.draws, "energy statistic", counted="regroupings", mark=found.statistic
        )
        show.chart(figure, "permutations")
        st.caption(
            f"The line is the gap between your groups; the bars are {len(found.draws)} random "
            "regroupings."
        )
    with right:
        if ours >= 4 and theirs >= 2:
            _paired(asking.ask(study.test, *sides, test="paired-t"))
        else:
            st.info("The paper's t-test needs 4 graphs in the first group and 2 in the second.")


def _paired(paired: Verdict) -> None:
    st.metric("The paper's paired t-test", f"p = {paired.p_value:.3g}")
    st.write(f"t = {paired.statistic:.2f}, on {count(len(paired.draws), 'triple')}.")
    st.caption(
        "Each triple is two graphs of the first group and one of the second. If the groups are "
        "alike, the stranger is no farther than the sibling, and the bars centre on the line."
    )
    title = "distance to the stranger − distance to the sibling"
    show.chart(histogram(paired.draws, title, counted="triples", mark=0), "triples")
