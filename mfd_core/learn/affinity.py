"""The paper's Gaussian kernel on a distance: exp(−γ D²), with γ = 1 / (5 · mean D)²."""

import numpy as np


def typical_gamma(mean_distance: float) -> float:
    return 1 / (5 * float(mean_distance)) ** 2 if mean_distance > 0 else 1.0


def gaussian(distances: np.ndarray, gamma: float) -> np.ndarray:
    exponent = np.square(distances)
    exponent *= -gamma
    return np.exp(exponent, out=exponent)
