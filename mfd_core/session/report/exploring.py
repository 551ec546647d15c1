"""The map of a report: the exploring component, with only what it shows of each graph."""

import base64
from collections.abc import Iterator

import numpy as np
import pandas as pd

from mfd_core.analysis.clustering import Clustering, nearest_to_centres
from mfd_core.graphs.columns import label_word
from mfd_core.graphs.graphset import GraphSet
from mfd_core.plots import charts, timelines
from mfd_core.plots.explorer import layers
from mfd_core.plots.style import Colouring
from mfd_core.plots.thumbnails import thumbnail
from mfd_core.runtime.display import count
from mfd_core.session import filters, methods
from mfd_core.session.questions import Asked
from mfd_core.session.replay import Section
from mfd_core.session.report import markup
from mfd_core.session.selection import bits_of
from mfd_core.session.study import Study

KIND, LINE = "exploring", "the MMFD line"
#: The histograms that every map has.
SIZES = ("nodes", "edges")


def the_map(section: Section, shown: list[Asked]) -> Iterator[str]:
    asked = {each.question.name: each for each in section.transcript.asked}
    study, view = section.transcript.study, section.view
    if "timeline" in asked and "map" in asked:
        under = methods.title_of(asked["map"].question.subject.method)
        drawn = asked["timeline"].answer, asked["map"].answer, study.graphs.names
        yield markup.figure(timelines.path(*drawn, f"The path across the map of {under}"))
        return
    graphs, line = study.graphs, methods.line(study)
    classes = Colouring("class", np.zeros(len(graphs), int), ("",))
    if graphs.labels is not None:
        classes = Colouring.of(graphs.labels, label_word(graphs))
    fed = {
        "graphs": layers.of_graphs(graphs, classes, [*SIZES, view.get("colour", "")]),
        "line": layers.of_line(graphs, line),
        "map": layers.without_map(graphs, KIND),
    }
    said = ["Each point is a graph. The line runs from large and sparse to small and dense."]
    if "cluster" in asked:
        fed["clusters"] = layers.of_clusters(graphs, asked["cluster"].answer.labels)
        found = asked["cluster"].answer
        groups, title = count(found.labels.max() + 1, "group"), methods.title_of(found.method)
        yield markup.lead(f"{title} gives {groups}. {found.in_words()}")
    if "map" in asked:
        mapped, places = asked["map"].question.subject, asked["map"].answer
        fed["map"] = layers.of_map(graphs, KIND, places, methods.units_of(study))
        fed["levels"] = layers.of_levels(graphs, KIND, mapped.levels())
        said.append(f"{places.kind} map of {methods.title_of(mapped.method)}.")
    elif axes := _axes(study, line, view.get("x", ""), view.get("y", "nodes")):
        fed["map"] = layers.of_axes(graphs, KIND, *axes)
    if "trust" in asked:
        fed["trust"] = layers.of_trust(graphs, trust := asked["trust"].answer)
        said.append(f"{np.nanmean(trust):.0%} of each graph's neighbours there are its true ones.")
    chosen = []
    if len(section.selected):
        chosen = [{"subject": "picked", "bits": bits_of(section.selected, len(graphs))}]
        how = "; ".join(map(filters.describe, filters.parse(view.get("filters", ""))))
        said.append(f"{len(section.selected):,} are selected{f' ({how})' if how else ''}.")
    state = {"of": graphs.digest, "count": len(graphs), "key": KIND, "filters": chosen}
    packed = {name: base64.b64encode(layer).decode() for name, layer in fed.items()}
    state["colour"] = view.get("colour", "cluster")
    yield markup.with_data(KIND, {"state": state, "layers": packed})
    yield markup.small(" ".join(said))
    if "cluster" in asked and view.get("tab") == "Centres":
        yield from _centres(graphs, asked["cluster"].answer)


def _centres(graphs: GraphSet, found: Clustering) -> Iterator[str]:
    if found.objective is None or found.centre_distances is None:
        return
    yield markup.figure(charts.objective(found.objective))
    for k, nearest in enumerate(nearest_to_centres(found.centre_distances)):
        distances = found.centre_distances[:, k]
        captions = (f"{markup.name_of(graphs.names[i])}, at {distances[i]:.3g}" for i in nearest)
        yield markup.tag("h4", f"Nearest to centre {k + 1}")
        yield markup.pictures([thumbnail(graphs, i) for i in nearest], captions)


def _axes(study: Study, line: np.ndarray, *names: str) -> list[pd.Series]:
    table = study.table().assign(**{LINE: line})
    return [table[name] for name in names] if all(name in table for name in names) else []
