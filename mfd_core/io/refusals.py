"""The ways in which a file is refused without being faulty."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mfd_core.errors import InputError
from mfd_core.io.options import ARGUMENTS


class NotGraphs(InputError):
    """A file in no known format, as opposed to a faulty file in a known one."""


class SideFile(NotGraphs):
    """What lies beside graphs as a matter of course, such as a vector. Among them it is skipped."""


@dataclass(frozen=True)
class Choice:
    """One way to read a file: what that is in words, and the `Options` that ask for it."""

    words: str
    options: Mapping[str, Any]

    def advice(self, file: str | None = None) -> str:
        """The arguments to give; to one `file` alone, if others must not get them."""
        given = {ARGUMENTS.get(name, name): value for name, value in self.options.items()}
        listed = ", ".join(f"{name}={value!r}" for name, value in given.items())
        listed = listed.replace("'", '"')
        return (f"files={{{file!r}: dict({listed})}}" if file else listed) + f" for {self.words}"

    def __str__(self) -> str:
        return self.advice()


class Unsettled(InputError):
    """A file that the user must say more about. The message ends with the choices, best first."""

    def __init__(self, cause: str, choices: Sequence[Choice], file: str | None = None) -> None:
        advice = "; or ".join(choice.advice(file) for choice in choices)
        super().__init__(cause + (f" Set {advice}." if choices else ""))
        self.cause, self.choices = cause, tuple(choices)

    def __reduce__(self) -> tuple[Any, ...]:
        return Unsettled, (self.cause, self.choices)


class Unplaced(Unsettled):
    """A table for which no reading was found. Beside graphs, it is likely to be about them.

    One that is `wordy` gives no sign of being meant as a graph.
    """

    wordy = False
