"""The arguments that many public calls share, described once and added to each one's docstring."""

import inspect
from typing import Any, TypeVar

T = TypeVar("T")

SHARED = {
    "graphs": "a `GraphSet`, or a list of NetworkX graphs, arrays or sparse matrices.",
    "other": "further graphs. The method is fitted on these, and they are the columns.",
    "method": "a name from `methods()`. None chooses from the data, never from the classes.",
    "n_clusters": "how many clusters. None suggests a number, without looking at the classes.",
    "algorithm": '"k-means" (the default), "spectral" as in the paper, or "k-distributions".',
    "clusters": "a result of `cluster`.",
    "kind": '"t-SNE" (the default) or "MDS".',
    "perplexity": "roughly how many neighbours of each graph t-SNE keeps close; by default 15.",
    "rank": "d, how many of each graph's eigenvalues are kept. None keeps all.",
    "first": "a graph's position.",
    "second": "another graph's position.",
    "which": "the positions of some graphs. None stands for all.",
    "group": 'a mask, amounts, a column\'s name, or a column and its value: `{"sex": "F"}`.',
    "against": "the graphs to compare the group with, as a mask or a column and its value.",
    "adjust": "the names of columns to adjust for.",
    "unit": "the column that says which graphs are of one subject. None finds it; False: none.",
    "picked": "whether the group was picked out by looking at these graphs. Clusters always are.",
    "pattern": 'a NetworkX graph, edges such as "1-2-3-1, 3-4:O", a finding\'s name, or SMARTS.',
    "test": '"permutation", or "paired-t" for the test of Fan 2025, appendix C.1.',
    "n_permutations": "how often the groups are shuffled.",
    "targets": "one value a graph, or a column's name; by default the labels. Gaps are left out.",
    "groups": (
        'values, a column or "scaffold" to keep in one fold. None: the unit and copies. False: '
        "none."
    ),
    "time": "a column of dates or numbers. Each period is then predicted from the earlier ones.",
    "folds": 'a number, the positions to test in each fold, or a column of "train" and "test".',
    "search": "settings for the inner folds to choose among: a dict of lists, or True.",
    "task": '"classification" or "regression", to override the guess from the targets.',
    "C": "the cost of a training error. None lets the inner folds choose.",
    "progress": "called with `stage`, `done`, `total`, `fraction` and `partial`; True cancels.",
    "n_jobs": "the number of threads; by default, all cores.",
    "settings": "the method's parameters, and `landmarks`. Those left out suit the data.",
}


def documented(call: T) -> T:
    """List the shared arguments under "Parameters", after any that the docstring describes."""
    given: Any = call
    before, returns, after = (inspect.getdoc(call) or "").partition("Returns:")
    names = [name for name in inspect.signature(given).parameters if f"    {name}: " not in before]
    if lines := "".join(f"    {name}: {SHARED[name]}\n" for name in names if name in SHARED):
        heading = "" if "Parameters:" in before else "Parameters:\n"
        given.__doc__ = f"{before}{heading}{lines}{returns}{after}"
    return call
