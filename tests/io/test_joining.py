"""Tables of subjects and of nodes join as they are."""

import io
import itertools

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
    graphs = joined_later(graphs, "all.csv", about(range(1, 9)))
    assert graphs.labels.tolist() == graphs.columns["kind"].tolist() == list("babababa")
    assert not any("Not in the table" in note for note in graphs.notes)


def joined_later(graphs, name, table):
    return mfd.read_graphs(graphs, labels=mfd.Upload(name, table.encode()))


def test_tables_complete_one_another_whatever_the_case_of_their_columns():
    parts = about([1, 2, 3], "group"), about([4, 5], "Group").replace("age", "Age")
    graphs = mfd.read_graphs(folder(EIGHT, a=parts[0], b=parts[1], c=about([6, 7, 8], "group")))
    assert graphs.labels.tolist() == list("babababa") and list(graphs.columns) == ["age"]


def test_a_few_corrections_change_only_their_graphs_and_are_named():
    first = mfd.read_graphs(folder(EIGHT, first=about(range(1, 9), "group")))
    graphs = joined_later(first, "fix.csv", "id,group,age\ns3,a,n/a\n")
    assert graphs.labels.tolist() == list("baaababa")
    assert pd.Series(graphs.columns["age"]).fillna(0).tolist() == [21, 22, 0, *range(24, 29)]
    assert "fix.csv has another 'age' for s3. Its own values hold." in graphs.notes


def test_of_tables_side_by_side_the_first_prevails():
    table = about(range(1, 9), "group")
    graphs = mfd.read_graphs(folder(EIGHT, who=table, who_old=table.replace("b,23", "a,99")))
    assert (graphs.labels[2], graphs.columns["age"][2]) == ("b", 23)
    assert "who_old.csv has another 'group' for s3. The earlier values hold." in graphs.notes


def test_two_measures_of_one_name_both_stay_and_are_not_mixed():
    years, months = about(range(1, 9)), about(range(1, 7), years=300)
    beside = mfd.read_graphs(folder(EIGHT, a=years, b=months)).columns
    after = joined_later(mfd.read_graphs(folder(EIGHT, a=years)), "b.csv", months).columns
    assert beside["age"].tolist() == after["age before b.csv"].tolist() == list(range(21, 29))
    for values in beside["age in b.csv"], after["age"]:
        assert pd.Series(values).dropna().tolist() == list(range(301, 307))


def test_a_table_in_each_sites_folder_is_about_that_site():
    sites = {"north/participants": about(range(1, 9))}
    sites["south/participants"] = about(range(1, 9), years=60)
    names = [f"{site}/{name}" for site in ("north", "south") for name in EIGHT]
    ages = mfd.read_graphs(folder(names, **sites)).columns["age"]
    assert ages.tolist() == [*range(21, 29), *range(61, 69)]


def test_ids_of_another_site_or_database_do_not_match_by_their_numbers():
    graphs = mfd.read_graphs(folder([f"NYU0{k}.csv" for k in range(1, 9)]))
    table = mfd.Upload("ucla.csv", about(range(1, 9)).replace("\ns", "\nUCLA0").encode())
    with pytest.raises(mfd.InputError, match=r"another prefix\. Set offset=0"):
        mfd.read_graphs(graphs, labels=table)
    assert "age" in mfd.read_graphs(graphs, labels=table, offset=0).columns
    beside = mfd.read_graphs([*folder([f"NYU_0{k}.csv" for k in range(1, 9)]), table])
    assert not beside.columns and "another prefix" in beside.notes[-1]
    assert "age" in mfd.read_graphs([*folder([f"0{k}_AAL90.csv" for k in range(9)]), table]).columns


def test_every_sheet_of_a_workbook_is_joined_or_named():
    with pd.ExcelWriter(file := io.BytesIO()) as book:
        pd.DataFrame({"About": ["Collected in spring."]}).to_excel(book, sheet_name="Notes")
        for name, numbers in ("North", range(1, 5)), ("South", range(5, 9)):
            pd.read_csv(io.StringIO(about(numbers))).to_excel(book, sheet_name=name, index=False)
    graphs = mfd.read_graphs(folder(EIGHT), labels=mfd.Upload("sites.xlsx", file.getvalue()))
    assert graphs.columns["age"].tolist() == list(range(21, 29))
    assert "Sheets not used: Notes." in graphs.notes


@pytest.mark.parametrize("name", ["people", "nodes"])
@pytest.mark.parametrize("keys", ["graph_id,person_id", "graph_id,id", "school,pupil"])
def test_a_table_of_members_is_no_graph_though_their_ages_look_like_their_ids(name, keys):
    pairs = [(g, k) for g in (1, 2, 3) for k in range(1, 21)]
    edges = "graph_id,source,target\n" + "".join(f"{g},{k},{k % 20 + 1}\n" for g, k in pairs)
    rows = "".join(f"{g},{k},{'FM'[k % 2]},{11 + g * k % 5}\n" for g, k in pairs)
    graphs = mfd.read_graphs(folder([], edges=edges, **{name: f"{keys},type,age\n{rows}"}))
    assert len(graphs) == 3 and graphs.node_labels.tolist() == list("MF" * 30)


