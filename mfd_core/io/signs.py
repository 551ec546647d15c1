"""The signs of edges, as numbers, as + and −, or in words."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from mfd_core.io import text
from mfd_core.io.columns import key

_POSITIVE = re.compile(
    r"\+|plus|pos(itive)?|friend(s|ly|ship)?|all(y|ies|ied|iance)|trusts?|likes?|support(s|ive)?"
    r"|cooperat(ion|ive)|agree(s|ment)?|(activat|stimulat|excit)(es?|ion|ation|ing|or|ory|atory)"
)
_NEGATIVE = re.compile(
    r"[-−–—]|minus|neg(ative)?|enem(y|ies)|enmity|foes?|rival(s|ry)?|hostil(e|ity)|distrusts?"
    r"|dislikes?|oppos(es?|ition)|conflict|dispute|disagree(s|ment)?"
    r"|(inhibit|repress)(s|es|ion|ing|or|ory)?"
)
MISSING = "Edges without a sign, taken as positive"
NO_SIGN = 'is not a sign, such as +, −, 1, -1, "positive" or "negative".'


def of_word(value: Any) -> float | None:
    word = str(value).strip().casefold().removesuffix(".")
    return 1.0 if _POSITIVE.fullmatch(word) else -1.0 if _NEGATIVE.fullmatch(word) else None


def of(value: Any) -> float:
    """A number stands for itself, and an empty cell for +. NaN if it is no sign."""
    word = str(value).strip().casefold()
    number = text.number(word.replace("−", "-").replace(",", "."))
    if number is None:
        return of_word(word) or {"": 1.0, "neutral": 0.0}.get(word, np.nan)
    return number


def are_in(name: str, values: Iterable[Any]) -> bool:
    """Whether a column with these distinct values holds signs: by its name, or by its words."""
    values = [value for value in values if value != ""]
    if re.fullmatch(r"(edge|link|tie)?(signs?|polarity|sentiment)", key(name)):
        return any(np.isfinite(of(value)) for value in values)
    return set(map(of_word, values)) == {-1, 1}


def applied(signs: np.ndarray, weights: Any, sized: bool) -> np.ndarray:
    """The weights with these signs. Without weights, signs that are `sized` keep their size."""
    if weights is None:
        return signs if sized else np.sign(signs)
    return np.abs(weights) * np.sign(signs)
