"""For the pages: what can be told of graphs without a method, which decides what a page offers."""

from mfd_core.analysis.bounds import bounded_pair
from mfd_core.analysis.defaults import carries_data
from mfd_core.analysis.distributions import binned_columns
from mfd_core.analysis.groups import named_groups, opponents
from mfd_core.analysis.overview import overview, totals, useful_steps
from mfd_core.analysis.prediction.folds import group_columns, groups_in, time_columns
from mfd_core.analysis.prediction.folds import in_words as prediction_in_words
from mfd_core.analysis.query import lacking, without_lacking
from mfd_core.analysis.timeline import ordered_columns
from mfd_core.analysis.why.places import have_places
from mfd_core.datasets.text_tables import label_column, text_column, texts_of
from mfd_core.graphs import cuts, windows
from mfd_core.graphs.columns import (
    has_classes,
    label_in_words,
    label_word,
    outcomes,
    shown,
    split_column,
)
from mfd_core.graphs.convert import concatenate
from mfd_core.graphs.direction import other_notes
from mfd_core.graphs.hydrogens import are_molecules
from mfd_core.graphs.neighbourhoods import are_egos
from mfd_core.graphs.patterns.search import Wanted
from mfd_core.graphs.statistics import column_names
from mfd_core.graphs.times import DayOrMonth
from mfd_core.runtime.sampling import sample
