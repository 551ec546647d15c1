"""The whole file: a summary, the sections, the Methods and the script."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from plotly.offline import get_plotlyjs

from mfd_core.analysis.overview import overview
from mfd_core.io.own_output import REPORT_MARK
from mfd_core.io.text import some
from mfd_core.io.write import safe_name
from mfd_core.plots import explorer
from mfd_core.runtime.display import count
from mfd_core.session import carried, code, methods, steps, workspace
from mfd_core.session.questions import Transcript, lines_of
from mfd_core.session.replay import LEFT_OUT, Section
from mfd_core.session.report import exploring, markup, references, results, what_was_done
from mfd_core.session.report.markup import Lead, small, tag
from mfd_core.session.source import Source
from mfd_core.session.study import Study

#: The browser itself refuses any request that the page might make.
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; "
    "img-src data: blob:"
)
_STYLE, _SCRIPT = (Path(__file__).with_suffix(x).read_text("utf-8") for x in (".css", ".js"))


def to_bytes(source: Source, sections: Sequence[Section], is_shared: bool = False) -> bytes:
    """With `is_shared`, the script reads a workspace, as the source's own files are not at hand.

    What cannot be drawn is added to its section's remarks.
    """
    title = title_of(source, sections)
    parts = [results.of_section(section) for section in sections]
    answered = [section for section in sections if section.transcript.asked]
    shown = [section.transcript.study.graphs for section in answered if not section.carries]
    body = [tag("h1", title)]
    if shown or not answered:
        body += [markup.rows(facts := overview([*shown, source.graphs][0]), [facts.values()])]
    body += _summary(sections, parts)
    for k, (section, own) in enumerate(zip(sections, parts, strict=True), 1):
        body += [f'<section id="part-{k}">', tag("h2", _heading(k, section))]
        body += [small(_basis(section))] if own else []
        body += [tag("p", section.note, "note")] * bool(section.note)
        body += [*(tag("p", each, "remark") for each in section.remarks), *own, "</section>"]
    if answered:
        body += _ending(source, answered, sections, is_shared)
    head = [
        f'{REPORT_MARK.decode()}<html lang="en"><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        tag("title", f"{title} · MFD Explorer"),
        f"<style>{explorer.STYLE}{_STYLE}</style><body>",
    ]
    whole = "\n".join(body)
    plotly = f"<script>{get_plotlyjs()}</script>" if markup.FIGURE in whole else ""
    own_code = explorer.SCRIPT * (f'<div class="{exploring.KIND}">' in whole)
    own_code += explorer.without_imports(_SCRIPT)
    tail = f'{plotly}<script type="module">{own_code}</script></body></html>'
    return "\n".join([*head, whole, tail]).encode(errors="replace")


def title_of(source: Source, sections: Sequence[Section]) -> str:
    """That of the open graphs, unless every pin is about data of its own."""
    own = [section.carries for section in sections if section.transcript.asked]
    return carried.title_of(own[0]) if own and own[0] and all(own) else source.graphs.title


def _heading(k: int, section: Section) -> str:
    return f"{k}. {section.title or 'Untitled'}"


def _basis(section: Section) -> str:
    study = section.transcript.study
    done = "; ".join(map(steps.in_full, study.steps))
    graphs = carried.size_of(section.carries) if section.carries else count(len(study.graphs))
    graphs += f" ({done})" * bool(done)
    subjects = [each.question.subject for each in section.transcript.asked]
    titles = dict.fromkeys(methods.title_of(x.method) for x in subjects if isinstance(x, Study))
    return graphs + f", under {', '.join(titles)}" * bool(titles) + "."


def _summary(sections: Sequence[Section], parts: Sequence[list[str]]) -> Iterator[str]:
    yield tag("h2", "Summary")
    yield '<ol class="summary">'
    for k, (section, own) in enumerate(zip(sections, parts, strict=True), 1):
        leads = [str(each) for each in own if isinstance(each, Lead)][:3]
        if not own or any(remark.startswith(LEFT_OUT) for remark in section.remarks):
            leads.insert(
                0, tag("p", f"{'Some of this' if own else 'This'} could not be worked out.")
            )
        title = tag("strong", section.title or "Untitled")
        yield f'<li><a href="#part-{k}">{title}</a>{"".join(leads)}</li>'
    yield "</ol>"


def _ending(
    source: Source, answered: Sequence[Section], every: Sequence[Section], is_shared: bool
) -> Iterator[str]:
    done = what_was_done.paragraph(source.graphs, answered)
    yield from (tag("h2", "Methods"), tag("p", done, "methods"))
    if cited := references.cited_in(done):
        yield f'<div class="small">{markup.bullets(cited)}</div>'
    yield tag("h2", "The script")
    opening, name = source.code, safe_name(source.graphs.title) + workspace.EXTENSION
    if (is_shared or not opening) and not all(section.carries for section in answered):
        opening = code.workspace_lines(name)
        yield small(f"It reads the workspace {name}, which must lie beside it.")
    by_data: dict[tuple[str, ...], list[tuple[str, Transcript]]] = defaultdict(list)
    for k, section in enumerate(every, 1):
        if section.transcript.asked:
            own = section.carries.code if section.carries else opening
            by_data[own].append((_heading(k, section), section.transcript))
    blocks = [lines_of(parts, own) for own, parts in by_data.items()]
    if files := dict.fromkeys(name for x in answered for name in _files_of(x)):
        yield small(f"These files must lie beside it: {some(list(files), 20)}.")
    yield tag("pre", code.script([line for block in blocks for line in (*block, "")][:-1]))


def _files_of(section: Section) -> list[str]:
    sources = filter(None, [section.carries, *section.transcript.newcomers])
    return [name for each in sources for name in carried.files_of(each)]
