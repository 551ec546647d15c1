"""A molecule is one graph in every format, and adding hydrogens undoes no earlier step."""

import networkx as nx
import numpy as np
import pytest

import mfd_core as mfd

TABLE = b"smiles\nC=CC#N\nc1cc[nH]c1\n[Cl-].C[NH3+]\nOC(=O)C.O\n"


def same(first, second):
    match = {"node_match": dict.__eq__, "edge_match": dict.__eq__}
    pairs = ((first.to_networkx(i), second.to_networkx(i)) for i in range(len(first)))
    return all(nx.is_isomorphic(a, b, **match) for a, b in pairs)


@pytest.fixture(params=["smiles", "sdf"])
def molecules(request):
    if request.param == "smiles":
        return mfd.read_graphs(mfd.Upload("m.csv", TABLE))
    return mfd.read_graphs(request.getfixturevalue("data_dir") / "formats" / "cdk2.sdf")


@pytest.mark.parametrize("step", ["bond_orders", "largest_component"])
def test_the_order_of_steps_does_not_matter(molecules, step):
    together = mfd.prepare(molecules, hydrogens="add", **{step: True})
    for start in molecules, mfd.prepare(molecules, hydrogens="remove"):
        after = mfd.prepare(mfd.prepare(start, **{step: True}), hydrogens="add")
        assert same(after, together) and same(mfd.prepare(after, hydrogens="add"), together)


def test_rescaled_weights_stay_and_the_note_says_what_new_bonds_weigh():
    graphs = mfd.read_graphs(mfd.Upload("m.csv", b"smiles\nC=CC#N\nCO"))[0]
    graphs = mfd.prepare(mfd.prepare(graphs, bond_orders=True, normalize="max"), hydrogens="add")
    assert sorted(graphs.weights)[::2] == pytest.approx([1 / 3, 2 / 3, 1, 1, 1, 1])
    assert graphs.notes[-1] == "Hydrogens added: 3. Their bonds weigh 1."


def from_own_smiles(graphs):
    return mfd.read_graphs(mfd.Upload("m.smi", "\n".join(graphs.columns["smiles"]).encode()))


@pytest.mark.parametrize(
    ("smiles", "atoms"),
    [
        ("O=C(O)c1cc[nH]c1", 8),
        ("[2H]C([H])([H])O", 2),
        ("[H]/N=C(/C)N", 4),
        ("C[C@H](N)[N+](=O)[O-]", 6),
        ("[H+].[Cl-].CN", 4),
        ("[H][H]", 2),
    ],
)
def test_a_molecule_is_the_same_graph_in_every_format(smiles, atoms):
    chem = pytest.importorskip("rdkit.Chem")
    plain = chem.MolFromSmiles(smiles)
    full, kekule = chem.AddHs(plain), chem.Mol(plain)
    chem.Kekulize(kekule, clearAromaticFlags=True)
    files = {
        "m.smi": smiles,
        "explicit.smi": chem.MolToSmiles(full, allHsExplicit=True),
        "kekule.csv": f"smiles\n{chem.MolToSmiles(kekule, kekuleSmiles=True)}",
        "m.mol": chem.MolToMolBlock(plain),
        "m.sdf": chem.MolToMolBlock(full) + "$$$$\n",
        "v3000.mol": chem.MolToV3KMolBlock(full),
    }
    first, *others = (mfd.read_graphs(mfd.Upload(k, text.encode())) for k, text in files.items())
    assert first.n_nodes.tolist() == [atoms]
    for other in *others, *map(mfd.as_graphs, (plain, full, kekule)):
        assert same(first, other)


@pytest.mark.parametrize("method", ["tanimoto", "probe-mmfd", "mmfd"])
def test_an_sd_file_lies_at_zero_from_its_own_smiles(data_dir, method):
    graphs = mfd.read_graphs(data_dir / "formats" / "cdk2.sdf")
    assert "Hydrogens left out, as most formats do not list them: 816." in graphs.notes
    distances = mfd.pairwise_distances([graphs, from_own_smiles(graphs)], method=method)
    assert np.diagonal(distances, 47) == pytest.approx(np.zeros(47), abs=1e-6)


@pytest.mark.slow
def test_ogb_codes_give_the_graphs_of_their_smiles(data_dir):
    graphs = mfd.read_graphs(data_dir / "ogb" / "ogbg_molbbbp")
    again = from_own_smiles(graphs)
    assert np.array_equal(graphs.n_nodes, again.n_nodes)
    assert np.array_equal(graphs.n_edges, again.n_edges)


def test_a_workspace_that_holds_hydrogens_keeps_them_and_its_steps(tmp_path):
    graphs = mfd.prepare(mfd.read_graphs(mfd.Upload("m.smi", b"CO\nCCN")), hydrogens="add")
    for step, sizes in ("keep", [6, 10]), ("remove", [2, 3]), ("add", [6, 10]):
        mfd.Study(graphs, steps=[["prepare", {"hydrogens": step}]]).save(tmp_path / "w.mfdw")
        study = mfd.Study.open(tmp_path / "w.mfdw")
        assert study.graphs.n_nodes.tolist() == sizes
        nearest = study.neighbours(from_own_smiles(graphs)[1]).iloc[0]
        assert nearest["position"] == 1 and nearest["distance"] < 1e-6
