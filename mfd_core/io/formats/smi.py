"""SMILES files (.smi): on each line a SMILES, then blanks or a tab, then the molecule's name.

A name may hold blanks and commas. Further columns are read after tabs, under a header, or where
every line ends in as many numbers. A CXSMILES block ("|...|") and lines that start with "#" are
lost. See `molecules` for what a molecule becomes.
"""

import csv
import dataclasses
import re

from mfd_core.errors import InputError
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import text
from mfd_core.io.columns import ROLE_NAMES, TITLES, find
from mfd_core.io.options import Options, is_given
from mfd_core.io.tables.choose import read_rows

_SMILES = re.compile(r"(Cl|Br|[BCNOPSFIbcnops*]|\[[^\]]+\]|[-=#$:/\\().%0-9])+")
_EXTENSION = re.compile(r"(?<=\S)[ \t]+\|[^|\t]*[:$(][^|\t]*\|(?!\S)|(?<=\S) \|r\|(?!\S)")
_STRUCTURE = ROLE_NAMES["smiles"] + r"|structure"
#: Each line that holds something, under its number.
Lines = dict[int, str]


def parse(content: str, name: str, options: Options) -> GraphSet:
    lines = _lines(content)
    first = next(iter(lines), 0)
    if first and (_is_header(lines[first]) if options.header is None else options.header):
        header, rows = _under_header(lines.pop(first), lines)
    else:
        header, rows = _without_header(lines)
    if not rows:
        raise InputError("there are no molecules in it.")
    smiles = options.smiles if is_given(options.smiles) else find(_STRUCTURE, header) or 0
    # Empty rows keep each molecule at the number of its line.
    table = [header, *(rows.get(number, []) for number in range(1, max(rows) + 1))]
    return read_rows(table, name, dataclasses.replace(options, kind="molecules", smiles=smiles))


def _lines(content: str) -> Lines:
    lines: Lines = {}
    for number, line in enumerate(content.split("\n"), 1):
        line = _EXTENSION.sub("", line, count=1).strip(" ") if "|" in line else line.strip(" ")
        if not lines and re.match(r"#\s*smiles\s*([\t,;]|$|\s(name|id|title)\b)", line, re.I):
            line = line.lstrip("# ")
        if line.strip(' \t,;"') and not line.startswith("#"):
            lines[number] = line
    return lines


def _is_header(line: str) -> bool:
    words = re.findall(r'[^\s,;"]+', line)
    return find(_STRUCTURE, words) is not None and not _SMILES.fullmatch(words[0])


def _split(lines: Lines, mark: str) -> dict[int, list[str]]:
    rows = {}
    for number, line in lines.items():
        try:
            rows[number] = [cell.strip() for cell in next(csv.reader([line], delimiter=mark))]
        except csv.Error as error:
            raise InputError(f"line {number:,}: {error}.") from None
    return rows


def _under_header(line: str, lines: Lines) -> tuple[list[str], dict[int, list[str]]]:
    """The header shows what splits the columns. Among blanks, surplus words are of the name."""
    if mark := next((mark for mark in "\t,;" if mark in line), None):
        return _split({0: line}, mark)[0], _split(lines, mark)
    header = line.split()
    if len(header) == 1:
        return _without_header(lines)
    title = find(TITLES, header)
    start = len(header) - 1 if title is None else title
    rows = {}
    for number, content in lines.items():
        words = content.split()
        stop = start + 1 + max(len(words) - len(header), 0)
        rows[number] = [*words[:start], " ".join(words[start:stop]), *words[stop:]]
    return header, rows


def _without_header(lines: Lines) -> tuple[list[str], dict[int, list[str]]]:
    # No SMILES holds a comma or a semicolon, so one straight after it splits the columns. An
    # InChI holds both.
    mark = re.match(r"(?!InChI=)[^\s,;]*([,;])", next(iter(lines.values()), ""))
    rows = _split(lines, mark[1]) if mark else _at_blanks(lines)
    width = max(map(len, rows.values()), default=1)
    header = ["smiles", *(f"column {i + 1}" for i in range(1, width))]
    if width > 1 and _are_reversed(list(rows.values())):
        header[:2] = "name", "smiles"
    elif width > 1 and _are_names([row[1] for row in rows.values() if row[1:]]):
        header[1] = "name"
    return header, rows


def _at_blanks(lines: Lines) -> dict[int, list[str]]:
    rows = {}
    for number, line in lines.items():
        smiles, *rest = line.split(maxsplit=1) or [""]
        rows[number] = [smiles, *(cell.strip() for part in rest for cell in part.split("\t"))]
    if any("\t" in line for line in lines.values()):
        return rows
    words = {number: line.split() for number, line in lines.items()}
    table = list(words.values())
    even = len(table) > 1 and len({len(row) for row in table}) == 1 and len(table[0]) > 2
    if not even or any(text.number(cell) is None for row in table for cell in row[2:]):
        return rows
    # In "compound 1" and "compound 2", the number is part of the name.
    seconds = [row[1] for row in table]
    numeric = all(text.number(cell) is not None for cell in seconds)
    return words if numeric or len(set(seconds)) > 0.9 * len(seconds) else rows


def _are_reversed(rows: list[list[str]]) -> bool:
    """Whether the names stand first."""
    sample = [row for row in rows[:100] if len(row) > 1]
    first = sum(bool(_SMILES.fullmatch(row[0])) and not row[0].isdigit() for row in sample)
    second = sum(bool(_SMILES.fullmatch(row[1])) and text.number(row[1]) is None for row in sample)
    return first < len(sample) / 2 < second


def _are_names(cells: list[str]) -> bool:
    """Numbers are names only if they are whole and distinct, as catalogue numbers are."""
    if any(text.number(cell) is None for cell in cells if cell.lower() not in text.MISSING):
        return True
    return all(cell.isdigit() for cell in cells) and len(set(cells)) == len(cells)
