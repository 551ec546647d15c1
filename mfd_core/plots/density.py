"""More points than a browser can draw, as a picture of their density."""

from typing import Any

import numpy as np
from PIL import Image, ImageColor
from plotly.colors import sample_colorscale

from mfd_core.plots import style
from mfd_core.plots.style import GREY, Colouring


def picture(
    places: np.ndarray, colours: Colouring, lit: np.ndarray, size: tuple[int, int]
) -> dict[str, Any]:
    """A layout image of `size` pixels. Each has the mean colour of its points, or of those that
    are `lit` if any are, and is the more opaque the more there are."""
    low, reach = places.min(axis=0), np.maximum(np.ptp(places, axis=0), 1e-12)
    x, y = np.minimum((places - low) / reach * size, np.subtract(size, 1)).astype(int).T
    pixel, cells = (size[1] - 1 - y) * size[0] + x, size[0] * size[1]
    every, shown = np.bincount(pixel, minlength=cells), np.bincount(pixel[lit], minlength=cells)
    tints = _tints(colours)[lit]
    means = np.column_stack([np.bincount(pixel[lit], part, cells) for part in tints.T])
    means = np.where(shown[:, None], means / np.maximum(shown, 1)[:, None], ImageColor.getrgb(GREY))
    depth = np.minimum(np.log(np.maximum(every, 1)) / np.log(max(np.percentile(every, 99.5), 2)), 1)
    opacity = (every > 0) * (0.55 + 0.45 * depth) * np.where(shown, 255, 70)
    pixels = np.column_stack([means, opacity]).astype(np.uint8).reshape(size[1], size[0], 4)
    box = {"sizey": reach[1], "sizing": "stretch", "layer": "below"}
    x, y = low + reach / 2
    return style.image(style.png_url(Image.fromarray(pixels)), x, y, reach[0], **box)


def _tints(colours: Colouring) -> np.ndarray:
    """(points, 3) red, green and blue."""
    if colours.numbers is None:
        names = [colours.colour(code) for code in range(len(colours.names))]
        return np.array(list(map(ImageColor.getrgb, names)))[colours.codes]
    low, high = colours.extent()
    steps = np.nan_to_num(31 * (colours.numbers - low) / (high - low or 1), nan=32).astype(int)
    names = [*sample_colorscale(style.SCALE, 32), GREY]
    return np.array(list(map(ImageColor.getrgb, names)))[steps]
