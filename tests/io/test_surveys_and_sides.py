"""Tables as forms, schools and studies save them, and the roles of the files beside them."""

import pytest

from mfd_core import InputError, Upload, read_graphs
from mfd_core.io.read import read_report


def uploads(**files):
    return [Upload(f"{name}.csv", content.encode()) for name, content in files.items()]


@pytest.mark.parametrize("mark", [", ", ";"])
def test_a_cell_that_lists_nodes_gives_an_edge_to_each(read, arcs, mark):
    graphs = read(f'from,to\nAnn,"Bo{mark}Cy"\nBo,Ann\nCy,"Bo{mark}Di"\n', directed=True)
    assert set(arcs(graphs)) == {"Ann>Bo", "Ann>Cy", "Bo>Ann", "Cy>Bo", "Cy>Di"}
    assert "list several nodes" in " ".join(graphs.notes)


def test_a_comma_in_a_name_is_no_list(read):
    graphs = read('from,to\nAnn,"Lee, Bo"\nBo,"Fox, Cy"\nAnn,"Fox, Cy"\n')
    assert set(graphs.node_names) == {"Ann", "Bo", "Lee, Bo", "Fox, Cy"}


def test_a_class_that_parts_the_nodes_may_name_graphs(read):
    table = "Class,Pupil,Friend\n5a,Ann,Bo\n5a,Bo,Cy\n5a,Cy,Ann\n5b,Di,Ed\n5b,Ed,Flo\n5b,Flo,Di\n"
    with pytest.raises(InputError, match="graph=0 for a graph for each 'Class'"):
        read(table)
    assert read(table, graph=0).names.tolist() == ["5a", "5b"]


def test_ranked_choices_are_offered_as_an_adjacency_list(read):
    table = "Name,1st,2nd,3rd\nAnn,Bo,Cy,Di\nBo,Ann,Cy,\nCy,Di,Ann,Bo\nDi,Ed,,\nEd,Ann,Bo,Di\n"
    with pytest.raises(InputError, match=r'with 5 rows and 4 columns.*kind="adjacency-list"'):
        read(table)
    assert read(table, kind="adjacency-list").n_nodes.tolist() == [5]


def test_a_code_for_a_missing_number_is_no_class():
    files = {f"s{i}": "0,1\n1,0\n" for i in range(1, 5)}
    graphs = read_graphs(uploads(**files, pheno="ID,Group\n1,1\n2,2\n3,-9\n4,1\n"))
    assert graphs.labels.tolist() == ["1", "2", "unlabelled", "1"]


def test_the_remark_on_an_unsettled_join_is_that_of_the_best_guess():
    files = {f"NET_{i}": "0,1\n1,0\n" for i in range(1, 5)}
    report = read_report(uploads(**files, about="idx,label\n0,a\n1,a\n2,b\n3,b\n"))
    table = report.files[-1]
    assert table.offers[0].choice.options == {"offset": 1}
    assert "matched 4 of 4 graphs" in table.remark


def test_a_table_of_nodes_is_no_fault_beside_unsettled_edges():
    files = uploads(
        links="link_id,from,to,length,lanes\n1,10,11,2.5,2\n2,11,12,8.1,1\n3,12,10,4.4,2\n",
        junctions="node_id,x,y,kind\n10,0.5,0.1,a\n11,1.5,0.2,b\n12,1.4,1.3,a\n",
    )
    assert [problem.split(":")[0] for problem in read_report(files).problems] == ["links.csv"]


def test_the_kind_stated_for_one_file_is_never_overruled():
    files = uploads(edges="source,target\na,b\nb,c\n", nodes="id,team\na,x\nb,x\nc,y\n")
    assert len(read_graphs(files)) == 1
    assert len(read_graphs(files, files={"nodes.csv": {"kind": "edges"}})) == 2


def test_a_column_of_times_is_named(read):
    rows = [f"{t},{t % 3}.5,{t % 4}.1,{t % 5}.2,{t % 7}.3" for t in range(30)]
    graphs = read("\n".join(["time,PCC,ACC,V1,M1", *rows]), "timeseries.csv")
    assert graphs.n_nodes.tolist() == [4] and "'time' as time" in " ".join(graphs.notes)


@pytest.mark.parametrize(
    ("title", "content"),
    [
        ("FASTA", ">p1 human\nMKVLA\n>p2 mouse\nMKILA\n"),
        ("VNA", "*Node data\nID sex\na m\nb f\n*Tie data\nfrom to\na b\n"),
        ("GROMACS", "water\n 1\n    1SOL     OW    1   0.126   1.624   1.679\n 1.8 1.8 1.8\n"),
        ("ChemDraw", '<?xml version="1.0"?><CDXML><page/></CDXML>'),
    ],
)
def test_more_formats_are_refused_by_name(read, title, content):
    with pytest.raises(InputError, match=f"the format {title}"):
        read(content)


def test_metis_is_refused_by_name_but_an_edge_list_with_its_ending_is_read(tmp_path):
    (path := tmp_path / "a.graph").write_text("4 4\n2 3\n1 3 4\n1 2\n2\n")
    with pytest.raises(InputError, match="the format METIS"):
        read_graphs(path)
    path.write_text("1 2\n2 3\n3 4\n")
    assert read_graphs(path).n_edges.tolist() == [3]


def test_a_shift_between_the_ids_of_nodes_and_edges_is_named():
    files = uploads(edges="0,1\n1,2\n2,3\n0,3\n", nodes="id,name\n1,a\n2,b\n3,c\n4,d\n")
    assert "Its 1 was taken for the edges' 0." in " ".join(read_graphs(files).notes)


def test_a_table_of_nodes_is_known_by_its_values():
    files = uploads(
        ties="Team,from,to\nA,a,b\nA,b,c\nB,x,y\nB,y,z\n",
        people="Person,Team,Role\na,A,dev\nb,A,pm\nc,A,pm\nd,A,pm\nx,B,dev\ny,B,pm\nz,B,pm\n",
    )
    graphs = read_graphs(files, graph="Team")
    assert graphs.labels is None and graphs.n_nodes.tolist() == [4, 3]
    assert set(graphs.node_labels) == {"dev", "pm"}


def test_a_line_that_credits_a_source_is_no_node(read):
    graphs = read("from;to;weight\nDE;FR;2\nFR;IT;3\nIT;DE;4\n;;\nSource: Eurostat;;\n")
    assert graphs.n_nodes.tolist() == [3] and "Source: Eurostat" in " ".join(graphs.notes)
