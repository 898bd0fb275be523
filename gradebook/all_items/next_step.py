"""What a project needs next, from its first import to its release."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from django.template.defaultfilters import pluralize
from django.urls import reverse

from clustering.models import Check
from gradebook.all_items.standing import Need, Standing
from gradebook.models import Release
from gradebook.roster import named_responses
from gradebook.sheet import Sheet
from scoring.projects.access import Ability, Access

_FOR_RUBRICS = {
    Need.MODEL_ANSWERS: ("no rubric and no model answer", "Write the model answers", "model-answers", ()),
    Need.DRAFTING: ("model answers, but no rubric yet", "Draft the rubrics", "bulk-step", ("draft",)),
    Need.LEARNING: ("enough human scores to learn a rubric", "Learn the rubrics", "bulk-step", ("learn",)),
    Need.LEARNED_DRAFT: ("a learned rubric that is no draft yet", "Make the drafts", "bulk-step", ("take",)),
    Need.PUBLISHING: ("a draft that is not yet published", "Check and publish", "bulk-step", ("publish",)),
}


class Link(NamedTuple):
    label: str
    url: str


class NextStep(NamedTuple):
    """What is so, and where to go on. The first link is the usual way."""

    sentence: str
    links: Sequence[Link] = ()
    is_waiting: bool = False


def next_step(access: Access, standings: Sequence[Standing]) -> NextStep | None:
    """The earliest stage that some item has yet to pass, with the links that the member may follow.

    An item with a weight of 0 is not marked, and holds nothing up.
    """

    def link(ability: Ability, label: str, page: str, *arguments: str) -> list[Link]:
        return [Link(label, reverse(page, args=[access.project.pk, *arguments]))] if access.can(ability) else []

    if any(standing.row.total is None for standing in standings):
        return None
    if not any(standing.row.total for standing in standings):
        return NextStep("There are no responses yet.", link(Ability.IMPORT, "Choose a file to import", "import"))
    unmarked = {column.item for column in Sheet(access.project).columns if not column.weight}
    standings = [standing for standing in standings if standing.item not in unmarked]
    needs = Counter(standing.need for standing in standings if not standing.active_jobs)
    busy = sum(bool(standing.active_jobs) for standing in standings)
    waiting = sum(standing.waiting for standing in standings)
    rating = link(Ability.RATE, "Rate the responses", "project-board")
    if busy and access.can(Ability.AUTHOR):
        return NextStep(f"The computer is working on {busy:,} item{pluralize(busy)}.", is_waiting=True)
    stages = [(needs[need], *stage) for need, stage in _FOR_RUBRICS.items() if needs[need]]
    if stages and access.can(Ability.AUTHOR):
        sentences = [f"{count:,} item{pluralize(count, ' has,s have')} {state}." for count, state, *_ in stages]
        links = [link(Ability.AUTHOR, label, page, *arguments)[0] for _, _, label, page, arguments in stages]
        return NextStep(" ".join(sentences), links + rating)
    if waiting:
        sentence = f"{waiting:,} response{pluralize(waiting, ' waits,s wait')} for a rater."
        if Check.objects.filter(item__in=[standing.item for standing in standings]).open().exists():
            sentence += " Some scores are disputed or flagged."
            queue = link(Ability.RATE, "Adjudicate", "project-queue")
            rating += [Link(label, f"{url}?adjudicate") for label, url in queue]
        return NextStep(sentence, rating)
    if not named_responses([standing.item for standing in standings]).exists():
        return NextStep("Every score is settled.", link(Ability.EXPORT, "Download the scores", "project-export"))
    if not Release.objects.filter(project=access.project).exists():
        links = link(Ability.EXPORT, "Release the scores", "release")
        return NextStep("Every score is settled.", links + link(Ability.EXPORT, "See the totals", "students"))
    links = link(Ability.EXPORT, "Send the scores", "send-scores")
    links += link(Ability.EXPORT, "Print reports", "student-reports")
    return NextStep("The scores are released.", links + link(Ability.EXPORT, "See later changes", "release"))
