"""Precision and recall of rescue: on generated highlights in `xquad`, and on typed answers in `webqamgaze`."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
import regex

from benchmarks.support.data import data_file, data_option, plain_rows
from scoring.engine.answer import Answer
from scoring.engine.sequences.lcs import compare
from scoring.engine.sequences.observed import Observed, with_seen
from scoring.engine.sequences.rubric import LanguageSettings, Reference, ScoringRule, SequenceRubric
from scoring.engine.sequences.scorer import SequenceScorer
from scoring.engine.sequences.stimulus import Stimulus
from scoring.engine.sequences.symbols import Keep, uniform
from scoring.engine.sequences.tolerance import (
    RescueCase,
    RescueCounts,
    learn_by_language,
    learn_tolerance,
    summed,
    tally,
)
from scoring.engine.sequences.words.guard_words import guard_words
from scoring.engine.spans import parse_spans

TOLERANCE = 0.15
SHORTEST = 10
SPLITS = 5
Run = tuple[int, int]
"""Of graphemes."""


def _slips(first: int, last: int, size: int, random: Random) -> Iterator[list[Run]]:
    """One of each kind in the paper's Table 2, of one or two graphemes, and one with a slip at both ends."""
    one, two, three, four, five = (random.randint(1, 2) for _ in range(5))
    gap = random.randrange(first + 1, last - five)
    yield from ([(first + one, last)], [(first, last - two)], [(first, gap), (gap + five, last)])
    shifted = (first + random.choice((-1, 1)), last + random.choice((-1, 1)))
    yield from ([run] for run in ((first - three, last), (first, last + four), shifted) if 0 <= run[0] < run[1] <= size)


def _wrong(first: int, last: int, passage: Stimulus, others: list[Run], random: Random) -> Iterator[Run]:
    """Other questions' answers, the same words elsewhere, random places, half of it, twice as much, and all."""
    length, size = last - first, len(passage.graphemes)
    starts = [random.randrange(max(size - length, 1)) for _ in range(2)]
    starts += [at for at in range(size) if passage.graphemes[at : at + length] == passage.graphemes[first:last]]
    apart = [*others, *((start, start + length) for start in starts)]
    yield from (run for run in apart if min(run[1], last) - max(run[0], first) < length / 2 and abs(run[0] - first) > 2)
    half = length // 2
    overlapping = [(first, first + half), (first + half, last + half), (first - length, last), (first, last + length)]
    yield from (run for run in overlapping if 0 <= run[0] < run[1] <= size)
    if size > 2 * length:
        yield 0, size


def _guarded_graphemes(passage: Stimulus, language: str) -> int:
    """Digits by their Unicode class. Negations by the product's own lists, for want of others."""
    digits = (found.span() for found in regex.finditer(r"\p{N}", passage.text))
    negations = ((found.start, found.end) for found in guard_words(language).negations(passage.text))
    return passage.mask([*digits, *negations]) & passage.meaningful


def highlights(data: Path, seed: int) -> None:
    stimuli = {(row["item"], row["language"]): row["stimulus"] for row in plain_rows(data, "xquad/items.csv")}
    answers = defaultdict(list)
    for row in plain_rows(data, "xquad/responses.csv"):
        answers[row["item"], row["language"]].append(parse_spans(row["spans"])[0])
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for (item, language), spans in answers.items():
        passage, random, own = Stimulus(stimuli[item, language]), Random(f"{seed}{item}{language}"), counts[language]
        guarded = _guarded_graphemes(passage, language)
        masks = [passage.mask([span]) for span in spans]
        runs = [((mask & -mask).bit_length() - 1, mask.bit_length()) for mask in masks]
        for span, mask, (first, last) in zip(spans, masks, runs, strict=True):
            if last - first < SHORTEST:
                continue
            in_language = LanguageSettings(stimulus=passage.text, minimum=(span,), maximum=(span,), tolerance=TOLERANCE)
            rule = ScoringRule(score=1, when="match(1) AND NOT mismatch")
            scorer = SequenceScorer(SequenceRubric(kind="highlight", rules=(rule,), languages={language: in_language}))
            true = uniform(passage.text[slice(*span)]).symbols
            cases = [(each, True) for each in _slips(first, last, len(passage.graphemes), random)]
            cases += [([each], False) for each in _wrong(first, last, passage, runs, random)]
            for parts, is_slip in cases:
                given = [
                    (passage.starts[start], passage.starts[min(end, len(passage.graphemes))]) for start, end in parts
                ]
                text = " ".join(passage.text[start:end] for start, end in given)
                kind = "wrong" if not is_slip else "guarded" if (passage.mask(given) ^ mask) & guarded else "slip"
                by_spans, by_text = scorer.score("", language, given), scorer.score(text, language)
                own[kind] += 1
                own[f"{kind} spans"] += by_spans.score == 1
                own[f"{kind} text"] += by_text.score == 1
                own[f"{kind} ambiguous"] += by_text.flag == "ambiguous"
                own[f"{kind} plain"] += compare(uniform(text).symbols, true).ndissimilarity <= TOLERANCE
                own[f"{kind} sent"] += by_spans.score == 0 and bool(by_spans.flags)
                own[f"{kind} text sent"] += by_text.score != 1 and bool(by_text.flags)
    click.echo("\nThe slips and the wrong spans are synthetic.")
    click.echo("| Language | Slips | Wrong | Spans: P, R | Text alone | Ambiguous | Plain LCS | Guarded slips sent |")
    for language, own in [*sorted(counts.items()), ("all", sum(counts.values(), Counter[str]()))]:
        tallies = (
            RescueCounts(own[f"slip {way}"], own[f"wrong {way}"], own["slip"] - own[f"slip {way}"])
            for way in ("spans", "text", "plain")
        )
        figures = [f"{each.precision:.3f}, {each.recall:.3f}" for each in tallies]
        figures.insert(2, f"{own['slip ambiguous'] / own['slip']:.3f}")
        sent = f"{own['guarded sent']} and {own['guarded text sent']} of {own['guarded']}"
        click.echo(f"| {language} | {own['slip']:,} | {own['wrong']:,} | {' | '.join(figures)} | {sent} |")


