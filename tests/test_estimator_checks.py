"""scikit-learn's own checks. They feed in rows of numbers, so each row stands for a graph."""

import numpy as np
import pytest
from sklearn.utils import estimator_checks

import mfd_core as mfd
from mfd_core.graphs import convert

pytestmark = pytest.mark.filterwarnings("ignore::mfd_core.errors.Caveat")
#: The checks that are left out are about arrays: their types, gaps and numbers of columns.
FOR_ALL = """estimator_cloneable estimator_repr estimator_tags_renamed valid_tag_types mixin_order
    no_attributes_set_in_init parameters_default_constructible get_params_invariance set_params
    do_not_raise_errors_in_init_or_set_params dont_overwrite_parameters estimators_overwrite_params
    estimators_fit_returns_self estimators_unfitted fit_check_is_fitted fit_score_takes_y
    fit_idempotent dict_unchanged estimators_pickle pipeline_consistency readonly_memmap_input
    methods_sample_order_invariance methods_subset_invariance fit2d_1sample fit2d_1feature"""
FOR_TRANSFORMERS = "transformer_general transformers_unfitted"
CASES = [
    (mfd.GraphEmbedding(), FOR_TRANSFORMERS),
    (mfd.GraphKernel(), FOR_TRANSFORMERS),
    (mfd.GraphKernel("probe-mmfd"), FOR_TRANSFORMERS),
    (mfd.GraphClustering(), "clustering"),
]


@pytest.fixture(autouse=True)
def _rows_as_graphs(monkeypatch):
    """A row becomes one node, with the row as its attributes."""

    def to_graphset(rows):
        return rows if isinstance(rows, mfd.GraphSet) else mfd.vector_sets(np.array(rows)[:, None])

    monkeypatch.setattr(convert, "to_graphset", to_graphset)


@pytest.mark.parametrize(
    ("estimator", "check"),
    [(estimator, check) for estimator, own in CASES for check in f"{FOR_ALL} {own}".split()],
    ids=str,
)
def test_scikit_learns_check(estimator, check):
    getattr(estimator_checks, f"check_{check}")(type(estimator).__name__, estimator)
