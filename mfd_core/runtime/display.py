"""How results print: as a short table of facts, in a terminal and in a notebook."""

import html
from typing import Any, Self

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


class Values(np.ndarray):
    """An array that says which `method` gave it. What is computed from it is a plain array."""

    method: str | None = None

    @classmethod
    def of(cls, values: np.ndarray, method: str, **more: Any) -> Self:
        own = np.array(values).view(cls)
        vars(own).update(more, method=method)
        return own

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)

    def __repr__(self) -> str:
        return repr(np.asarray(self)) + (f"  # under {self.method}" if self.method else "")


def count(number: int, noun: str = "graph") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _brief(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"array of shape {value.shape}"
    if isinstance(value, tuple):
        return ", ".join(map(_brief, value))
    if isinstance(value, float):
        return f"{value:.4g}"
    return f"{value:,}" if type(value) is int else str(value)
