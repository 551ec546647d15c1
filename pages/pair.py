import streamlit as st

from mfd_core import registry
from mfd_core.analysis import snippet, two_graphs
from mfd_core.plots import charts, drawings
from mfd_core.plots.convergence import moving_clouds
from pages.components import (
    aligning,
    code,
    controls,
    dataset,
    jobs,
    matcher,
    method,
    shell,
    show,
    view,
)

shell.begin("Side by side", "What two graphs have in common, and how far apart they are.")
graphs = dataset.current()
with st.sidebar:
    help = "Each is fitted on the whole collection, with the settings that you last gave it."
    default = [view.get("method", method.default_method(graphs)), "mmfd", "mfd", "wl-oa", "size"]
    names = controls.several(
        "distances", "Distances", registry.METHODS, default, help=help, show=method.title_of
    )
    matching = matcher.pick()
settings = aligning.settings_panel(graphs)
pair = controls.pair(graphs)
two = graphs[list(pair)]

for i, column in enumerate(st.columns(2)):
    with column:
        show.chart(drawings.drawing(two, i, 230), f"drawing-{i + 1}")
left, right = st.columns(2)
with left:
    st.subheader("Statistics", anchor=False)
    show.table(two_graphs.statistics_table(two), "statistics", height=266)
with right:
    st.subheader("Distances", anchor=False)
    methods = {name: method.current_settings(name, graphs) for name in names}
    seconds = sum(registry.seconds_for(name, two, 1, **given) for name, given in methods.items())
    method.ask_first(seconds, two, (two.digest, *names))
    table, caveats = jobs.run(
        "pair distances",
        (graphs.digest, pair, repr(methods)),
        lambda work: two_graphs.distance_table(graphs, pair, methods, work),
    )
    help = f"Among the pairs of up to {two_graphs.RANKED_AMONG} graphs. High means unusually alike."
    share = st.column_config.ProgressColumn(help=help, format="%d%%", min_value=0, max_value=100)
    show.table(table, "distances", column_config={table.columns[-1]: share})
    show.caveats(caveats)

left, right = st.columns(2)
with left:
    st.subheader("Spectra", anchor=False)
    spectra = jobs.run(
        "spectra", two.digest, lambda work: [two_graphs.spectrum(one, work) for one in two]
    )
    series = {f"{i + 1}: {two.names[i]}": (range(1, len(y) + 1), y) for i, y in enumerate(spectra)}
    show.chart(charts.curves(series, "pattern, strongest first", "|λ|", height=380), "spectra")
    cut = f" Of a large graph, the first {two_graphs.LEADING} are shown."
    st.caption(
        "The strength of each graph's patterns: the eigenvalues of its adjacency matrix with "
        "self-loops." + cut * int(two.n_nodes.max() > two_graphs.WHOLE_SPECTRUM)
    )
with right:
    st.subheader("Alignment", anchor=False)
    seen = aligning.seen_pair(graphs, pair, settings)
    [fit] = aligning.align(seen, settings)
    show.chart(moving_clouds(fit, two.names, height=380), "clouds")
    st.caption(
        f"Points are nodes. Play turns one cloud onto the other, to an MFD of {fit.distance:.4f}. "
        f"That is the best of {len(fit.runs)} starts, so it may differ from the table's."
    )
    st.page_link(
        shell.path("convergence"), label="Convergence, step by step", icon=":material/rotate_right:"
    )

st.subheader("Matched nodes", anchor=False)
setup = matcher.as_left(matching, graphs)
matcher.draw(setup, pair)
st.page_link(
    shell.path("matching"), label="Why these nodes match", icon=":material/conversion_path:"
)

code.offer(
    f"first = graphs[{pair[0]}]",
    "distances = {  # each method is fitted on all the graphs",
    *(
        f"    {name!r}: mfd.pairwise_distances(first, graphs, {name!r}"
        f"{snippet.arguments(name, given)})[0, {pair[1]}],"
        for name, given in methods.items()
    ),
    "}",
    *aligning.code(pair, seen, settings),
    *matcher.code(setup, pair),
)