class _Typed(NamedTuple):
    observed: Observed
    item: tuple[str, str]
    is_training: bool


def _typed_cases(
    responses: list[_Typed], rubrics: dict[tuple[str, str], SequenceRubric]
) -> list[tuple[_Typed, RescueCase]]:
    scorers = {item: SequenceScorer(rubric) for item, rubric in rubrics.items()}
    cases = []
    for each in responses:
        strict_result = scorers[each.item].score_answer(each.observed.answer, leave_out=each.is_training).strict_result
        delta = math.inf if not strict_result else 0 if strict_result.strict else strict_result.least_tolerance
        cases.append((each, RescueCase(delta, each.observed.human == 1)))
    return cases


def _judge(cases: list[tuple[_Typed, RescueCase]], *, by_language: bool) -> RescueCounts:
    """The tolerance is learned on the training part, and the tally is of the rest."""
    parts: dict[bool, dict[str, list[RescueCase]]] = {True: defaultdict(list), False: defaultdict(list)}
    for each, case in cases:
        parts[each.is_training][each.item[1]].append(case)
    shared, own = learn_by_language(parts[True])
    if not by_language:
        shared, own = learn_tolerance(case for group in parts[True].values() for case in group), {}
    return summed(tally(group, own.get(language, shared)) for language, group in parts[False].items())


def typed_answers(data: Path, seed: int) -> None:
    items = plain_rows(data, "webqamgaze/items.csv")
    references = {(row["item"], row["language"]): json.loads(row["reference_answers"]) for row in items}
    rows = plain_rows(data, "webqamgaze/responses.csv")
    guarded = {
        item: SequenceRubric(kind="reference", references=tuple(Reference(response=text) for text in texts))
        for item, texts in references.items()
    }
    plain = {item: rubric.changed(guards_off=("number", "negation", "other_word")) for item, rubric in guarded.items()}
    extra = {item: rubric.changed(extra_words=True) for item, rubric in guarded.items()}
    tallies: dict[tuple[str, bool], list[RescueCounts]] = defaultdict(list)
    for split in range(SPLITS):
        responses = []
        for row in rows:
            item, answer = (row["item"], row["language"]), Answer(row["response"], row["language"])
            # Equal answers were marked once, so they stay on one side.
            is_training = Random(f"{seed}{split}{item}{uniform(answer.text).symbols}").random() < 0.5
            responses.append(_Typed(Observed(answer, int(row["score"])), item, is_training))
        training: dict[tuple[str, str], list[Observed]] = defaultdict(list)
        for each in responses:
            training[each.item] += [each.observed] * each.is_training
        exact = [
            (each, RescueCase(math.inf if case.delta else 0, case.is_true))
            for each, case in _typed_cases(responses, plain)
        ]
        misses = {each.observed.answer + each.item for each, case in exact if case.delta}
        methods = {"Exact matching": (exact, False)}
        for name, rubrics in (("Plain LCS", plain), ("Guards", guarded), ("Guards and extra words", extra)):
            seen = {
                item: with_seen(own.changed(use_human_scores=True), training[item]) for item, own in rubrics.items()
            }
            methods[name] = (_typed_cases(responses, rubrics), rubrics is not plain)
            methods[f"{name}, with seen responses"] = (_typed_cases(responses, seen), rubrics is not plain)
        for name, (cases, by_language) in methods.items():
            tallies[name, False].append(_judge(cases, by_language=by_language))
            missed = [(each, case) for each, case in cases if each.observed.answer + each.item in misses]
            tallies[name, True].append(_judge(missed, by_language=by_language))
    click.echo("\n| Method | All: precision, recall, F1 | Those that exact matching fails |")
    for name in dict.fromkeys(name for name, _ in tallies):
        totals = (summed(tallies[name, is_missed]) for is_missed in (False, True))
        cells = (
            ", ".join("–" if own is None else f"{own:.3f}" for own in (t.precision, t.recall, t.f1)) for t in totals
        )
        click.echo(f"| {name} | {' | '.join(cells)} |")


def graphemes(data: Path) -> None:
    """Unicode's own cases, through the function that scoring uses."""
    for file in sorted(data_file(data, "unicode").glob("GraphemeBreakTest*.txt")):
        lines = (line.partition("#")[0].strip("÷ \t") for line in file.read_text(encoding="utf-8").splitlines())
        cases = [
            ["".join(chr(int(code, 16)) for code in part.split("×")) for part in line.split("÷")]
            for line in filter(None, lines)
        ]
        right = sum(
            [case[start:end] for start, end in dict.fromkeys(uniform(case, keep=list(Keep)).places)] == parts
            for case, parts in (("".join(parts), parts) for parts in cases)
        )
        click.echo(f"{file.name}: {right} of {len(cases)}")


@click.command(help=__doc__)
@data_option
@click.option("--seed", default=0)
def main(data: Path, seed: int) -> None:
    graphemes(data)
    highlights(data, seed)
    typed_answers(data, seed)


if __name__ == "__main__":
    main()
