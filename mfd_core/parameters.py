"""A declared setting, and the three that most methods have."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from mfd_core.errors import InputError

#: Compiled code and NumPy take 64-bit integers, and must have room to add two.
LARGEST = {"int": 2**62, "float": 1e300}


@dataclass(frozen=True)
class Parameter:
    """One setting of a method: enough to check a value and to draw a control for it."""

    name: str
    label: str
    help: str
    default: Any
    kind: Literal["int", "float", "bool", "choice"]
    low: float = -math.inf
    high: float = math.inf
    #: The allowed values of a choice; for a number, the stops of its slider.
    values: tuple[Any, ...] = ()
    #: What None means ("full rank"), if None is allowed.
    none: str | None = None
    #: Whether a page shows it at once, or folds it away.
    prominent: bool = False

    def stops(self, current: Any) -> list[Any]:
        """What its control offers. A value from a URL or another method need not be in `values`."""
        values = list(self.values)
        if self.kind != "choice":
            values = sorted({*values, self.default, current} - {None})
        return values + [None] * bool(self.none)

    def in_words(self, value: Any) -> str:
        if value is None:
            return str(self.none)
        return value if isinstance(value, str) else f"{value:g}"

    def check(self, value: Any) -> Any:
        """`value` as a plain Python value, or an `InputError` that quotes it."""
        if isinstance(value, np.generic):
            value = value.item()
        if value is None and self.none:
            return None
        if self.kind == "choice":
            if isinstance(value, str) and value in self.values:
                return value
            wanted = "one of " + ", ".join(map(repr, self.values))
        elif self.kind == "bool":
            if isinstance(value, bool):
                return value
            wanted = "True or False"
        else:
            whole = self.kind == "int"
            number = isinstance(value, int | float) and not isinstance(value, bool)
            fits = number and self.low <= value <= self.high
            if fits and abs(value) > LARGEST[self.kind]:
                raise InputError(
                    f"{self.name} is too large: the limit is {LARGEST[self.kind]:.1e}."
                )
            if fits and not (whole and value % 1):
                return int(value) if whole else float(value)
            wanted = "a whole number" if whole else "a number"
            bounded = math.isfinite(self.high)
            wanted += (
                f" from {self.low:.10g} to {self.high:.10g}" if bounded else f" ≥ {self.low:g}"
            )
        also = f", or None for {self.none}" if self.none else ""
        raise InputError(f"{self.name} must be {wanted}{also}, not {value!r}.")


RANK = Parameter(
    "rank",
    "Rank d",
    "How many of each graph's strongest patterns (eigenvalues) are kept.",
    30,
    "int",
    low=1,
    values=(*range(1, 11), 12, 15, 20, 25, 30, 40, 50, 64),
    none="full rank",
    prominent=True,
)
BETA = Parameter(
    "beta",
    "Sharpness β",
    "Small values compare overall shape, large values single nodes. Its unit is 1 / edge weight.",
    0.1,
    "float",
    low=1e-30,
    values=tuple(float(f"{digit}e{power}") for power in range(-3, 1) for digit in (1, 2, 5)),
    prominent=True,
)
RANDOM_STATE = Parameter(
    "random_state",
    "Seed",
    "Fixes the random choices, so that a result can be repeated.",
    0,
    "int",
    low=0,
    high=2**32 - 1,
    values=tuple(range(10)),
    none="the default seed",
)
