"""The app. Start it with `mfd-explorer` or `streamlit run app.py`.

Streamlit imports this file once to find the server, and runs it as a script for every page.
"""

import streamlit as st

if __name__ == "__main__":
    from pages.components.widgets import shell

    shell.run(shell.navigation())
else:
    from mfd_core.command import gate, server

    app = st.App(__file__, middleware=[gate.MIDDLEWARE], lifespan=server.lifespan)
