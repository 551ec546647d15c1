"""Time series of regions become networks of correlations."""

import io
import re

import numpy as np
import pandas as pd
import pytest

import mfd_core as mfd

REGIONS = ["V1", "V2", "M1", "S1", "A1", "PFC"]


def series(times, seed=0):
    random = np.random.default_rng(seed)
    return (random.normal(size=(times, 6)) + random.normal(size=(times, 1))).round(4)


def uploads(tables, name="sub-{}.csv", **options):
    written = (
        pd.DataFrame(x).to_csv(**{"index": False, "header": False} | options) for x in tables
    )
    return [mfd.Upload(f"all/{name.format(i)}", text.encode()) for i, text in enumerate(written)]


def assert_correlations(graphs, tables):
    for i, table in enumerate(tables):
        assert np.allclose(graphs.adjacency(i).toarray() + np.eye(6), np.corrcoef(table.T))


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("lengths", [(40, 40, 40), (11, 12, 6, 13)])
def test_a_file_a_subject_either_way_round(turned, lengths):
    tables = [series(times, seed) for seed, times in enumerate(lengths)]
    assert_correlations(mfd.read_graphs(uploads([x.T if turned else x for x in tables])), tables)


def test_names_tell_which_way_round_and_a_column_of_times_is_no_region():
    table = pd.DataFrame(series(30), 2.5 * np.arange(30), REGIONS).rename_axis("time")
    name = "timeseries.csv"
    across = uploads([table], name, header=True, index=True)
    for files in across, uploads([table.T], name, index=True):
        graphs = mfd.read_graphs(files)
        assert graphs.node_names.tolist() == REGIONS
        assert_correlations(graphs, [table.to_numpy()])


def test_a_lone_table_of_noise_is_asked_about():
    with pytest.raises(mfd.InputError, match=r'may be time series\. Set kind="time-series"'):
        mfd.read_graphs(uploads([series(40)]))
    assert mfd.read_graphs(uploads([series(40)]), kind="time-series-by-row").n_nodes[0] == 40


def test_partial_correlation_and_fishers_z():
    chain = np.random.default_rng(0).normal(size=(2000, 6)).cumsum(axis=1)
    files = uploads([chain], "rois.csv")
    plain, partial, z = (
        mfd.read_graphs(files, **given).adjacency(0).toarray()
        for given in ({}, {"correlation": "partial"}, {"fisher_z": True})
    )
    assert plain[0, 2] > 0.5 and abs(partial[0, 2]) < 0.07 and partial[0, 1] > 0.4
    assert np.allclose(z, np.arctanh(plain))


def test_a_flat_region_and_a_censored_time():
    table = series(40)
    table[:, 2], table[7] = 0, np.nan
    graphs = mfd.read_graphs(uploads([table], "rois.csv", na_rep="n/a"))
    assert np.diff(graphs.indptr).tolist() == [4, 4, 0, 4, 4, 4]
    assert "Times with a missing value, left out: 1." in graphs.notes


def test_confounds_are_no_subject_and_arrays_are_read_too():
    tables = [series(40, seed) for seed in range(3)]
    confounds = uploads(tables, "sub-{}_desc-confounds_timeseries.csv")
    graphs = mfd.read_graphs(uploads(tables, "sub-{}_timeseries.csv") + confounds)
    assert len(graphs) == 3 and "confounds_timeseries.csv and 2 like it" in graphs.notes[-1]
    np.save(saved := io.BytesIO(), tables[0].T)
    assert_correlations(mfd.read_graphs(mfd.Upload("timeseries.npy", saved.getvalue())), tables[:1])


def test_the_real_series(data_dir):
    graphs = mfd.read_graphs(data_dir / "brains" / "time_series.zip")
    assert graphs.n_nodes.tolist() == [116] * 30 and set(graphs.labels) == {"ADHD", "Control"}
    assert graphs.adjacency(0)[0, 1] == pytest.approx(0.705969, abs=1e-6)
    assert graphs.weights.mean() == pytest.approx(0.270, abs=1e-3)


