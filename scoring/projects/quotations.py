"""Finds the rubrics and the notes that quote a student."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from django.urls import reverse

from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.traces import FEWEST_QUOTED_WORDS, Traces, is_distinctive, spaced, words_of
from scoring.models import Item, ItemText, Job, Project, Response
from scoring.projects.fragments import Fragment, fragments_in

_SETTINGS = frozenset(
    {"kind", "symbols", "language", "keep", "guards_off", "when", "stimulus", "prompts", "word_order"}
)
"""The keys of a rubric under which no student's words can stand."""
_IN_QUOTATION_MARKS = re.compile(r'["“„«「]([^"“”„«»「」]+)["“”»」]')
Words = tuple[str, ...]


class StoredRubric(NamedTuple):
    item: Item
    name: str
    url: str
    content: Any


class Quotation(NamedTuple):
    rubric: StoredRubric
    passages: list[str]
    """The texts of the rubric that hold the student's words."""


def find_quotations(project: Project, responses: Collection[Response], traces: Traces) -> list[Quotation]:
    """A rubric quotes a student if it names them, or has words of theirs that nobody else wrote for that item."""
    rubrics = [(rubric, set(_passages(rubric.content))) for rubric in _stored_rubrics(project, responses, traces)]
    passages = {passage for _, in_rubric in rubrics for passage in in_rubric}
    quoting = {passage for passage in passages if traces.removed_from(passage[1]) != passage[1]}
    for item_id in {response.item_id for response in responses}:
        texts = {words_of(response.text) for response in responses if response.item_id == item_id}
        shared = {passage: {run for text in texts for run in _shared_runs(*passage, text)} for passage in passages}
        theirs_alone = _written_by_nobody_else(set().union(*shared.values()), item_id, responses)
        quoting |= {passage for passage, runs in shared.items() if runs & theirs_alone}
    found = [Quotation(rubric, sorted({text for _, text in in_rubric & quoting})) for rubric, in_rubric in rubrics]
    return [quotation for quotation in found if quotation.passages]


def quoted_in_notes(notes: Iterable[str], responses: Collection[Response]) -> set[str]:
    """The passages in quotation marks that are part of one of the responses, and of nobody else's to that item."""
    passages = {passage.strip(" .,…") for note in notes for passage in _IN_QUOTATION_MARKS.findall(note)}
    runs = {passage: spaced(words_of(passage)) for passage in passages if is_distinctive(passage)}
    theirs_alone: set[str] = set()
    for response in responses:
        line = spaced(words_of(response.text))
        shared = {run for run in runs.values() if run in line}
        theirs_alone |= _written_by_nobody_else(shared, response.item_id, responses)
    return {passage for passage, run in runs.items() if run in theirs_alone}


def fragments_in_notes(notes: Iterable[str], responses: Collection[Response]) -> dict[str, list[Fragment]]:
    """By note, the words and runs of words that are in the responses, and in nobody else's to those items."""
    texts = {response.text for response in responses}
    languages = {DEFAULT_LANGUAGE, *(response.language for response in responses)}
    shared = {note: list(fragments_in(note, texts, languages)) for note in set(notes)}
    theirs_alone = {run for fragments in shared.values() for fragment in fragments for run in fragment.telling_runs}
    for item_id in {response.item_id for response in responses}:
        theirs_alone = _written_by_nobody_else(theirs_alone, item_id, responses)
    return {
        note: [fragment for fragment in fragments if fragment.telling_runs & theirs_alone]
        for note, fragments in shared.items()
    }


def _stored_rubrics(project: Project, responses: Collection[Response], traces: Traces) -> Iterator[StoredRubric]:
    """Of every item, since a rubric can be copied from one to another."""
    for item in project.items.all():
        theirs = {response.text for response in responses if response.item_id == item.pk}
        published_pins = dict(item.versions.values_list("pk", "published_pins__pinned"))
        for version in item.versions.all():
            url = reverse("version-guide", args=[item.pk, version.number])
            pins = _staying(published_pins[version.pk] or [], theirs)
            yield StoredRubric(item, str(version), url, [version.content, pins])
        for draft in item.drafts.all():
            name = f"the draft “{traces.removed_from(draft.name)}”"
            yield StoredRubric(item, name, draft.get_absolute_url(), [draft.content, _staying(draft.pinned, theirs)])
        runs = item.jobs.filter(kind=Job.Kind.LEARN).values_list("pk", "result__rubric", "settings__origin__content")
        for pk, *content in runs:
            yield StoredRubric(item, f"learning run {pk}", reverse("learning-run", args=[pk]), content)


def _staying(pins: list[dict[str, Any]], theirs: Collection[str]) -> list[str]:
    """The texts of the pins that a deletion leaves. It takes their responses, and gamed ones made from those."""
    return [pin["text"] for pin in pins if pin["text"] not in theirs and not (theirs and pin.get("at_most"))]


def _passages(content: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Each text in a rubric's data, with the key that it stands under."""
    if isinstance(content, str):
        yield key, content
    elif isinstance(content, list):
        for part in content:
            yield from _passages(part, key)
    elif isinstance(content, dict):
        for name in content.keys() - _SETTINGS:
            yield from _passages(content[name], name)


def _shared_runs(key: str, passage: str, response: Words) -> Iterator[str]:
    """The runs of words in both that are long, or are the whole of either. Each is `spaced`."""
    line = spaced(response)
    for part in re.sub(r"\\[A-Za-z]", " ", passage).split("|") if key == "regex" else [passage]:
        words = words_of(part)
        if set(words).isdisjoint(response):
            continue
        if key != "name" and spaced(words) in line:  # A trait may well be called by one of a student's words.
            yield spaced(words)
        if is_distinctive(line.strip()) and line in spaced(words):
            yield line
        runs = (spaced(words[at : at + FEWEST_QUOTED_WORDS]) for at in range(len(words) - FEWEST_QUOTED_WORDS + 1))
        yield from (run for run in runs if run in line)


def _written_by_nobody_else(runs: set[str], item_id: int, responses: Collection[Response]) -> set[str]:
    shown = chain.from_iterable(ItemText.objects.filter(item=item_id).values_list("prompt", "stimulus"))
    others = Response.objects.filter(item=item_id).exclude(pk__in=[response.pk for response in responses])
    for text in chain(shown, others.values_list("text", flat=True).distinct()) if runs else ():
        line = spaced(words_of(text))
        if not (runs := {run for run in runs if run not in line}):
            break
    return runs
