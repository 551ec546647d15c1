"""What the name of a column says about its role."""

import functools
import re
from collections.abc import Sequence
from typing import Any

from mfd_core.errors import InputError
from mfd_core.io import text

_OF_NODE = r"(node|vertex)?(id|name|label|index|idx)?"
#: Patterns for the `key` of a name.
ROLE_NAMES = {
    "source": rf"(node)?(source|src|from|start|origin|sender|parent|head){_OF_NODE}",
    "target": rf"(node)?(target|tgt|trg|dst|dest|destination|to|end|receiver|recipient|child|tail)"
    rf"{_OF_NODE}",
    "weight": r"(edge)?(weights?|wt|w|value|strength|count|rating|(combined)?score|corr(elation)?)",
    "graph": r"(graph|network|net|subject|sample|molecule|mol)(id|name|index|idx|no|number)?|gid",
    "label": r"(graph|class)?(label|class|category)|y|group|diagnosis|activity",
    "edge_label": r"bond(type|order|label)?|edgelabel",
    "smiles": r"\w*smiles\w*|smi",
}
#: A column that names graphs, where it stands first.
ROW_NAMES = (
    ROLE_NAMES["graph"]
    + r"|g|id|name|(patient|participant|scan|session|file|trial|instance)(id|name)?"
)
#: A column that names a node, in a table with a row for each.
NODE = r"(node|vertex|atom)(id|index|idx|no|number)?"
#: A column that names molecules.
TITLES = (
    r"(mol(ecule)?|compound|cmpd|drug)?(name|id|chemblid)|molecule|compound|title|iupac"
    r"|(zinc|pubchem|drugbank)c?id"
)
#: A column that plainly names a study's subjects, and one that tells their visits apart.
SUBJECT = r"(sub(j|ject)?|participant|patient|animal)(id|name|no|number|code)?"
SESSION = r"(ses(sion)?|visit|run|timepoint|wave)(id|name|no|number)?"
#: What may count time, where the user asks for windows.
STEPS = (
    r"\w*(time|date|year|month|week|day|hour|minute|second|step|period|frame|round|wave|start)\w*"
)
TIME = r"\w*(time|timestamp|date)|ts?|year|day|when|sent(at)?|createdat|epoch"
#: Names that make a weight of the one column that is left, where its numbers vary in a graph.
AMOUNTS = (
    r"v3|x3|2|r|rho|z|n|fc|sim|syn|qty|flux|total|\w{3,}[^isu]s|(num|nb)\w{3,}|\w*(weight|count|score"
    r"|amount|freq|flow|volume|strength|similarity|corr|intensity|affinity|confidence|capacity|value"
    r"|quantity|traffic|connectivity|prob|duration|rating|trust|closeness|number|sum)\w*"
)
#: Numbers that are codes, and neither amounts nor the names of graphs; and those that name things.
CODES = r"\w*(type?|kind|code|flag|status|class|colou?r|label|category|method|evidence|database)s?"
CODES += r"|\w*(relation|interaction|predicate|comment|note|remark|direct|bond|order)\w*|[pq]val\w*"
IDS = r"\w*(id|key|index|idx|layer|frame|year|group|season|wave|episode|chapter|site|batch)|no|row"
COORDINATES = r"lat(itude)?|lon(gitude)?|lng|long|easting|northing"
LAYER = r"layer(id|name|no|number)?"
#: Names of two columns that say which way an edge points: from the first to the second.
_POINTING = (
    ("sender|passer|giver|donor|actor|initiator|aggressor", "receiver|recipient|victim"),
    ("winner|dominant", "loser|subordinate"),
    ("prey|resource", "predator|consumer"),
    ("pre(synaptic)?", "post(synaptic)?"),
    ("citing", "cited"),
    ("follower", "followee|followed|following"),
    ("caller", "callee"),
    ("nominator", "nominee"),
    ("payer|lender", "payee|borrower"),
    ("seller|supplier|exporter", "buyer|customer|importer"),
    ("origin", "dest(ination)?"),
    ("parent", "child"),
    ("regulator|tf", "target|regulated"),
    ("cause", "effect"),
)
_OF_END = r"(node|body|pt|root|neuron|cell|user|player|team|paper|species|gene|id|name|code)*"
_ENDS = [[re.compile(f"{_OF_END}({end}){_OF_END}") for end in pair] for pair in _POINTING]


@functools.lru_cache(maxsize=1024, typed=True)
def key(name: Any) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", str(name)).casefold()


def find(pattern: str, names: Sequence[str]) -> int | None:
    """The first column whose name fits."""
    return next((i for i, name in enumerate(names) if re.fullmatch(pattern, key(name))), None)


def pointing(names: Sequence[str]) -> tuple[int, int] | None:
    """The source and the target, where names such as "winner" and "loser" give a direction."""
    return _pointing(tuple(map(key, names[:50])))


@functools.lru_cache(maxsize=64)
def _pointing(keys: tuple[str, ...]) -> tuple[int, int] | None:
    for ends in _ENDS:
        sources, targets = ([i for i, k in enumerate(keys) if end.fullmatch(k)] for end in ends)
        if sources and targets:
            return sources[0], targets[0]
    return None


def is_label_name(name: str) -> bool:
    return find(ROLE_NAMES["label"], [name]) is not None


def position(column: str | int, names: list[str], role: str) -> int:
    """Where the column that an option names lies."""
    if isinstance(column, int):
        if 0 <= column < len(names):
            return column
    else:
        for same in str, key:
            if same(column) in (known := [same(name) for name in names]):
                return known.index(same(column))
    raise InputError(f"{role}={column!r} is not among the columns: {text.some(names, 12)}.")
