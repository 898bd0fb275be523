"""Reads every MathML file and every response in the data, and counts the flags. A crash ends it."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import click

from benchmarks.support.data import data_file, data_option
from scoring.engine.markup.drawing import draw
from scoring.engine.rubric_files import parse_rubric
from scoring.engine.scorer import Scorer
from scoring.engine.tables.responses import ResponseTable

_EVERY_KIND = [
    "2*16", {"value": "1/2", "final": True}, {"equivalent": "2x"}, {"phrase": "the same"}, {"near": ["is", "2"]},
    {"regex": r"\d\+"}, {"min_words": 5},
]  # fmt: skip


def report(name: str, responses: Iterable[tuple[str, str]]) -> None:
    scorer = Scorer(parse_rubric({"name": "Any", "positive_evidence": [{"equations": [_EVERY_KIND]}]}))
    flags: Counter[str] = Counter()
    for text, language in responses:
        result = scorer.score(text, language)
        if result.explanation:
            draw(result.explanation.reading.plain, result.explanation.marks())
        flags[result.flag] += 1
    raised = ", ".join(f"{count} {flag}" for flag, count in flags.items() if flag)
    click.echo(f"{name:<20}{flags.total():>7,}  {raised or 'no flags'}")


@click.command(help=__doc__)
@data_option
def main(data: Path) -> None:
    report("mathml", ((file.read_text(encoding="utf-8"), "en") for file in data_file(data, "mathml").rglob("*.mml")))
    for file in sorted(data.glob("*/responses.csv")):
        with file.open("rb") as stream:
            report(file.parent.name, ((row.response, row.language) for row in ResponseTable(stream)))


if __name__ == "__main__":
    main()