def stacked(lengths=(30, 34, 28)):
    tables = [series(times, seed) for seed, times in enumerate(lengths)]
    frames = [
        pd.DataFrame(x, columns=REGIONS).assign(
            subject=f"s{i}", age=30 + i, group="ab"[i % 2], time=range(len(x))
        )
        for i, x in enumerate(tables)
    ]
    return tables, pd.concat(frames)


@pytest.mark.parametrize("order", [slice(None), slice(None, None, -1)])
@pytest.mark.parametrize("melted", [False, True])
def test_subjects_below_one_another(order, melted):
    tables, frame = stacked()
    if melted:
        frame = frame.melt(["subject", "age", "group", "time"], var_name="region")
    columns = [*frame.columns.drop(REGIONS, errors="ignore")][order]
    frame = frame[[*columns[:2], *frame.columns.intersection(REGIONS), *columns[2:]]]
    graphs = mfd.read_graphs(uploads([frame], "timeseries.csv", header=True))
    assert_correlations(graphs, tables)
    assert graphs.names.tolist() == ["s0", "s1", "s2"]
    assert graphs.labels.tolist() == ["a", "b", "a"]
    assert graphs.columns["age"].tolist() == [30, 31, 32]
    assert graphs.node_names.tolist() == REGIONS * 3


def test_the_column_of_subjects_can_have_any_name():
    tables, frame = stacked()
    files = uploads([frame.rename(columns={"subject": "wer"})], "x.csv", header=True)
    assert_correlations(mfd.read_graphs(files, kind="time-series", graph="wer"), tables)


@pytest.mark.parametrize("axes", [(0, 1, 2), (0, 2, 1), (1, 2, 0), (2, 1, 0)])
def test_a_stack_of_series_asks_and_one_offer_is_right(axes):
    tables, file = [series(40, seed) for seed in range(4)], io.BytesIO()
    np.save(file, np.transpose(tables, axes))
    upload = mfd.Upload("all.npy", file.getvalue())
    with pytest.raises(mfd.InputError) as error:
        mfd.read_graphs(upload)
    offer = r'kind="([\w-]+)", graph=(\d) for time series of 4 subjects, with 6 regions at 40'
    kind, axis = re.search(offer, str(error.value)).groups()
    assert_correlations(mfd.read_graphs(upload, kind=kind, graph=int(axis)), tables)


def test_an_array_a_subject():
    tables, file = [series(40 + seed, seed) for seed in range(3)], io.BytesIO()
    np.savez(file, ann=tables[0], bo=tables[1], cy=tables[2], age=[5, 6, 7])
    graphs = mfd.read_graphs(mfd.Upload("timeseries.npz", file.getvalue()))
    assert_correlations(graphs, tables)
    assert graphs.names.tolist() == ["ann", "bo", "cy"]
    assert graphs.columns["age"].tolist() == [5, 6, 7]


def test_a_misspelt_region_is_no_new_one():
    frame = stacked()[1].melt(["subject", "age", "group", "time"], var_name="region")
    frame.loc[1, "region"] = "v1"
    with pytest.raises(mfd.InputError, match="line 3: the region 'v1'"):
        mfd.read_graphs(uploads([frame], "timeseries.csv", header=True))


@pytest.mark.parametrize("shuffled", [False, True])
def test_runs_are_apart_and_confounds_are_no_regions(shuffled):
    tables, frame = stacked()
    frame = frame.assign(subject="s", run=frame["age"] - 30, age=30.5, task="rest", group=None)
    frame = frame.assign(framewise_displacement=frame["V1"] ** 2, pulse=frame["V2"] ** 2)
    frame = frame.sample(frac=1, random_state=0).sort_values("run") if shuffled else frame
    files = uploads([frame.drop(columns=["group", "age"]).assign(session=1)], "x.csv", header=True)
    assert mfd.read_graphs(files).n_nodes.tolist() == [7] * 3
    assert mfd.read_graphs(files, not_regions=[]).n_nodes.tolist() == [8] * 3
    graphs = mfd.read_graphs(files, not_regions=["pulse"])
    assert_correlations(graphs, tables)
    assert "pulse" in " ".join(graphs.notes)


def test_edges_that_look_like_values_of_regions_ask():
    frame = stacked()[1].melt(["subject", "age", "group", "time"], var_name="region")
    frame["target"] = np.roll(frame["region"], 92)
    with pytest.raises(mfd.InputError, match=r'may be edges.*kind="edges"'):
        mfd.read_graphs(uploads([frame], "x.csv", header=True))


