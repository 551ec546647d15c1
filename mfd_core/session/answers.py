"""For the pages: the types of the library's answers, their fixed sentences, and their tables."""

from mfd_core.analysis.audit.finding import Examples, Finding, Severity, clean_in_words, with_names
from mfd_core.analysis.clustering import Clustering, nearest_to_centres
from mfd_core.analysis.comparison import AGREEMENT, Changes
from mfd_core.analysis.levels import Group, Level
from mfd_core.analysis.mapping import Map, Places
from mfd_core.analysis.node_matching import TransportPlan
from mfd_core.analysis.prediction import tables as prediction
from mfd_core.analysis.prediction.results import CrossValidation
from mfd_core.analysis.profiles import Profile
from mfd_core.analysis.query import Answer
from mfd_core.analysis.summary import assignments, confusion_table, matrix_table, with_columns
from mfd_core.analysis.timeline import SHAPE, WHO, Timeline
from mfd_core.analysis.tree import Tree
from mfd_core.analysis.turnover import CAME, LEFT, STAYED, Turnover
from mfd_core.analysis.verdict import Verdict
from mfd_core.analysis.why.contrast import MADE_FROM_THEM
from mfd_core.analysis.why.explanation import Explanation
from mfd_core.analysis.why.substructures import Found
from mfd_core.analysis.why.traits import Trait
from mfd_core.method.kernels.matching import Assignment, NodeMatching
