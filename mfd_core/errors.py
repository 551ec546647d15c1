"""The exceptions that the library raises on purpose."""

from typing import Any


class InputError(ValueError):
    """Something that the user can fix: a file, a graph or an argument."""


class Cancelled(Exception):
    """The progress callback asked to stop. `partial` holds what was finished, or None."""

    def __init__(self, partial: Any = None) -> None:
        super().__init__("The computation was cancelled.")
        self.partial = partial
