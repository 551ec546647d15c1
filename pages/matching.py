import streamlit as st

from mfd_core.session.answers import Assignment
from pages.components.state import asking
from pages.components.views import matcher
from pages.components.widgets import code, controls, shell, show, sidebar

shell.begin("Matching", "Which node of one graph plays the part of which node in the other.")
study = matcher.panel(sidebar.data())
pair = controls.pair(study.graphs)
found = matcher.draw(study, pair)
if isinstance(found, Assignment):
    matcher.explain(study, pair, found)

st.subheader("The matches", anchor=False)
show.table(asking.read(found.matches, study.graphs, *pair), "matching")
code.offer()
