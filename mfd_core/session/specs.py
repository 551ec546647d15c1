"""For the pages: the declared settings and limits that controls are made from."""

from mfd_core.analysis.clustering import N_CLUSTERS, algorithms_for
from mfd_core.analysis.comparison import attribute_changes, beta_changes, rank_changes
from mfd_core.analysis.defaults import FEW, may_use_landmarks, parameters_for
from mfd_core.analysis.lens import EXACT_GRAPHS
from mfd_core.analysis.mapping import KIND, PERPLEXITY
from mfd_core.analysis.node_matching import METHOD as MATCHER
from mfd_core.analysis.prediction.problem import MAX_GRAPHS as MAX_PREDICTED
from mfd_core.analysis.shares import MAX_NODES as MAX_SHARED
from mfd_core.analysis.space import FULL_MATRIX_GRAPHS, LANDMARKS
from mfd_core.analysis.two_graphs import RANKED_AMONG
from mfd_core.analysis.verdict import MAX_GROUP
from mfd_core.datasets.built_in import BUILT_IN
from mfd_core.datasets.word_vectors import MODEL
from mfd_core.method.distances.mfd.alignment import RHO
from mfd_core.method.distances.mfd.models import ALIGNED_NODES
from mfd_core.method.distances.size import BASELINE
from mfd_core.method.registry import GIVEN, TEXT_BASELINES, lookup, offered
from mfd_core.parameters import Parameter
