"""The exploring component: its script and style, and the `layers` that feed it.

The script's files are modules. They are joined here, so that no build step is needed.
"""

import re
from pathlib import Path

_FOLDER = Path(__file__).parent
_MODULES = "dom", "layers", "paint", "points", "labels", "histograms", "saving", "explorer"


def without_imports(module: str) -> str:
    """For a module that is to stand after `SCRIPT`, or in it."""
    return re.sub(r"(?m)^import .*\n", "", module)


SCRIPT = without_imports("".join((_FOLDER / f"{x}.js").read_text("utf-8") for x in _MODULES))
STYLE = (_FOLDER / "explorer.css").read_text("utf-8")
