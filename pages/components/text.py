"""Text for pages."""

import re
from typing import Any

from mfd_core.session.background import command_in
from mfd_core.session.files import KINDS, ROLES_IN
from mfd_core.session.reading import ROLE_ARGUMENTS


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


#: What the roles of columns are called.
ROLE_TITLES = {
    **{role: role.replace("_", " ").capitalize() for roles in ROLES_IN.values() for role in roles},
    **{"label": "Class", "smiles": "SMILES"},
}
#: The control that stands for an argument of the library.
CONTROLS = {
    **{ROLE_ARGUMENTS[role]: f"“{title}”" for role, title in ROLE_TITLES.items()},
    "kind": "the file's role",
    "header": "“First row”",
    "decimal": "“Decimal mark”",
    "delimiter": "“Delimiter”",
    "skip": "“Rows to skip”",
    "window": "a window",
    "skip_invalid": "“Skip faulty molecules”",
    "use_labels": "“Node labels”",
    "use_attributes": "“Node attributes”",
    "repeats": "“Repeated pairs”",
}
_NAMES = "|".join(CONTROLS)
_ARGUMENT = re.compile(rf"""\b([Ss]et|or|and|,) ({_NAMES})=("[^"]*"|\w*)""")
_ABSENT = re.compile(rf"\b({_NAMES})=(?=.{{1,200}} is not among the)")


def advice(message: Any) -> str:
    """As `plain`, for a message of the library's: it names controls in place of arguments."""

    def control(argument: re.Match[str]) -> str:
        lead, name, value = argument.groups()
        if name == "header":
            value = "names" if value == "True" else "data"
        elif name == "kind":
            value = f"“{KINDS.get(value[1:-1], value)}”"
        elif value.isdecimal() and name != "skip":
            value = f"column {int(value) + 1}"
        words = {"True": "", "False": "off" if name.startswith("use") else "none"}.get(value, value)
        return f"{lead} {CONTROLS[name]}{f' to {words}' * bool(words)}"

    words = _ABSENT.sub(lambda argument: f"for {CONTROLS[argument[1]]}, ", str(message))
    return plain(_ARGUMENT.sub(control, words))


def duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.0f} seconds"


def count(number: int, noun: str = "graph") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
