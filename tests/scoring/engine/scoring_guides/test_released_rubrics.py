"""Rubrics that earlier releases stored give the scores that they gave, and are written back as they were."""

import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from scoring.engine.rubric_files import read_rubric
from scoring.engine.scorer import Scorer
from tests.servers import ROOT

STORED_SCORES = """
    SELECT content, digest, text, language, score FROM scoring_machinescore
    JOIN scoring_rubricversion AS version ON version.id = version_id
    JOIN scoring_response AS response ON response.id = response_id
    WHERE version.id = (SELECT min(id) FROM scoring_rubricversion)
"""


def check(content, digest, scores):
    rubric = read_rubric(json.dumps(content).encode())
    scorer = Scorer(rubric)
    assert (rubric.to_data(), rubric.digest) == (content, digest)
    assert scores
    assert {answer: scorer.score(*answer).score for answer in scores} == scores


@pytest.mark.parametrize("release", ["d695842", "87f9454"])
def test_a_rubric_with_every_kind_of_rule(release):
    """That release wrote the file, with its digest and its scores."""
    stored = json.loads(Path(__file__).with_name(f"rubric-{release}.json").read_text())
    check(stored["rubric"], stored["digest"], {(text, "en"): score for text, score in stored["scores"].items()})


@pytest.mark.parametrize("backup", sorted((ROOT / "tests/mptsite/releases").glob("*.zip")), ids=lambda path: path.stem)
def test_the_rubric_in_a_database(backup, tmp_path):
    with (
        zipfile.ZipFile(backup) as archive,
        closing(sqlite3.connect(archive.extract("studio.sqlite3", tmp_path))) as db,
    ):
        rows = db.execute(STORED_SCORES).fetchall()
    [(content, digest)] = {row[:2] for row in rows}
    check(json.loads(content), digest, {(text, language): score for *_, text, language, score in rows})


def test_the_rubric_in_an_archive():
    with zipfile.ZipFile(ROOT / "tests/mptsite/archives/format-1.zip") as archive:
        [version], responses, scores = (
            list(map(json.loads, archive.read(f"scoring.{table}.jsonl").splitlines()))
            for table in ("rubricversion", "response", "machinescore")
        )
    answers = {row[0]: (row[6], row[8]) for row in responses}
    check(version[3], version[4], {answers[row[1]]: row[4] for row in scores})
