"""An owner reads each of the raters' comments, and passes it for its students, rewords it or keeps it back."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from django.db import transaction
from django.template.defaultfilters import pluralize

from gradebook.releases import lock_items
from gradebook.roster import name_in
from gradebook.sheet import Sheet
from gradebook.student_reports.given_comments import GivenComment, Recipient, given_comments
from gradebook.student_reports.privacy import Mention, find_mentions
from scoring.db.bulk import id_list
from scoring.engine.errors import InputError
from scoring.feedback.given import in_one_line
from scoring.models import Event, Item, Project, Response, User, VettedComment
from scoring.models.ratings import COMMENT_LENGTH
from scoring.projects.access import Access
from scoring.projects.audit_log import record

PASS = "pass"
KEEP_BACK = "keep-back"
_NAMES_SHOWN = 3
_CHANGED = "Its students have changed since you read it."


class CommentChoice(NamedTuple):
    """What an owner does with one comment."""

    action: str
    """`KEEP_BACK`, `PASS`, or the `passing_action` of a comment in which something was pointed out, or empty."""
    wording: str = ""


class CommentToRead(NamedTuple):
    """A comment as the owner is shown it."""

    comment: GivenComment
    handle: str
    wording: str
    mentions: Sequence[Mention]
    names: Sequence[str]
    """Of the first few students whom the choice is for."""
    problem: str = ""

    @property
    def is_open(self) -> bool:
        return bool(self.problem or self.comment.waiting)

    @property
    def needs_its_own_choice(self) -> bool:
        """Whether it is left out of those that one press passes."""
        return bool(self.mentions or self.problem or self.kept_back_for)

    @property
    def passing_action(self) -> str:
        return _passing_action(self.wording, self.mentions)

    @property
    def passages(self) -> list[tuple[str, Mention]]:
        return list({self.wording[mention.start : mention.end]: mention for mention in self.mentions}.items())

    @property
    def items(self) -> list[Item]:
        return list(dict.fromkeys(recipient.item for recipient in self.comment.at_issue))

    @property
    def students(self) -> int:
        return _count_students(self.comment.at_issue)

    @property
    def passed_for(self) -> int:
        return _count_students(recipient for recipient in self.comment.recipients if recipient.wording)

    @property
    def kept_back_for(self) -> int:
        return _count_students(recipient for recipient in self.comment.recipients if recipient.wording == "")


def comments_to_read(
    project: Project, comments: Sequence[GivenComment], typed: Mapping[str, str]
) -> list[CommentToRead]:
    """Checks each in its latest wording. `typed` has, by handle, the wordings that could not be saved."""
    handles = [comment.handle for comment in comments]
    pairs = [
        (in_one_line(typed.get(handle, "")) or _latest_wording(comment), comment)
        for handle, comment in zip(handles, comments, strict=True)
    ]
    shown = [_first_students(comment) for comment in comments]
    responses = Response.objects.filter(pk__in=id_list(pk for students in shown for pk in students.values()))
    names = {pk: name_in(attributes) for pk, attributes in responses.values_list("pk", "attributes")}
    rows = zip(handles, pairs, find_mentions(project, pairs), shown, strict=True)
    return [
        CommentToRead(
            comment, handle, wording, mentions, [names.get(pk) or student for student, pk in students.items()]
        )
        for handle, (wording, comment), mentions, students in rows
    ]


def vet_comments(*, access: Access, choices: Mapping[str, CommentChoice]) -> dict[str, str]:
    """Records the choices, which are given by handle. Gives the reason for each that it does not record."""
    comments = {comment.handle: comment for comment in given_comments(Sheet(access.project, access))}
    problems = {handle: _CHANGED for handle, choice in choices.items() if choice.action and handle not in comments}
    wordings: dict[str, str] = {}
    for handle in choices.keys() & comments.keys():
        if not choices[handle].action and in_one_line(choices[handle].wording) == _latest_wording(comments[handle]):
            continue
        try:
            wordings[handle] = _checked_wording(choices[handle])
        except InputError as error:
            problems[handle] = str(error)
    passing = [handle for handle, wording in wordings.items() if wording]
    found = find_mentions(access.project, [(wordings[handle], comments[handle]) for handle in passing])
    for handle, mentions in zip(passing, found, strict=True):
        if mentions and choices[handle].action != _passing_action(wordings[handle], mentions):
            problems[handle] = "It was not passed. Read what is pointed out in this wording, and choose again."
            del wordings[handle]
    if wordings:
        _store(access, wordings)
    return problems


def _checked_wording(choice: CommentChoice) -> str:
    if choice.action == KEEP_BACK:
        return ""
    if not choice.action.startswith(PASS):
        raise InputError("This wording is not saved yet. Pass it, or keep the comment back.")
    if not 0 < len(wording := in_one_line(choice.wording)) <= COMMENT_LENGTH:
        raise InputError(f"Write from 1 to {COMMENT_LENGTH} characters, or keep it back.")
    return wording


@transaction.atomic
def _store(access: Access, wordings: Mapping[str, str]) -> None:
    """The check is too slow to hold the lock for, so the comments are read again. One that has changed still waits."""
    project = access.project
    lock_items(project)
    comments = {comment.handle: comment for comment in given_comments(Sheet(project, access))}
    chosen = [(comments[handle], wording) for handle, wording in wordings.items() if handle in comments]
    for comment, wording in chosen:
        _store_one(project, access.user, comment, wording)
    project.vetted_comments.filter(responses=None).delete()
    count = sum(bool(wording) for _, wording in chosen)
    sentence = f"Passed {count:,} comment{pluralize(count)} for students, and kept {len(chosen) - count:,} back."
    record(project, access.user, Event.Kind.PUBLISHING, sentence)


def _store_one(project: Project, user: User, comment: GivenComment, wording: str) -> None:
    ids = [recipient.response_id for recipient in comment.at_issue]
    links = VettedComment.responses.through
    links.objects.filter(response__in=id_list(ids), vettedcomment__comment=comment.text).delete()
    vetted = project.vetted_comments.create(comment=comment.text, passed_comment=wording, created_by=user)
    links.objects.bulk_create([links(vettedcomment=vetted, response_id=pk) for pk in ids], 1000)


def _passing_action(wording: str, mentions: Sequence[Mention]) -> str:
    """Where something is pointed out, only the button that stood beside just that passes the comment."""
    return f"{PASS}-{hashlib.sha256(ascii((wording, mentions)).encode()).hexdigest()[:16]}" if mentions else PASS


def _latest_wording(comment: GivenComment) -> str:
    return next((recipient.wording for recipient in reversed(comment.recipients) if recipient.wording), comment.text)


def _first_students(comment: GivenComment) -> dict[str, int]:
    students = {recipient.student: recipient.response_id for recipient in comment.at_issue}
    return dict(list(students.items())[:_NAMES_SHOWN])


def _count_students(recipients: Iterable[Recipient]) -> int:
    return len({recipient.student for recipient in recipients})
