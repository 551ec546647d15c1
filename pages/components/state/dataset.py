"""The session's data and selection, as functions for the pages."""

import numpy as np

from mfd_core import Study
from mfd_core.session.keeper import Keeper
from mfd_core.session.state import Session
from mfd_core.session.view import PENDING, View, without_shelf
from pages.components.state.view import bound, everything

__all__ = ["PENDING", "without_shelf"]
opened, has_graphs = bound(Session.opened), bound(Session.has_graphs)
source_name, entry = bound(Keeper.source_name, "keeper"), bound(Keeper.entry, "keeper")
select, filters_in_force = bound(View.select, "view"), bound(View.filters_in_force, "view")
narrow, widen = bound(View.narrow, "view"), bound(View.widen, "view")


def selected(study: Study) -> np.ndarray:
    """The positions of the selected graphs; empty if nothing is selected."""
    return everything().selected(len(study.graphs))
