import streamlit as st

from mfd_core.session.answers import SHAPE, WHO
from mfd_core.session.facts import have_places, ordered_columns
from pages.components.screens import over_time
from pages.components.state import asking, history, jobs
from pages.components.text import plain
from pages.components.views import cutting
from pages.components.widgets import code, controls, method, shell, sidebar

toolbar = shell.begin("Timeline")
data = sidebar.data()
if len(data.graphs) == 1:
    cutting.offer(data)
    shell.stop()
columns = jobs.run(ordered_columns, data.graphs)
if not columns:
    st.info(
        "A timeline needs an order: a log with times, or graphs with a column of numbers or dates, "
        "such as a year or an age."
    )
    controls.once("Try an office's log", "office", on_click=history.open_named, args=("office",))
    shell.stop()

with st.container():
    state = method.clustered(data)
with toolbar:
    help = "Any column of numbers or dates."
    by = controls.choose("by", "Along", columns, columns[0], help=help, width=180)
    ask = None
    if have_places(data.graphs):
        words = {"both": "Either", SHAPE: "The shape", WHO: "Who meets whom"}
        help = "People who regroup into teams of the same size change no shape."
        look = {"help": help, "style": "buttons"}
        ask = controls.choose("ask", "What changed?", words, "both", show=words.__getitem__, **look)
found = asking.ask(state.study.timeline, by, ask)
st.markdown(plain(found.summary))
over_time.curves(state, found)
over_time.details(state, found, ask)
code.offer()
