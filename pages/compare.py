import numpy as np
import streamlit as st

from mfd_core.plots import matrices
from mfd_core.session import specs
from mfd_core.session.facts import sample
from mfd_core.session.specs import FEW
from pages.components.state import asking
from pages.components.text import count
from pages.components.views import matrix_view, selecting
from pages.components.widgets import code, controls, method, shell, show, sidebar

shell.begin("Do methods agree?", "Several methods on the same graphs, as in the paper's Table 10.")
data = sidebar.data()
everything, chosen = data.graphs, selecting.scope(data, fewest=3)
with st.sidebar:
    help = "Each method runs with the settings that you gave it on the other pages."
    default = ["mmfd", "mfd", "wl", "gw" if everything.n_nodes.max() <= 60 else "size"]
    default[:0] = [specs.GIVEN.name] if everything.given else []
    names = controls.several(
        "methods", "Methods", specs.offered(data.graphs), default, help=help, show=method.title_of
    )
    help = "A random sample keeps the slow methods quick."
    most = controls.choose(
        "most", "Graphs", (7, 12, 20, 40, 100, 300), 20, help=help, style="slider"
    )
picked = chosen[sample(len(chosen), most)]
if everything.labels is not None:
    picked = picked[np.argsort(show.class_colours(everything).codes[picked], kind="stable")]
graphs, few = everything[picked], len(picked) <= FEW
words = []
if len(graphs) < len(chosen):
    words.append(f"A sample of {count(len(graphs))} out of {len(chosen):,}.")
if len(chosen) < len(everything):
    words.append(f"Only the selection is compared, not all {count(len(everything))}.")
st.caption(" ".join([*words, matrix_view.LEGEND] if few else words))

agreement, studies = st.container(), []
for place, name in zip(matrix_view.places_for_tables(len(names), len(picked)), names, strict=True):
    with place:
        studies.append(method.as_left(data, name))
        distances, title = matrix_view.distances(studies[-1], picked), method.title_of(name)
        if few:
            show.chart(matrices.toy_table(graphs, distances, title), name)
        else:
            show.chart(matrices.plain_heatmap(distances, title, 340), name)
        matrix_view.downloads(graphs, distances, name)

if len(studies) > 1 and len(graphs) > 2:
    with agreement:
        st.markdown("**Rank agreement.** 1 means that two methods order all pairs of graphs alike.")
        table = asking.ask(studies[0].agreement, *studies[1:], which=picked)
        show.table(table.round(3).rename_axis("Spearman's ρ").reset_index(), "agreement")
        if table.isna().any(axis=None):
            st.caption("A method that finds all these pairs equally far apart has no agreement.")
if studies:
    code.offer()
