"""The rows that one network's edges were made from, so that it can be cut by time or by layer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class Text:
    """A column as UTF-8 bytes end to end, which is Arrow's form. It makes no object for a cell."""

    offsets: np.ndarray
    data: np.ndarray

    @classmethod
    def of(cls, cells: "pa.Array") -> "Text":
        cells = cells.fill_null("")
        _, offsets, data = cells.buffers()
        bounds = np.frombuffer(offsets, np.int32)[cells.offset :][: len(cells) + 1]
        return cls(bounds, np.frombuffer(data or b"", np.uint8)[: bounds[-1]])

    def cells(self) -> "pa.Array":
        import pyarrow as pa

        buffers = [None, pa.py_buffer(self.offsets), pa.py_buffer(self.data)]
        return pa.Array.from_buffers(pa.string(), len(self.offsets) - 1, buffers)


@dataclass(frozen=True)
class Events:
    #: (events, 2) nodes.
    ends: np.ndarray
    weights: np.ndarray | None
    columns: Mapping[str, Text]
    #: The column of times, and for edges that last, that of their ends.
    time: str | None = None
    until: str | None = None

    def with_returns(self, rows: np.ndarray) -> "Events":
        """With these events once more, from target to source."""
        every = np.r_[np.arange(len(self.ends)), rows]
        ends = np.concatenate([self.ends, self.ends[rows, ::-1]])
        weights = None if self.weights is None else self.weights[every]
        columns = {name: Text.of(text.cells().take(every)) for name, text in self.columns.items()}
        return Events(ends, weights, columns, self.time, self.until)

    def parts(self) -> list[Any]:
        """All of it, to hash."""
        texts = (x for name, text in self.columns.items() for x in (name, text.offsets, text.data))
        return [self.ends, self.weights, self.time, self.until, *texts]
