"""Runs every case of the harness over many seeds, for the table of false alarms and power."""

from collections.abc import Callable

import pandas as pd

from benchmarks.document import section, table
from benchmarks.harness import clusters, groups, timelines

SEEDS = 100
#: The design, the finding, whether it was planted, and whether a seed raises it.
CASES: list[tuple[str, str, bool, Callable[[int], bool]]] = [
    *groups.CASES,
    *timelines.CASES,
    *clusters.CASES,
]


def counts(seeds: range) -> pd.DataFrame:
    """In how many runs each finding was raised. A seed's cases share their distances."""
    raised = [[run(seed) for *_, run in CASES] for seed in seeds]
    cases = pd.DataFrame([case[:3] for case in CASES], columns=["design", "finding", "planted"])
    return cases.assign(raised=pd.DataFrame(raised).sum())


def false_alarms_and_power() -> str:
    runs = counts(range(SEEDS))
    nothing, planted = runs[~runs["planted"]], runs[runs["planted"]]
    is_crossed = nothing["design"].isin(groups.NOTHING) & nothing["finding"].isin(groups.FINDINGS)
    crossed = nothing[is_crossed].pivot(index="design", columns="finding", values="raised")
    crossed = crossed.loc[list(groups.NOTHING), list(groups.FINDINGS)]
    columns = ["design", "finding", "raised"]
    return section(
        "False alarms and power",
        f"Each figure is the number of runs, of {SEEDS}, in which a finding was raised at a stated "
        "5%, with no argument that names the design. `benchmarks/harness/` makes the data. Where "
        "no test is valid, none is made, and nothing is raised.",
        "Two groups that differ in nothing:",
        table(["Design", *crossed.columns], crossed.itertuples()),
        "Other data that lacks what is looked for:",
        table(["Design", "Finding", "False alarms"], nothing[~is_crossed][columns].to_numpy()),
        "Planted effects:",
        table(["Design", "Finding", "Found"], planted[columns].to_numpy()),
    )
