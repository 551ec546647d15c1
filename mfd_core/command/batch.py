"""The commands that run without a browser. They write CSV or NPY, and report on standard error."""

import argparse
import codecs
import sys
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mfd_core import api
from mfd_core.analysis.clustering import ALGORITHMS
from mfd_core.analysis.summary import assignments, matrix_table
from mfd_core.command import flags
from mfd_core.command.terminal import Bar, say
from mfd_core.errors import InputError
from mfd_core.graphs.columns import has_classes
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import own_output
from mfd_core.io.export import csv_in_pieces, table_csv
from mfd_core.io.read import read_graphs
from mfd_core.method import registry
from mfd_core.runtime import writing
from mfd_core.runtime.compiled import compiling_in_words, on_first_compile
from mfd_core.runtime.remote import on_scheduler
from mfd_core.runtime.work import Callback
from mfd_core.session.study import Study

ABOUT = {
    "cluster": "Write each graph's cluster, counting from 0.",
    "distances": "Write the matrix of distances between the graphs.",
    "embed": "Write coordinates for each graph, whose distances are the method's.",
}


def run(command: str, arguments: list[str]) -> None:
    given = _parser(command).parse_intermixed_args(arguments)
    output = Path(given.output).expanduser() if given.output else None
    reading = flags.checked(dict(given.read)) | flags.reading(given)
    if output:
        _check_output(
            output, [*given.paths, str(reading["labels"])] if "labels" in reading else given.paths
        )
    settings = {
        name: getattr(given, name)
        for name in (*registry.SHARED, "landmarks", "n_jobs")
        if name in given
    }
    settings |= dict(given.set)
    if settings.get("scale", "") is None:  # Here "none" is the name of a choice.
        settings["scale"] = "none"
    on_first_compile(lambda: say(compiling_in_words()))
    graphs = read_graphs(given.paths, **reading)
    for note in graphs.notes:
        say(note)
    bar = Bar(given.quiet)
    with warnings.catch_warnings(record=True) as caught, on_scheduler(given.scheduler), bar.bar:
        values = _compute(command, graphs, given, settings, bar.show)
    for warning in caught:
        say(warning.message)
    if output is None:
        # As bytes: on Windows, text would get other line ends and the console's encoding.
        for piece in _csv(command, graphs, values):
            sys.stdout.buffer.write(piece.removeprefix(codecs.BOM_UTF8))
        return
    with writing.replacing(output) as file:
        if output.suffix.lower() == ".npy":
            np.save(file, values)
            file.write(own_output.NPY_MARK)
        else:
            file.writelines(_csv(command, graphs, values))


def _check_output(output: Path, inputs: list[str]) -> None:
    """Refuse before the work what would fail after it, or would destroy an input."""
    if output.suffix.lower() not in (".csv", ".npy") or not output.parent.is_dir():
        raise InputError(f"{output}: the output must be a .csv or .npy file in an existing folder.")
    for path in (Path(name).expanduser() for name in inputs):
        if path.is_dir() and output.is_file() and own_output.lies_at(output):
            continue  # The reader passes over it.
        files = path.rglob("*") if path.is_dir() else [path]
        if output.exists() and any(file.exists() and file.samefile(output) for file in files):
            raise InputError(f"{output} is also an input, under {path}. Choose another output.")
    writing.check_writable(output)


def _compute(
    command: str,
    graphs: GraphSet,
    given: argparse.Namespace,
    settings: dict[str, Any],
    progress: Callback,
) -> np.ndarray:
    if command == "distances":
        return api.pairwise_distances(graphs, method=given.method, progress=progress, **settings)
    if command == "embed":
        return api.embed(graphs, given.method, progress=progress, **settings)
    study = Study(graphs, given.method, **settings)
    found = study.cluster(given.clusters, given.algorithm, progress=progress)
    say(f"Method: {study.method}, by {found.algorithm}. {study.reason}")
    if found.landmark_error is not None:
        say(f"Distances were inferred from landmarks, with an error of {found.landmark_error:.1%}.")
    say(found.in_words())
    if has_classes(graphs.labels):
        for name, row in study.scores(found).rename({"clusters": study.method}).iterrows():
            say(f"{name}: " + ", ".join(f"{k.upper()} {v:.2%}" for k, v in row.items()))
    return found.labels


def _csv(command: str, graphs: GraphSet, values: np.ndarray) -> Iterable[bytes]:
    if command == "cluster":
        return [table_csv(assignments(graphs, values))]
    if command == "distances":
        return csv_in_pieces(matrix_table(graphs.names, values))
    axes = {f"x{i}": x for i, x in enumerate(values.T, 1)}
    return [table_csv(pd.DataFrame({"name": graphs.names} | axes))]


def _parser(command: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"mfd-explorer {command}", description=ABOUT[command])
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="files, folders or archives")
    add("-o", "--output", help="a .csv or .npy file; default: CSV on standard output")
    names = ", ".join(registry.METHODS)
    if command == "cluster":
        add("-k", "--clusters", type=int, help="how many; default: as the data suggests")
        add("--method", help=f"{names}, or mmfd-km or mfd-kd; default: chosen from the data")
        add("--algorithm", choices=[way.name for way in ALGORITHMS], help="default: k-means")
    else:
        add("--method", default="mmfd", help=f"{names}; default: %(default)s")
    optional: dict[str, Any] = {"type": flags.value, "default": argparse.SUPPRESS}
    for name, parameter in registry.SHARED.items():
        add(f"--{name.replace('_', '-')}", help=parameter.help, **optional)
    add("--landmarks", help="infer distances from this many graphs, or 'auto'", **optional)
    add("--n-jobs", help="threads; default: all cores", **optional)
    add("--set", help="any other setting of the method", **flags.PAIRS)
    flags.add_reading(parser)
    flags.add_read(parser)
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    add("--quiet", action="store_true", help="no progress bar")
    return parser
