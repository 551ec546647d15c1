import numpy as np
import streamlit as st

from mfd_core.analysis.inspection import findings, findings_table, outlier_scores
from mfd_core.graphs.statistics import graph_table
from pages.components import code, dataset, jobs, method, selecting, shell, show
from pages.components.text import count, plain

shell.begin("Inspect", "What to know about these graphs before you trust a result.")
graphs = dataset.current()
setup = method.panel(graphs)
space = setup.space()
found = jobs.run("findings", setup.key, lambda work: findings(space, work))

for first in range(0, len(found), 3):
    row = found[first : first + 3]
    for card, finding in zip(st.columns(3, border=True)[: len(row)], row, strict=True):
        card.metric(finding.title, finding.figure)
        card.caption(plain(finding.text))
        label = f"Select {count(len(finding.graphs))}"
        if len(finding.graphs) and card.button(label, key=f"finding {finding.title}"):
            dataset.select(finding.graphs)
            st.switch_page(shell.path("clusters"))

show.download_table(lambda: findings_table(found, graphs.names), "findings", "Findings")

st.subheader("The oddest graphs", anchor=False)
st.caption(f"Ranked by kernel density under {setup.title}: a high score means few similar graphs.")
oddness = jobs.run("oddness", setup.key, lambda work: outlier_scores(space, work))
order = np.argsort(-oddness, kind="stable")
captions = [f"score {score:.3g}" for score in oddness[order[:6]]]
selecting.gallery(graphs, order[:6], "oddest", show.class_colours(graphs), captions)
table = jobs.run("table", graphs.digest, lambda work: graph_table(graphs)).copy(deep=False)
table.insert(1, "outlier score", oddness, allow_duplicates=True)
show.table(table.iloc[order], "outliers", height=280)
code.offer(f"scores = {code.call('outlier_scores', setup)}")
