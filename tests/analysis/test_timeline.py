"""Change points, cycles and odd graphs, where there are some and where there are none."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import mfd_core as mfd
from benchmarks.harness.timelines import lasting
from mfd_core.analysis.turnover import turnover_between
from mfd_core.datasets.logs import office_log


def days(regrouped, seed, **cut):
    return mfd.split(office_log(60, regrouped, 100, seed), "time", **{"window": "1D"} | cut)


def test_regrouping_is_one_change_in_who_meets_whom():
    for seed in range(5):
        study = mfd.Study(days(35, seed))
        assert (
            study.timeline().changes.tolist() == study.timeline(ask="who").changes.tolist() == [35]
        )
    assert not len(study.timeline(ask="shape").changes)


@pytest.mark.parametrize("cut", [{}, {"window": "4D", "step": "1D"}], ids=["apart", "overlapping"])
def test_without_regrouping_there_is_rarely_anything(cut):
    found = [mfd.Study(days(None, seed, **cut)).timeline() for seed in range(30)]
    assert sum(len(each.changes) > 0 for each in found) <= 3
    assert sum(len(each.odd) > 0 for each in found) <= 3
    assert sum(each.cycle is not None for each in found) <= 3


def test_a_daily_rhythm_is_a_cycle_and_no_change():
    graphs = mfd.builtin_graphs("office")
    found = mfd.Study(graphs).timeline()
    assert [name[:10] for name in graphs.names[found.changes]] == ["2024-01-13"]
    assert found.cycle.words == "one day"


def test_any_ordered_column_with_ties_and_gaps():
    families = [mfd.Family("erdos-renyi", 60, (20, 20), {"p": p}) for p in (0.2, 0.35)]
    order = np.random.default_rng(0).permutation(121)
    graphs = mfd.synthesize([*families, mfd.Family("erdos-renyi", 1, (20, 20), {"p": 0.95})])
    ages = np.r_[np.nan, np.arange(1, 120) // 6 + 20, 22]
    graphs = graphs.replace(columns={"age": ages})[order]
    found = mfd.Study(graphs).timeline("age")
    assert graphs.columns["age"][found.changes].tolist() == [30] and len(found.order) == 120
    assert order[found.odd].tolist() == [120]


def test_the_real_logs(data_dir):
    path = data_dir / "networks" / "CollegeMsg.txt"
    for method, directed in (None, None), ("edges", None), (None, False), ("mmfd", False):
        messages = mfd.read_graphs(path, window="1D", directed=directed)
        found = set(messages.names[mfd.Study(messages, method).timeline().changes])
        assert len(found) <= 15 and found & {"2004-06-15", "2004-06-16"}
    hospital = mfd.read_graphs(
        data_dir / "networks" / "detailed_list_of_contacts_Hospital.dat", window=3600
    )
    cycle = mfd.Study(hospital).timeline().cycle
    assert cycle.steps == 24 and "one day" in cycle.words


def test_roles_are_a_table_of_nodes():
    study = mfd.Study(mfd.builtin_graphs("les-miserables"))
    roles = study.roles(study.cluster(3)).set_index("node")
    assert len(roles) == 77 and roles["role"].nunique() == 3
    assert roles.loc["Valjean", "cluster"] != roles.loc["Napoleon", "cluster"]


@pytest.mark.parametrize("kept", [0.3, 0.6, 0.9])
@pytest.mark.parametrize("design", [{}, {"width": 4}, {"weighted": True}], ids=str)
def test_ties_that_last_are_no_change(kept, design):
    found = [mfd.Study(lasting(seed, kept, **design)).timeline(ask="both") for seed in range(10)]
    assert sum(len(each.changes) > 0 for each in found) <= 1


def test_a_regrouping_is_found_though_ties_last():
    found = [mfd.Study(lasting(seed, 0.5, regroup_at=40)).timeline() for seed in range(10)]
    assert sum((abs(each.changes - 40) <= 3).any() for each in found) >= 8


def test_the_same_graph_over_and_over_has_no_change_until_it_changes():
    graphs = lasting(0, 1, 60)
    found = mfd.Study(graphs).timeline(ask="both")
    assert not len(found.changes) and not len(found.odd) and found.cycle is None
    graphs = mfd.as_graphs([nx.path_graph(9)] * 30 + [nx.star_graph(8)] * 30)
    graphs = graphs.replace(columns={"time": np.arange(60)})
    assert mfd.Study(graphs).timeline().changes.tolist() == [30]


@pytest.fixture(scope="module")
def log(data_dir):
    path = data_dir / "networks" / "CollegeMsg.txt"
    return pd.read_csv(path, sep=" ", header=0, names=["source", "target", "time"])


def test_changes_stay_as_days_are_added(log):
    """The method is refitted on each length, which may tip one marginal change."""
    messages, earlier, lost = mfd.as_graphs(log, window="1D"), [], 0
    for count in range(103, len(messages) + 1, 15):
        found = mfd.Study(messages[:count]).timeline().changes
        assert {"2004-06-15", "2004-06-16"} & set(messages.names[found])
        lost += sum(abs(found - change).min() > 1 for change in earlier)
        earlier = found
    assert lost <= 1 and len(earlier) >= 3


def test_everyone_who_came_or_left_is_listed(log):
    messages = mfd.as_graphs(log, window="1D")
    dates = pd.to_datetime(log["time"], unit="s").dt.strftime("%Y-%m-%d")
    found = mfd.Study(messages).timeline()
    change = int(found.table["strength"].argmax())
    assert messages.names[found.changes[change]] in ("2004-06-15", "2004-06-16")
    before, after = (
        set(log.loc[dates.isin(messages.names[side]), ["source", "target"]].to_numpy().ravel())
        for side in found.sides(change)
    )
    nodes = found.turnover(messages, change)
    for status, wanted in {
        "left": before - after,
        "came": after - before,
        "stayed": before & after,
    }.items():
        assert set(nodes.of(status)["node"].astype(int)) == wanted
    assert f"{len(before - after):,} nodes left" in nodes.summary
    assert len(turnover_between(messages, np.arange(42, 59), np.arange(59, 71)).of("left")) == 847


def test_new_partners_count_as_change():
    graphs = mfd.as_graphs([nx.Graph(["ab", "cd", "ef", "eg"]), nx.Graph(["ac", "bd", "ef", "fh"])])
    nodes = turnover_between(graphs, np.array([0]), np.array([1]))
    assert nodes.table.set_index("node")["change"].to_dict() == dict.fromkeys(
        "abcd", 2
    ) | dict.fromkeys("efgh", 1)
    assert nodes.summary.startswith(
        "1 node left: g. 1 node came: h. Of the 6 that stayed, the ties of a, b"
    )


@pytest.mark.parametrize("day", ["2004-05-12", "2004-08-10"])
def test_a_day_with_a_burst_of_messages_is_odd(log, day):
    own = log[pd.to_datetime(log["time"], unit="s").dt.strftime("%Y-%m-%d") == day]
    for copies in 0, 7:
        messages = mfd.as_graphs(pd.concat([log, *[own] * copies]), window="1D")
        found = mfd.Study(messages, "probe-mmfd").timeline()
        assert (day in messages.names[found.bursts]) == bool(copies)
        assert set(found.bursts) <= set(found.odd)


def test_the_day_on_which_messages_fall_off_is_no_burst(log):
    messages = mfd.as_graphs(log, window="1D")
    found = mfd.Study(messages).timeline()
    assert "2004-06-15" in messages.names[found.changes]
    assert "2004-06-15" not in messages.names[found.bursts]
