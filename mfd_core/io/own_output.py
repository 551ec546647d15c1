"""How the command's outputs are known again, when they lie in a folder of graphs."""

import re
from pathlib import Path

#: This follows the array in a .npy file, where NumPy does not look.
NPY_MARK = b"\nwritten by mfd-explorer\n"
REPORT_MARK = b"<!doctype html><!-- written by mfd-explorer -->"
#: The three tables, each after its byte-order mark: clusters, coordinates and distances.
_CSV = re.compile(
    rb"\xef\xbb\xbf(name,cluster,(class,)?nodes,edges\r\n|name(,x\d+)+\r\n"
    rb'|graph,("[^\r]*?"|[^,\r]*)(,[^\r]*)?\r\n\4,0\.0[,\r])'
)


def is_own_output(data: bytes) -> bool:
    return data.endswith(NPY_MARK) or data.startswith(REPORT_MARK) or bool(_CSV.match(data))


def lies_at(path: Path) -> bool:
    """The same for a file, of which only the two ends are read."""
    with path.open("rb") as file:
        start = file.read(2**24)
        file.seek(max(0, path.stat().st_size - len(NPY_MARK)))
        return is_own_output(start + file.read())
