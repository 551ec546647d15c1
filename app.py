"""Page set-up and navigation. Start it with `streamlit run app.py` or `mfd-explorer`."""

import streamlit as st

from pages.components import shell

st.set_page_config(page_icon=":material/hub:", layout="wide")
shell.run(shell.navigation())
