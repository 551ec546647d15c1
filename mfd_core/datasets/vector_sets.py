"""Sets of vectors and documents as graphs without edges, whose node attributes are the vectors."""

import os
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from mfd_core.datasets.word_vectors import from_file, from_model, random_vectors
from mfd_core.errors import InputError
from mfd_core.graphs.build import from_edges
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io.files import Upload

WORD = re.compile(r"\w+|[^\w\s]")
#: The most numbers in the vectors of one collection of documents: 4 GiB.
MAX_NUMBERS = 2**29


def vector_sets(sets: Iterable[Any], labels: Any = None, names: Any = None) -> GraphSet:
    """Sets of vectors as graphs without edges, for the assignment kernels.

    Parameters:
        sets: Arrays of shape (points, dimensions).
        labels: A class or an amount for each set.
        names: A name for each set.

    Returns:
        One graph a set, whose node attributes are the vectors.

    Example:
        >>> mfd.vector_sets([[[0, 1], [1, 1]], [[2, 0]]]).n_nodes.tolist()
        [2, 1]
    """
    try:
        arrays = [np.asarray(points, float) for points in sets]
    except (TypeError, ValueError) as error:
        raise InputError(f"Expected a list of arrays of numbers: {error}.") from None
    if not arrays:
        raise InputError("There are no sets: the list is empty.")
    for i, points in enumerate(arrays, 1):
        if points.ndim != 2 or not points.size or points.shape[1] != arrays[0].shape[1]:
            raise InputError(
                f"Set {i} has shape {points.shape}. Each set needs at least one point, one point "
                "a row, and as many columns as the other sets."
            )
        if not np.isfinite(points).all():
            raise InputError(f"Set {i} holds a value that is not finite.")
    return from_edges(
        [len(points) for points in arrays],
        [],
        [],
        names=names,
        labels=labels,
        node_attributes=np.concatenate(arrays),
        title="Sets of vectors",
    )


def documents(
    texts: Iterable[str],
    labels: Any = None,
    names: Any = None,
    *,
    vectors: str | os.PathLike[str] | Upload | None = None,
    model: str | os.PathLike[str] | None = None,
) -> GraphSet:
    """Texts as sets of word vectors.

    A word that neither `vectors` nor `model` gives has a random vector, by its spelling alone.

    Parameters:
        texts: A list of strings.
        labels: A class or an amount for each text.
        names: A name for each text.
        vectors: A word2vec or GloVe file.
        model: A folder, or a model to download from Hugging Face, whose token vectors are used.

    Returns:
        One graph a text, with a node for each lower-cased word or punctuation mark.

    Example:
        >>> mfd.documents(["A good film.", "Dull"]).n_nodes.tolist()
        [4, 1]
    """
    if isinstance(texts, str):
        raise InputError("Expected a list of texts, not one string.")
    if vectors is not None and model is not None:
        raise InputError("Give a file of vectors or a model, not both.")
    texts = list(texts)
    if not texts:
        raise InputError("There are no texts: the list is empty.")
    for i, text in enumerate(texts, 1):
        if not isinstance(text, str):
            raise InputError(f"Text {i} is not a string: {text!r:.80}.")
    split = [WORD.findall(text.lower()) or [""] for text in texts]
    places: dict[str, int] = {}
    which = np.array([places.setdefault(word, len(places)) for doc in split for word in doc])
    words = np.array(list(places), object)
    notes = []
    if model is not None:
        table = from_model(model, words)
    elif vectors is not None:
        table, absent = from_file(vectors, words)
        if absent:
            notes.append(f"Words that the file lacks got random vectors: {absent:,}.")
    else:
        table = random_vectors(words)
        notes.append("Words got random vectors, so only equal words are alike.")
    if len(which) * table.shape[1] > MAX_NUMBERS:
        raise InputError(
            f"{len(which):,} words with {table.shape[1]} numbers each need more than 4 GiB. "
            "Use fewer texts or shorter vectors."
        )
    if empty := split.count([""]):
        notes.append(f"Texts without a word, which count as alike: {empty:,}.")
    return from_edges(
        [len(doc) for doc in split],
        [],
        [],
        names=[f"Text {i + 1}" for i in range(len(texts))] if names is None else names,
        labels=labels,
        columns={"text": np.array(texts, object)},
        node_names=words[which],
        node_attributes=table[which],
        notes=notes,
        title="Documents",
    )
