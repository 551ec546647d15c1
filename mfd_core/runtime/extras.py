"""What to tell someone who lacks an optional package."""

import importlib.util
import os
import shlex
import subprocess
import sys

#: The packages of each extra in pyproject.toml.
EXTRAS = {
    "molecules": ("rdkit",),
    "dask": ("distributed",),
    "text": ("tokenizers", "safetensors", "huggingface_hub", "ml_dtypes"),
}


def install_command(extra: str) -> str:
    """A command that installs the extra for the running interpreter, from any folder."""
    quoted = subprocess.list2cmdline if os.name == "nt" else shlex.join
    command = quoted([sys.executable, "-m", "pip", "install", *EXTRAS[extra]])
    if importlib.util.find_spec("pip") is None:
        return f"{quoted([sys.executable, '-m', 'ensurepip'])} && {command}"
    return command


def command_in(message: str) -> str | None:
    """The `install_command` that a message gives, if any."""
    if " -m pip install " not in message:
        return None
    return next((command for command in map(install_command, EXTRAS) if command in message), None)
