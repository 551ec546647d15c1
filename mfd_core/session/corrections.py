"""What the user says about a file or a column, and the reading that follows from it."""

import dataclasses
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mfd_core.io.options import ARGUMENTS, ROLES_IN, SERIES_KINDS, is_given, options_for
from mfd_core.io.report import FileReport, Offer, Report
from mfd_core.session import reading
from mfd_core.session.originals import JOINED
from mfd_core.session.reading import ROLE_ARGUMENTS

#: A table of that kind needs these, so the reader looks for them if no column is given the role.
_NEEDED = {
    "edges": ("source", "target"),
    "molecules": ("smiles",),
    "time-series": (),
    "nodes": ("node",),
    "graphs": ("graph",),
}
#: What says how a table is laid out, whatever it holds.
_LAYOUT = ("header", "delimiter", "skip", "decimal")


def pattern_of(name: str) -> str:
    """What the names of files have in common that one program wrote for many subjects."""
    return re.sub(r"(?<=sub-)[A-Za-z\d]+|\d+", "*", name.rsplit("/", 1)[-1])


def alike(report: Report) -> list[list[FileReport]]:
    """The files in groups that change together: by their names, or else by how they look."""
    counts = Counter(pattern_of(file.name) for file in report.files)
    groups: dict[object, list[FileReport]] = defaultdict(list)
    for file in report.files:
        key: object = pattern_of(file.name)
        if file.name.endswith(JOINED):
            key = JOINED, file.name
        elif counts[pattern_of(file.name)] == 1 and (file.n_graphs or file.cause):
            named = file.header and file.kind in ROLES_IN
            key = file.name.rpartition(".")[2], file.format, file.columns * named
        groups[key].append(file)
    return list(groups.values())


def accepting(report: Report, asked: str, offer: Offer) -> str:
    """The offer holds for the like-named files that ask too, and for others that have it."""
    given = {ARGUMENTS.get(name, name): value for name, value in offer.choice.options.items()}
    for group in alike(report):
        asking = [other for other in group if other.cause]
        if any(each.choice == offer.choice for other in asking for each in other.offers):
            asked = Form.of(report, asked, asking[0], asking).setting(**given)
    return asked


@dataclass(frozen=True)
class Form:
    """One file under a reading. Each change gives the text of another. It holds no graphs."""

    file: FileReport
    asked: str
    #: The entries of "files" that a change writes; none if it is the only file.
    keys: tuple[str, ...]
    #: The names of the files that change.
    names: tuple[str, ...]

    @classmethod
    def of(
        cls, report: Report, asked: str, file: FileReport, together: Sequence[FileReport]
    ) -> "Form":
        keys = names = tuple(each.name for each in together)
        read = [each.name for each in report.files if not each.name.endswith(JOINED)]
        if read == [file.name]:
            keys = ()
        elif len(names) > 1:
            for key in "*/" * ("/" in file.name) + pattern_of(file.name), f"*{file.name[-4:]}":
                if tuple(name for name in read if _entry(name, {key: True})) == names:
                    keys = (key,)
                    break
        return cls(dataclasses.replace(file, offers=()), asked, keys, names)

    @cached_property
    def given(self) -> dict[str, Any]:
        """The arguments that the user has set for it."""
        shared, own = reading.split(self.asked)
        if self.file.name.endswith(JOINED):
            return own.get(self.file.name, {})
        shared.pop("directed", None)
        return (_entry(self.file.name, own) or {}) if self.keys else shared

    @property
    def kind(self) -> str | None:
        return self.given.get("kind", self.file.kind)

    @property
    def table_kind(self) -> str:
        """The kind whose roles its columns are offered."""
        return self.kind or ("graphs" if self.file.name.endswith(JOINED) else "edges")

    @cached_property
    def roles(self) -> dict[str, str]:
        """The name of the column that has each role. What was asked for shows even if it failed."""
        possible, columns = ROLES_IN.get(self.table_kind, ()), self.file.columns
        roles = {role: name for role, name in self.file.roles.items() if role in possible}
        for role in possible:
            if is_given(column := self.given.get(ROLE_ARGUMENTS[role])):
                name = dict(enumerate(columns)).get(column, column)  # type: ignore[arg-type]
                if name in columns:
                    roles = {k: x for k, x in roles.items() if x != name} | {role: str(name)}
        return roles

    def setting(self, **changes: Any) -> str:
        """None leaves an argument to the reader."""
        return self._giving(self.given | changes)

    def with_kind(self, kind: str | None) -> str:
        """The columns' roles were those of another kind."""
        kept = [*_LAYOUT, "correlation", "fisher_z"] if kind != "unused" else [*_LAYOUT]
        if kind in SERIES_KINDS and not self.file.columns:
            kept.append("graph")  # It is an array's axis, and no column.
        return self._giving({k: x for k, x in self.given.items() if k in kept} | {"kind": kind})

    def with_layout(self, name: str, value: Any) -> str:
        """Another header gives the columns other names, and another delimiter other columns."""
        roles = {k: x for k, x in self.given.items() if k in ROLE_ARGUMENTS.values()}
        places = {name: i for i, name in enumerate(self.file.columns)}
        moved = {k: places.get(x, x) if name == "header" else None for k, x in roles.items()}
        return self.setting(**moved, **{name: value})

    def with_role(self, column: str, role: str | None) -> str:
        """All the roles on the screen are stated, so that no other column changes by itself."""
        kind = self.table_kind
        roles = {k: x for k, x in self.roles.items() if x != column and k != role}
        other = {"source": "target", "target": "source"}.get(role or "")
        if role in self.roles and other and self.roles.get(other) == column:
            roles[other] = self.roles[str(role)]
        roles |= {role: column} if role else {}
        absent = {k: None if k in _NEEDED[kind] else False for k in ROLES_IN[kind]}
        stated = absent | {k: self._column(name) for k, name in roles.items()}
        return self.setting(kind=kind, **{ROLE_ARGUMENTS[k]: x for k, x in stated.items()})

    def as_found(self) -> str:
        return self._giving({})

    def _column(self, name: str) -> str | int:
        unnamed = re.fullmatch(r"column (\d+)", name)
        return int(unnamed[1]) - 1 if unnamed and not self.file.header else name

    def _giving(self, arguments: Mapping[str, Any]) -> str:
        shared, own = reading.split(self.asked)
        given = {name: value for name, value in arguments.items() if value is not None}
        if not self.keys:
            whole = {"directed": shared.get("directed"), **given, "files": own}
            return reading.tidy(reading.to_text(whole))
        others = {k: x for k, x in own.items() if k not in {*self.keys, *self.names}}
        # An empty entry is still needed where a pattern would reach the file.
        new = dict.fromkeys(self.keys if given or _entry(self.file.name, others) else (), given)
        return reading.tidy(reading.to_text(shared | {"files": new | others}))


def _entry(name: str, by_key: Mapping[str, Any]) -> Any:
    return options_for(name, by_key)
