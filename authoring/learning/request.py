"""What a learning run was asked to do, as its job's settings keep it, and the training data that follows from that."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any, Self

from pydantic import BaseModel

from authoring.engine.learning.columns import Attributes, read_column
from authoring.engine.learning.data import TrainingData
from authoring.engine.learning.examples import Example, Guidance, Start
from authoring.engine.learning.settings import Settings, stored_settings
from authoring.engine.paths import parse_path
from authoring.engine.varying_numbers import for_varying_numbers
from authoring.models import Draft
from scoring.engine.filling.placeholders import placeholder_key
from scoring.engine.rubric import Rubric
from scoring.engine.rubric_files import parse_rubric
from scoring.models import Item, Job, Response
from scoring.scores.attributes import answer_columns, without
from scoring.scores.human import development_responses
from scoring.scores.publish import for_item
from scoring.scores.question_columns import columns_with, judge_columns


class StartingDraft(BaseModel):
    """The draft that a run starts from, as it stood then. Later edits do not reach the run."""

    draft_id: int
    name: str
    content: dict[str, Any]
    locks: list[str] = []
    """Dotted paths of traits and rules."""

    @property
    def rubric(self) -> Rubric:
        return parse_rubric(self.content)

    @property
    def start(self) -> Start:
        """With the draft's pins as they are now. A pin holds a student's words, so a run keeps no copy of it."""
        draft = Draft.objects.filter(pk=self.draft_id).first()
        return Start(self.rubric, frozenset(map(parse_path, self.locks)), draft.pins if draft else ())


class LearningRequest(BaseModel):
    preset: str
    learner: Settings
    grid: bool = False
    origin: StartingDraft | None = None
    columns: dict[str, str] = {}
    """For each trait column, the name of the trait that learns from it. An empty name is the column's own."""

    @classmethod
    def of(cls, job: Job) -> Self:
        learner = stored_settings(job.settings["preset"], job.settings["learner"])
        return cls.model_validate(job.settings | {"learner": learner})

    def training(self, item: Item) -> TrainingData:
        examples, attributes = labelled_development(item)
        # Sorted, because PostgreSQL keeps no order of keys, and a seed must give one rubric on any database.
        columns = [read_column(name, attributes, trait) for name, trait in sorted(self.columns.items())]
        start = self.origin.start if self.origin else None
        training = TrainingData(examples, item.min_score, None, columns, guidance_of(item))
        teaching = set(map(placeholder_key, self.columns))
        varying = tuple(column for column in columns_with(item, judge_columns(item)) if column not in teaching)
        return for_varying_numbers(training.starting_from(start, attributes), attributes, varying, self.learner)


def guidance_of(item: Item) -> Guidance:
    return Guidance(for_item(Rubric(traits=()), item).prompts, item.model_answers, item.guides)


def digest_of(examples: Sequence[Example]) -> str:
    """Changes when an example comes, goes or gets another score."""
    return hashlib.sha256(json.dumps([example[:3] for example in examples]).encode()).hexdigest()


def labelled_development(item: Item) -> tuple[list[Example], list[Attributes]]:
    """The only door through which responses reach the learner: each example, and its other columns."""
    labelled = [(each, each.human) for each in development_responses(item) if each.human is not None]
    development = item.responses.filter(partition=Response.Partition.DEVELOPMENT)
    hidden = answer_columns(item)
    attributes = {pk: without(cells, hidden) for pk, cells in development.values_list("pk", "attributes")}
    examples = [Example(each.text, human, each.language) for each, human in labelled]
    return examples, [attributes[each.response_id] for each, _ in labelled]
