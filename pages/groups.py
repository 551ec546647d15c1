import streamlit as st

from mfd_core.session import filters
from mfd_core.session.facts import named_groups, opponents, outcomes
from pages.components.screens import testing
from pages.components.state import asking, dataset, jobs, view
from pages.components.views import triads, why
from pages.components.widgets import code, controls, method, shell, sidebar

shell.begin("How do groups differ?", "Whether they do, and then in what.")
data = sidebar.data()
study, graphs = method.panel(data, without=("landmarks",)), data.graphs
groups = jobs.run(named_groups, graphs, dataset.selected(data), study.unit)
if len(groups) < 2:
    st.info("There are no groups yet. Load classes, or select some graphs on the Clusters page.")
    shell.stop()


def brief(name: str) -> str:
    """A long column name would push the group's own value out of the box."""
    column = groups[name].column if name in groups else None
    if column is None or len(column) <= 16:
        return name
    return f"{name.removeprefix(f'{column}: ')} · {column}"


left, middle, right = st.columns(3)
with left:
    help = "A class, a value of any column, the upper half of an amount, or the selection."
    first = controls.choose("first", "One group", groups, next(iter(groups)), help=help, show=brief)
group, others = groups[first], opponents(groups, first)
with middle:
    help = "Graphs that are in the first group too are left out of this one."
    second = controls.choose(
        "second", "The other", others, next(iter(others)), help=help, show=brief
    )
with right:
    help = "Everything below is then tested among graphs that agree in these columns."
    options = [name for name in outcomes(graphs) if name not in (group.column, study.unit)]
    adjust = controls.several("adjust", "Adjust for", options, (), help=help)
other = others[second]
if other is not None and set(other.members) <= set(group.members):
    st.info("Every graph of the second group is in the first. Pick groups that differ.")
    shell.stop()

sides = group.against(other)
how = filters.asked_with(graphs, view.everything(), group, other, adjust)
testing.tests(study, sides, how)
triads.profile(study, dict(zip((first, second), group.sides(other), strict=True)), bool(adjust))
why.in_full(graphs, asking.ask(study.explain, *sides, **how), (first, second))
code.offer()
