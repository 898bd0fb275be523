"""How long the editor takes to answer one rule edit, beside scoring the same item from raw text."""

import csv
import io
import json
import os
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

import click

from authoring.engine.learning.examples import Example
from benchmarks.support.data import data_option, load_items
from scoring.engine.cache import collect_garbage_rarely
from scoring.engine.reading.lexicon import lexicon_for
from scoring.engine.rubric import Rubric
from scoring.engine.rule_kinds import Rule, rule_kind
from scoring.engine.scorer import Scorer

EDITS_PER_KIND = 20
_PATTERNS = [r"times(ed)? by \d+", r"(same|common) (denom|bottom)", r"simplif\w+", r"not? \w+ed", r"\d+/\d+ ?="]


def real_responses(data: Path, size: int) -> list[Example]:
    """No set has an item so large, so items are pooled: `map`'s from the largest down, and then other sets'."""
    sets = (load_items(data, name).values() for name in ("map", "istudio", "asap-sas", "powergrading"))
    pooled = (example for items in sets for item in sorted(items, key=len, reverse=True) for example in item)
    return [example._replace(score=min(example.score, 2)) for example in islice(pooled, size)]


def edits(examples: list[Example]) -> dict[str, list[Rule]]:
    """For each kind, rules that an author might make by selecting a few words in a response."""
    from authoring.engine.editor.selections import rules_from
    from scoring.engine.rule_kinds import EquivalentRule, MathRule, MinWordsRule, RegexRule

    rules: list[Rule] = [*(RegexRule(regex=each) for each in _PATTERNS), *(MinWordsRule(min_words=n) for n in (7, 15))]
    for number, example in enumerate(examples[:: len(examples) // 400]):
        words = example.response.split()
        start = number * 7 % max(len(words), 1)
        rules += rules_from(" ".join(words[start : start + 1 + number % 3]), example.language)
    rules += [EquivalentRule(equivalent=rule.math) for rule in rules if isinstance(rule, MathRule)]
    by_kind: dict[str, list[Rule]] = {}
    for rule in dict.fromkeys(rules):
        by_kind.setdefault(str(rule_kind(rule)), []).append(rule)
    return {kind: own[:: max(len(own) // EDITS_PER_KIND, 1)][:EDITS_PER_KIND] for kind, own in by_kind.items()}


def scoring_time(examples: list[Example], rubric: str) -> float:
    lexicon_for("en")
    collect_garbage_rarely()
    start = process_time()
    scorer = Scorer(Rubric.model_validate_json(rubric))
    results = scorer.score_many((example.response, example.language) for example in examples)
    explained = [result.explanation_text for result in results]
    assert len(explained) == len(examples)
    return process_time() - start


def editing_times(examples: list[Example], rubric: str, rules: dict[str, list[Rule]]) -> dict[str, list[float]]:
    """Whole requests, through the middleware and the database. Each edit is a rule that the server has not met."""
    with TemporaryDirectory() as folder:
        os.environ.update(MPT_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="mptsite.settings")
        import mptsite.wsgi  # noqa: F401  As the web server starts.

        client, url = _open_editor(examples)
        content = json.loads(rubric)
        group = content["traits"][0]["positive_evidence"][0]["equations"][0]
        group.append("")

        def answer(rule: Any) -> float:
            group[-1] = rule
            start = process_time()
            reply = client.post(url, {"rubric": json.dumps(content)}, SERVER_NAME="localhost")
            assert reply.json()["responses"].count("<article") == 20
            return process_time() - start

        times = {"first opening": [answer("")]}
        return times | {kind: [answer(rule.model_dump(mode="json")) for rule in own] for kind, own in rules.items()}


def _open_editor(examples: list[Example]) -> tuple[Any, str]:
    from django.core.management import call_command
    from django.test import Client

    from authoring.drafts.drafts import create_draft
    from scoring.imports.options import ImportOptions
    from scoring.imports.run import import_responses
    from scoring.models import Response, User
    from scoring.projects.members import create_project

    call_command("migrate", verbosity=0)
    user = User.objects.create_user("author")
    table = io.StringIO()
    csv.writer(table).writerows([Example._fields[:3], *(example[:3] for example in examples)])
    file, options = io.BytesIO(table.getvalue().encode()), ImportOptions(item="pooled")
    project = create_project(name="Benchmark", owner=user)
    [item] = import_responses(project=project, user=user, file=file, file_name="a.csv", options=options).items
    item.responses.update(partition=Response.Partition.DEVELOPMENT)  # So that both sides have all of them.
    client = Client()
    client.force_login(user)
    return client, f"/drafts/{create_draft(item=item, user=user).pk}/preview/"


@click.command(help=__doc__)
@data_option
@click.option("--size", "sizes", multiple=True, default=[5000, 50_000], show_default=True)
def main(data: Path, sizes: list[int]) -> None:
    from authoring.engine.learner import learn

    rubric = learn(real_responses(data, 5000)).rubric
    for size in sizes:
        examples = real_responses(data, size)
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
            scoring = median(pool.map(scoring_time, [examples] * 3, [rubric.to_json()] * 3))
            times = pool.submit(editing_times, examples, rubric.to_json(), edits(examples)).result()
        rules = sum(1 for _ in rubric.rules())
        click.echo(f"{len(examples):,} responses, {rules} rules. Scoring from raw text: {scoring * 1000:.0f} ms")
        times["all edits"] = [each for kind, own in times.items() if kind != "first opening" for each in own]
        for kind, own in times.items():
            figures = (f"{time * 1000:6.0f} ms = {time / scoring:.3f}" for time in (median(own), max(own)))
            click.echo("{:14} {:3}  median {}  slowest {}".format(kind, len(own), *figures))


if __name__ == "__main__":
    main()
