import csv
import io

from click.testing import CliRunner

from clustering.clusters.decisions import decide_cluster
from mptsite.cli import main
from scoring.scores.ratings import HumanScore
from tests.clustering.contrasts import CONTRASTS, SAME
from tests.clustering.steps import member_of
from tests.support import final, import_csv, rows_of, run_jobs


def table(pairs, score):
    """Each pair is an item, with three copies of its first response."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["item", "response_id", "language", "response", "score"])
    for number, (language, first, second) in enumerate(pairs):
        writer.writerows([f"q{number}", f"first{copy}", language, first, score] for copy in range(3))
        writer.writerow([f"q{number}", "second", language, second, ""])
    return text.getvalue()


def test_the_command_leaves_contrasts_yellow_and_settles_misspellings(tmp_path):
    (tmp_path / "pairs.csv").write_text(table([*CONTRASTS, *SAME], 1), encoding="utf-8")
    done = CliRunner().invoke(main, ["cluster", str(tmp_path / "pairs.csv")], catch_exceptions=False)
    colours = [row["colour"] for row in rows_of(done.stdout) if row["response_id"] == "second"]
    assert colours == ["yellow"] * len(CONTRASTS) + ["green"] * len(SAME)


def test_a_decision_settles_a_misspelling_but_no_contrast(project, owner):
    pairs = [*CONTRASTS[:9], *SAME[:3]]
    import_csv(project, table(pairs, ""), scale=(0, 1))
    run_jobs()
    items = [project.items.get(key=f"q{number}") for number in range(len(pairs))]
    for item in items:
        cluster = member_of(item, "first0").cluster
        assert cluster.similar == []
        decide_cluster(cluster=cluster, revision=cluster.revision, user=owner, human_score=HumanScore(1))
    run_jobs()
    is_provisional = [final(item, "second")[2] for item in items]
    assert is_provisional == [True] * 9 + [False] * 3
