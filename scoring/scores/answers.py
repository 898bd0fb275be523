"""Stored responses as scorers take them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from django.db.models import Q, QuerySet

from scoring.db.bulk import as_text, id_list
from scoring.engine.answer import Answer
from scoring.engine.any_rubric import AnyRubric
from scoring.engine.errors import InputError
from scoring.engine.filling.columns import CellPicker
from scoring.engine.filling.placeholders import placeholder_key
from scoring.engine.flags import UnscorableError
from scoring.engine.points import Scale
from scoring.engine.question_columns.grounds import NO_SEEN_REFERENCES
from scoring.engine.sequences.observed import Observed
from scoring.engine.sequences.rubric import SequenceRubric, settings_language
from scoring.engine.sequences.scorer import parse_earlier
from scoring.engine.sequences.stimulus import stimulus_of
from scoring.engine.spans import Span, written_spans
from scoring.engine.tables.cells import cell_in
from scoring.engine.text import shortened
from scoring.models import Item, Response
from scoring.scores.attributes import answer_columns, without
from scoring.scores.human import with_development_scores
from scoring.scores.question_columns import require_same_question


def answers_of(responses: Iterable[Response], rubric: AnyRubric) -> Iterator[Answer]:
    """Each response with all that the rubric uses of it. Its columns are its attributes."""
    picker = CellPicker(rubric)
    for response in responses:
        answer = Answer(response.text, response.language, _spans(response.spans))
        if picker or rubric.earlier_column:
            scale = response.item.scale if rubric.earlier_column else ()
            answer = _with_columns(answer, response.attributes, picker, rubric, scale)
        yield answer


def answers_by_id(responses: QuerySet[Response], rubric: AnyRubric, scale: Scale) -> dict[int, Answer]:
    """`answers_of` for responses of one item that are yet to be fetched. It fetches only what the rubric uses."""
    picker = CellPicker(rubric)
    rows = responses.values_list("pk", "text", "language", as_text("spans"))
    answers = {
        pk: Answer(text, language, () if spans == "[]" else _spans(json.loads(spans)))
        for pk, text, language, spans in rows
    }
    if not (picker or rubric.earlier_column):
        return answers
    columns = Response.objects.filter(pk__in=id_list(answers)).order_by("pk").values_list("pk", "attributes")
    return {pk: _with_columns(answers[pk], attributes, picker, rubric, scale) for pk, attributes in columns}


def _spans(stored: list[list[int]]) -> tuple[Span, ...]:
    return tuple((start, end) for start, end in stored)


def _with_columns(
    answer: Answer, attributes: Mapping[str, str], picker: CellPicker, rubric: AnyRubric, scale: Scale
) -> Answer:
    answer = answer._replace(cells=picker.cells(attributes))
    return _with_earlier(answer, attributes, rubric, scale) if rubric.earlier_column else answer


def answer_of(response: Response, rubric: AnyRubric) -> Answer:
    """For one response. `answers_of` is quicker for many."""
    return next(answers_of([response], rubric))


def _with_earlier(answer: Answer, attributes: Mapping[str, str], rubric: AnyRubric, scale: Scale) -> Answer:
    """A bad cell is not quoted. An author may name any column, and one may hold held-out answers to another item."""
    refused = answer._replace(bad_earlier=f"see the column “{shortened(rubric.earlier_column)}”")
    try:
        earlier = parse_earlier(cell_in(attributes, rubric.earlier_column), rubric)
    except ValueError:
        return refused
    return answer._replace(earlier=earlier) if earlier is None or earlier in scale else refused


def check_columns(rubric: AnyRubric, item: Item) -> None:
    """Raises `InputError` if the rubric uses a column of answers to another item, which its explanations would show.

    It does so too if the rubric would give one student's score to those who had other numbers.
    """
    if isinstance(rubric, SequenceRubric) and rubric.takes_seen and not rubric.is_highlight:
        require_same_question(item, NO_SEEN_REFERENCES)
    picker = CellPicker(rubric)
    for name in sorted(answer_columns(item)) if picker else ():
        if picker.uses(placeholder_key(name)):
            raise InputError(
                f'The rubric cannot use the column "{shortened(name)}", which holds the answers to another item. '
                "Some of those are held out, and explanations would show them."
            )


def observed_in(responses: QuerySet[Response]) -> list[Observed]:
    """Of one item, in the order of import, as an author may see them. Earlier scores depend on the rubric."""
    first = responses.select_related("item").first()
    hidden = answer_columns(first.item) if first else set()
    fields = ("text", "language", "spans", "human", "student_id", "attributes", "key", "pk")
    rows = with_development_scores(responses).order_by("pk").values_list(*fields)
    return [
        Observed(Answer(text, language, tuple(map(tuple, spans))), human, student, without(cells, hidden), key, pk)
        for text, language, spans, human, student, cells, key, pk in rows
    ]


def for_rubric(responses: list[Observed], rubric: AnyRubric, scale: Scale) -> list[Observed]:
    if not rubric.earlier_column:
        return responses
    return [each._replace(answer=_with_earlier(each.answer, each.attributes, rubric, scale)) for each in responses]


def development_of(item: Item) -> QuerySet[Response]:
    return item.current_responses().filter(partition=Response.Partition.DEVELOPMENT)


def stimulus_for(item: Item, language: str) -> str:
    tag = settings_language(language, list(item.stimuli))
    return item.stimuli[tag] if tag else ""


def highlighted_text(item: Item, response: Response) -> str:
    """Its own text or, if it came as spans alone, what they mark."""
    if response.text.strip() or not response.spans:
        return response.text
    return words_at(response.spans, stimulus_for(item, response.language)) or written_spans(response.spans)


def marking_words(item: Item, words: str) -> Q:
    """Picks the responses that came as spans alone, and whose highlight has those words."""
    found = defaultdict(list)
    marked = item.current_responses().filter(text="").order_by().values_list("language", "spans").distinct()
    for language, spans in marked if item.stimuli else ():
        if words.casefold() in words_at(spans, stimulus_for(item, language)).casefold():
            found[language].append(spans)
    return Q(*(Q(text="", language=language, spans__in=own) for language, own in found.items()), _connector=Q.OR)


def words_at(spans: Iterable[Span], stimulus: str) -> str:
    """Empty if they are not all in it."""
    passage = stimulus_of(stimulus)
    try:
        return passage.quote(passage.mask(spans))
    except UnscorableError:
        return ""
