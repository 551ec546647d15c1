"""A set of graphs: found by name, and as short text for URLs and workspaces."""

import base64
import binascii
import zlib
from typing import Any

import numpy as np
import pandas as pd


def pack(chosen: Any) -> str:
    """A few graph numbers as "3.1.4", in their order; many as a compressed bit mask."""
    chosen = np.asarray(chosen, int)
    if len(chosen) <= 40:
        return ".".join(map(str, chosen))
    mask = np.packbits(np.bincount(chosen) > 0)
    return "z" + base64.urlsafe_b64encode(zlib.compress(mask.tobytes())).decode()


def unpack(text: str, n: int) -> np.ndarray:
    """The numbers below `n` in what `pack` wrote; none if it is anything else."""
    try:
        if not text.startswith("z"):
            numbers = dict.fromkeys(int(part) for part in text.split("."))
            return np.array([number for number in numbers if 0 <= number < n], int)
        mask = zlib.decompressobj().decompress(base64.urlsafe_b64decode(text[1:]), n // 8 + 1)
    except (ValueError, zlib.error, binascii.Error):
        return np.empty(0, int)
    return np.flatnonzero(np.unpackbits(np.frombuffer(mask, np.uint8))[:n])


def by_name(names: np.ndarray, wanted: str) -> np.ndarray:
    """The graphs of that name in any letter case, or else all whose names contain it."""
    if not wanted:
        return np.empty(0, int)
    folded, wanted = pd.Series(names).astype(str).str.casefold(), wanted.casefold()
    exact = folded == wanted
    return np.flatnonzero(exact if exact.any() else folded.str.contains(wanted, regex=False))


def as_mask(chosen: np.ndarray, n: int) -> np.ndarray:
    return np.bincount(chosen, minlength=n) > 0


def bits_of(chosen: np.ndarray, n: int) -> str:
    """As the exploring component takes a set: a bit for each graph, in Base64."""
    return base64.b64encode(np.packbits(as_mask(chosen, n)).tobytes()).decode()
