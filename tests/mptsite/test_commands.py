import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from mptsite.cli import main
from tests.support import PIZZA, rows_of


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rubric.json").write_text(PIZZA.to_json())
    kinds = ["a,2 x 16 so 48,2,2", "a,48,1,", "a,-48,0,1"]
    rows = [*kinds * 5, "a,2*16 so 48,,", "a,<math> 48,1,", "b,purple,,"]
    Path("in.csv").write_text("item,response,score,score2\n" + "\n".join(rows))


def mpt(command):
    return CliRunner().invoke(main, command.split(), catch_exceptions=False)


def test_score_adds_its_columns_to_each_row():
    result = mpt("score rubric.json in.csv --item a")
    rows = rows_of(result.stdout)
    assert list(rows[0]) == [
        "item",
        "response",
        "score",
        "score2",
        "machine_score",
        "trait:Method",
        "trait:Answer",
        "explanation",
        "flag",
        "feedback",
    ]
    assert [
        (row["response"], row["machine_score"], row["trait:Answer"], row["flag"]) for row in (*rows[:3], rows[-1])
    ] == [
        ("2 x 16 so 48", "2", "1", ""),
        ("48", "1", "1", ""),
        ("'-48", "0", "0", ""),
        ("<math> 48", "", "", "unreadable"),
    ]
    assert "Scored 16 responses. 1 could not be scored" in result.stderr


def test_score_takes_the_words_of_a_prompt_with_a_large_picture():
    question = "Ana has 2 x 16 slices of pizza and gets one more pizza. How many slices does she have now?"
    Path("copy.csv").write_text(f"response\n{question}\n")
    prompt = f'<p><img src="data:image/png;base64,{"A" * 40_000}">{question}</p>'
    result = CliRunner().invoke(main, ["score", "rubric.json", "copy.csv", "--prompt", prompt])
    assert [(row["machine_score"], row["flag"]) for row in rows_of(result.stdout)] == [("", "copied_prompt")]


def test_scoring_its_own_output_changes_nothing():
    mpt("score rubric.json in.csv -o out.csv")
    first = Path("out.csv").read_bytes()
    mpt("score rubric.json out.csv -o out.csv")
    assert Path("out.csv").read_bytes() == first


@pytest.mark.parametrize(
    ("command", "given", "kept", "note"),
    [
        ("score rubric.json", "Feedback,trait:Answer", "attribute:Feedback,attribute:trait:Answer", '"Feedback" is'),
        ("score rubric.json", "machine_score,delta,trait:Old", "delta,trait:Old", "not from this rubric: trait:Old\n"),
        ("score rubric.json", "machine_score,explanation,flag,feedback,school", "school", "machine_score is replaced"),
        ("cluster", "rank,attribute:rank", "attribute:rank,attribute:attribute:rank", 'kept as "attribute:rank"'),
        ("link --model none", "link", "attribute:link", 'kept as "attribute:link"'),
    ],
)
def test_only_the_columns_of_an_earlier_run_are_replaced(command, given, kept, note):
    Path("old.csv").write_text(f"response,{given}\n48" + ",7" * len(given.split(",")))
    result = mpt(f"{command} old.csv")
    [row] = rows_of(result.stdout)
    assert [name for name, cell in row.items() if cell == "7"] == kept.split(",")
    assert note in result.stderr


@pytest.mark.parametrize("output", ["out.csv", "out.jsonl"])
def test_traits_that_differ_only_in_case_can_be_read_again(output):
    Path("rubric.json").write_text(PIZZA.to_json().replace("Method", "answer"))
    Path("in.csv").write_text("response,score,right\n48,1,1\n2*16,1,0\n")
    mpt(f"score rubric.json in.csv -o {output}")
    figures = json.loads(mpt(f"evaluate {output} --trait-column right=Answer --json").stdout)
    assert figures["traits"]["Answer"]["accuracy"] == 1


@pytest.mark.parametrize("command", ["score long.json in.csv", "score rubric.json long.json"])
def test_a_number_of_thousands_of_digits_is_refused_in_json(command):
    Path("long.json").write_text('{"response": ' + "1" * 5000 + ', "spans": []}')
    assert "too many digits" in mpt(command).stderr


