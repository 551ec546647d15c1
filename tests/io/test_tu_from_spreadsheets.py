import pytest

import mfd_core as mfd
from mfd_core import Upload

CLEAN = {"A": "1,2\n3,4\n", "graph_indicator": "1\n1\n2\n2\n", "graph_labels": "5\n7\n"}


def read(**parts):
    files = [Upload(f"T_{part}.txt", text.encode()) for part, text in (CLEAN | parts).items()]
    return mfd.read_graphs(files)


@pytest.mark.parametrize("line", ["sep=,", "# made today", "% made today"])
def test_remarks_above_the_tables_change_nothing(line):
    assert read(**{part: f"{line}\n{text}" for part, text in CLEAN.items()}).digest == read().digest


def test_a_title_does_not_shift_the_labels():
    with pytest.raises(mfd.InputError, match="3 rows for 2 graphs"):
        read(graph_labels="Classes\n5\n7\n")


@pytest.mark.parametrize("error", ["#N/A", "#REF!", "#DIV/0!"])
def test_an_error_value_is_not_taken_for_a_comment(error):
    with pytest.raises(mfd.InputError, match="line 2"):
        read(A=f"1,2\n{error},4\n")
