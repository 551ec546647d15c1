"""For the pages: reading what can be read of uploads and drawings, and writing downloads."""

from mfd_core.datasets import sketch
from mfd_core.datasets.sketch import Sketch
from mfd_core.io.export import table_csv
from mfd_core.io.options import KINDS, ROLES_IN, SERIES_KINDS, SIDE_KINDS
from mfd_core.io.report import FileReport, Offer, Report
from mfd_core.io.write import safe_name, to_bytes