@pytest.mark.parametrize(
    "more", [{}, {"subject": "s"}, {"subject": "s", "time": np.arange(240) // 12}]
)
def test_edges_with_many_amounts_are_no_series(more):
    ends = {"i": np.arange(240) % 12, "j": (np.arange(240) + 1) % 12}
    frame = pd.DataFrame(more | ends).join(pd.DataFrame(series(240), columns=REGIONS))
    files = uploads([frame], "x.csv", header=True)
    assert mfd.read_graphs(files, weight="V1").n_nodes.tolist() == [12]


def smooth(seed):
    values = np.random.default_rng(seed).normal(size=(80, 10))
    for time in range(1, 80):
        values[time] += (0.3 + 0.2 * seed) * values[time - 1]
    return pd.DataFrame(values, columns=[f"R{k}" for k in range(10)])


CLOCK, NUMBERED = 0.72 * np.arange(80), [f"V{k + 1}" for k in range(80)]
AS_SAVED = {
    "atlas codes": lambda x: x.set_axis(2001 + np.arange(10) ** 2, axis=1).to_csv(index=False),
    "a clock with a name": lambda x: x.assign(t=CLOCK).to_csv(index=False),
    "a clock with any name": lambda x: x.assign(onset=CLOCK).to_csv(index=False),
    "a clock without one": lambda x: x.set_axis(CLOCK).to_csv(header=False),
    "R, turned": lambda x: x.T.set_axis(NUMBERED, axis=1).to_csv(),
    "R, turned, bare": lambda x: x.T.set_axis(NUMBERED, axis=1).to_csv(index=False),
    "AFNI": lambda x: (
        x.assign(File="rest.nii", brick=[f"{k}[?]" for k in range(80)])
        .set_index(["File", "brick"])
        .to_csv(sep="\t")
    ),
}


@pytest.mark.parametrize("way", AS_SAVED)
def test_numbered_headers_and_clocks_are_no_regions(way):
    tables = [smooth(seed) for seed in range(3)]
    written = (AS_SAVED[way](table).encode() for table in tables)
    graphs = mfd.read_graphs([mfd.Upload(f"all/sub-{i}.csv", x) for i, x in enumerate(written)])
    for i, table in enumerate(tables):
        assert np.allclose(graphs.adjacency(i).toarray() + np.eye(10), table.corr())


@pytest.mark.parametrize("header", [True, False])
def test_a_subject_who_lacks_a_region_turns_nothing_round(header):
    tables = [smooth(2), smooth(2).drop(columns="R3"), smooth(1)]
    graphs = mfd.read_graphs(uploads(tables, header=header))
    assert graphs.n_nodes.tolist() == [10, 9, 10]


def test_short_scans_under_numbered_columns_are_not_turned_by_their_length_alone():
    tables = np.random.default_rng(0).normal(size=(3, 30, 80))
    with pytest.raises(mfd.InputError, match="may be time series"):
        mfd.read_graphs(uploads(tables, header=NUMBERED))


@pytest.mark.parametrize("turned", [False, True])
def test_as_many_regions_or_times_as_a_triangle_has_values(turned):
    noise = np.random.default_rng(0).normal(size=(120, 300))
    table = pd.DataFrame(noise).ewm(alpha=0.3).mean().to_numpy() * 5
    tables = [table.T if turned else table]
    assert mfd.read_graphs(uploads(tables * 2, "timeseries-{}.csv")).n_nodes.tolist() == [300, 300]
    with pytest.raises(mfd.InputError, match="time series, or flattened triangles"):
        mfd.read_graphs(uploads(tables))


def test_nor_does_one_such_subject_where_only_the_header_shows_the_regions():
    tables = [np.random.default_rng(k).normal(size=(30, 24 - (k == 2))) for k in range(4)]
    written = (pd.DataFrame(x).add_prefix("V").to_csv(index=False).encode() for x in tables)
    files = [mfd.Upload(f"all/timeseries-{k}.csv", x) for k, x in enumerate(written)]
    assert mfd.read_graphs(files).n_nodes.tolist() == [24, 24, 23, 24]
