"""What all figures share: one palette, text that stays text, and a light way to build them."""

import base64
import html
import io
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import plotly.graph_objects as go

from mfd_core.learn.scores import categories

#: Okabe and Ito's colours, then Paul Tol's; all readable on light and dark backgrounds.
PALETTE = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"),
    *("#999933", "#8866CC", "#44AA99", "#AA4455", "#DDCC77", "#997755"),
)
#: For classes and columns, so that no class looks like a cluster.
CLASS_PALETTE = (
    *("#7B4FC9", "#2BA8A0", "#E0527A", "#8FAE1B", "#A9693B", "#3F6FE0"),
    *("#C9A227", "#C257C9", "#4C9A4C", "#E8795A", "#6FA8C9", "#8C8C5A"),
)
#: Colour numbers from here on are those of `CLASS_PALETTE`.
CLASSES = 100 * len(PALETTE)
GREY, FADED = "#8A8F98", "rgba(138,143,152,0.25)"
#: The colour of a negative edge.
HOSTILE = "#C0392B"
NEAR, FAR = "#D55E00", "#0072B2"
#: Behind a match of a pattern.
MARK = "#FFB84D"
SCALE = "Viridis"
#: For values on both sides of 0.
DIVERGING = [[0, FAR], [0.5, "#E4E6E9"], [1, NEAR]]
HIDDEN_AXIS = {"visible": False}
#: The layout of a figure too small for a whole toolbar, which would cover its words.
STILL: dict[str, Any] = {
    "modebar": {"remove": ["zoom", "pan", "select", "lasso", "resetscale"]},
    "dragmode": False,
}
#: Above this many points a scatter plot is drawn with WebGL.
WEBGL_POINTS = 600
#: An amount that stands as a word of its own. Digits alone may be an identifier.
_NUMBER = re.compile(
    r"(?<!\S)-?(\d{1,3}(,\d{3})+(\.\d+)?|\d+\.\d+(e[-+]\d+|[kMG])?|\d+(e[-+]\d+|[kMG]))(?!\S)"
)
_UNITS = (1e9, "G"), (1e6, "M"), (1e3, "k")


def text(value: Any, longest: int = 80) -> str:
    """A user's text, shortened, in a form that Plotly will not read as markup."""
    return html.escape(_shortened(str(value), longest), quote=False)


def _shortened(words: str, longest: int) -> str:
    """In the middle, but never within a number: that is rounded, or left out whole."""
    if len(words) > longest:
        words = _NUMBER.sub(_rounded, words)
    if len(words) <= longest or _NUMBER.fullmatch(words):
        return words
    stop, start = longest - 6, len(words) - 5
    for number in _NUMBER.finditer(words):
        stop = number.start() if number.start() < stop < number.end() else stop
        start = number.end() if number.start() < start < number.end() else start
    return f"{words[:stop]}…{words[start:]}"


def _rounded(number: re.Match[str]) -> str:
    if number[0][-1] in "kMG":
        return number[0]
    value = float(f"{float(number[0].replace(',', '')):.3g}")
    size, mark = next((unit for unit in _UNITS if abs(value) >= unit[0]), (1, ""))
    return min(
        number[0], f"{value:g}" if abs(value) >= 1e12 else f"{value / size:g}{mark}", key=len
    )


def telling(names: Any, longest: int, every: int = 1) -> list[str]:
    """`text` of each name, or of one in `every`. Names that this would make alike show the stretch
    in which they first differ, or else all are numbered, as among all the names."""
    given = [str(name) for name in names]
    whole = given[::every]
    short = {name: _shortened(name, longest) for name in whole}
    for _ in range(3):
        twins = defaultdict(list)
        for name, shown in short.items():
            twins[shown].append(name)
        if len(twins) == len(short):
            return [html.escape(short[name], quote=False) for name in whole]
        for alike in (each for each in twins.values() if len(each) > 1):
            short |= {name: _around(name, _alike(alike), longest) for name in alike}
    numbers = {name: i for i, name in enumerate(dict.fromkeys(given), 1)}
    return [f"{numbers[name]}: {text(name[: longest - 4])}…" for name in whole]


def _around(name: str, place: int, longest: int) -> str:
    """As much of the name as fits, with the letter at `place` near the middle."""
    start = max(0, min(place - (longest - 2) // 2, len(name) - longest + 1))
    rest = "…" + name[start:] if start else name
    return rest if len(rest) <= longest else rest[: longest - 1] + "…"


def _alike(names: list[str]) -> int:
    """How many first letters all names share."""
    differ = [len(set(letters)) > 1 for letters in zip(*names, strict=False)]
    return [*differ, True].index(True)


def colour(i: int) -> str:
    return (PALETTE if i < CLASSES else CLASS_PALETTE)[i % len(PALETTE)]


def figure(traces: list[dict[str, Any]], height: int, **layout: Any) -> go.Figure:
    """A figure from plain dictionaries. Plotly's validation would cost more than most analyses."""
    base = {
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 40 if "title" in layout else 10, "b": 10},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "maxheight": 0.7},
        "hovermode": "closest",
    }
    if "title" in layout:
        layout["title"] = {"text": layout["title"], "font": {"size": 15}, "x": 0, "xref": "paper"}
        layout["title"] |= {"y": 1, "yanchor": "top", "pad": {"t": 8}}
    return go.Figure({"data": traces, "layout": base | layout}, _validate=False)


