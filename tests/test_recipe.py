"""Workspaces and links replay seeded steps, which must give the same graphs in every release."""

import mfd_core as mfd
from mfd_core import recipe

TOYS = mfd.builtin_graphs("toy-cycles")


def test_a_sample_is_always_the_same():
    assert list(recipe.apply(TOYS, ["sample", 3]).names) == ["G4", "G5", "G7"]


def test_noisy_copies_are_always_the_same():
    copy = recipe.apply(TOYS, ["noisy", 6, {"count": 2, "rewire": 0.5}]).to_networkx(1)
    assert list(copy.edges) == [(0, 6), (1, 2), (1, 4), (1, 7), (2, 4), (2, 7), (3, 7), (4, 5)]
