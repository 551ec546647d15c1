"""The report of a study: the pins that it is given, those of its workspace, or the usual ones."""

import dataclasses
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from mfd_core.errors import InputError
from mfd_core.graphs.convert import checked
from mfd_core.graphs.cuts import fitting
from mfd_core.runtime import writing
from mfd_core.runtime.work import Callback
from mfd_core.session import pins, replay, source
from mfd_core.session.replay import Section
from mfd_core.session.report import page, usual
from mfd_core.session.source import Source
from mfd_core.session.study import Study
from mfd_core.session.view import PINS, TIED_TO_GRAPHS


def write(
    study: Study,
    path: str | os.PathLike[str],
    asked: Sequence[Mapping[str, Any]] | None,
    data: Any,
    progress: Callback | None,
) -> list[str]:
    """See `Study.report`."""
    check_name(path)
    target = Path(path).expanduser()
    writing.check_writable(target)
    old = study._source
    new = old if data is None else _opened(data, old)
    if asked is None and (saved := pins.parse(old.view.get(PINS, ""))):
        sections = [replay.section_of(pin.body, new, old.graphs, progress) for pin in saved]
        sections = titled(sections, saved)
    else:
        view, remarks = study._saved.view, list[str]()
        if data is not None:
            view = {name: text for name, text in view.items() if name not in TIED_TO_GRAPHS}
            study = _moved(study, new, remarks)
        if asked:
            sections = [usual.asked_for(study, pin, progress) for pin in asked]
        else:
            sections = usual.sections(_cut(study), view, progress)
        sections[0].remarks[:0] = remarks
    writing.write(target, page.to_bytes(new, sections))
    return [f"{section.title}: {remark}" for section in sections for remark in section.remarks]


def check_name(path: str | os.PathLike[str]) -> None:
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: a report is an .html file.")


def titled(sections: Sequence[Section], saved: Sequence[pins.Pin]) -> list[Section]:
    """Copies with their own remarks, since the app caches the `sections`."""
    return [
        dataclasses.replace(each, title=pin.title, note=pin.note, remarks=list(each.remarks))
        for each, pin in zip(sections, saved, strict=True)
    ]


def _opened(data: Any, like: Source) -> Source:
    paths = data if isinstance(data, list | tuple) else [data]
    if paths and all(isinstance(each, str | os.PathLike) for each in paths):
        return source.of_files(list(map(os.fspath, paths)), {}, like)
    return data if isinstance(data, Source) else Source(checked(data))


def _moved(study: Study, new: Source, remarks: list[str]) -> Study:
    done = replay.moved_steps(study.steps, study.opened, new.graphs, remarks)
    lens = study._lens
    return Study(new, lens.asked_method, steps=done, unit=study._design.asked, **lens.asked)


def _cut(study: Study) -> Study:
    """A single log is cut into the windows that it suggests."""
    if len(study.graphs) > 1 or "time" not in fitting(study.graphs):
        return study
    lens = study._lens
    return Study(study, lens.asked_method, steps=[["split", {"by": "time"}]], **lens.asked)
