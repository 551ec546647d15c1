"""Page set-up and navigation. Start it with `streamlit run app.py` or `mfd-explorer`."""

from pages.components import shell

shell.run(shell.navigation())
