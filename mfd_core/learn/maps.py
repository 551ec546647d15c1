"""Two-dimensional maps of a distance, and how well they keep neighbours."""

import numpy as np

from mfd_core.learn.neighbours import nearest
from mfd_core.runtime.work import checkpoint


def flatten(points: np.ndarray, guides: np.ndarray) -> np.ndarray:
    """The two principal axes of `points`, which is classical MDS of their distances.

    Each axis is signed to rise with its column of `guides`, so nearby settings do not mirror it.
    """
    centred = points - points.mean(axis=0)
    checkpoint()
    flat = centred @ np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
    flat = np.pad(flat, ((0, 0), (0, 2 - flat.shape[1])))
    return flat * np.where((flat * (guides - guides.mean(axis=0))).sum(axis=0) < 0, -1, 1)


def place(columns: np.ndarray, distances: np.ndarray, layout: np.ndarray) -> np.ndarray:
    """Places for new items, among their nearest mapped ones; an exact match takes its place."""
    weights = (distances[:, :1] + 1e-150) ** 2 / (distances + 1e-150) ** 2
    return (weights[:, :, None] * layout[columns]).sum(axis=1) / weights.sum(axis=1)[:, None]


def nearest_on(layout: np.ndarray, own: np.ndarray, k: int) -> np.ndarray:
    """For items `own`, their `k` nearest others on the map."""
    from scipy.spatial import KDTree

    found = KDTree(layout).query(layout[own], k + 1)[1]
    return np.take_along_axis(found, np.argsort(found == own[:, None], axis=1, kind="stable"), 1)[
        :, :k
    ]


def preservation(distances: np.ndarray, own: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """For items `own`, the share of those `seen` nearest on the map that truly are.

    `distances` has their rows of the true matrix. An item as near as the last true one counts.
    """
    true = distances.copy()
    true[np.arange(len(own)), own] = np.inf
    reach = nearest(true, seen.shape[1])[1][:, -1:] * (1 + 1e-9)
    return (np.take_along_axis(true, seen, 1) <= reach).mean(axis=1)
