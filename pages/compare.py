import numpy as np
import streamlit as st

from mfd_core import registry
from mfd_core.analysis.comparison import rank_agreement
from mfd_core.plots import matrices
from mfd_core.space import sample
from pages.components import code, controls, dataset, matrix_view, method, shell, show
from pages.components.text import count

shell.begin("Do methods agree?", "Several methods on the same graphs, as in the paper's Table 10.")
everything = dataset.current()
chosen = dataset.selection(everything)
chosen = chosen if len(chosen) > 2 else np.arange(len(everything))
with st.sidebar:
    help = "Each method runs with the settings that you gave it on the other pages."
    default = ["mmfd", "mfd", "wl", "gw" if everything.n_nodes.max() <= 60 else "size"]
    names = controls.several(
        "methods", "Methods", registry.METHODS, default, help=help, show=method.title_of
    )
    help = "A random sample keeps the slow methods quick."
    most = controls.choose(
        "most", "Graphs", (7, 12, 20, 40, 100, 300), 20, help=help, style="slider"
    )
picked = chosen[sample(len(chosen), most)]
if everything.labels is not None:
    picked = picked[np.argsort(show.class_colours(everything).codes[picked], kind="stable")]
graphs = everything[picked]
few = len(graphs) <= method.FEW
sampled = f"A sample of {count(len(graphs))} out of {len(chosen):,}. " * (len(graphs) < len(chosen))
st.caption(sampled + matrix_view.LEGEND * few)

agreement = st.container()
found, setups = {}, [method.setup_for(name, graphs) for name in names]
for first in range(0, len(setups), 2):
    for column, setup in zip(st.columns(2), setups[first : first + 2], strict=False):
        with column:
            distances = setup.space(f"space {setup.method}").between(np.arange(len(graphs)))
            found[setup.title] = distances
            if few:
                show.chart(matrices.toy_table(graphs, distances, setup.title), setup.method)
            else:
                show.chart(matrices.plain_heatmap(distances, setup.title, 340), setup.method)
            matrix_view.downloads(graphs, distances, setup.method)

if len(found) > 1 and len(graphs) > 2:
    with agreement:
        st.markdown("**Rank agreement.** 1 means that two methods order all pairs of graphs alike.")
        table = rank_agreement(found).round(3).rename_axis("Spearman's ρ").reset_index()
        show.table(table, "agreement")
code.offer(
    f"graphs = graphs[{picked.tolist()}]",
    "distances = {",
    *(f"    {setup.method!r}: {code.call('pairwise_distances', setup)}," for setup in setups),
    "}",
)
