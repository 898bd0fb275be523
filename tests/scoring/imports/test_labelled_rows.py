"""An answer key or an average in a table with one row for each response is no student."""

import io

import pytest
from click.testing import CliRunner

from mptsite.cli.cluster import cluster
from scoring.engine.tables.responses import ResponseTable
from tests.support import import_csv

HEADER = "student_id,name,item,response,score\nada,Ada,q,48,1\n"


@pytest.mark.parametrize(
    ("row", "is_student"),
    [
        ("Answer key,,q,48,1", False),
        ("KEY,,q,3 x 16,", False),
        ("999,Musterlösung,q,48,1", False),
        (",Moyenne de la classe,q,,0.63", False),
        ("Class average:,,q,41.5,0.63", False),
        ("Total,,,,17", False),
        ("ada,Ada,Total score,,3", False),
        ("ada,Ada,Total,12 apples,1", True),
        ("ada,Ada,Mean,,0", True),
        ("Out of,,q,,2", False),
        ("Class 7B,,,,", False),
        ("Group 3,,q,48,1", True),
        ("Sum,,q,48,1", True),
        ("Max,,q,,0", True),
        ("17,Key,q,48,1", True),
        ("ben,Ben,Mean,average,1", True),
        ("Mode,,q,three pizzas,1", True),
    ],
)
def test_a_labelled_row_is_left_out_and_counted(row, is_student):
    table = ResponseTable(io.BytesIO(f"{HEADER}{row}\n".encode()))
    assert len(list(table)) == 1 + is_student
    assert any("no student's response are left out: 1" in note for note in table.suspicions.warnings()) != is_student


def test_a_command_does_not_write_over_a_file_whose_key_it_would_lose(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text(f"{HEADER}Answer key,,q,48,1\n")
    result = CliRunner().invoke(cluster, [str(path), "-o", str(path)])
    assert "would be lost" in str(result.exception)


def test_an_import_takes_the_key_for_the_model_answer(project):
    [item] = import_csv(project, "response_id,response,score\nAnswer key,48,2\n1,32,0\nAverage,,0.33\n", item="q").items
    assert item.responses.get().key == "1"
    assert item.texts.get().model_answers == ["48"]
