"""The sections of docs/results.md on probe MMFD, prediction and the assignment kernels."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

import mfd_core as mfd
from benchmarks.document import data_dir, dataset, in_new_process, listed, section, spread, table
from mfd_core.learn.predict import ENOUGH_HELD_OUT, INNER_FOLDS, PENALTIES
from mfd_core.method import registry
from mfd_core.method.kernels.assignment import SEARCH

#: The published figures that ours stand beside come from folds that keep nothing together.
_ordinary = functools.partial(mfd.cross_validate, groups=False)
SEEDS = range(5)
CLUSTERED = (
    "AIDS",
    "PROTEINS",
    "ENZYMES",
    "MUTAG",
    "PTC_MR",
    "IMDB-BINARY",
    "IMDB-MULTI",
    "MSRC_9",
)
CLASSIFIED = ("MUTAG", "PTC_MR", "ENZYMES", "NCI1", "IMDB-BINARY", "IMDB-MULTI")
#: Accuracy on `CLASSIFIED`, quoted from the slides of Nikolentzos, Wu and Vazirgiannis (2018).
SLIDES = {
    "e-oa": (87.64, 56.85, 33.23, 71.41, 64.71, 44.58),
    "e-oa-sp": (86.64, 59.37, 34.98, 75.25, 69.16, 30.47),
    "pyramid-match": (82.90, 55.44, 28.65, 66.17, 67.91, 45.03),
    "wl": (80.84, 55.99, 39.98, 78.03, 73.36, 51.06),
    "wl-oa": (81.13, 55.47, 40.36, 81.22, 73.61, 50.48),
    "shortest-path": (83.79, 56.63, 28.86, 61.85, 60.21, 39.62),
    "graphlet": (80.29, 55.71, 22.18, 62.52, 60.33, 36.53),
}
SLIDES_DD = dict(zip(SLIDES, (75.69, 76.15, 75.40, 74.65, 76.44, 76.02, 74.55), strict=True))
#: The same on TREC, Polarity and Subjectivity.
SLIDES_TEXTS = {
    "e-oa": (97.80, 77.87, 91.92),
    "e-oa-sp": (97.00, 76.96, 91.25),
    "tf-idf": (97.00, 77.14, 90.67),
    "centroid": (96.60, 77.79, 90.90),
    "random-oa": (97.00, 75.72, 89.89),
}
FOR_MOLECULES = ("tanimoto", "probe-mmfd", "e-oa-sp", "wl-oa", "mmfd", "size-density")
TREES = ("e-oa", "e-oa-sp")
WORD_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TEXT_TREE = {"branching": 16, "depth": 4}

PROTOCOL = (
    f"Each outer fold fits the method on its training graphs alone. Up to {INNER_FOLDS} inner "
    f"folds, as many as hold out {ENOUGH_HELD_OUT} graphs, choose C from {PENALTIES} and, for a "
    "distance, a Gaussian or Laplacian kernel and its γ. The baseline, `size-density`, is a "
    "decision tree whose leaves they size. Folds keep no graphs together, as in the papers."
)


def probe_clustering() -> str:
    def accuracies(collections: Sequence[Any]) -> list[np.ndarray]:
        return [
            np.array([_clustering_accuracy(g, method, s) for s, g in enumerate(collections)])
            for method in ("probe-mmfd-km", "mmfd-km", "size-km")
        ]

    found = {name: accuracies([dataset(name)] * len(SEEDS)) for name in CLUSTERED}
    found["**Mean of the eight**"] = list(np.mean(list(found.values()), axis=0))
    kinds = "watts-strogatz", "erdos-renyi", "barabasi-albert"
    families = [mfd.Family(kind, 100, (40, 60)) for kind in kinds]
    found["Equal-density families"] = accuracies(
        [mfd.synthesize(families, match=True, random_state=seed) for seed in SEEDS]
    )
    return section(
        "Clustering with probe MMFD",
        f"ACC in percent, mean ± standard deviation over {len(SEEDS)} seeds, every method at its "
        "defaults. The size baseline is k-means on 1 / √n.",
        table(
            ["Set", "`probe-mmfd-km`", "`mmfd-km`", "Size baseline"],
            ([name, *map(spread, row)] for name, row in found.items()),
        ),
        "The families are 100 graphs each of Erdős–Rényi, Barabási–Albert and Watts–Strogatz "
        "(rewiring 0.1), with 40 to 60 nodes and mean degree 4, drawn anew for each seed.",
        f"Probe MMFD: {_defaults('probe-mmfd')}. This one set of defaults was **chosen with the "
        f"labels** of the sets in this table. MMFD: {_defaults('mmfd')}.",
    )


def _clustering_accuracy(graphs: Any, method: str, seed: int) -> float:
    classes = len(np.unique(graphs.labels))
    found = mfd.cluster(graphs, classes, method=method, random_state=seed).labels
    return 100 * mfd.clustering_scores(graphs.labels, found).acc


def probe_svm() -> str:
    rows = []
    for name, quoted in {"ENZYMES": "73.25", "PROTEINS": "77.91", "IMDB-BINARY": "–"}.items():
        graphs = dataset(name)
        results = [_ordinary(graphs, method=m) for m in ("probe-mmfd", "size-density")]
        rows.append([name, *(spread(100 * result.scores) for result in results), quoted])
    return section(
        "SVM on probe MMFD",
        "Nested 10-fold accuracy in percent, mean ± standard deviation over the folds.",
        table(["Set", "`probe-mmfd`", "`size-density`", "Wasserstein WL (quoted)"], rows),
        f"Probe MMFD is at its defaults ({_defaults('probe-mmfd')}), which were **chosen with the "
        "labels** of these sets among others, as was the list of kernels for the inner folds. The "
        "Wasserstein WL kernel's figures are as reported for it, on other folds.",
    )


def esol() -> str:
    graphs = mfd.read_graphs(data_dir() / "molecules" / "esol.csv")
    targets = graphs.columns["measured log solubility in mols per litre"].astype(float)
    rows = []
    for method in FOR_MOLECULES:
        result = _ordinary(graphs, targets, method)
        error = np.abs(result.predictions - result.targets).mean()
        rows.append([f"`{method}`", spread(result.scores, 2), f"{error:.2f}"])
    centred = targets - targets.mean()
    rows.append(["Always the mean", f"{centred.std():.2f}", f"{np.abs(centred).mean():.2f}"])
    return section(
        "Solubility of molecules (ESOL)",
        f"SVR (ε = 0.1 standard deviations) on the measured log solubility of {len(graphs):,} "
        "molecules, in log mol/L. Nested 10-fold, RMSE as mean ± standard deviation over the "
        "folds. Every method is at its defaults; none was chosen on this set. `tanimoto` is the "
        "default for molecules.",
        table(["Method", "RMSE", "MAE"], rows),
    )


def potency() -> str:
    graphs = mfd.read_graphs(data_dir() / "molecules" / "CHEMBL4792_Ki.csv")
    targets, test = graphs.columns["y [pEC50/pKi]"], graphs.columns["split"] == "test"
    on_cliff, rows = graphs.columns["cliff_mol"][test] == 1, []
    predictions = {}
    for method in FOR_MOLECULES:
        result = _ordinary(graphs, targets, method, folds="split")
        predictions[f"`{method}`"] = result.predictions[np.argsort(result.tested)]
    predictions["Always the training mean"] = np.full(test.sum(), targets[~test].mean())
    for name, predicted in predictions.items():
        squares = (predicted - targets[test]) ** 2
        rows.append([name, *(f"{np.sqrt(x.mean()):.2f}" for x in (squares, squares[on_cliff]))])
    return section(
        "Potency of ligands (CHEMBL4792)",
        f"SVR on pKi, on the file's own split: {(~test).sum():,} molecules to train on and "
        f"{test.sum():,} to test, of which the file marks {on_cliff.sum():,} as lying on an "
        "activity cliff. Every method is at its defaults.",
        table(["Method", "RMSE", "RMSE on cliffs"], rows),
        _sureness(graphs[~test], targets[~test], graphs[test], targets[test]),
    )


def _sureness(known: Any, targets: np.ndarray, new: Any, truth: np.ndarray) -> str:
    model = mfd.fit_predictor(known, targets)
    answers = model.table(new)
    held = ((answers["low"] <= truth) & (truth <= answers["high"])).mean()
    ethanol = model.table(mfd.read_graphs(mfd.Upload("ethanol.smi", b"CCO"))).iloc[0]
    width = ethanol["high"] - ethanol["prediction"]
    return (
        f"Under `{model.method}`, the 90% ranges are ± {width:.2f} "
        f"and hold {held:.1%} of the true values. {answers['familiar'].mean():.1%} of the test "
        f"molecules are familiar, which takes a distance of at most {model.familiar_within:.2f}. "
        f"Ethanol lies at {ethanol['distance']:.2f}."
    )


def barrier() -> str:
    graphs, rows = mfd.read_graphs(data_dir() / "ogb" / "ogbg_molbbbp"), []
    ways: list[dict[str, Any]] = [{"folds": "split"}, {"groups": "scaffold"}, {"groups": False}]
    for method in FOR_MOLECULES:
        results = [mfd.cross_validate(graphs, method=method, **way) for way in ways]
        rows.append([f"`{method}`", *(f"{result.auc:.3f}" for result in results)])
    sizes = [f"{(graphs.columns['split'] == part).sum():,}" for part in ("train", "test")]
    return section(
        "Crossing the blood-brain barrier (ogbg_molbbbp)",
        f"ROC-AUC. The benchmark's own split trains on {sizes[0]} molecules and tests {sizes[1]}; "
        "its validation part is not used. The other columns are means of ten folds. Every method "
        "is at its defaults.",
        table(["Method", "Its own split", "Folds by scaffold", "Random folds"], rows),
    )


_LARGE = """
import json, re, sys
import mfd_core as mfd
result = mfd.cross_validate(mfd.read_graphs(sys.argv[1]))
# getrusage would count the parent's peak too.
peak = int(re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1]) / 2**20
print(json.dumps([len(result.tested), result.scores.tolist(), result.auc, result.blind, peak]))
"""


def large() -> str:
    rows = []
    for path in "tu/DBLP_v1.zip", "mat/TWITTER-Real-Graph-Partial.mat":
        count, scores, area, blind, peak = in_new_process(_LARGE, data_dir() / path)
        figures = spread(100 * np.array(scores)), f"{100 * blind:.1f}", f"{area:.3f}"
        rows.append([Path(path).stem, f"{count:,}", *figures, f"{peak:.1f} GiB"])
    return section(
        "Prediction from coordinates",
        "Logistic regression on the coordinates of the default method, probe MMFD. Ten folds, in "
        "which copies stay together; accuracy in percent. The memory is the whole process's peak.",
        table(["Set", "Graphs", "Accuracy", "Largest class", "ROC-AUC", "Memory"], rows),
    )


def kernels() -> str:
    ours: dict[str, list[np.ndarray]] = {method: [] for method in (*SLIDES, "size-density")}
    labelled: dict[str, list[str]] = {method: [] for method in TREES}
    for name in CLASSIFIED:
        graphs = dataset(name)
        bare = graphs.replace(node_labels=None, node_attributes=None)
        for method, row in ours.items():
            row.append(_accuracies(bare, method, search=method in TREES and name != "NCI1"))
        for method, cells in labelled.items():
            wanted = name in ("ENZYMES", "NCI1")
            cells.append(spread(_accuracies(graphs, method, search=False)) if wanted else "–")
    rows = []
    for method, row in ours.items():
        rows.append([f"`{method}`", *map(spread, row)])
        if method in SLIDES:
            rows.append(["*slides, quoted*", *(f"*{value:.2f}*" for value in SLIDES[method])])
    best = np.max([[scores.mean() for scores in ours[method]] for method in TREES], axis=0)
    gaps = best - np.max([SLIDES[method] for method in TREES], axis=0)
    rows.append(["Better of E-OA and E-OA-SP, less the slides'", *(f"{g:+.1f}" for g in gaps)])
    rows += [[f"`{method}` with labels and attributes", *row] for method, row in labelled.items()]
    return section(
        "Assignment kernels",
        "Nested 10-fold accuracy in percent, mean ± standard deviation over the folds; MUTAG and "
        f"PTC_MR pool the folds of {len(SEEDS)} seeds. Node labels and attributes are removed, "
        "except in the last two rows.",
        table(["Kernel", *CLASSIFIED], rows),
        f"For E-OA and E-OA-SP without labels, the inner folds also choose from {SEARCH}"
        ", except on NCI1, for time. All else is at the defaults. Those of E-OA and E-OA-SP were "
        "**chosen with the labels** of these sets; the slides state none of theirs.",
        "\n".join(f"- `{method}`: {_defaults(method)}" for method in SLIDES),
    )


def _accuracies(graphs: Any, method: str, search: bool) -> np.ndarray:
    seeds = SEEDS if len(graphs) < 500 else [0]
    results = [_ordinary(graphs, method=method, search=search, random_state=s) for s in seeds]
    return 100 * np.concatenate([result.scores for result in results])


def dd() -> str:
    graphs = mfd.read_graphs(data_dir() / "mat" / "DD.mat").replace(node_labels=None)
    rows = [
        [
            f"`{method}`",
            spread(_accuracies(graphs, method, False)),
            f"*{SLIDES_DD.get(method, '–')}*",
        ]
        for method in (*SLIDES, "size-density")
    ]
    return section(
        "Assignment kernels on D&D",
        "As above, without node labels and at the defaults, none of which was chosen on this set.",
        table(["Kernel", "Ours", "Slides (quoted)"], rows),
    )


def mutag() -> str:
    graphs = dataset("MUTAG")
    bare = graphs.replace(node_labels=None)
    tried: list[dict[str, Any]] = [
        {},
        *({"dimensions": count} for count in (2, 3, 6, 10)),
        *(
            {"branching": branching, "depth": depth}
            for branching, depth in ((2, 4), (2, 12), (8, 3))
        ),
        {"normalize": False},
        {"normalize": False, "dimensions": 6},
    ]
    rows = []
    for each, settings in (*((bare, settings) for settings in tried), (graphs, {})):
        means = [_ordinary(each, method="e-oa", random_state=s, **settings).mean for s in SEEDS]
        name = listed(settings) or (
            "the defaults" if each is bare else "the defaults, with node labels"
        )
        rows.append([name, spread(100 * np.array(means))])
    return section(
        "E-OA on MUTAG",
        f"The slides give {SLIDES['e-oa'][0]} and none of their settings. These are the mean ± "
        f"standard deviation over {len(SEEDS)} seeds of nested 10-fold accuracy. The best row is "
        "picked with the test folds in sight, so it flatters.",
        table(["Settings", "Accuracy"], rows),
    )


def _sentences(*files: str) -> list[list[str]]:
    texts = ((data_dir() / "text" / name).read_text("utf-8", "replace") for name in files)
    return [line.split("\t", 1) for text in texts for line in text.split("\n") if line]


def texts() -> str:
    questions = _sentences("trec_train.label", "trec_test.label")
    sets = {"TREC": (questions, np.arange(len(_sentences("trec_train.label")), len(questions)))}
    for name, file in ("Polarity", "rt-polarity.txt"), ("Subjectivity", "subjectivity.txt"):
        lines = _sentences(file)
        sets[name] = lines, np.arange(9, len(lines), 10)
    rows = [[f"`{method}`"] for method in SLIDES_TEXTS]
    for k, (lines, test) in enumerate(sets.values()):
        labels, words = zip(*lines, strict=True)
        documents = mfd.documents(words, labels, model=WORD_MODEL)
        for row, (method, quoted) in zip(rows, SLIDES_TEXTS.items(), strict=True):
            settings: dict[str, Any] = TEXT_TREE if method in (*TREES, "random-oa") else {}
            mean = _ordinary(documents, method=method, folds=[test.tolist()], **settings).mean
            error = np.sqrt(mean * (1 - mean) / len(test))
            row += [f"{100 * mean:.1f} ± {100 * error:.1f}", f"*{quoted[k]:.2f}*"]
    sizes = "; ".join(
        f"{name}, {len(test):,} of {len(lines):,}" for name, (lines, test) in sets.items()
    )
    return section(
        "Texts as sets of word vectors",
        "Accuracy in percent ± its standard error on one split: TREC's standard one, and every "
        f"tenth line of the others. Tested: {sizes}. Word vectors are the token vectors of "
        f"`{WORD_MODEL}`. The trees have {listed(TEXT_TREE)}, fixed beforehand.",
        table(["Method", *(head for name in sets for head in (name, "Slides (quoted)"))], rows),
        "The slides use other word vectors and do not state their splits. On TREC their TF-IDF "
        "scores far above ours, so compare within a column.",
    )


def _defaults(method: str) -> str:
    return listed({p.name: p.default for p in registry.lookup(method).parameters})
