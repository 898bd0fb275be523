"""Which columns are part of an item's question. Responses that differ in them never settle each other's scores."""

from collections.abc import Collection, Mapping

from django.db import transaction

from scoring.engine.any_rubric import parse_any_rubric
from scoring.engine.filling.columns import columns_used
from scoring.engine.question_columns.evidence import Row
from scoring.engine.question_columns.grounds import Ground, question_columns, require_no_columns, with_named
from scoring.engine.question_columns.names import named_in_prompts
from scoring.engine.question_columns.survey import survey_columns
from scoring.jobs.queue import start_job
from scoring.models import FinalScore, Item, Job, User
from scoring.reports.cache import cached, responses_stamp
from scoring.scores.attributes import answer_columns


def grounds_of(item: Item) -> dict[str, Ground]:
    """Give, by column, why it is part of the question or is not."""
    if item.column_grounds is None:  # It is new, or an earlier release stored it.
        item.column_grounds = judge_columns(item)
    return {column: Ground(ground) for column, ground in item.column_grounds.items()}


def columns_of_question(item: Item) -> tuple[str, ...]:
    """Give their keys, with those of the rubric in use first."""
    return columns_with(item, grounds_of(item))


def columns_with(item: Item, grounds: Mapping[str, str]) -> tuple[str, ...]:
    """Give what `columns_of_question` would, if the columns had these grounds."""
    return tuple(dict.fromkeys((*columns_of_rubric(item), *question_columns(grounds))))


def columns_of_rubric(item: Item) -> tuple[str, ...]:
    """Give the keys of the columns that the rubric in use names."""
    return columns_used(item.version.any_rubric) if item.version else ()


def judge_columns(item: Item) -> dict[str, Ground]:
    """Work out the ground of each column afresh, from the responses, the authors' choices and what names it."""
    grounds = dict(cached(("column survey", responses_stamp(item)), lambda: _survey(item)))
    if not grounds:
        return {}
    # What was said of the whole test does not outweigh what this item's own responses show.
    doubted = [column for column in item.project.unticked_columns if grounds.get(column) is Ground.DOUBT]
    grounds = with_named(grounds, doubted, Ground.UNTICKED)
    for column, is_ticked in item.column_choices.items():
        grounds = with_named(grounds, [column], Ground.TICKED if is_ticked else Ground.UNTICKED)
    drafts = map(parse_any_rubric, item.drafts.values_list("content", flat=True))
    grounds = with_named(grounds, (column for draft in drafts for column in columns_used(draft)), Ground.DRAFT)
    grounds = with_named(grounds, named_in_prompts(item.texts.values_list("prompt", flat=True)), Ground.PROMPT)
    return with_named(grounds, columns_of_rubric(item), Ground.RUBRIC)


def _survey(item: Item) -> dict[str, Ground]:
    responses = item.current_responses().exclude(attributes={}).order_by("pk")
    if not responses.exists():
        return {}
    stored = responses.values_list("text", "attributes", "language", "final__source", "final__score")
    rows = (
        Row(text, cells, language, score if source == FinalScore.Source.IMPORTED else None)
        for text, cells, language, source, score in stored.iterator()
    )
    return survey_columns(rows, answer_columns(item), are_typed=item.kind in (Item.Kind.MATH, Item.Kind.SHORT))


def store_grounds(item: Item) -> bool:
    """Bring the item's grounds up to date, and say whether its question's columns changed. The caller has its lock."""
    before = columns_with(item, item.column_grounds or {})
    grounds = judge_columns(item)
    item.column_grounds = grounds
    item.save(update_fields=["column_grounds"])
    return columns_with(item, grounds) != before


@transaction.atomic
def follow_columns(item: Item, user: User) -> None:
    """Call it after a change to what may name a column. The clusters are formed again if they have to be."""
    item.lock()
    if store_grounds(item) and item.responses.exists():
        start_job(item=item, kind=Job.Kind.CLUSTER, user=user)


def choices_with(item: Item, ticked: Collection[str], offered: Collection[str]) -> dict[str, bool]:
    """Give the item's choices once an author has ticked some of the `offered` columns, and left the others unticked."""
    choices = dict(item.column_choices)
    for column, ground in judge_columns(item).items():
        is_ticked = column in ticked
        is_an_answer = is_ticked != ground.is_of_question or ground is Ground.DOUBT
        if column in offered and is_an_answer and not ground.is_named:
            choices[column] = is_ticked
    return choices


def require_same_question(item: Item, consequence: str) -> None:
    """Raises `InputError` if students had different numbers. `consequence` says what cannot be done then."""
    require_no_columns(columns_of_question(item), consequence, "untick them on the item's page", str(item))