def axis(title: str, **more: Any) -> dict[str, Any]:
    return {"title": {"text": title, "standoff": 6}, "automargin": True, "zeroline": False, **more}


def percent_range(values: Any) -> list[float]:
    """For an axis on which no tick may pass 100, as Plotly's would if all values were 100."""
    known = np.clip(np.asarray(values, float)[np.isfinite(values)], None, 100)
    low, high = (known.min(), known.max()) if len(known) else (0, 100)
    low = min(low, max(high - 5, 0))
    high = max(high, low + 5)
    return [low - 0.04 * (high - low), high + 0.04 * (high - low)]


def note(words: str) -> dict[str, Any]:
    """An annotation in the corner, for what the reader must know about the plot."""
    place = {"xref": "paper", "yref": "paper", "x": 1, "y": 0, "xanchor": "right"}
    return {"text": words, "showarrow": False, "font": {"size": 11, "color": GREY}, **place}


def image(source: str, x: float, y: float, size: float, **more: Any) -> dict[str, Any]:
    place = {"xref": "x", "yref": "y", "xanchor": "center", "yanchor": "middle"}
    return {"source": source, "x": x, "y": y, "sizex": size, "sizey": size, **place, **more}


def data_url(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def png_url(picture: Any) -> str:
    stream = io.BytesIO()
    picture.save(stream, "png", compress_level=3)
    return data_url("png", stream.getvalue())


def player(labels: list[str], prefix: str, glide: bool) -> dict[str, Any]:
    """The layout of a slider and of buttons that play and pause the frames with these names."""

    def play(frames: Any, duration: int) -> list[Any]:
        timing = {"frame": {"duration": duration, "redraw": not glide}, "mode": "immediate"}
        return [frames, timing | {"transition": {"duration": 0.8 * duration if glide else 0}}]

    stops = [{"label": name, "method": "animate", "args": play([name], 200)} for name in labels]
    slider = {
        "steps": stops,
        "x": 0,
        "len": 1,
        "y": 0,
        "pad": {"l": 125, "t": 22},
        "ticklen": 0,
        "minorticklen": 0,
    }
    slider |= {"font": {"color": "rgba(0,0,0,0)", "size": 1}}
    slider |= {"currentvalue": {"prefix": prefix, "font": {"color": GREY, "size": 14}}}
    buttons = [
        {"label": "▶ Play", "method": "animate", "args": play(None, 450)},
        {"label": "Pause", "method": "animate", "args": play([None], 0)},
    ]
    menu = {"type": "buttons", "direction": "right", "buttons": buttons, "showactive": False}
    menu |= {"x": 0, "xanchor": "left", "y": 0, "yanchor": "top", "pad": {"t": 36}}
    return {
        "sliders": [slider],
        "updatemenus": [menu | {"bgcolor": "#FFFFFF", "font": {"color": "#222222"}}],
    }


@dataclass(frozen=True)
class Colouring:
    """Colours for items: by group, with `codes` into `names`, or by `numbers` on a scale."""

    title: str
    codes: np.ndarray
    names: tuple[str, ...]
    numbers: np.ndarray | None = None
    #: The colour number of code 0.
    first: int = CLASSES

    def colour(self, code: int) -> str:
        return colour(self.first + code)

    @classmethod
    def of(cls, values: Any, title: str = "", universe: Any = None) -> "Colouring":
        """Many distinct numbers get a scale. Groups are numbered within `universe`, if given, so
        that a class keeps its colour in any subset."""
        values = np.asarray(values)
        names, codes = categories(
            values if universe is None else np.concatenate([universe, values])
        )
        codes = codes[len(codes) - len(values) :]
        fractional = values.dtype.kind == "f" and bool((np.nan_to_num(values) % 1).any())
        if values.dtype.kind in "iuf" and (len(names) > len(PALETTE) or fractional):
            return cls(title, np.zeros(len(values), int), ("",), values.astype(float))
        if len(names) > 3 * len(PALETTE):
            common = np.sort(np.argsort(-np.bincount(codes), kind="stable")[: len(PALETTE) - 1])
            codes = np.where(np.isin(codes, common), np.searchsorted(common, codes), len(common))
            names = np.array([*names[common], "others"], object)
        return cls(title, codes, tuple("none" if name is None else str(name) for name in names))

    @classmethod
    def of_clusters(cls, labels: np.ndarray, names: Any = None) -> "Colouring":
        names = names or (f"Cluster {k + 1}" for k in range(labels.max() + 1))
        return cls("cluster", labels, tuple(names), first=0)

    def of_some(self, chosen: np.ndarray) -> "Colouring":
        numbers = None if self.numbers is None else self.numbers[chosen]
        return replace(self, codes=self.codes[chosen], numbers=numbers)

    def extent(self) -> tuple[float, float]:
        """The ends of the scale, which are those of all the items whatever is selected."""
        assert self.numbers is not None
        known = self.numbers[np.isfinite(self.numbers)]
        return (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)

    def numbered(self) -> np.ndarray:
        """Each item's number for `colour`."""
        return self.first + self.codes
