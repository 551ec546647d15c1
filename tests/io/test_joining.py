"""Tables of subjects and of nodes join as they are."""

import pandas as pd
import pytest

import mfd_core as mfd

MATRIX = b"0,1,2,0\n1,0,3,1\n2,3,0,1\n0,1,1,0\n"


def folder(names, **tables):
    files = [mfd.Upload(f"study/{name}", MATRIX) for name in names]
    return files + [mfd.Upload(f"study/{n}.csv", text.encode()) for n, text in tables.items()]


@pytest.mark.parametrize(
    "ids", [("sub-01", "sub-02", "sub-10"), (1, 2, 10), ("S001", "S002", "S010")]
)
@pytest.mark.parametrize(
    "pattern", ["sub-{:02}_ses-1_conn.csv", "sub-{:03}/dwi/conn.csv", "matrix_{}.csv"]
)
def test_ids_match_whatever_their_prefix_or_padding(pattern, ids):
    table = "participant_id,group\n{2},c\n{0},a\n{1},b\n".format(*ids)
    graphs = mfd.read_graphs(folder(map(pattern.format, (1, 2, 10)), participants=table))
    assert graphs.labels.tolist() == ["a", "b", "c"]


def test_a_match_that_is_not_one_to_one_is_refused():
    graphs = mfd.read_graphs(folder(["run1_scan2.csv", "run2_scan3.csv", "run3_scan1.csv"]))
    with pytest.raises(mfd.InputError, match="two different numbers"):
        mfd.read_graphs(graphs, labels=pd.DataFrame({"id": [1, 2, 3], "group": list("abc")}))


def test_a_table_joins_graphs_that_are_open_and_only_a_stated_class_replaces_theirs():
    graphs = mfd.builtin_graphs("families")[::30]
    table = pd.DataFrame({"name": graphs.names, "site": list("xyxy")})
    guessed = mfd.read_graphs(graphs, labels=table)
    assert guessed.labels.tolist() == graphs.labels.tolist() and "site" in guessed.columns
    stated = mfd.read_graphs(graphs, labels=table, label="site")
    assert stated.labels.tolist() == list("xyxy")
    assert stated.columns[f"class in {graphs.title}"].tolist() == graphs.labels.tolist()


def test_a_table_of_nodes_serves_the_whole_collection(tmp_path):
    atlas = "index,name,type,lobe\n1,V1,ctx,back\n2,V2,ctx,back\n3,M1,ctx,front\n4,Put,sub,front\n"
    beside = mfd.read_graphs(folder(["a.csv", "b.csv"], atlas=atlas))
    alone = mfd.read_graphs(folder(["a.csv", "b.csv"]))
    later = mfd.read_graphs(alone, labels=mfd.Upload("atlas.csv", atlas.encode()))
    mfd.Study(beside).save(tmp_path / "w.mfdw")
    for graphs in beside, later, mfd.Study.open(tmp_path / "w.mfdw").graphs:
        assert graphs.node_names.tolist() == ["V1", "V2", "M1", "Put"] * 2
        assert graphs.node_labels.tolist() == ["ctx", "ctx", "ctx", "sub"] * 2
        assert graphs[1].node_groups.tolist() == ["back", "back", "front", "front"]


def test_karate_club_folder():
    listed = b'{"0": [[0, 1], [1, 2]], "1": [[0, 1]], "2": [[0, 1], [0, 2], [1, 2]]}'
    targets = mfd.Upload("set/target.csv", b"id,target\n0,1\n1,0\n2,1\n")
    graphs = mfd.read_graphs([mfd.Upload("set/graphs.json", listed), targets])
    assert graphs.labels.tolist() == [1, 0, 1]


SCANS = [f"sub-0{i}_conn.csv" for i in (1, 2, 3, 4)]
SUBJECTS = "sub-01,31,control\nsub-02,44,patient\nsub-03,35,control\nsub-04,50,patient\n"


def joined(later, **tables):
    files = folder(SCANS, **tables)
    return mfd.read_graphs(files[:-1], labels=files[-1]) if later else mfd.read_graphs(files)


@pytest.mark.parametrize("later", [False, True])
@pytest.mark.parametrize(
    "header",
    [
        "Details,Values,\nparticipant_id,age,group",
        "Who,Intake,Intake\nparticipant_id,age,group",
        "Who,When,What\nPatient,age,group",
        "participant_id,Intake,\n,age,group",
        ",Intake,Intake\n,age,group\nparticipant_id,,",
        "participant_id,age,group\n,years,",
        "participant_id,age,group\nSubject ID,Age in years,Diagnosis",
    ],
)
def test_a_header_of_several_rows_names_each_column(header, later):
    graphs = joined(later, participants=f"{header}\n{SUBJECTS}")
    assert graphs.labels.tolist() == ["control", "patient"] * 2
    assert {name: list(v) for name, v in graphs.columns.items()} == {"age": [31, 44, 35, 50]}


def test_columns_of_one_name_are_told_apart_by_their_groups():
    rows = "".join(f"sub-0{i},{i}.5,{i}.25\n" for i in (1, 2, 3, 4))
    graphs = joined(True, participants="Who,Before,After\nsubject,score,score\n" + rows)
    assert {n: v[0] for n, v in graphs.columns.items()} == {
        "Before score": 1.5,
        "After score": 1.25,
    }


def test_a_class_that_sounds_like_a_title_makes_no_header():
    rows = "sub-01,control\nsub-02,patient\nsub-03,sibling\nsub-04,parent\n"
    assert joined(True, labels=rows).labels.tolist() == ["control", "patient", "sibling", "parent"]