@pytest.mark.parametrize("units", ["", "-,,,\n"])
def test_nor_is_it_with_its_columns_in_another_order_or_a_row_of_units(units):
    pairs = [(g, k) for g in (1, 2, 3) for k in range(1, 7)]
    edges = "graph_id,source,target\n" + "".join(f"{g},{k},{k % 6 + 1}\n" for g, k in pairs)
    rows = "".join(f"{1 + g * k % 5},{k},{'FM'[k % 2]},{g}\n" for g, k in pairs)
    people = f"age,person,type,graph_id\n{units}{rows}"
    graphs = mfd.read_graphs(folder([], edges=edges, people=people))
    assert len(graphs) == 3 and graphs.node_labels.tolist() == list("MF" * 9)


def test_a_table_that_repeats_another_files_molecules_is_joined_to_them():
    pytest.importorskip("rdkit", reason='needs the molecules extra: pip install ".[molecules]"')

    def assay(title, size=0):
        rows = "".join(f"c{k},{'C' * (k + size)}O,{k}.5\n" for k in range(1, 7))
        return f"id,smiles,{title}\n{rows}"

    graphs = mfd.read_graphs(folder([], a=assay("pIC50"), b=assay("logP")))
    assert len(graphs) == 6 and {"pIC50", "logP"} <= set(graphs.columns)
    assert len(mfd.read_graphs(folder([], a=assay("pIC50"), b=assay("pIC50", 1)))) == 12
    assert len(mfd.read_graphs(folder([], a=assay("y"), b="id,smiles\nc1,CO\nc1,CO\n"))) == 8
    ortho, para = (f"id,smiles\n1,{x}\n2,CCO\n" for x in ("Fc1ccccc1C", "Fc1ccc(C)cc1"))
    assert len(mfd.read_graphs(folder([], ortho=ortho, para=para))) == 4


@pytest.mark.parametrize("node", ["node_id", "person"])
def test_the_row_numbers_of_a_table_of_nodes_are_not_its_ids(node):
    edges = pd.DataFrame([(g, k, k + 1) for g in (1, 2, 3) for k in range(1, 6)])
    nodes = pd.DataFrame([(g, k, "CN"[k % 2]) for g in (1, 2, 3) for k in range(1, 7)])
    edges = edges.to_csv(index=False, header=["graph_id", "source", "target"])
    nodes = nodes.to_csv(header=["graph_id", node, "label"])
    assert mfd.read_graphs(folder([], edges=edges, nodes=nodes)).node_labels.tolist() == [*"NC" * 9]


@pytest.mark.parametrize("who", ["Ann Bo Cy Di", "1 2 3 4"])
def test_trees_beside_another_list_of_edges_are_graphs(who):
    trees = "graph,boss,worker\nA,{0},{1}\nA,{0},{2}\nA,{1},{3}\nB,{1},{0}\nB,{1},{2}\nB,{2},{3}\n"
    ring = "source,target\n{0},{1}\n{1},{2}\n{2},{0}\n"
    files = folder([], ring=ring.format(*who.split()), trees=trees.format(*who.split()))
    assert len(mfd.read_graphs(files)) == 3


def test_tables_of_different_columns_reach_beyond_their_folders():
    names = [f"{session}/{name}" for session in ("pre", "post") for name in EIGHT]
    outcome = "id,response\n" + "".join(f"s{k},{k}.5\n" for k in range(1, 9))
    tables = {"pre/who": about(range(1, 9)), "post/outcome": outcome}
    columns = mfd.read_graphs(folder(names, **tables)).columns
    assert pd.DataFrame(columns)[["age", "response"]].notna().all(axis=None)


def test_measures_that_disagree_wherever_they_overlap_are_not_mixed():
    names = [f"s{k}.csv" for k in range(1, 41)]
    tables = {"bdi": about(range(1, 33)), "stai": about(range(30, 41), years=70)}
    assert "age in stai.csv" in mfd.read_graphs(folder(names, **tables)).columns


def test_a_table_of_members_with_unknown_names_keeps_no_graph_from_opening():
    who = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]
    edges = "".join(f"{g},{a},{b}\n" for g in "ABC" for a, b in itertools.pairwise(who))
    rows = "".join(f"{g},{x},{'xy'[(k + ord(g)) % 2]}\n" for g in "ABC" for k, x in enumerate(who))
    files = folder([], edges=f"graph,source,target\n{edges}", people=f"team,person,role\n{rows}")
    assert mfd.read_graphs(files).node_labels.tolist() == [*"yxyxyxxyxyxyyxyxyx"]


def test_a_table_with_one_compound_more_than_an_sd_file_does_not_double_the_others():
    chem = pytest.importorskip(
        "rdkit.Chem", reason='needs the molecules extra: pip install ".[molecules]"'
    )
    blocks = (
        f"c{k}{chem.MolToMolBlock(chem.MolFromSmiles('C' * k + 'O'))}$$$$\n" for k in range(1, 6)
    )
    rows = "".join(f"c{k},{'C' * k}O,{k}.5\n" for k in range(1, 7))
    structures = mfd.Upload("study/ligands.sdf", "".join(blocks).encode())
    graphs = mfd.read_graphs([structures, *folder([], assay=f"id,smiles,pIC50\n{rows}")])
    assert graphs.columns["pIC50"].tolist() == [1.5, 2.5, 3.5, 4.5, 5.5]
    assert any("5 of its 6 rows matched" in note for note in graphs.notes)
