import numpy as np
import streamlit as st

from mfd_core import api, registry
from mfd_core.analysis import snippet
from mfd_core.analysis.groups import named_groups
from mfd_core.graphs.graphset import digest_of
from mfd_core.learn.two_sample import MAX_GROUP, Verdict
from mfd_core.plots.charts import histogram
from pages.components import code, controls, dataset, jobs, method, shell, show
from pages.components.text import count

shell.begin("Do two groups differ?", "A test of whether both could come from the same source.")
graphs = dataset.current()
setup = method.panel(graphs, landmarks=False)
groups = named_groups(graphs, dataset.selection(graphs))
if len(groups) < 2:
    st.info("There are no groups yet. Load classes, or select some graphs on the Clusters page.")
    shell.stop()

names = list(groups)
left, right = st.columns(2)
with left:
    first = controls.choose(
        "first", "One group", names, names[0], help="A class, or the selection."
    )
with right:
    names.remove(first)
    help = "Graphs that are in the first group too are left out of this one."
    second = controls.choose("second", "The other", names, names[0], help=help)
ours, theirs = groups[first], np.setdiff1d(groups[second], groups[first])
if not len(theirs):
    st.info("Every graph of the second group is in the first. Pick groups that differ.")
    shell.stop()
used = min(len(ours), MAX_GROUP) + min(len(theirs), MAX_GROUP)
seconds = registry.seconds_for(setup.method, graphs, used**2 / 2, **setup.settings)
method.ask_first(seconds, graphs, (graphs.digest, setup.method))
sampled = f" At most {MAX_GROUP:,} of each are used." * (used < len(ours) + len(theirs))
st.caption(f"{count(len(ours))} against {count(len(theirs))}, under {setup.title}.{sampled}")


def run(test: str, name: str, settings: dict) -> Verdict:
    return jobs.run(
        f"{test} {name == 'size'}",
        (setup.key, digest_of(ours, theirs)),
        lambda work: api.two_sample_test(
            graphs[ours], graphs[theirs], name, test=test, progress=work.progress, **settings
        ),
    )


left, right = st.columns(2, border=True)
with left:
    found, by_size = (
        run("permutation", setup.method, setup.settings),
        run("permutation", "size", {}),
    )
    st.metric("Permutation test", f"p = {found.p_value:.3f}")
    st.write("The groups differ." if found.p_value < 0.05 else "No difference was found.")
    st.caption(
        f"The line is the gap between your groups; the bars are {len(found.draws)} random "
        f"regroupings. Size alone gives p = {by_size.p_value:.3f}. Groups chosen by looking "
        "at these distances will always seem to differ."
    )
    figure = histogram(found.draws, "energy statistic", counted="regroupings", mark=found.statistic)
    show.chart(figure, "permutations")
with right:
    if len(ours) < 4 or len(theirs) < 2:
        st.info("The paper's t-test needs 4 graphs in the first group and 2 in the second.")
    else:
        paired = run("paired-t", setup.method, setup.settings)
        st.metric("The paper's paired t-test", f"p = {paired.p_value:.3g}")
        st.write(f"t = {paired.statistic:.2f}, on {count(len(paired.draws), 'triple')}.")
        st.caption(
            "Each triple is two graphs of the first group and one of the second. If the groups are "
            "alike, the stranger is no farther than the sibling, and the bars centre on the line."
        )
        title = "distance to the stranger − distance to the sibling"
        show.chart(histogram(paired.draws, title, counted="triples", mark=0), "triples")

arguments = snippet.arguments(setup.method, setup.settings)
code.offer(
    f"first, second = graphs[{ours.tolist()}], graphs[{theirs.tolist()}]",
    f"result = mfd.two_sample_test(first, second, method={setup.method!r}{arguments})",
)
