"""Vectors for a list of words: from a word2vec or GloVe file, from a model, or at random."""

import contextlib
import gzip
import io
import itertools
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy import special

from mfd_core.errors import InputError
from mfd_core.graphs.node_data import scramble, value_keys
from mfd_core.io.files import Upload
from mfd_core.runtime.extras import install_command

#: The public model that the app offers.
MODEL = "sentence-transformers/all-MiniLM-L6-v2"
#: How the table of token vectors is named in BERT, GPT-2, T5, Llama and Model2Vec checkpoints.
TABLE_NAMES = (
    "word_embeddings.weight",
    "wte.weight",
    "shared.weight",
    "embed_tokens.weight",
    "embeddings",
)


def random_vectors(words: np.ndarray, width: int = 64) -> np.ndarray:
    """Uniformly random unit vectors, each fixed by its word."""
    bits = scramble(value_keys(words)[:, None] ^ scramble(np.arange(width, dtype=np.uint64)))
    vectors = special.ndtri(((bits >> np.uint64(12)) + 0.5) / 2.0**52)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def from_file(source: str | os.PathLike[str] | Upload, words: np.ndarray) -> tuple[np.ndarray, int]:
    """The vectors of lower-case `words`, and how many the file lacks: those are random.

    Read are GloVe's and word2vec's text formats and word2vec's binary one (.bin), also gzipped.
    A word that occurs only with capitals takes its first such entry.
    """
    name = source.name if isinstance(source, Upload) else Path(source).name
    wanted = set(words.tolist())
    found: dict[str, np.ndarray] = {}
    try:
        with (
            io.BytesIO(source.data) if isinstance(source, Upload) else open(source, "rb") as stored,
            gzip.open(stored) if name.endswith(".gz") else stored as file,
        ):
            binary = name.removesuffix(".gz").endswith(".bin")
            for number, (raw, values) in enumerate((_binary if binary else _lines)(file), 1):
                word = raw.decode(errors="replace")
                lower = word.lower()
                if number == 1:
                    first = _vector(values, number)
                if lower in wanted and (word == lower or lower not in found):
                    found[lower] = _vector(values, number)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"Cannot read word vectors from {name}: {error}") from None
    # The unit of the random vectors comes from the file alone, so a word's vector never varies.
    table = random_vectors(words, len(first)) * (np.linalg.norm(first) or 1)
    for i, word in enumerate(words):
        if word in found:
            table[i] = found[word]
    return table, len(words) - len(found)


def _vector(values: Any, number: int) -> np.ndarray:
    try:
        vector = np.array(values, float)
    except ValueError:
        vector = np.array([np.nan])
    if not np.isfinite(vector).all():
        raise ValueError(f"entry {number:,} holds something that is not a finite number.")
    return vector


def _lines(file: Any) -> Iterator[tuple[bytes, Any]]:
    line, start = file.readline(), 1
    if len(line.split()) == 2 and all(part.isdigit() for part in line.split()):
        line, start = file.readline(), 2
    width = len(line.split()) - 1
    if width < 1:
        raise ValueError(f"line {start} is not a word followed by numbers.")
    for number, text in enumerate(itertools.chain([line], file), start):
        parts = text.rsplit(None, width)
        if len(parts) > width:
            yield parts[0], parts[1:]
        elif parts:
            raise ValueError(f"line {number:,} is not a word followed by {width} numbers.")


def _binary(file: Any) -> Iterator[tuple[bytes, Any]]:
    header = file.readline(100).split()
    count, width = map(int, header) if len(header) == 2 and b"".join(header).isdigit() else (0, 0)
    if not count or not 0 < width <= 100_000:
        raise ValueError("the first line does not give the numbers of words and dimensions.")
    for number in range(1, count + 1):
        word = bytearray()
        while (letter := file.read(1)) not in (b" ", b""):
            word += letter
        data = file.read(4 * width)
        if len(data) < 4 * width:
            raise ValueError(f"it ends in entry {number:,} of {count:,}.")
        yield bytes(word).strip(), np.frombuffer(data, "<f4")


def from_model(model: str | os.PathLike[str], words: np.ndarray) -> np.ndarray:
    """For each word, the mean of its tokens' rows in the model's input table. No layer is run."""
    try:
        import huggingface_hub  # noqa: F401  (to name all that is missing at once)
        import ml_dtypes  # noqa: F401  (gives NumPy the bfloat16 that many models are stored in)
        from safetensors import safe_open
        from tokenizers import Tokenizer
    except ImportError:
        raise InputError(f"Models need more packages. Run: {install_command('text')}") from None
    paths = [_model_file(model, name) for name in ("tokenizer.json", "model.safetensors")]
    try:
        tokenizer: Any = Tokenizer.from_file(paths[0])
        # From version 1.0 of the library, only a compiled tokenizer encodes.
        tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        with safe_open(paths[1], "numpy") as tensors:
            names = [name for name in list(tensors.keys()) if name.endswith(TABLE_NAMES)]
            table = tensors.get_tensor(names[0]) if names else None
    except Exception as error:  # Both libraries raise plain exceptions for a bad file.
        raise InputError(f"Cannot read the model {str(model)!r}: {error}") from None
    if table is None or table.ndim != 2 or len(table) < tokenizer.get_vocab_size():
        raise InputError(f"The model {str(model)!r} has no table of vectors for its tokens.")
    vectors = np.zeros((len(words), table.shape[1]))
    for vector, word in zip(vectors, words, strict=True):
        encoding = tokenizer.encode(word, add_special_tokens=False)
        if tokens := list(itertools.compress(encoding.ids, encoding.attention_mask)):
            vector[:] = table[tokens].astype(float).mean(axis=0)
    return vectors


def downloaded_model() -> Path:
    """The folder of `MODEL` on this machine. Nothing is asked of the network."""
    with contextlib.suppress(ImportError):
        from huggingface_hub import try_to_load_from_cache

        if isinstance(path := try_to_load_from_cache(MODEL, "model.safetensors"), str):
            return Path(path).parent
    raise InputError(f"the model {MODEL} is not on this machine. Run a table of text with it once.")


def _model_file(model: str | os.PathLike[str], name: str) -> str:
    if Path(model).is_dir() or not isinstance(model, str):
        if not (Path(model) / name).is_file():
            raise InputError(f"The folder {str(model)!r} has no {name}.")
        return str(Path(model) / name)
    from huggingface_hub import hf_hub_download

    try:
        return hf_hub_download(model, name)
    except Exception as error:  # The hub's errors, and its HTTP client's, share no base.
        raise InputError(f"Cannot get {name} of {model!r} from Hugging Face: {error}") from None
