"""The tables of TU and OGB datasets: numbers without a header, read a block at a time."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow
from pyarrow import csv

from mfd_core.errors import InputError
from mfd_core.io import limits, text
from mfd_core.io.files import File

#: A comment or Excel's "sep=," line, but not a spreadsheet's error value such as #N/A or #REF!.
_REMARK = re.compile(r'[\s"]*(%|sep=|#(?!N/A|[A-Z/0]+[!?]))')
_BLOCK = 4 * 2**20


def read(file: File, most: int, dtype: Any, width: int | None = None) -> np.ndarray:
    """A table of numbers, parsed a block at a time into one array that grows in place."""
    result = np.empty((0, width or 0), dtype)
    line = 1
    for block in _blocks(file):
        if block and not block.isspace():
            values = _quickly(block, dtype)
            if values is None or values.shape[1] != (width or values.shape[1]):
                values = _carefully(block, dtype, width, f"{file.basename}, line", line)
            if len(values):
                width, filled = values.shape[1], len(result)
                limits.check(filled + len(values), most, f"rows in {file.basename}")
                limits.check((filled + len(values)) * width, 2 * limits.MAX_EDGES, "numbers")
                result.resize((filled + len(values), width), refcheck=False)
                result[filled:] = values
        line += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
    return result


def check_rows(file: File, rows: int, wanted: int, unit: str) -> None:
    if rows != wanted:
        raise InputError(f"{file.basename} has {rows:,} rows for {wanted:,} {unit}.")


def _blocks(file: File) -> Iterator[bytes]:
    """Whole lines, as ASCII or UTF-8."""
    with file.open() as stream:
        block = stream.read(_BLOCK)
        if b"\0" not in block[:200] and (b"\n" in block or b"\r" not in block):
            block = block.removeprefix(codecs.BOM_UTF8)
            while block:
                rest = stream.readline(_BLOCK)
                if len(rest) == _BLOCK:
                    raise limits.LimitError(f"{file.basename} has a line of over {_BLOCK:,} bytes.")
                yield block + rest
                block = stream.read(_BLOCK)
            return
    yield text.decode(file.read()).encode()


def _quickly(block: bytes, dtype: Any) -> np.ndarray | None:
    """The usual case, commas and nothing odd, through Arrow's exact parser; else None."""
    width = io.BytesIO(block.lstrip()).readline().count(b",") + 1
    names = [str(i) for i in range(width)]
    types = dict.fromkeys(names, pyarrow.from_numpy_dtype(dtype))
    try:
        table = csv.read_csv(
            pyarrow.BufferReader(block),
            csv.ReadOptions(column_names=names, block_size=max(2**19, 1000 * width)),
            convert_options=csv.ConvertOptions(column_types=types, null_values=[]),
        )
    except pyarrow.ArrowInvalid:
        return None
    return np.column_stack([column.to_numpy() for column in table.columns])


def _carefully(block: bytes, dtype: Any, width: int | None, place: str, first: int) -> np.ndarray:
    rows = []
    most = np.inf if dtype == np.float64 else np.iinfo(dtype).max
    for line, content in enumerate(text.decode(block).split("\n"), first):
        if _REMARK.match(content):
            continue
        if ";" in content:
            content = content.replace(",", ".")
        cells = re.findall(r'[^\s,;"]+', content)
        if not cells:
            continue
        width = width or len(cells)
        if len(cells) != width:
            raise InputError(f"{place} {line:,}: expected {width} values, not {len(cells)}.")
        row = [text.number(cell) for cell in cells]
        for cell, value in zip(cells, row, strict=True):
            if value is None or (
                dtype != np.float64 and not (value % 1 == 0 and abs(value) < most)
            ):
                wanted = "a number" if dtype == np.float64 else f"a whole number below {most:,}"
                raise InputError(f"{place} {line:,}: {cell!r:.40} is not {wanted}.")
        rows.append(row)
    return np.array(rows, dtype)
