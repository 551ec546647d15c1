"""Text for pages."""

import re
from typing import Any

from mfd_core.session.background import command_in


def plain(value: Any) -> str:
    """Users' text for a place that reads Markdown: every mark is shown, none is obeyed.

    The command that installs an extra is set as code, so that a copy of it runs.
    """
    words = str(value)
    if command := command_in(words):
        return f"`` {command} ``".join(map(_escaped, words.split(command)))
    return _escaped(words)


def _escaped(words: str) -> str:
    """An invisible joiner breaks up what escapes do not stop: links, emoji codes and arrows."""
    joined = re.sub(r"(?<=[:@])(?=[^\s\\])|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=])", "\u2060", words)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", joined).replace("\n", "  \n")


#: The control that stands for an argument of the library.
CONTROLS = {
    "kind": "Kind of table",
    "header": "First row",
    "decimal": "Decimal mark",
    "source_column": "Source column",
    "target_column": "Target column",
    "weight": "Weight",
    "sign": "Sign column",
    "layer": "Layer column",
    "graph": "Graph column",
    "label": "Class column",
    "time": "Time column",
    "window": "a window",
    "node_label": "Node label",
    "skip_invalid": "Faulty molecules",
    "use_labels": "Node labels",
    "use_attributes": "Node attributes",
    "repeats": "Repeated pairs",
}
_ARGUMENT = re.compile(rf"""\b([Ss]et|or|and|,) ({"|".join(CONTROLS)})=("[^"]*"|\w*)""")


def advice(message: Any) -> str:
    """As `plain`, for a message of the library's: it names controls in place of arguments."""

    def control(found: re.Match[str]) -> str:
        lead, name, value = found.groups()
        words = {"True": "", "False": " to off" if name.startswith("use") else " to none"}
        value = words.get(
            value,
            f" to number {int(value) + 1}"
            if value.isdecimal()
            else f" to {value}"
            if value
            else "",
        )
        return f"{lead} {CONTROLS[name] if name == 'window' else f'“{CONTROLS[name]}”'}{value}"

    return plain(_ARGUMENT.sub(control, str(message)))


def duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.0f} seconds"


def count(number: int, noun: str = "graph") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
