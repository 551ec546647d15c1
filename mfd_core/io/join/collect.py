"""One collection from the graphs of several files, which their folders name and class."""

import re
from collections import Counter

import numpy as np

from mfd_core.graphs.convert import concatenate
from mfd_core.graphs.graphset import UNLABELLED, GraphSet
from mfd_core.io import text
from mfd_core.io.files import stem
from mfd_core.io.join.subjects import FOLDER
from mfd_core.io.parts import Part

_SUBJECT = re.compile(r"sub-\w+|sub(j|ject)?[-_ ]?\d+", re.I)


def collect(parts: list[Part], titles: list[str]) -> GraphSet:
    """`parts` all have graphs. `titles` name the sources that they came from."""
    sets = [part.graphs for part in parts if part.graphs]
    graphs = concatenate(sets)
    if graphs.title == "Graphs" or len(sets) > 1:
        # The files of an uploaded folder come one by one, each under the folder's name.
        roots = {title.split("/")[0] for title in titles}
        if len(roots) > 1 and len(parts) == 1:  # The others were tables that have been joined.
            roots = {parts[0].file.name.split("/")[0]}
        graphs = graphs.replace(title=stem(roots.pop()) if len(roots) == 1 else "Graphs")
    if len(sets) == 1:
        return graphs
    paths, counts = _differing([part.file.folders for part in parts]), [len(each) for each in sets]
    tops = [path[0] if path else UNLABELLED for path in paths]
    are_classes = len(set(tops)) > 1 and not _are_subjects(tops, parts)
    if are_classes and graphs.labels is None:
        note = "Subfolder names were taken for the class labels."
        graphs = graphs.replace(labels=text.typed(tops).repeat(counts), notes=(*graphs.notes, note))
    if any(len(path) > are_classes for path in paths):
        folders = np.array(["/".join(path) for path in paths], object).repeat(counts)
        graphs = graphs.replace(columns={FOLDER: folders, **graphs.columns})
    return graphs.replace(
        names=_names(
            parts, paths, by_folder=not are_classes or any(len(path) > 1 for path in paths)
        )
    )


def _differing(paths: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Each path from the first level at which they are not all the same."""
    depth = 0
    while all(len(path) > depth and path[depth] == paths[0][depth] for path in paths):
        depth += 1
    return [path[depth:] for path in paths]


def _are_subjects(folders: list[str], parts: list[Part]) -> bool:
    """Folders that are named as in BIDS, or that hold one graph each, are not classes."""
    if all(map(_SUBJECT.fullmatch, folders)):
        return True
    sizes = Counter(np.repeat(folders, [len(part.graphs or ()) for part in parts]).tolist())
    if max(sizes.values()) == 1:
        return len(sizes) > 2 or len({part.file.stem for part in parts}) == 1
    # Many numbered folders with the same few files in each.
    numbered = all(re.search(r"\d{2}", folder) for folder in sizes)
    return numbered and len(sizes) > 2 * max(sizes.values())


def _names(parts: list[Part], paths: list[tuple[str, ...]], by_folder: bool) -> np.ndarray:
    """Where names would clash, folders and files tell them apart."""
    own = [part.graphs.names for part in parts if part.graphs]
    owners = Counter(name for names in own for name in set(names))
    if (
        by_folder
        and len(owners) == 1
        and all(len(names) == 1 for names in own)
        and (folders := _telling(paths))
    ):
        return np.array(folders, object)
    result = []
    for part, path, names in zip(parts, paths, own, strict=True):
        base = part.report.name.rsplit("/", 1)[-1]
        for name in names:
            place = [*path, *([] if name == stem(base) else [stem(base)])]
            if owners[name] > 1:
                name = "/".join([*place, str(name)]) if place else base
            result.append(name)
    return np.array(result, object)


def _telling(paths: list[tuple[str, ...]]) -> list[str] | None:
    """The folders of one level that name each graph, or else whole paths if those do."""
    levels = [list(level) for level in zip(*paths, strict=False)] + [
        ["/".join(path) for path in paths]
    ]
    return next((names for names in levels if len(set(names)) == len(names) and all(names)), None)
