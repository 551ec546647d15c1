"""Reading and writing graphs: one module a format, and the detection that picks among them."""

from mfd_core.io.files import Upload
from mfd_core.io.options import Options

__all__ = ["Options", "Upload"]
