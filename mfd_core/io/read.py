"""Reading graphs from files."""

from typing import Any

from mfd_core.errors import InputError
from mfd_core.graphs.convert import concatenate
from mfd_core.graphs.graphset import GraphSet
from mfd_core.io import tu
from mfd_core.io.files import Gathering
from mfd_core.io.options import Options


def read_graphs(source: Any) -> GraphSet:
    """The TU datasets in a file, a folder or a list of them."""
    with Gathering() as found:
        for item in source if isinstance(source, list | tuple) else [source]:
            found.add(item)
        if found.problems:
            raise InputError(found.problems[0])
        groups, _ = tu.datasets(found.files)
        return concatenate([tu.parse(k.split("/")[-1], v, Options()) for k, v in groups.items()])
