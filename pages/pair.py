import html

import pandas as pd
import streamlit as st

from mfd_core.plots import drawings, spectra, style
from mfd_core.plots.convergence import moving_clouds
from mfd_core.session import specs
from mfd_core.session.facts import label_in_words
from mfd_core.session.specs import RANKED_AMONG
from pages.components.screens import apart
from pages.components.state import asking, jobs, view
from pages.components.text import plain
from pages.components.views import matcher
from pages.components.widgets import code, controls, method, shell, show, sidebar

shell.begin("Side by side", "What two graphs have in common, and how far apart they are.")
data = sidebar.data()
graphs = data.graphs
with st.sidebar:
    help = "Each is fitted on the whole collection, with its settings as you last gave them."
    default = [method.name_in_view(data), "mmfd", "mfd", "wl-oa", "size"]
    names = controls.several(
        "distances",
        "Distances",
        specs.offered(data.graphs),
        default,
        help=help,
        show=method.title_of,
    )
    matching = matcher.pick()
    st.caption("MFD's settings. Once moved, d and β hold for every method that has them.")
study = method.panel(data, "mfd", without=("landmarks",))
pair = controls.pair(graphs)
two = graphs[list(pair)]

for i, column in enumerate(st.columns(2)):
    with column:
        words = (
            html.unescape(style.telling(two.names, 44)[i]),
            label_in_words(two, i, view.get("about")),
        )
        st.caption(plain(" · ".join(filter(None, words))))
        show.chart(drawings.portrait(graphs, pair[i], 230), f"drawing-{i + 1}")
left, right = st.columns([5, 6])
with left:
    st.subheader("Statistics", anchor=False)
    both = asking.ask(study.table, pair).drop(columns="name").astype(object)
    both = both.map(lambda x: f"{x:.4g}" if isinstance(x, float) else str(x))
    both = both.set_axis(["first", "second"]).T.rename_axis("statistic").reset_index()
    show.table(both, "statistics", height=283)
with right:
    st.subheader("Distances", anchor=False)
    studies = [method.as_left(data, name) for name in names]
    for each in study, *studies:
        method.allow_among(each, list(pair))
    rows = [asking.ask(each.pair, *pair) for each in studies]
    table = pd.DataFrame(rows, columns=["method", "distance", "% of pairs farther"])
    help = f"Among the pairs of up to {RANKED_AMONG} graphs. High means unusually alike."
    share = st.column_config.ProgressColumn(
        "pairs farther", width=105, help=help, format="%d%%", min_value=0, max_value=100
    )
    show.table(table, "distances", column_config={table.columns[-1]: share})

apart.shares(data, pair)

left, right = st.columns(2)
with left:
    st.subheader("Spectra", anchor=False)
    show.chart(jobs.run(spectra.spectra, two), "spectra")
    cut = f" Of a large graph, the first {spectra.LEADING} are shown."
    st.caption(
        "The strength of each graph's patterns: the eigenvalues of its adjacency matrix with "
        "self-loops." + (cut if two.n_nodes.max() > spectra.WHOLE_SPECTRUM else "")
    )
with right:
    st.subheader("Alignment", anchor=False)
    fit = asking.ask(study.align, *pair)
    show.chart(moving_clouds(fit, two.names, height=380), "clouds")
    st.caption(
        f"Points are nodes. Play turns one cloud onto the other, to an MFD of {fit.distance:.4f}."
    )
    st.page_link(
        shell.path("convergence"), label="Convergence, step by step", icon=":material/rotate_right:"
    )

st.subheader("Matched nodes", anchor=False)
matched = method.as_left(data, matching, matcher.UNUSED)
matcher.draw(matched, pair)
st.page_link(
    shell.path("matching"), label="Why these nodes match", icon=":material/conversion_path:"
)

code.offer()
