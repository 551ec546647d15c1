import streamlit as st

from pages.components import controls, dataset, shell, synthesis

shell.begin(
    "Synthesize", "Make graphs whose classes you know, and see whether a method finds them."
)
graphs = dataset.current()
actions = st.container(
    horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
)
with actions:
    ways = "Random families", "Noisy copies"
    way = controls.choose(
        "make",
        "Make",
        ways,
        ways[0],
        help="What to make.",
        style="buttons",
        label_visibility="collapsed",
    )
if way == "Noisy copies":
    synthesis.noisy_copies(graphs, actions)
else:
    synthesis.families(actions)
