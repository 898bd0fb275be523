import json

import pytest
from click.testing import CliRunner

from mptsite.cli import main
from tests.highlighting import highlight_rubric
from tests.support import rows_of


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def mpt(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["The Cat.", "the cat"], ["thecat", 6, 0, 0]),
        (["The Cat.", "the cat", "--keep-spaces"], ["he at", 5, 5, 5 / 15]),
        (["The Cat.", "the cat", "--keep", "case"], ["heat", 4, 4, 4 / 12]),
        (["-48", "48"], ["48", 2, 1, 1 / 5]),
        (["e\u0301👩‍🔬", "é👩"], ["é", 1, 2, 2 / 4]),
        (["go left stop", "go right stop", "--symbols", "actions"], ["go stop", 2, 2, 2 / 6]),
        (["", ""], ["", 0, 0, 0]),
    ],
)
def test_compare(arguments, expected):
    figures = json.loads(mpt("compare", *arguments, "--json").stdout)
    assert [figures[key] for key in ("lcs", "length", "dissimilarity", "ndissimilarity")] == expected


def test_score_takes_spans_or_text_and_names_what_it_cannot_score(folder):
    (folder / "r.json").write_text(highlight_rubric("in winter", language="ja").to_json())
    (folder / "a.csv").write_text("response,spans,language\n,111-120,\nin winte,,\n,5-999,\nin winter,,de\n")
    done = mpt("score", "r.json", "a.csv")
    rows = [(row["machine_score"], row["flag"], row["delta"]) for row in rows_of(done.stdout)]
    assert rows == [("1", "", ""), ("1", "", "0.0667"), ("", "bad_span", ""), ("", "no_stimulus", "")]
    assert "Row 4: A span lies outside the stimulus: 5-999" in done.stderr
    assert "Row 5: The rubric has no stimulus in its language: de" in done.stderr


def test_rescue_learns_from_earlier_scores_and_writes_a_rubric_that_scores(folder):
    rows = ["stone bridge,true,1,IE", "tone bridge,false,1,IE", "winter,false,0,IE", "stone bridg,false,1,GB"]
    (folder / "a.csv").write_text("response,auto,score,country\n" + "\n".join(rows))
    options = ["--earlier-column", "auto", "--by", "country", "--train-on", "IE", "--sweep", "0.1"]
    report = mpt("rescue", "a.csv", *options, "-o", "r.json").stdout
    assert report.startswith("Tolerance: 0.0477")
    assert "Longest common substring" in report
    assert [row["machine_score"] for row in rows_of(mpt("score", "r.json", "a.csv").stdout)] == ["1", "1", "0", "1"]
    assert 'no "before" column' in mpt("rescue", "a.csv", "--earlier-column", "before").stderr


def test_rescue_names_the_row_of_a_bad_earlier_score(folder):
    (folder / "a.csv").write_text("response,auto,score\nstone bridge,true,1\ntone bridge,maybe,1\nwinter,,0\n")
    error = mpt("rescue", "a.csv", "--earlier-column", "auto", "-o", "r.json").stderr
    assert "Row 3" in error
    assert "maybe" in error
    assert "Row 4" not in error
    assert not (folder / "r.json").exists()
