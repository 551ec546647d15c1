"""The Methods of a report, written from the questions that were answered."""

import platform
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from importlib import metadata

from mfd_core.analysis import associations, clustering, timeline
from mfd_core.analysis.prediction import predictor
from mfd_core.analysis.why import places, substructures, traits
from mfd_core.datasets.word_vectors import MODEL
from mfd_core.graphs.columns import label_word
from mfd_core.graphs.cores import have_structures
from mfd_core.graphs.graphset import GraphSet
from mfd_core.learn import calibration, changes
from mfd_core.method import registry
from mfd_core.runtime.display import count
from mfd_core.session import carried, choices, code, methods, steps
from mfd_core.session.pins import argument
from mfd_core.session.questions import Asked
from mfd_core.session.replay import Section
from mfd_core.session.report.references import OF_METHOD
from mfd_core.session.source import Source
from mfd_core.session.study import Study

_NO_UNIT = "No column was found to make some graphs belong together."
_LIBRARIES = {"NumPy": "numpy", "SciPy": "scipy", "scikit-learn": "scikit-learn", "Numba": "numba"}


def paragraph(opened: GraphSet, sections: Sequence[Section]) -> str:
    asked = [each for section in sections for each in section.transcript.asked]
    subjects = [each.question.subject for each in asked]
    studies = list(dict.fromkeys(each for each in subjects if isinstance(each, Study)))
    said = [_carried(x.carries) if x.carries else _reading(opened) for x in sections]
    said += [_steps(study, studies) for study in studies]
    said += [_note(note) for each in studies for note in each.graphs.notes]
    if studies:
        said.append(
            f"Graphs were compared by {', and by '.join(dict.fromkeys(map(_method, studies)))}."
        )
    for lens in (study._lens for study in studies):
        said += [lens.scale_in_words, lens._space.inference() if lens._space else ""]
    is_grouped = any(isinstance(each.question.keywords.get("groups"), str) for each in asked)
    said += [methods.together(study) or _NO_UNIT * (not is_grouped) for study in studies]
    for each in asked:
        said += _TOLD[each.question.kind](each) if each.question.kind in _TOLD else ()
    seeds = sorted({0, *(study._lens.seed for study in studies)})
    said.append(f"Random choices used the seed {' or '.join(map(str, seeds))}.")
    return " ".join(dict.fromkeys(filter(None, [*said, _versions(opened)])))


def _reading(graphs: GraphSet) -> str:
    kinds = ["directed" if graphs.directed else "undirected"]
    kinds += ["signed"] if graphs.signed else ["weighted"] * graphs.weighted
    what = count(len(graphs), f"{', '.join(kinds)} graph")
    return f"“{graphs.title}” was read as {what}."


def _carried(data: Source) -> str:
    if (origin := carried.texts_in(data)) is None:
        return f"“{data.graphs.title}” are {count(len(data.graphs))} that were drawn by hand."
    vectors = f", as the model {MODEL} gives them" if origin.model else ""
    vectors = f", as {origin.vectors} gives them" if origin.vectors else vectors
    return (
        f"{carried.size_of(data)}{' were sampled, and' if origin.sampled else ''} were read from "
        f"the column “{origin.text}”, with the targets in “{origin.target}”. Each text counts as a "
        f"graph without edges, whose nodes are its words' vectors{vectors}."
    )


def _note(note: str) -> str:
    """What was assumed or changed, without examples, or advice on arguments."""
    bare = re.sub(r" Set \w+=.*|(, such as |: (?='\S+' with ')).*?(?=\.( [A-Z]|$))", "", note)
    return textwrap.shorten(bare, 400, placeholder=" …")


def _steps(study: Study, studies: Sequence[Study]) -> str:
    if not study.steps:
        return ""
    which = "For some results, the" if any(x.steps != study.steps for x in studies) else "The"
    listed = "; ".join(map(steps.in_full, study.steps))
    return f"{which} data then took these steps, giving {count(len(study.graphs))}: {listed}."


def _method(study: Study) -> str:
    specs = registry.parameters_of(study._lens.entry)
    names = [spec.name for spec in specs if choices.applies(spec, study.graphs, study.settings)]
    settings = code.keywords({name: study.settings[name] for name in names}).removeprefix(", ")
    about = "; ".join(filter(None, [OF_METHOD.get(study.method), settings]))
    return methods.title_of(study.method) + (f" ({about})" if about else "")


def _versions(graphs: GraphSet) -> str:
    used = _LIBRARIES | ({"RDKit": "rdkit"} if have_structures(graphs) else {})
    listed = ", ".join(f"{name} {metadata.version(package)}" for name, package in used.items())
    own = metadata.version("mfd-explorer")
    return f"The software was MFD Explorer {own}, on Python {platform.python_version()}, {listed}."


def _clusters(asked: Asked) -> Iterator[str]:
    found = asked.answer
    way = clustering.algorithm_named(found.algorithm, found.method).title
    yield f"The graphs were put into {count(found.n_clusters, 'cluster')} by {way}."
    yield "Gaps between clusters were sought by the dip test (Hartigan and Hartigan, 1985)."


def _map(asked: Asked) -> Iterator[str]:
    perplexity = argument(asked.question, "perplexity") or asked.question.subject._saved.perplexity
    if asked.answer.kind == "t-SNE":
        yield f"The map is by t-SNE (van der Maaten and Hinton, 2008), at perplexity {perplexity}."
    else:
        yield "The map is by classical multidimensional scaling."


