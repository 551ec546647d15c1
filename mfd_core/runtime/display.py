"""How results print: as a short table of facts, in a terminal and in a notebook."""

import html
from typing import Any

import numpy as np


class Result:
    """A dataclass that derives from this sets `repr=False`."""

    def _facts(self) -> dict[str, Any]:
        """What to show. An array is given by its shape alone."""
        return vars(self)

    def __repr__(self) -> str:
        rows = self._rows()
        width = max(len(name) for name, _ in rows)
        return "\n".join([type(self).__name__, *(f"  {k:{width}}  {v}" for k, v in rows)])

    def _repr_html_(self) -> str:
        cell = '<{0} style="text-align: left">{1}</{0}>'.format
        rows = "".join(
            f"<tr>{cell('th', html.escape(name))}{cell('td', html.escape(value))}</tr>"
            for name, value in self._rows()
        )
        return f"<table><caption>{type(self).__name__}</caption>{rows}</table>"

    def _rows(self) -> list[tuple[str, str]]:
        return [(name, _brief(value)) for name, value in self._facts().items() if value is not None]


def _brief(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"array of shape {value.shape}"
    if isinstance(value, tuple):
        return ", ".join(map(_brief, value))
    if isinstance(value, float):
        return f"{value:.4g}"
    return f"{value:,}" if type(value) is int else str(value)
