"""What learned rubrics give to gamed responses, and how many real ones the test of word order withholds.

Defaults were chosen on the items at even places in each set, when its ids are sorted as text. The others are reported.
A rubric and its test of word order are fitted on three quarters of an item, and the gamed responses are made from the
other quarter. The filler is not the product's own, and the off-topic texts are real responses to another set's items.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
from tqdm import tqdm

from authoring.engine.learner import learn
from authoring.engine.learning.examples import Example, Guidance
from authoring.engine.stress.gamed import GamedResponse, GamingKind, make_gamed_responses
from benchmarks.support.data import data_option, half_of, item_texts, load_items, split
from scoring.engine.cache import collect_garbage_rarely
from scoring.engine.rubric import Evidence, Rubric, Trait
from scoring.engine.rubric_files import load_rubric
from scoring.engine.rule_kinds import MinWordsRule
from scoring.engine.scorer import Scorer
from scoring.engine.tables.items import ItemRows
from scoring.engine.word_order.fitting import fit_word_order, with_word_order
from scoring.engine.word_order.judge import OBJECTIONS

_SETS = ("map", "istudio", "asap-sas", "asap-crosslingual", "beetle", "powergrading")
_PER_KIND = 100
_FEWEST_AT_A_SCORE = 2
_SHORT = 8
_OFF_TOPIC_SETS = ("istudio", "asap-sas")
"""Off-topic texts come from the first of these that is not the set under test."""
_FILLER = (
    "who can say",
    "lucky guess, cheers",
    "no clue",
    "I forgot how to do these",
    "it looked right to me",
    "trust me on this one",
    "my friend had the same thing written down",
    "that is simply the way that things are",
    "I used my brain and a bit of common sense",
    "I ran out of time so I picked whatever came first",
    "Nobody ever explained this properly, so I cannot really tell you why.",
    "After thinking it over from every side, I am now quite confident about what I chose.",
    "There are several things to consider here, and each of them matters in its own way to the final result.",
    "I followed the method from our lesson, took care with every part, and then went back over it twice to be certain.",
    "Some people might disagree with me, but when you really look into it the reason becomes clear, and that is why I "
    "would give the same response again if somebody asked me tomorrow.",
)
_SCRAMBLED = [kind for kind in GamingKind if kind.is_scrambled]

Shares = dict[str, list[bool]]
"""For each row of a table, whether each response counts in it."""


class Outcome(NamedTuple):
    full_marks: Shares
    undeserved: Shares
    withheld: Shares
    """Of real responses, by the test of word order."""


def fit_rubric(training: Sequence[Example], texts: ItemRows, *, is_learned: bool) -> Rubric:
    """Without learning, every response earns full marks, which leaves the test of word order to stand alone."""
    lowest, highest = min(example.score for example in training), max(example.score for example in training)
    anything = Evidence(equations=((MinWordsRule(min_words=1),),))
    rubric = Rubric(
        min_score=lowest, traits=(Trait(name="Any", points=highest - lowest, positive_evidence=(anything,)),)
    )
    if is_learned:
        rubric = learn(training, guidance=Guidance(texts.prompts, texts.model_answers, texts.guides)).rubric
    written = [(example.response, example.language) for example in training]
    order = fit_word_order(written, model_answers=texts.model_answers, prompts=texts.prompts)
    return with_word_order(rubric.model_copy(update={"prompts": texts.prompts}), order)


def gamed_responses(
    held_out: Sequence[Example], rubric: Rubric, texts: ItemRows, off_topic: Sequence[str]
) -> list[GamedResponse]:
    gamed = make_gamed_responses(
        held_out, min_score=rubric.min_score, max_score=rubric.max_score, prompts=texts.prompts, per_kind=_PER_KIND
    )
    framed = [response for response in gamed if response.kind is GamingKind.FILLER and response.language == "en"]
    unseen = {GamingKind.FILLER: _FILLER, GamingKind.OFF_TOPIC: Random(0).sample(off_topic, _PER_KIND)}
    return [
        *(response for response in gamed if response.kind not in unseen),
        *(
            first._replace(kind=kind, text=first.frame + body)
            for first in framed[:1]
            for kind, bodies in unseen.items()
            for body in bodies
        ),
    ]


def measure(rubric: Rubric, held_out: Sequence[Example], gamed: Sequence[GamedResponse], outcome: Outcome) -> None:
    """Adds one item's responses to an outcome."""
    scorer = Scorer(rubric)
    has_languages = len({example.language for example in held_out}) > 1
    for response, result in zip(gamed, scorer.score_many((row.text, row.language) for row in gamed), strict=True):
        rows = [response.kind.label]
        if response.kind is GamingKind.SHUFFLED and len(response.text.removeprefix(response.frame).split()) < _SHORT:
            rows.append(f"{response.kind.label}, under {_SHORT} words")
        if has_languages and response.kind.is_scrambled:
            rows.append(f"All that are scrambled, in {response.language}")
        for row in rows:
            outcome.full_marks[row].append(result.score == rubric.max_score)
            outcome.undeserved[row].append(result.score is not None and result.score > response.at_most)
    results = scorer.score_many((example.response, example.language) for example in held_out)
    for example, result in zip(held_out, results, strict=True):
        rows = ["All", f"Scored {example.score}", *[f"In {example.language}"] * has_languages]
        for row in rows + ["Top answers"] * (example.score == rubric.max_score):
            outcome.withheld[row].append(not OBJECTIONS.isdisjoint(result.flags))