def _test(asked: Asked) -> Iterator[str]:
    verdict, contrast = asked.answer, asked.answer.contrast
    if contrast.untested:
        yield contrast.untested
    elif verdict.test == "paired-t":
        yield "The t-test is that of the appendix C.1 in Fan, 2025."
    else:
        statistic = "the energy distance (Székely and Rizzo, 2013)"
        if contrast.paired or contrast.adjust:
            statistic = "PERMANOVA's sum of squares (Anderson, 2001)"
        shuffles = f"{len(verdict.draws):,} shuffles"
        yield f"Groups were tested by {statistic}{contrast.adjusted}, with {shuffles}."
        yield contrast.basis


def _explanation(asked: Asked) -> Iterator[str]:
    why, contrast = asked.answer, asked.answer.contrast
    if contrast.untested:
        yield "Groups that were picked by looking at the graphs are described without p-values."
        return
    graphs = asked.question.subject.graphs
    led = f" ({traits.LEADING_LEVEL} for direction and sign)" * (graphs.directed or graphs.signed)
    yield contrast.basis
    if why.found or why.places is None:
        yield (
            "Connected substructures were listed (Wernicke, 2006) and compared at equal size and "
            f"density{contrast.adjusted}. They were corrected for their number by the largest "
            f"statistic in shuffles, and are given at p ≤ {substructures.LEVEL}."
        )
    if why.places is not None:
        yield (
            f"Each edge and node was regressed on the group{contrast.adjusted}, with family-wise p "
            f"by permutation (at {places.LEVEL}), the false discovery rate q (Benjamini and "
            "Hochberg, 1995), and the network-based statistic (Zalesky, Fornito and Bullmore, "
            "2010)."
        )
    yield (
        "Columns and statistics were tested by shuffles that correct for their number, and are "
        f"given at p ≤ {traits.LEVEL}{led}."
    )


def _timeline(asked: Asked) -> Iterator[str]:
    ask = argument(asked.question, "ask")
    questions = (timeline.SHAPE, timeline.WHO) if ask == "both" else [ask] if ask else []
    study = asked.question.subject
    under = [
        f"{timeline.QUESTIONS[x]} under {methods.title_of(timeline.method_for(x, study._lens))}"
        for x in questions
    ]
    where = f" in {' and in '.join(under)}," if under else ""
    yield (
        f"Changes along “{asked.answer.by}” were sought{where} "
        f"by a kernel test with {changes.SHUFFLES} shuffles, at p ≤ {changes.LEVEL}, allowing for "
        "any cycle and for ties that last."
    )


def _associations(asked: Asked) -> Iterator[str]:
    if len(asked.answer):
        yield (
            "Each column's share in the distances is by PERMANOVA (Anderson, 2001), with "
            f"{associations.SHUFFLES} shuffles and no correction for the number of columns."
        )


def _validation(asked: Asked) -> Iterator[str]:
    result, folds = asked.answer, argument(asked.question, "folds")
    chosen, amounts = result.chosen[0], result.task == "regression"
    machine = "support vector regression" if amounts else "a support vector machine"
    if "leaf" in chosen:
        machine = "a decision tree"
    elif result.from_coordinates:
        machine = f"{'ridge' if amounts else 'logistic'} regression on the coordinates"
    target, study = argument(asked.question, "targets"), asked.question.subject
    if target is None:
        about = carried.texts_in(study._source)
        target = about.target if about else study.graphs.label_name or label_word(study.graphs)
    target = f"“{target}”" if isinstance(target, str) else "the given values"
    done = f"Under {methods.title_of(result.method)}, {machine} predicted {target}"
    if isinstance(folds, str) and len(result.scores) == 1:
        yield f"{done}, on the split in the column “{folds}”."
    else:
        groups = argument(asked.question, "groups")
        how = f" by “{groups}”" if isinstance(groups, str) else " at random" * (groups is False)
        yield f"{done}, in {count(len(result.scores), 'fold')}{how}."
        yield "Scores are means of the folds, with settings chosen by inner folds."
    if result.from_coordinates and "leaf" not in chosen:
        yield "The coordinates were fitted once, on all the graphs and without their targets."
    if result.auc is not None:
        yield "ROC-AUC is that of the margins, as a mean over the folds that hold both classes."
    yield result.together
    if "“scaffold”" in result.together and "scaffold" not in asked.question.subject.graphs.columns:
        yield "Scaffolds are those of Bemis and Murcko, 1996."


def _predictions(asked: Asked) -> Iterator[str]:
    if asked.question.subject.task == "regression":
        share = f"{calibration.COVERAGE:.0%}"
        yield f"The {share} ranges come from the errors of inner folds (Vovk, 2015)."
    else:
        yield "Probabilities were calibrated on inner folds (Platt, 1999)."
    yield (
        "A new graph counts as familiar if it is as near to a training graph as "
        f"{predictor.FAMILIAR:.0%} of those are to one another."
    )


def _audit(asked: Asked) -> Iterator[str]:
    checked = "; ".join(each.title[0].lower() + each.title[1:] for each in asked.answer.findings)
    yield f"The audit checked for: {checked}."


def _cliffs(asked: Asked) -> Iterator[str]:
    yield (
        "Cliffs are pairs that lie no farther apart than a typical graph's nearest neighbour, and "
        "differ in class, or by a standard deviation in an amount."
    )


def _triads(asked: Asked) -> Iterator[str]:
    yield "Triads were set against rewired twins with the same degrees (Milo and others, 2004)."


_TOLD: dict[str, Callable[[Asked], Iterator[str]]] = {
    "cluster": _clusters,
    "map": _map,
    "test": _test,
    "explain": _explanation,
    "timeline": _timeline,
    "associations": _associations,
    "inspect": _audit,
    "cliffs": _cliffs,
    "triads": _triads,
    "cross_validate": _validation,
    "Predictor.table": _predictions,
}