@pytest.mark.parametrize("later", [False, True])
@pytest.mark.parametrize("above", ["", "Details,Values,\n"])
def test_numbered_regions_are_not_taken_for_numbered_subjects(above, later):
    rows = "".join(f"{i},ROI_{i},{'LR'[i % 2]}\n" for i in (1, 2, 3, 4))
    graphs = joined(later, regions=f"{above}index,name,hemisphere\n{rows}")
    assert graphs.labels is None
    assert graphs.node_names[:4].tolist() == ["ROI_1", "ROI_2", "ROI_3", "ROI_4"]


@pytest.mark.parametrize(("graphs_from", "rows_from"), [(1, 0), (0, 1)])
def test_a_join_that_could_be_off_by_one_is_asked_about(graphs_from, rows_from):
    graphs = mfd.read_graphs(folder(f"net_{i + graphs_from}.csv" for i in range(5)))
    table = pd.DataFrame({"idx": range(rows_from, rows_from + 5), "label": list("abcde")})
    offset = graphs_from - rows_from
    with pytest.raises(mfd.InputError, match=f"'idx'.*off by one. Set offset={offset} "):
        mfd.read_graphs(graphs, labels=table)
    assert mfd.read_graphs(graphs, labels=table, offset=offset).labels.tolist() == list("abcde")
    assert "unlabelled" in mfd.read_graphs(graphs, labels=table, offset=0).labels


def test_a_join_says_how_it_matched_and_a_corrected_table_takes_back_the_complaint():
    graphs = joined(True, participants="subject,age,group\n" + SUBJECTS.replace("sub-04", "sub-40"))
    assert "3 of its 4 rows matched 3 of 4 graphs: 'sub-01' with 'sub-01_conn'" in " ".join(
        graphs.notes
    )
    assert "sub-04_conn" in graphs.notes[-1]
    table = mfd.Upload("participants.csv", f"subject,age,group\n{SUBJECTS}".encode())
    notes = " ".join(mfd.read_graphs(graphs, labels=table).notes)
    assert "Not in the table" not in notes and "3 of 4" not in notes and "4 of 4" in notes


@pytest.mark.parametrize("code", ["-9999", "-99", "999", ".", "?", "#NULL!"])
def test_codes_for_missing_values(code):
    rows = f"subject,iq,change\nsub-01,{code},-9\nsub-02,90,-12\nsub-03,101,3\nsub-04,115,8\n"
    graphs = joined(False, participants=rows)
    assert pd.isna(graphs.columns["iq"]).tolist() == [True, False, False, False]
    assert graphs.columns["change"].tolist() == [-9, -12, 3, 8] and graphs.labels is None


def test_former_labels_keep_their_columns_name():
    graphs = joined(True, participants="subject,age,diagnosis\n" + SUBJECTS)
    table = pd.DataFrame({"subject": graphs.names, "group": list("xxyy")})
    assert (
        mfd.read_graphs(graphs, labels=table).columns["diagnosis"].tolist()
        == graphs.labels.tolist()
    )


@pytest.mark.parametrize("content", ['subject,note\nsub-01,"open\nsub-02,x\n', "", "\0\1\2" * 9])
def test_a_faulty_side_file_never_keeps_the_graphs_from_opening(content):
    graphs = joined(False, participants=content)
    assert len(graphs) == 4 and "participants.csv (" in graphs.notes[-1]


def test_coordinates_place_the_nodes():
    places = [[1.5, 2, 3], [-4.5, 5, 6], [7.5, 8, 9], [0.5, -1, 2]]
    named = pd.DataFrame(places, columns=list("xyz")).assign(region=list("abcd"))
    for table in named.to_csv(index=False), named.iloc[:, :3].to_csv(index=False, header=False):
        assert joined(False, coords=table)[1].node_places.tolist() == places


EIGHT = [f"s{k}.csv" for k in range(1, 9)]


def about(numbers, title="kind", years=20):
    rows = "".join(f"s{k},{'ab'[k % 2]},{years + k}\n" for k in numbers)
    return f"id,{title},age\n{rows}"


@pytest.mark.parametrize("title", ["kind", "group"])
def test_a_table_for_each_site_gives_what_one_table_would(title):
    north, south = about(range(1, 5), title), about(range(5, 9), title)
    graphs = mfd.read_graphs(folder(EIGHT, north=north, south=south))
    assert graphs.labels.tolist() == list("babababa")
    whole = mfd.read_graphs(folder(EIGHT, whole=about(range(1, 9), title)))
    assert pd.DataFrame(graphs.columns).equals(pd.DataFrame(whole.columns))
    assert not any("Not in the table" in note for note in graphs.notes)


def test_a_corrected_table_gives_the_classes_that_the_first_lacked():
    graphs = mfd.read_graphs(folder(EIGHT, first=about(range(1, 7))))
    assert graphs.labels[-1] == "unlabelled" and "s7, s8" in graphs.notes[-1]
    graphs = mfd.read_graphs(graphs, labels=mfd.Upload("all.csv", about(range(1, 9)).encode()))
    assert graphs.labels.tolist() == graphs.columns["kind"].tolist() == list("babababa")
    assert not any("Not in the table" in note for note in graphs.notes)


def test_a_table_that_contradicts_a_column_is_not_mixed_with_it():
    graphs = mfd.read_graphs(folder(EIGHT, first=about(range(1, 9))))
    months = mfd.Upload("later.csv", about(range(1, 7), years=300).encode())
    graphs = mfd.read_graphs(graphs, labels=months)
    assert pd.Series(graphs.columns["age"]).dropna().tolist() == list(range(301, 307))
    assert "Columns that later.csv replaced: age." in graphs.notes
