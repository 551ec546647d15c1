"""The app's forecasts, beside the time that the work then takes."""

import warnings

import mfd_core as mfd
from benchmarks.document import (
    data_dir,
    dataset,
    multiple,
    seconds,
    section,
    table,
    timed,
)
from benchmarks.scale import threads


def report() -> str:
    many = mfd.synthesize(mfd.Family("erdos-renyi", 20_000, (15, 25), {"p": 0.2}))
    rows = []
    for name, graphs, method, landmarks in (
        ("PROTEINS", dataset("PROTEINS"), "mfd", None),
        ("20,000 random graphs", many, "mfd", "auto"),
        ("D&D", mfd.read_graphs(data_dir() / "mat" / "DD.mat"), "mfd", "auto"),
        ("NCI1", dataset("NCI1"), "mfd", "auto"),
        ("The REDDIT stand-in", threads(), "mfd", "auto"),
        ("80 of PROTEINS", dataset("PROTEINS")[::14], "gw", None),
    ):
        study = mfd.Study(graphs, method, landmarks=landmarks)
        forecast = timed(study._lens.seconds)[1]
        with warnings.catch_warnings(action="ignore"):
            taken = timed(study._lens.space)[0]
        off = max(forecast / taken, taken / forecast)
        rows.append([f"`{method}`", name, seconds(forecast), multiple(off)])
    return section(
        "Forecasts",
        "What the app says before long work, from a timed sample of it, against the time taken.",
        table(["Method", "Set", "Forecast", "Off by"], rows),
    )
