"""Delimited text: its comments and its delimiter."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mfd_core.graphs.build import counted
from mfd_core.io import columns, limits, text
from mfd_core.io.refusals import NotGraphs
from mfd_core.io.tables import gaps, header, tokens, typed_edges
from mfd_core.io.tables.grid import SAMPLE, Grid, composed, from_columns, from_rows
from mfd_core.io.tables.numbers import COMMA_DECIMAL

#: How NetworkX ends each line of an edge list.
_DICT = r"""([\s,;])\{\s*(?:\}|['"].*\})\s*$"""
_WEIGHT = r"""(?i)([\s,;])\{.*?['"]weight['"]:\s*(?:np\.\w+\()?['"]?([^,})'"]+).*\}\s*$"""
_HASHTAG = re.compile(r"(?m)^[^\s,;%]+[,;\t ]#[^\W\d]\w*([,;\t ][\d.]+)?$")


def from_text(content: str, stated: str | None = None, *, prose: bool = False) -> Grid:
    """In `prose`, "#" may be part of a cell, and blanks are no delimiter unless numbers say so."""
    if not text.is_text(content):
        raise NotGraphs("this is not text, nor any binary format that can be read.")
    if not prose and (pairs := typed_edges.in_one_line(content)):
        arrows = len(re.findall("(?<!<)->|→", content)) == len(pairs)
        return from_rows((1, pair) for pair in pairs).replace(delimiter=",", arrows=arrows)
    declared = re.match(r'"?sep=(.)"?[,; \t]*(?=\n|$)', content, re.I)
    content = composed(content[declared.end() :] if declared else content)
    stated = stated or (declared[1] if declared and declared[1] in "\t,;|: " else None)
    if len(content) > limits.MAX_CELLS:
        limits.check(sum(map(content.count, "\n\t,;|")), limits.MAX_CELLS, "cells")
    lines = pc.split_pattern(pa.array([content], pa.string()), "\n").values
    comments: tuple[str, ...] = ()
    notes: list[str] = []
    if marks := [mark for mark in ("#", "%", "//") if mark[0] in content]:
        hashtags = bool(_HASHTAG.search(content[:100_000]))
        lines, comments, notes = _uncomment(lines, marks, hashtags, prose)
    if not prose and "{" in content:
        lines = _flatten_dicts(lines)
    if delimiter := stated or _delimiter(lines[: 5 * SAMPLE].to_pylist(), prose):
        grid = tokens.split(lines, delimiter, content)
    else:
        whole, numbers = pc.utf8_trim(lines, '" \t'), np.arange(1, len(lines) + 1)
        grid = from_columns([pa.chunked_array([whole])], numbers, np.ones_like(numbers))
    grid = grid.replace(delimiter=delimiter or "\n", comments=comments, notes=tuple(notes))
    return gaps.with_missing_nodes(grid, content)


def _uncomment(
    lines: pa.Array, marks: list[str], hashtags: bool, prose: bool
) -> tuple[pa.Array, tuple[str, ...], list[str]]:
    """The lines with their comments blanked, the comments at the top, and a note on the others.

    Where `hashtags` stand in later columns, they are names in the first column too.
    """
    pattern = r"\s*(%|//|#(?![,;\w]))" if hashtags else r"\s*(%|//|#(?![,;]|N/A|[A-Z/0]+[!?]))"
    comment = re.compile(pattern)
    texts = enumerate(line.as_py() for line in lines)
    start, first = next(
        ((i, t) for i, t in texts if t.strip() and not comment.match(t)), (len(lines), "")
    )
    titles: list[str] = []
    if not prose and (below := _below_titles(lines[start : start + 20].to_pylist())):
        titles = [
            repr(line.strip(" \t,;"))
            for line in lines[start : start + below - 1].to_pylist()
            if line.strip(" \t,;")
        ]
        start, first = start + below, lines[start + below].as_py()
    top = tuple(filter(None, map(str.strip, lines[:start].to_pylist())))
    marked = np.any([pc.match_substring(lines, mark) for mark in marks], axis=0)
    marked[start:] &= not prose
    marked[:start] = True
    kept, skipped = [], 0
    rows = np.flatnonzero(marked).tolist()
    for i, line in zip(rows, lines.filter(marked).to_pylist(), strict=True):
        if i < start or (comment.match(line) and not _is_named_row(line, first)):
            skipped += i > start
            line = ""
        kept.append(line if '"' in line else re.split(r"\s#\s(?!of\b)", line, maxsplit=1)[0])
    lines = pc.replace_with_mask(lines, marked, pa.array(kept, pa.string()))
    notes = [f"Rows taken for titles, and skipped: {text.some(titles)}."] if titles else []
    return lines, top, notes + counted("Comment lines skipped among the rows", int(skipped))


def _below_titles(lines: list[str]) -> int:
    """Where the rows start, if titles stand above a header such as "#node1,node2"; or else 0."""
    for i, line in enumerate(lines[:-1]):
        mark = next((mark for mark in "\t;,|" if mark in line), None)
        if not (mark and re.match(r"#\w", line)):
            continue
        narrow = all(mark not in title.strip(mark) for title in lines[:i])
        names = line[1:].split(mark)
        ends = header.names_roles(names) or header.twins(names)
        return i + 1 if narrow and ends and lines[i + 1].count(mark) == line.count(mark) else 0
    return 0


def _is_named_row(line: str, first: str) -> bool:
    """Under a header that starts with the graphs' names, "#1,a,b" is a row like any other."""
    mark = next((mark for mark in "\t;,|" if mark in first), None)
    names = first.split(mark)
    if columns.find(columns.ROW_NAMES, names[:1]) is None or len(line.split(mark)) != len(names):
        return False
    return not re.match(r"\s*[#%/]+\s", line)


def _flatten_dicts(lines: pa.Array) -> pa.Array:
    """Put the weight in place of the `{'weight': 2}` with which NetworkX ends each line."""
    if not pc.any(pc.match_substring_regex(lines, _WEIGHT)).as_py():
        return pc.replace_substring_regex(lines, _DICT, "")
    weighted = pc.replace_substring_regex(lines, _WEIGHT, r"\1\2")
    return pc.replace_substring_regex(weighted, _DICT, r"\11")


def _delimiter(lines: list[str], prose: bool) -> str:
    """The mark that splits the first lines most evenly; "" if there is one column of prose."""
    kept = [line[:20_000] for line in lines if line.strip()][:SAMPLE]
    sample = re.sub(r'"[^"]*"', "x", "\n".join(kept)).split("\n")
    marks = {mark: _Split.of([line.count(mark) for line in sample]) for mark in "\t;,|"}
    best = max(marks, key=lambda mark: marks[mark].alike)
    if best == "," and (other := _beside_commas(marks, sample)):
        return other
    blanks = _Split.of([len(line.split()) - 1 for line in sample])
    if prose and marks[best].alike >= 0.6:
        return best
    if prose:
        return (
            " " if blanks.alike >= 0.9 and re.search(r"(?<!\S)-?[\d.]+(?!\S)", sample[-1]) else ""
        )
    if best == "\t" and blanks.alike == 1 and any("\t" not in line for line in sample[3:]):
        return " "
    if best == "," and blanks.any >= marks[best].any and _commas_are_decimal(sample):
        return " "
    return best if marks[best].any >= 0.5 or marks[best].any > blanks.any else " "


@dataclass(frozen=True)
class _Split:
    """The shares of lines that a mark splits into the commonest number of cells, and at all."""

    alike: float
    any: float

    @classmethod
    def of(cls, counts: list[int]) -> "_Split":
        split = Counter(count for count in counts if count > 0)
        return cls(max(split.values(), default=0) / len(counts), split.total() / len(counts))


def _beside_commas(marks: dict[str, _Split], sample: list[str]) -> str | None:
    """Tabs outrank commas, and so do semicolons where the commas stand inside numbers."""
    numeric = not re.search(r"(?<!\d),|,(?!\d)", sample[len(sample) // 2])
    if marks["\t"].any >= (0.5 if numeric else 0.9):
        return "\t"
    return ";" if numeric and marks[";"].any >= 0.5 else None


def _commas_are_decimal(sample: list[str]) -> bool:
    words = [word for line in sample[len(sample) // 2 :] for word in line.split()]
    return all(COMMA_DECIMAL.fullmatch(word) for word in words if "," in word)
