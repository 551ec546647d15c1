"""From lines to cells. Arrow's CSV reader is the one tokeniser.

It takes only rows of one length, so where it finds others, the short ones are padded for it.
"""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from mfd_core.errors import InputError
from mfd_core.io import limits
from mfd_core.io.tables.grid import Grid, from_columns


def split(lines: pa.Array, delimiter: str, content: str) -> Grid:
    """`lines` are those of `content`, less its comments. " " stands for any run of blanks."""
    if delimiter == " " and _has_spare_blanks(lines, content):
        lines = pc.binary_join(pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines)), " ")
    elif delimiter != " " and f'{delimiter} "' in content:
        lines = pc.replace_substring(lines, f'{delimiter} "', f'{delimiter}"')
    used = pc.binary_length(lines).to_numpy() > 0
    lines, numbers = lines.filter(used), np.flatnonzero(used).astype(np.int32) + 1
    if not len(lines):
        return from_columns([], numbers, numbers)
    columns = _tokenised(lines, delimiter, lines[0].as_py().count(delimiter) + 1, quoted=True)
    if columns:
        lengths = np.full(len(lines), len(columns), np.int32)
    else:
        lines, numbers, quoted = _records(lines, numbers, delimiter)
        bare = _without_quotes(lines, delimiter) if quoted else lines
        lengths = pc.count_substring(bare, delimiter).to_numpy() + 1
        width = int(lengths.max())
        limits.check(width * len(lines), limits.MAX_CELLS, "cells")
        padding = pc.binary_repeat(delimiter, width - lengths)
        columns = _tokenised(
            pc.binary_join_element_wise(lines, padding, ""), delimiter, width, quoted
        )
    if not columns:
        raise InputError("its rows cannot be told apart. Is a quote left open?")
    padded = not content.isascii() or any(x in content for x in " \t" if x != delimiter)
    return from_columns(columns, numbers, lengths, trim=padded)


def _has_spare_blanks(lines: pa.Array, content: str) -> bool:
    """If each line with such blanks has as many as the full rows, they stand for empty cells."""
    spare = pc.or_(pc.starts_with(lines, " "), pc.ends_with(lines, " "))
    spare = pc.or_(spare, pc.match_substring(lines, "  ")) if "  " in content else spare
    if "\t" in content or not spare.true_count:
        return "\t" in content
    bare = _without_quotes(lines, " ") if '"' in content else lines
    counts, marked = pc.count_substring(bare, " ").to_numpy(), np.asarray(spare)
    return bool((counts[marked] != counts[~marked].max(initial=0)).any())


def _tokenised(lines: pa.Array, delimiter: str, most: int, quoted: bool) -> list[pa.ChunkedArray]:
    """Up to `most` columns; none unless each line is a row, and all have one length."""
    limits.check(most, limits.MAX_CELLS // 100, "columns")
    whole = pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")
    data = pc.binary_join_element_wise(whole, "", "\n")[0].as_buffer()
    block = max(2**22, 2000 * most, 2 * pc.max(pc.binary_length(lines)).as_py())
    block = min(block, len(data) + 1)
    try:
        table = csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(
                autogenerate_column_names=True, block_size=block, use_threads=len(data) > block
            ),
            csv.ParseOptions(
                delimiter=delimiter, quote_char='"' if quoted else False, newlines_in_values=True
            ),
            csv.ConvertOptions(column_types={f"f{i}": pa.string() for i in range(most)}),
        )
    except pa.ArrowInvalid:
        return []
    if table.num_columns > most:
        return []
    left_open = table.columns[-1][-1].as_py().endswith("\n") and not lines[-1].as_py().endswith('"')
    return table.columns if len(table) == len(lines) and not left_open else []


def _without_quotes(lines: pa.Array, delimiter: str) -> pa.Array:
    return pc.replace_substring_regex(lines, rf'(^|[{delimiter}])"([^"]|"")*"', r"\1x")


def _records(
    lines: pa.Array, numbers: np.ndarray, delimiter: str
) -> tuple[pa.Array, np.ndarray, bool]:
    """The lines, with those joined that a quoted cell spans; and whether quotes are quotes."""
    opens = f'(^|[{delimiter}])"'
    if not pc.any(pc.match_substring_regex(_without_quotes(lines, delimiter), opens)).as_py():
        return lines, numbers, True
    closed = re.compile(rf'(^|[{delimiter}])"(?:[^"]|"")*+"')
    records, firsts, is_open = list[list[str]](), [], False
    for line, number in zip(lines.to_pylist(), numbers, strict=True):
        if not is_open:
            records.append([])
            firsts.append(number)
        records[-1].append(line)
        is_open = bool(re.search(opens, closed.sub(r"\1x", '"' * is_open + line)))
    if not is_open:
        return pa.array(map("\n".join, records), pa.string()), np.array(firsts), True
    if delimiter in "\t ":
        return lines, numbers, False
    raise InputError(f"line {firsts[-1]:,}: a quote is opened and never closed.")
