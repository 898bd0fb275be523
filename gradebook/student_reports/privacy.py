"""Points out where a comment names or quotes a student other than one who would get it.

No check can find a nickname or a paraphrase. This one only helps the owner, who reads every comment.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from gradebook.engine.mentions import (
    Places,
    Words,
    marked_quotations,
    name_forms,
    names_run_together,
    possible_names,
    quoted_runs,
    runs_in,
)
from gradebook.engine.platform_files import is_made_up
from gradebook.roster import name_in
from gradebook.student_reports.given_comments import GivenComment, Recipient
from scoring.db.bulk import id_list
from scoring.engine.traces import spaced, words_of
from scoring.models import ItemText, Project, Rating, Response
from scoring.projects.students import naming_cells

Students = dict[Words, set[str]]
"""Those whom each run of words may point to."""


class Mention(NamedTuple):
    """A passage of a comment that may give another student away."""

    start: int
    end: int
    is_name: bool
    """If not, it is a quotation."""
    student: str
    """What one of those students is called."""


def find_mentions(project: Project, wordings: Sequence[tuple[str, GivenComment]]) -> list[list[Mention]]:
    """Checks each wording of a comment against every student of the test, reading their responses once."""
    if not wordings:
        return []
    check = _MentionCheck(project, wordings)
    return [_merged([*check.names(*pair), *check.quotations(*pair)]) for pair in wordings]


class _MentionCheck:
    def __init__(self, project: Project, wordings: Sequence[tuple[str, GivenComment]]) -> None:
        self._responses = Response.objects.filter(item__project=project)
        self._called: dict[str, str] = {}
        self._named: Students = defaultdict(set)
        self._run_together: Students = defaultdict(set)
        self._find_names({run for wording, _ in wordings for run in possible_names(wording)})
        # A comment from the list may have been written for another item.
        self._items_of: dict[str, set[int]] = defaultdict(set)
        ratings = Rating.objects.filter(response__item__project=project).exclude(comment="")
        for comments, item_id in ratings.values_list("comment", "response__item").distinct():
            for text in comments.splitlines():
                self._items_of[text].add(item_id)
        sought: dict[int, set[Words]] = defaultdict(set)
        for wording, comment in wordings:
            for item_id in self._items_of[comment.text]:
                sought[item_id].update(runs_in(wording))
        self._writers = {item_id: self._find_writers(item_id, runs) for item_id, runs in sought.items()}
        self._teachers_words: dict[int, str] = defaultdict(str)
        for asked in ItemText.objects.filter(item__project=project):
            self._teachers_words[asked.item_id] += _line([asked.prompt, asked.stimulus, *asked.model_answers])
        ids = id_list({recipient.response_id for _, comment in wordings for recipient in comment.at_issue})
        self._texts = dict(Response.objects.filter(pk__in=ids).values_list("pk", "text"))

    def _students(self) -> Iterator[tuple[str, str, dict[str, str]]]:
        """Gives each student as `Recipient` has them, with their id and their other columns."""
        named = self._responses.exclude(student_id="").order_by().values_list("student_id", "attributes").distinct()
        yield from ((student_id, student_id, attributes) for student_id, attributes in named.iterator())
        unnamed = self._responses.filter(student_id="").exclude(attributes={}).values_list("key", "attributes")
        yield from ((key, "", attributes) for key, attributes in unnamed.iterator())

    def _find_names(self, sought: set[Words]) -> None:
        for student, student_id, attributes in self._students():
            name = name_in(attributes)
            self._called[student] = name or student
            forms = name_forms({name, *naming_cells(attributes), "" if is_made_up(student_id) else student_id})
            for form in forms & sought:
                self._named[form].add(student)
            for form in names_run_together(forms - name_forms([name])) & sought:
                self._run_together[form].add(student)

    def _find_writers(self, item_id: int, sought: set[Words]) -> tuple[Students, Students]:
        """Gives the writers of each run, and of each that is a quotation even without quotation marks."""
        by_text: dict[tuple[str, str], list[str]] = defaultdict(list)
        rows = self._responses.filter(item=item_id).values_list("text", "language", "student_id", "key")
        for text, language, student_id, key in rows.iterator():
            by_text[text, language].append(student_id or key)
        writers: Students = defaultdict(set)
        quoted: Students = defaultdict(set)
        for (text, language), students in by_text.items():
            for run, is_quotation in quoted_runs(text, language, sought):
                writers[run].update(students)
                if is_quotation:
                    quoted[run].update(students)
        return writers, quoted

    def names(self, wording: str, comment: GivenComment) -> Iterator[Mention]:
        """A student may read any part of their own name, and a number that is in the question or their answer."""
        for run, places in possible_names(wording).items():
            has_capital = any(wording[start].isupper() for start, _ in places)
            students = self._named[run] | (self._run_together[run] if has_capital else set())
            others = (
                [recipient for recipient in comment.at_issue if recipient.student not in students] if students else []
            )
            if any(not ("".join(run).isdigit() and self._has_read(recipient, run)) for recipient in others):
                yield from self._mentions(places, students, is_name=True)

    def quotations(self, wording: str, comment: GivenComment) -> Iterator[Mention]:
        """A student may read what they wrote too, and the words of the question and its model answers."""
        for item_id in self._items_of[comment.text]:
            writers, quoted = self._writers[item_id]
            yield from self._quotations(marked_quotations(wording), writers, comment.at_issue)
            yield from self._quotations(runs_in(wording), quoted, comment.at_issue)

    def _quotations(self, runs: Places, writers: Students, recipients: Collection[Recipient]) -> Iterator[Mention]:
        for run in runs.keys() & writers.keys():
            others = (recipient for recipient in recipients if recipient.student not in writers[run])
            if not all(self._has_read(recipient, run) for recipient in others):
                yield from self._mentions(runs[run], writers[run], is_name=False)

    def _has_read(self, recipient: Recipient, run: Words) -> bool:
        known = self._teachers_words[recipient.item.pk]
        return spaced(run) in known or spaced(run) in _line([self._texts.get(recipient.response_id, "")])

    def _mentions(self, places: list[tuple[int, int]], students: set[str], *, is_name: bool) -> Iterator[Mention]:
        student = min(students)
        return (Mention(start, end, is_name, self._called.get(student, student)) for start, end in places)


def _merged(mentions: Iterable[Mention]) -> list[Mention]:
    """Makes one of those of a kind that overlap, as the runs of a long quotation do."""
    merged: list[Mention] = []
    for mention in sorted(mentions, key=lambda mention: (not mention.is_name, mention.start, -mention.end, mention)):
        if merged and merged[-1].is_name == mention.is_name and mention.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, mention.end))
        else:
            merged.append(mention)
    return merged


def _line(texts: Iterable[str]) -> str:
    return "".join(spaced(words_of(text)) for text in texts)
