"""What the measuring commands share: the datasets, timing, tables, and rewriting a doc in place."""

import functools
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import mfd_core as mfd
from mfd_core.runtime import cache, writing

DOCS = Path(__file__).resolve().parents[1] / "docs"


def data_dir() -> Path:
    if not os.environ.get("MFD_DATA_DIR"):
        sys.exit("Set MFD_DATA_DIR to the folder of datasets; see docs/development.md.")
    return Path(os.environ["MFD_DATA_DIR"])


@functools.cache
def dataset(name: str) -> Any:
    return mfd.read_graphs(data_dir() / "tu" / f"{name}.zip")


def timed(call: Callable[[], Any], repeats: int = 1, clear: bool = True) -> tuple[float, Any]:
    """The least wall time of some runs, each with an empty cache, and the last result."""
    times = []
    for _ in range(repeats):
        if clear:
            cache.clear()
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    return min(times), result


def in_new_process(script: str, *arguments: object) -> Any:
    """What a script prints as JSON. A process of its own gives it its own peak of memory."""
    line = [sys.executable, "-c", script, *map(str, arguments)]
    return json.loads(subprocess.check_output(line, cwd=DOCS.parent))


def seconds(value: float) -> str:
    return (
        f"{value * 1000:.3g} ms"
        if value < 1
        else f"{value:.3g} s"
        if value < 100
        else f"{value:,.0f} s"
    )


def multiple(ratio: float) -> str:
    return f"**{ratio:,.0f}×**" if ratio >= 20 else f"**{ratio:.1f}×**"


def spread(values: np.ndarray, digits: int = 1) -> str:
    return f"{values.mean():.{digits}f} ± {values.std():.{digits}f}"


def listed(settings: dict[str, Any]) -> str:
    return ", ".join(f"`{name}={value!r}`" for name, value in settings.items())


def table(head: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def section(title: str, *paragraphs: str) -> str:
    return "\n\n".join([f"## {title}", *paragraphs])


def rewrite(file_name: str, head: str, sections: Mapping[str, Callable[[], str]]) -> None:
    """Measure the sections named on the command line, or all, and put them into the doc."""
    wanted = sys.argv[1:] or list(sections)
    if unknown := set(wanted) - set(sections):
        sys.exit(f"There is no section {unknown.pop()!r}. The sections are: {', '.join(sections)}.")
    path = DOCS / file_name
    for name in wanted:
        print(text := sections[name](), end="\n\n", flush=True)
        parts = re.split(r"<!-- (\S+) -->", path.read_text("utf-8") if path.exists() else "")
        texts = dict(zip(parts[1::2], parts[2::2], strict=True)) | {name: text}
        kept = [f"<!-- {key} -->\n{texts[key].strip()}" for key in sections if key in texts]
        writing.write(path, ("\n\n".join([head.strip(), *kept]) + "\n").encode())
