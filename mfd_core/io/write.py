"""Writing graphs, so that they read back equal."""

import io
import os
import re
from pathlib import Path
from typing import Any

from mfd_core.errors import InputError
from mfd_core.graphs.convert import to_graphset
from mfd_core.io.formats import graphml, tu
from mfd_core.runtime import writing

#: Each format's extension.
FORMATS = {"tu": ".zip", "graphml": ".graphml"}


def write_graphs(graphs: Any, path: str | os.PathLike[str], format: str | None = None) -> None:
    """Write graphs to one file, which reads back equal.

    Parameters:
        graphs: A collection, or what `as_graphs` takes.
        path: Where to write.
        format: "tu" or "graphml". By default the extension says which: .zip or .graphml.

    Returns:
        None.

    Example:
        >>> mfd.write_graphs(graphs, "families.zip")
        >>> len(mfd.read_graphs("families.zip"))
        120
    """
    path = Path(path).expanduser()
    format = format or {suffix: name for name, suffix in FORMATS.items()}.get(path.suffix.lower())
    if format is None:
        raise InputError(f"{path.name}: end the name in .zip or .graphml, or give format=.")
    writing.write(path, to_bytes(graphs, format, name=path.stem))


def to_bytes(graphs: Any, format: str, *, name: str | None = None) -> bytes:
    """The file's content. A TU dataset's files are called `name`, by default after the title."""
    if format not in FORMATS:
        raise InputError(f"format must be one of {', '.join(map(repr, FORMATS))}, not {format!r}.")
    graphs = to_graphset(graphs)
    if not len(graphs):
        raise InputError("There are no graphs to write.")
    stream = io.BytesIO()
    if format == "tu":
        tu.write(graphs, stream, safe_name(name or graphs.title))
    else:
        graphml.write(graphs, stream)
    return stream.getvalue()


def safe_name(title: str) -> str:
    """A title as a file name that every system accepts."""
    return re.sub(r"[^A-Za-z0-9-]+", "_", title).strip("_-")[:60] or "graphs"
