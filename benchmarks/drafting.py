"""How well a rubric that is drafted from model answers agrees with people, when it has seen no score.

    python -m benchmarks.drafting [--half tuning] [--set beetle]

A response whose credit is withheld counts as wrong. The rubric is tried on all of an item's responses.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click
from sklearn.metrics import accuracy_score, recall_score

from authoring.engine.drafting.drafter import DraftingBasis, draft_rubric
from authoring.engine.drafting.suggestions import suggest_wordings
from authoring.engine.drafting.wordings import with_wording
from benchmarks.support.data import data_option, half_of, half_option, item_texts, load_items, plain_rows
from scoring.engine.points import Score, scale_of
from scoring.engine.reading.reader import Reading, read_many
from scoring.engine.rubric import Rubric
from scoring.engine.scorer import Scorer
from scoring.engine.sentence_model.model import no_model, sentence_model

SETS = ("beetle", "scientsbank", "powergrading", "map")
_WITHHELD = -1


def model_answers(data: Path, name: str) -> dict[str, list[str]]:
    """`powergrading` has its reference answers, and `map` its right option alone, with no explanation."""
    answers = {}
    for row in plain_rows(data, f"{name}/items.csv"):
        written = row.get("model_answers") or row.get("correct_answer")
        answers[row["item"]] = written.splitlines() if written else json.loads(row["reference_answers"])
    return answers


def rubrics(basis: DraftingBasis) -> Iterator[tuple[str, Rubric]]:
    """The draft in each condition."""
    yield "model answers alone", draft_rubric(basis._replace(responses=())).rubric
    rubric = draft_rubric(basis).rubric
    yield "with unscored responses", rubric
    readings = [reading for reading in read_many(basis.responses) if isinstance(reading, Reading)]
    prompts = [Reading(prompt, language) for language, prompt in basis.prompts.items()]
    for condition, embed in (("no model", no_model), ("with the model", sentence_model().embed)):
        wider = rubric
        answers = basis.model_answers["en"]
        for suggestion in suggest_wordings(rubric, readings, prompts=prompts, model_answers=answers, embed=embed):
            wider = with_wording(wider, suggestion.term, suggestion.wording)
        yield f"every suggestion accepted, {condition}", wider


@click.command()
@data_option
@half_option
@click.option("--set", "names", type=click.Choice(SETS), multiple=True, default=SETS)
def main(data: Path, half: str, names: tuple[str, ...]) -> None:
    """Print accuracy and UAR over all responses of a set."""
    if not sentence_model().load():
        raise click.ClickException(sentence_model().missing)
    for name in names:
        items = item_texts(data, name)
        examples = load_items(data, name)
        answers = model_answers(data, name)
        human = []
        machine: dict[str, list[Score]] = defaultdict(list)
        for key in half_of(items, half):
            responses = [(example.response, example.language) for example in examples[key]]
            scale = scale_of(0, items[key].details.get("max_score", 1))
            basis = DraftingBasis(scale, {"en": answers[key]}, items[key].prompts, responses=responses)
            human += [example.score for example in examples[key]]
            for condition, rubric in rubrics(basis):
                results = Scorer(rubric).score_many(responses)
                machine[condition] += [_WITHHELD if result.score is None else result.score for result in results]
        for condition, scores in machine.items():
            uar = recall_score(human, scores, labels=sorted(set(human)), average="macro")
            withheld = scores.count(_WITHHELD) / len(scores)
            figures = f"accuracy {accuracy_score(human, scores):.3f}  UAR {uar:.3f}  withheld {withheld:.3f}"
            click.echo(f"{name:13} {condition:42} {figures}  n={len(scores):,}")


if __name__ == "__main__":
    main()