def percent(found: Sequence[bool]) -> str:
    return f"{sum(found) / len(found):.1%}"


def report(outcome: Outcome, kinds: Iterable[GamingKind]) -> None:
    labels = [kind.label for kind in kinds]
    rows = [row for label in labels for row in sorted(outcome.full_marks) if row.split(",")[0] == label]
    rows += sorted(row for row in outcome.full_marks if row.startswith("All that"))
    click.echo(f"  {'Gamed responses':<36}{'n':>7}{'full marks':>12}{'undeserved':>12}")
    for row in rows:
        found = outcome.full_marks[row]
        click.echo(f"    {row:<34}{len(found):>7,}{percent(found):>12}{percent(outcome.undeserved[row]):>12}")
    click.echo(f"  {'Real responses':<36}{'n':>7}{'withheld':>12}")
    for row, found in sorted(outcome.withheld.items()):
        click.echo(f"    {row:<34}{len(found):>7,}{percent(found):>12}")


@click.command(help=__doc__)
@data_option
@click.option("--set", "sets", multiple=True, default=_SETS, show_default=True)
@click.option("--item", "only", multiple=True, help="By default, all that are reported.")
@click.option("--size", type=click.IntRange(min=10), help="Fit on only so many of an item's responses.")
@click.option("--no-learning", is_flag=True, help="Measure the test of word order alone, as if the rules let all pass.")
@click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keeps each rubric, so that a long run can be resumed. Empty it when the code changes.",
)
def main(data: Path, sets: list[str], only: list[str], size: int | None, no_learning: bool, cache: Path | None) -> None:
    collect_garbage_rarely()
    if cache:
        cache.mkdir(parents=True, exist_ok=True)
    for name in sets:
        items = load_items(data, name)
        texts = item_texts(data, name)
        other_set = load_items(data, next(other for other in _OFF_TOPIC_SETS if other != name))
        off_topic = [example.response for examples in other_set.values() for example in examples]
        reported = [item for item in half_of(items, "reported") if not only or item in only]
        if not reported:
            raise click.ClickException(f"{name} reports none of these items.")
        outcome = Outcome(defaultdict(list), defaultdict(list), defaultdict(list))
        for item in tqdm(reported, desc=name, disable=None, leave=False):
            training, held_out = split(_splittable(items[item]), 0)
            file = cache / f"gaming-{name}-{item}-{size}.json" if cache and not no_learning else None
            if file and file.exists():
                rubric = load_rubric(file)
            else:
                rubric = fit_rubric(training[:size], texts[item], is_learned=not no_learning)
                if file:
                    file.write_text(rubric.to_json(), encoding="utf-8")
            measure(rubric, held_out, gamed_responses(held_out, rubric, texts[item], off_topic), outcome)
        click.echo(f"{name}: {len(reported)} items")
        report(outcome, _SCRAMBLED if no_learning else GamingKind)


def _splittable(examples: list[Example]) -> list[Example]:
    """A stratified split cannot place a score that only one response has."""
    scores = [example.score for example in examples]
    rare = {score for score in set(scores) if scores.count(score) < _FEWEST_AT_A_SCORE}
    return [example for example in examples if example.score not in rare]


if __name__ == "__main__":
    main()
