"""The section of docs/results.md on the clustering scores of Fan 2025 (Tables 3, 6 and 12)."""

from typing import Any

import numpy as np

import mfd_core as mfd
from benchmarks.document import dataset, listed, section, spread, table

SEEDS = range(5)
APPEND = {"attributes": "append"}
#: Dataset, method, settings, and the paper's ACC, NMI and ARI (quoted).
ROWS: list[tuple[str, str, dict[str, Any], tuple[float, float, float]]] = [
    ("AIDS", "mmfd", {}, (98.80, 88.37, 94.49)),
    ("AIDS", "mmfd-km", {"rank": 20}, (98.96, 89.62, 95.25)),
    ("AIDS", "mmfd-km", {"rank": 20, **APPEND, "bandwidth": 0.01}, (99.10, 90.68, 95.87)),
    ("AIDS", "mfd", {}, (99.45, 93.82, 97.47)),
    ("AIDS", "mfd-kd", {"beta": 0.01}, (99.02, 90.01, 95.51)),
    ("PROTEINS", "mmfd", {}, (72.60, 14.18, 19.67)),
    ("PROTEINS", "mmfd-km", {"rank": 20}, (71.87, 12.74, 18.51)),
    ("PROTEINS_full", "mmfd-km", {"rank": 20, **APPEND}, (75.19, 18.17, 24.81)),
    ("PROTEINS", "mfd", {}, (72.60, 14.18, 19.67)),
    ("PROTEINS", "mfd-kd", {}, (72.39, 14.06, 19.24)),
    ("ENZYMES", "mmfd", APPEND, (23.68, 5.99, 1.96)),
    ("ENZYMES", "mmfd-km", {"rank": 20}, (23.27, 3.34, 0.82)),
    ("ENZYMES", "mmfd-km", {"rank": 20, **APPEND}, (25.67, 6.34, 2.06)),
    ("ENZYMES", "mfd", {**APPEND, "beta": 1, "bandwidth": 0.1}, (30.33, 8.45, 4.42)),
    ("ENZYMES", "mfd-kd", APPEND, (26.25, 7.54, 2.21)),
    ("DBLP_v1", "mmfd", {}, (76.13, 20.77, 27.31)),
    ("DBLP_v1", "mmfd-km", {"rank": 20}, (76.12, 20.76, 27.29)),
    ("DBLP_v1", "mfd-kd", {"beta": 1}, (78.95, 25.84, 33.53)),
]


def _scores(name: str, method: str, settings: dict[str, Any]) -> np.ndarray:
    """(3, seeds) ACC, NMI and ARI in percent."""
    graphs = dataset(name)
    classes = len(np.unique(graphs.labels))
    settings = settings | {"landmarks": None}
    settings |= {} if method.endswith(("-km", "-kd")) else {"algorithm": "spectral"}
    found = (mfd.cluster(graphs, classes, method, random_state=s, **settings) for s in SEEDS)
    scores = [vars(mfd.clustering_scores(graphs.labels, f.labels)).values() for f in found]
    return 100 * np.array([list(row) for row in scores]).T


def clustering() -> str:
    rows = []
    for name, method, settings, quoted in ROWS:
        ours = _scores(name, method, settings)
        tuned = " †" * bool(settings.keys() & {"beta", "bandwidth"})
        rows.append(
            [
                name,
                f"`{method}`",
                (listed(settings) or "defaults") + tuned,
                spread(ours[0], 2),
                f"*{quoted[0]:.2f}*",
                f"{ours[0].mean() - quoted[0]:+.2f}",
                f"{_scores(name, 'size-km', {})[0].mean():.2f}",
                *(f"{ours[i].mean():.2f} (*{quoted[i]:.2f}*)" for i in (1, 2)),
            ]
        )
    head = ["Set", "Method", "Settings", "ACC", "Paper", "Gap", "Size baseline", "NMI", "ARI"]
    return section(
        "The paper's clustering scores",
        f"In percent: mean ± standard deviation over {len(SEEDS)} seeds, with K the number of "
        "classes. Italics are quoted from Fan 2025. A distance's name means "
        '`algorithm="spectral"`, and every row has `landmarks=None`. '
        "The size baseline is k-means on 1 / √n. The defaults are full rank for MMFD; "
        "`rank=30`, `beta=0.1` and at most 20 steps for MFD; and `bandwidth=1`, `tie_weight=0.5` "
        "for the attribute graph. † marks a β or bandwidth that is particular to the set: these "
        "follow the author's published settings, and count as **chosen with the labels**.",
        table(head, rows),
        "The paper's other baselines are not built here. Quoted ACC on AIDS, PROTEINS and ENZYMES: "
        "random-walk kernel 79.90, none and 17.00; Lovász kernel 79.95, none and 17.00; the neural "
        "DCGLC 96.77, 68.89 and 28.43.",
    )
