"""Plants faults in generated highlights of `xquad`'s passages, and counts those that are found."""

from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from typing import NamedTuple

import click

from benchmarks.support.data import data_option, plain_rows
from clustering.engine.findings import FindingData, ResponseCell, find
from clustering.engine.kinds import FindingKind
from clustering.engine.linking.linker import link_clusters_of
from clustering.engine.linking.summaries import summaries_of
from clustering.engine.repeats import repeated_pieces
from clustering.engine.review import ClusterInput
from scoring.engine.sequences.rubric import LanguageSettings, ScoringRule, SequenceRubric
from scoring.engine.sequences.scorer import SequenceScorer
from scoring.engine.spans import Span, parse_spans

RESPONSES, LANGUAGES = 200, 5
_SHORTEST = 12
"""Code points of the right answer in English, so that there is something to rescue."""


class PlantedItem(NamedTuple):
    stimuli: dict[str, str]
    answers: list[dict[str, Span]]
    """By language. The first is right, and the others are wrong."""


def _passages(data: Path) -> list[PlantedItem]:
    stimuli: dict[str, dict[str, str]] = defaultdict(dict)
    answers: dict[str, dict[str, dict[str, Span]]] = defaultdict(lambda: defaultdict(dict))
    for row in plain_rows(data, "xquad/items.csv"):
        stimuli[row["item"]][row["language"]] = row["stimulus"]
    for row in plain_rows(data, "xquad/responses.csv"):
        answers[row["item"]][row["question"]][row["language"]] = parse_spans(row["spans"])[0]
    passages = []
    for item, own in answers.items():
        apart: list[dict[str, Span]] = []
        for spans in sorted(own.values(), key=lambda spans: spans["en"][0] - spans["en"][1]):
            if not any(
                spans[tag][0] < other[tag][1] and other[tag][0] < spans[tag][1] for other in apart for tag in spans
            ):
                apart.append(spans)
        if len(apart) >= 2 and apart[0]["en"][1] - apart[0]["en"][0] >= _SHORTEST:
            passages.append(PlantedItem(stimuli[item], apart[:4]))
    return passages


def _highlight(
    passage: PlantedItem, language: str, fault: FindingKind | None, random: Random
) -> tuple[int | None, tuple[Span, ...]]:
    """Which answer it is meant to be, and its spans. `fault` is the one that this language has."""
    wrong = [0.04] * (len(passage.answers) - 1)
    wrong[0] = (
        {FindingKind.FREQUENCY: 0.19, FindingKind.COMMON_WRONG: 0.18, FindingKind.SCORED_DIFFERENTLY: 0.08}.get(
            fault, wrong[0]
        )
        if fault
        else wrong[0]
    )
    stray, blank = 0.35 if fault is FindingKind.SCORES else 0.12, 0.05
    [chosen] = random.choices(
        [*range(len(passage.answers)), "stray", "blank"], [1 - sum(wrong) - stray - blank, *wrong, stray, blank]
    )
    size = len(passage.stimuli[language])
    if not isinstance(chosen, int):
        start = random.randrange(size - size // 30)
        return None, ((start, start + random.randint(size // 100 + 1, size // 30)),) if chosen == "stray" else ()
    start, end = passage.answers[chosen][language]
    if random.random() < (0.45 if fault is FindingKind.RESCUES else 0.12):
        slip = random.choice((-2, -1, 1, 2))
        start, end = (max(start + slip, 0), end) if random.random() < 0.5 else (start, min(end + slip, size))
    return chosen, ((start, end),) if start < end else ()


def _trial(passage: PlantedItem, fault: FindingKind | None, random: Random) -> tuple[list[FindingData], str]:
    """The findings, and the language at fault."""
    languages = random.sample(sorted(passage.stimuli), LANGUAGES)
    odd, stimuli = languages[0], {tag: passage.stimuli[tag] for tag in languages}
    if fault is FindingKind.REPEATED_PIECE:
        stimuli[odd] += f" {stimuli[odd][slice(*passage.answers[0][odd])]}."
    language_settings = {
        tag: LanguageSettings(stimulus=text, minimum=(passage.answers[0][tag],)) for tag, text in stimuli.items()
    }
    rule = ScoringRule(score=1, when="match(1) AND NOT mismatch")
    rubric = SequenceRubric(kind="highlight", rules=(rule,), languages=language_settings, tolerance=0.15)
    scorer, entries, cells = SequenceScorer(rubric), [], []
    for language in languages:
        own = fault if language == odd or fault in (FindingKind.COMMON_WRONG, FindingKind.SCORED_DIFFERENTLY) else None
        for _ in range(RESPONSES):
            meant, spans = _highlight(passage, language, own, random)
            result = scorer.score("", language, spans)
            is_credited = own is FindingKind.SCORED_DIFFERENTLY and (language, meant) == (
                odd,
                1,
            )  # By that language's raters alone.
            entries.append(ClusterInput("", language, spans=spans))
            cells.append(
                ResponseCell(
                    0,
                    language,
                    language,
                    1 if is_credited else result.score,
                    result.score,
                    is_credited,
                    result.is_rescued,
                )
            )
    links, members = link_clusters_of(entries, stimuli=stimuli)
    counts = Counter(
        cells[at]._replace(link=number) for number, parts in links.items() for part in parts for at in members[part.id]
    )
    return [*find(counts, summaries_of(links, stimuli, lambda _: ""), 0), *repeated_pieces(rubric, {})], odd


@click.command(help=__doc__)
@data_option
@click.option("--seed", default=0)
@click.option("--each", default=40, help="Items for each kind of fault. Five times as many have none.")
def main(data: Path, seed: int, each: int) -> None:
    passages, random = _passages(data), Random(seed)
    click.echo("| Planted | Found | |")
    for fault in FindingKind:
        trials = (_trial(random.choice(passages), fault, random) for _ in range(each))
        found = sum(any(own.kind is fault and own.group in ("", odd) for own in findings) for findings, odd in trials)
        click.echo(f"| {fault} | {found} of {each} | {found / each:.3f} |")
    clean = [{own.kind for own in _trial(random.choice(passages), None, random)[0]} for _ in range(5 * each)]
    false = sum(bool(kinds - {FindingKind.REPEATED_PIECE}) for kinds in clean)
    click.echo(f"| Nothing, and a statistical finding | {false} of {len(clean)} | {false / len(clean):.3f} |")
    click.echo(f"Of which kinds: {dict(Counter(kind.value for kinds in clean for kind in kinds))}")


if __name__ == "__main__":
    main()
