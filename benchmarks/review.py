"""A simulated rater works through the yellow clusters, and gives the data's score for the one response shown."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from random import Random
from statistics import fmean

import click

from authoring.engine.learner import anneal
from authoring.engine.learning.data import TrainingData
from authoring.engine.learning.examples import Example
from authoring.engine.learning.prepare import PreparedSearch
from authoring.engine.learning.settings import PRESETS
from benchmarks.support.data import data_option, load_items, split
from clustering.engine.colours import ERROR_LEVEL, ERROR_LEVELS, Colour
from clustering.engine.context import ItemContext
from clustering.engine.review import Clustered, ClusterInput, Grouping
from clustering.engine.symbols import uniform_form
from mptsite.cli.meaning import model_option
from scoring.engine.reading.reader import Reading
from scoring.engine.scorer import Scorer, try_reading
from scoring.engine.sentence_model.model import sentence_model

SHARES = (0.01, 0.02, 0.05, 0.1, 0.2)
SETS = ("powergrading", "webqamgaze", "map")


class Simulation:
    """One item, whose scores are hidden until they are asked for."""

    def __init__(
        self, examples: Sequence[Example], entries: Sequence[ClusterInput] = (), context: ItemContext | None = None
    ) -> None:
        self.examples = examples
        self._context = context
        self._unrated = entries or [ClusterInput(example.response, example.language) for example in examples]
        self._grouping = Grouping(self._unrated)

    def export(self, rated: Sequence[int], level: float = ERROR_LEVEL, *, with_ranks: bool = False) -> list[Clustered]:
        entries = list(self._unrated)
        for place in rated:
            entries[place] = entries[place]._replace(score=self.examples[place].score)
        return self._grouping.colour(entries, 0, level, with_ranks=with_ranks, context=self._context)

    def budget(self, share: float) -> int:
        return int(share * len(self.examples))

    def right(self, rated: Sequence[int]) -> int:
        """A response with no score counts as wrong."""
        return sum(own.score == example.score for own, example in zip(self.export(rated), self.examples, strict=True))

    def by_queue(self, most_rounds: int, level: float = ERROR_LEVEL, share: float = max(SHARES)) -> list[int]:
        """The responses rated, in order. It stops early if nothing is yellow."""
        rated: list[int] = []
        step = max(-(-self.budget(0.1) // most_rounds), 1)
        while len(rated) < self.budget(share):
            asked = self.asked_next(rated, level)[:step]
            if not asked:
                break
            rated += asked
        return rated[: self.budget(share)]

    def asked_next(self, rated: Sequence[int], level: float = ERROR_LEVEL) -> list[int]:
        """The queue as it stands after these ratings."""
        results = self.export(rated, level, with_ranks=True)
        ranked = sorted((result.rank, at) for at, result in enumerate(results) if result.rank)
        return [at for _, at in ranked if at not in rated]

    def at_random(self, seed: int) -> list[int]:
        return Random(seed).sample(range(len(self.examples)), len(self.examples))

    def by_frequency(self) -> list[int]:
        """One response of each distinct answer, the commonest first."""
        return [places[0] for places in sorted(self.copies, key=len, reverse=True)]

    def right_by_copying(self, rated: Sequence[int]) -> int:
        """With no clusters: a rating serves its exact copies, and the rest get the commonest score so far."""
        given = {place: self.examples[place].score for place in rated}
        spread = {place: given[at] for places in self.copies for at in places if at in given for place in places}
        usual = Counter(spread.values()).most_common(1)[0][0] if spread else None
        return sum(given.get(at, spread.get(at, usual)) == each.score for at, each in enumerate(self.examples))

    def ceiling(self, groups: Iterable[list[int]]) -> int:
        """How many are right if each group takes its commonest score."""
        return sum(max(Counter(self.examples[at].score for at in places).values()) for places in groups)

    def differing(self, groups: Iterable[list[int]]) -> list[bool]:
        """For each member but a group's first, whether the data gives it another score than that one."""
        return [self.examples[at].score != self.examples[first].score for first, *rest in groups for at in rest]

    @property
    def clusters(self) -> list[list[int]]:
        """The representative first."""
        members = self._grouping.members.items()
        return [[founder, *(at for at in places if at != founder)] for founder, places in members]

    @cached_property
    def copies(self) -> list[list[int]]:
        copies = defaultdict(list)
        for place, example in enumerate(self.examples):
            copies[uniform_form(example.response, example.language).digest, example.language].append(place)
        return list(copies.values())