def test_learn_score_and_evaluate_work_together():
    assert mpt("learn in.csv --item a --preset paper --seed 1 -o learned.json").stdout == ""
    mpt("score learned.json in.csv --item a -o out.csv")
    figures = json.loads(mpt("evaluate out.csv --json").stdout)
    assert {"n", "unscored", "accuracy", "uar", "kappa", "qwk", "r", "smd", "human_qwk", "prmse"} <= set(figures)
    assert figures["n"] == 15
    assert figures["unscored"] == 1
    assert figures["accuracy"] == 1
    assert mpt("evaluate out.csv").stdout.splitlines()[2].split()[:2] == ["Accuracy", "1.000"]


def test_cluster_adds_its_columns_to_each_row():
    rows = rows_of(mpt("cluster in.csv").stdout)
    assert list(rows[0])[4:] == ["cluster", "representative", "colour", "machine_score", "rank"]
    assert [(row["colour"], row["machine_score"]) for row in (*rows[:3], rows[15], rows[17])] == [
        ("green", "2"), ("green", "1"), ("red", "0"), ("green", "2"), ("yellow", ""),
    ]  # fmt: skip
    assert rows[15]["cluster"] == rows[0]["cluster"]
    assert rows[17]["rank"] == "1"
    assert sorted(row["cluster"] for row in rows if row["representative"] == "1") == ["1", "2", "3", "4", "5"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("score rubric.json missing.csv", "does not exist"),
        ("score in.csv in.csv", "in.csv: Not valid JSON at line 1"),
        ("score rubric.json in.csv --item c", "The items are: a, b"),
        ("score rubric.json in.csv --response-column answer", 'no "answer" column'),
        ("score rubric.json in.csv --encoding nonsense", "not the name of an encoding"),
        ("score rubric.json in.csv -o nowhere/out.csv", "does not exist"),
        ("score rubric.json torn.csv", "torn.csv: Row 3"),
        ("score rubric.json torn.csv -o kept.txt", "torn.csv: Row 3"),
        ("learn in.csv -o kept.txt", "Choose one with --item: a, b"),
        ("learn in.csv --item b -o kept.txt", "at least 10"),
        ("learn code.csv -o kept.txt", 'Row 22, column "score": 9 is far from'),
        ("cluster in.csv --error-level nan", "nan is not a number"),
        ("rescue in.csv --item a --use-human-scores --tolerance nan -o kept.txt", "nan is not a number"),
        ("rescue in.csv --item a --use-human-scores --sweep nan", "nan is not a number"),
        ("evaluate in.csv", 'no "machine_score" column'),
    ],
)
def test_bad_input_gets_a_message_and_writes_nothing(command, message):
    Path("torn.csv").write_text('response\nfine\n"torn')
    Path("code.csv").write_text("response,score\n" + "yes,1\nno,0\n" * 10 + "missing,9")
    Path("kept.txt").write_text("kept")
    result = mpt(command)
    assert message in result.stderr
    assert result.exit_code != 0
    assert result.stdout == ""
    assert Path("kept.txt").read_text() == "kept"


def test_learn_keeps_a_locked_trait_and_takes_a_trait_column():
    Path("parts.csv").write_text("response,score,Total\n" + "2 x 16 so 48,2,1\nonly 48,1,1\n2 x 16,1,0\nnone,0,0\n" * 5)
    Path("start.json").write_text(PIZZA.model_copy(update={"traits": PIZZA.traits[:1]}).to_json())
    mpt("learn parts.csv --preset paper --start start.json --lock Method --trait-column total=Answer -o out.json")
    method, answer = json.loads(Path("out.json").read_text())["traits"]
    assert method == PIZZA.to_data()["traits"][0]
    assert answer["name"] == "Answer"
    assert answer["positive_evidence"][0]["equations"] == [["48"]]
    assert "Its traits are: Method" in mpt("learn parts.csv --start start.json --lock Other -o out.json").stderr
    assert "a rubric to start from" in mpt("learn parts.csv --lock-rules Method -o out.json").stderr
    swapped = mpt("learn parts.csv --trait-column Answer=total -o out.json").stderr
    assert 'before any =TRAIT. There is no "Answer" column. The columns are: response, score, Total' in swapped
    mistyped = mpt("learn parts.csv --preset paper --start start.json --trait-column total=Metod -o out.json").stderr
    assert 'has no trait "Metod", so that is a new one' in mistyped
    assert "is the file's total score column" in mpt("learn parts.csv --trait-column Score -o out.json").stderr
