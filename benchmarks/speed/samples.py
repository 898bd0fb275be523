"""An item of each kind, with so many responses, as the files that a user would have."""

import csv
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import mpt_studio
from benchmarks.support.data import plain_rows

KINDS = ("math", "prose", "highlights", "actions")
MOST_SCORED = 1000
"""Of an item's responses, so many have a human score."""
_TAUGHT = 400
_SETS = {"math": ("map", "31772"), "prose": ("asap-sas", "2"), "actions": ("pisa-actions", "CP025Q01")}
_PASSAGE = "p000"
_LANGUAGES = ("en", "de", "es")
_HIGHLIGHTS = 2000


class Written(NamedTuple):
    """One response."""

    text: str
    score: int | None
    language: str = "en"
    span: tuple[int, int] | None = None


class Source(NamedTuple):
    """An item's real responses, and a rubric for them."""

    kind: str
    responses: list[Written]
    rubric_file: Path
    stimuli: Mapping[str, str]

    @property
    def max_score(self) -> int:
        return max(response.score or 0 for response in self.responses)

    @property
    def model_answers(self) -> list[str]:
        highest = self.max_score
        best = [response.text for response in self.responses if response.score == highest]
        return [] if self.stimuli else [" ".join(text.split()) for text in best[:2]]


@dataclass
class Sample:
    """What a feature is timed on."""

    source: Source
    responses: list[Written]
    folder: Path

    @property
    def kind(self) -> str:
        return self.source.kind

    @property
    def table(self) -> Path:
        return self.folder / f"{self.kind}.csv"

    @property
    def items(self) -> Path:
        return self.folder / f"{self.kind}-items.csv"

    @property
    def scored(self) -> Path:
        """Every response has a human score and a made-up machine score."""
        return self.folder / f"{self.kind}-scored.csv"

    @property
    def texts(self) -> list[str]:
        return [response.text for response in self.responses]

    @property
    def scores(self) -> list[int | None]:
        return [response.score if at < MOST_SCORED else None for at, response in enumerate(self.responses)]

    @property
    def machine_scores(self) -> list[int | None]:
        return [response.score if at % 5 else 0 for at, response in enumerate(self.responses)]

    @property
    def details(self) -> dict[str, Any]:
        """The languages and spans, as the Python functions take them."""
        spans = [[response.span] for response in self.responses] if self.source.stimuli else None
        return {"language": [response.language for response in self.responses], "spans": spans}


def load_source(data: Path, kind: str, rubrics: Path) -> Source:
    """Makes the item's rubric, unless the folder `rubrics` has it."""
    file = rubrics / f"{kind}.json"
    if kind == "highlights":
        return _highlights(data, file)
    name, item = _SETS[kind]
    rows = [row for row in plain_rows(data, f"{name}/responses.csv") if row["item"] == item]
    responses = [Written(row["response"], int(row["score"])) for row in rows]
    Random(0).shuffle(responses)
    source = Source(kind, responses, file, {})
    if kind == "actions":
        references = [{"response": text} for text in source.model_answers]
        file.write_text(json.dumps({"kind": "reference", "symbols": "actions", "references": references}))
    elif not file.exists():
        taught = responses[-_TAUGHT:]
        mpt_studio.save_rubric(mpt_studio.learn([row.text for row in taught], [row.score for row in taught]), file)
    return source


def _highlights(data: Path, file: Path) -> Source:
    """No set has many people's highlights of one passage, so these are the answers to its questions, with slips."""
    passages = (row for row in plain_rows(data, "xquad/items.csv") if row["item"] == _PASSAGE)
    stimuli = {row["language"]: row["stimulus"] for row in passages if row["language"] in _LANGUAGES}
    answers = (row for row in plain_rows(data, "xquad/responses.csv") if row["item"] == _PASSAGE)
    rows = [row for row in answers if row["language"] in stimuli]
    right = {row["language"]: row for row in rows if row["question"] == rows[0]["question"]}
    responses, random = [], Random(0)
    for row in random.choices([*rows, *[*right.values()] * (len(rows) // len(right))], k=_HIGHLIGHTS):
        stimulus = stimuli[row["language"]]
        start, end = _span_of(row)
        start = max(start - random.choice([0, 0, random.randrange(20)]), 0)
        end = min(end + random.choice([0, 0, random.randrange(20)]), len(stimulus))
        responses.append(Written(stimulus[start:end], int(row in right.values()), row["language"], (start, end)))
    languages = {tag: {"stimulus": stimuli[tag], "minimum": [_span_of(row)]} for tag, row in right.items()}
    rules = [{"score": 1, "when": "match(1) AND NOT mismatch"}]
    file.write_text(json.dumps({"kind": "highlight", "tolerance": 0.15, "rules": rules, "languages": languages}))
    return Source("highlights", responses, file, stimuli)


def _span_of(row: Mapping[str, str]) -> tuple[int, int]:
    start, end = row["spans"].split("-")
    return int(start), int(end)


def draw_sample(source: Source, count: int, folder: Path, skip: int = 0) -> Sample:
    """Once the real responses run out they are used again, and every other one then has a word changed."""
    responses, random = list(islice(cycle(source.responses), skip, skip + count)), Random(0)
    for at in range(len(source.responses), count, 2) if not source.stimuli else ():
        words = responses[at].text.split()
        words[random.randrange(len(words))] = random.choice(random.choice(source.responses).text.split())
        responses[at] = responses[at]._replace(text=" ".join(words))
    sample = Sample(source, responses, folder)
    _write_files(sample)
    return sample


def _write_files(sample: Sample) -> None:
    kind, source = sample.kind, sample.source
    header = ["item", "response_id", "student_id", "response", "language", "spans", "score"]
    rows = [
        [kind, f"r{at}", f"s{at}", text, language, f"{span[0]}-{span[1]}" if span else ""]
        for at, (text, _, language, span) in enumerate(sample.responses)
    ]
    _write(sample.table, header, ([*row, score] for row, score in zip(rows, sample.scores, strict=True)))
    scored = zip(rows, sample.responses, sample.machine_scores, strict=True)
    _write(sample.scored, [*header, "machine_score"], ([*row, given.score, score] for row, given, score in scored))
    answers, stimuli = "\n".join(source.model_answers), source.stimuli or {"en": ""}
    texts = ([kind, tag, source.max_score, answers, stimulus] for tag, stimulus in stimuli.items())
    _write(sample.items, ["item", "language", "max_score", "model_answers", "stimulus"], texts)


def _write(path: Path, header: list[str], rows: Iterable[Iterable[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows(rows)