def with_rubric(examples: list[Example], context: ItemContext) -> Simulation:
    """A rubric and its second opinion are learned from a quarter of the responses, and the rest are reviewed."""
    reviewed, training = split(examples, seed=0)
    lesson = PreparedSearch(TrainingData(training), PRESETS["best"], seed=0)
    scorer, model = Scorer(anneal(lesson, PRESETS["best"], seed=0).rubric), lesson.second_opinion()
    entries = []
    for example in reviewed:
        text, language = example.response, example.language
        reading = try_reading(text, language)
        result, opinion = scorer.score_reading(reading), model.on(reading) if isinstance(reading, Reading) else None
        entries.append(
            ClusterInput(text, language, None, result.score, bool(result.flag), (), result.score is None, opinion)
        )
    return Simulation(reviewed, entries, context)


def curves(items: list[Simulation], queues: list[list[int]], seeds: int) -> Iterator[tuple[str, list[float]]]:
    total = sum(len(item.examples) for item in items)

    def curve(orders: list[list[int]], right: Callable[[Simulation, list[int]], int] = Simulation.right) -> list[float]:
        pairs = list(zip(items, orders, strict=True))
        return [sum(right(item, order[: item.budget(share)]) for item, order in pairs) / total for share in SHARES]

    yield "The queue", curve(queues)
    yield "By frequency", curve([item.by_frequency() for item in items])
    draws = [curve([item.at_random(seed) for item in items]) for seed in range(seeds)]
    yield "At random", [fmean(column) for column in zip(*draws, strict=True)]
    yield "By frequency, copies only", curve([item.by_frequency() for item in items], Simulation.right_by_copying)


def settled_errors(items: list[Simulation], orders: list[list[int]], share: float, level: float) -> str:
    """Over the responses that nobody read: the share that is green or red, and the share of those that is wrong."""
    unread = settled = wrong = 0
    for item, order in zip(items, orders, strict=True):
        rated = order[: item.budget(share)]
        unread += len(item.examples) - len(rated)
        for at, own in enumerate(item.export(rated, level)):
            if own.colour is not Colour.YELLOW and at not in rated:
                settled += 1
                wrong += own.score != item.examples[at].score
    return f"{wrong / max(settled, 1):.2%} of {settled / unread:.0%}"


@click.command()
@data_option
@click.option("--set", "names", multiple=True, default=SETS, show_default=True)
@click.option("--rounds", default=70, show_default=True, help="The most re-rankings within a tenth of the responses.")
@click.option("--seeds", default=2, show_default=True, help="Draws for rating at random.")
@click.option("--least", default=100, show_default=True, help="Items with fewer responses are left out.")
@click.option("--rubric", is_flag=True, help="Review beside a learned rubric and its second opinion.")
@model_option
def main(
    data: Path, names: tuple[str, ...], rounds: int, seeds: int, least: int, rubric: bool, model: str | None
) -> None:
    context = ItemContext(embed=sentence_model(model).embed)
    for name in names:
        items = [
            with_rubric(examples, context) if rubric else Simulation(examples, context=context)
            for examples in load_items(data, name).values()
        ]
        items = [item for item in items if len(item.examples) >= least]
        total = sum(len(item.examples) for item in items)
        click.echo(f"\n{name}: {len(items)} items, {total:,} responses")
        for kind in ("copies", "clusters"):
            ceiling = sum(item.ceiling(getattr(item, kind)) for item in items) / total
            differing = [each for item in items for each in item.differing(getattr(item, kind))]
            click.echo(
                f"With one score for each of the {kind}, at most {ceiling:.4f} are right. "
                f"{fmean(differing):.2%} of {len(differing):,} further members differ from the first."
            )
        queues = [item.by_queue(rounds) for item in items]
        click.echo(f"| `{name}` | " + " | ".join(f"{share:.0%}" for share in SHARES) + " |")
        for method, figures in curves(items, queues, seeds):
            click.echo(f"| {method} | " + " | ".join(f"{figure:.4f}" for figure in figures) + " |")
        spent = (
            sum(min(len(queue), item.budget(share)) for item, queue in zip(items, queues, strict=True))
            for share in SHARES
        )
        click.echo("| Rated by the queue | " + " | ".join(f"{count / total:.1%}" for count in spent) + " |")
        for share in (0.05, 0.1):
            cells = (f"{level:.0%}: {settled_errors(items, queues, share, level)}" for level in ERROR_LEVELS)
            click.echo(f"Green and red that are wrong after {share:.0%}, by level. " + "; ".join(cells))


if __name__ == "__main__":
    main()
