"""Delimited text: its comments, its delimiter, and its cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mfd_core.errors import InputError
from mfd_core.graphs.build import counted
from mfd_core.io import columns, limits, text
from mfd_core.io.refusals import NotGraphs
from mfd_core.io.tables import gaps, header, regular, typed_edges
from mfd_core.io.tables.grid import SAMPLE, Grid, composed, from_cells, from_rows
from mfd_core.io.tables.numbers import COMMA_DECIMAL

_WORD = re.compile(r""""((?:[^"]|"")*)"(?!\S)|(\S+)""")
#: How NetworkX ends each line of an edge list.
_DICT = r"""([\s,;])\{\s*(?:\}|['"].*\})\s*$"""
_WEIGHT = r"""(?i)([\s,;])\{.*?['"]weight['"]:\s*(?:np\.\w+\()?['"]?([^,})'"]+).*\}\s*$"""
_HASHTAG = re.compile(r"(?m)^[^\s,;%]+[,;\t ]#[^\W\d]\w*([,;\t ][\d.]+)?$")


def from_text(content: str, *, prose: bool = False) -> Grid:
    """In `prose`, "#" may be part of a cell, and blanks are no delimiter unless numbers say so."""
    if not text.is_text(content):
        raise NotGraphs("this is not text, nor any binary format that can be read.")
    if not prose and (pairs := typed_edges.in_one_line(content)):
        arrows = len(re.findall("(?<!<)->|→", content)) == len(pairs)
        return from_rows((1, pair) for pair in pairs).replace(delimiter=",", arrows=arrows)
    declared = re.match(r'"?sep=(.)"?[,; \t]*(?=\n|$)', content, re.I)
    content = composed(content[declared.end() :] if declared else content)
    stated = declared[1] if declared else None
    start = regular.tail_start(content)
    if not start or (grid := _from_lines(content, start, stated, prose)) is None:
        grid = _from_lines(content, None, stated, prose)
    return gaps.with_missing_nodes(grid, content)


def _from_lines(content: str, start: int | None, stated: str | None, prose: bool) -> Any:
    """With a `start`, the lines from there on go through `regular`, which may give None."""
    head = content[:start]
    _check_size(head, "")
    lines = pc.split_pattern(pa.array([head], pa.string()), "\n").values
    comments: tuple[str, ...] = ()
    notes: list[str] = []
    if any(mark in head for mark in ("#", "%", "//")):
        lines, comments, notes = _uncomment(lines, bool(_HASHTAG.search(head[:100_000])), prose)
    if not prose and "{" in head:
        lines = _flatten_dicts(lines)
    delimiter = stated or _delimiter(lines[: 5 * SAMPLE].to_pylist(), prose)
    _check_size(content, " \t" if delimiter == " " else delimiter)
    if start is None:
        grid: Grid | None = _split(lines, delimiter, '"' in head)
    else:
        grid = regular.split(lines.to_pylist(), content, start, delimiter)
    if grid is None:
        return None
    return grid.replace(delimiter=delimiter or "\n", comments=comments, notes=tuple(notes))


def _check_size(content: str, marks: str) -> None:
    """Before the text is split at line ends and at `marks`."""
    if len(content) > limits.MAX_CELLS:
        limits.check(sum(map(content.count, "\n" + marks)), limits.MAX_CELLS, "cells")


def _split(lines: pa.Array, delimiter: str, has_quotes: bool) -> Grid:
    numbers = np.arange(1, len(lines) + 1, dtype=np.int32)
    if not delimiter:
        whole = pc.utf8_trim(pc.utf8_trim_whitespace(lines), '"')
        return from_cells(whole, np.ones(len(lines), np.int32), numbers)
    if delimiter == " ":
        rows = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(lines))
        values = rows.values
    else:
        rows = pc.split_pattern(lines, delimiter)
        values = pc.utf8_trim_whitespace(rows.values)
    if has_quotes:
        if not pc.all(pc.match_substring_regex(values, r'^("[^"]*"|[^"]*)$')).as_py():
            return _split_quoted(lines.to_pylist(), delimiter)
        values = pc.utf8_trim_whitespace(pc.utf8_trim(values, '"'))
    return from_cells(values, np.diff(rows.offsets.to_numpy()), numbers)


def _split_quoted(lines: list[str], delimiter: str) -> Grid:
    """Quotes that hold a delimiter, a line end or a quote. Arrow needs rows of one length."""
    if delimiter == " ":
        return from_rows(enumerate(map(_words, lines), 1))
    try:
        return from_rows(_records(lines, delimiter, csv.QUOTE_MINIMAL))
    except InputError:
        if delimiter != "\t":
            raise
        return from_rows(_records(lines, delimiter, csv.QUOTE_NONE))


def _words(line: str) -> list[str]:
    return [bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(line)]


def _records(lines: list[str], delimiter: str, quoting: Any) -> Iterator[tuple[int, list[str]]]:
    # The extra line is swallowed only if a quote is still open when the file ends.
    source = (line + "\n" for line in (*lines, "\uffff"))
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, quoting=quoting)
    start = 1
    try:
        for row in reader:
            if reader.line_num > len(lines):
                if start <= len(lines):
                    raise InputError(f"line {start:,}: a quote is opened and never closed.")
                return
            yield start, [cell.strip() for cell in row]
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {start:,}: {error}. Is a quote left open?") from None


def _uncomment(
    lines: pa.Array, hashtags: bool, prose: bool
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
    marked = pc.match_substring_regex(lines, "#|%|//").to_numpy(zero_copy_only=False)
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
    if best == "\t" and blanks.alike == 1 > marks[best].any:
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
