"""Lets go of what was worked out from the responses of an import that is being undone. People's work stops it."""

from django.db.models import Q, QuerySet

from clustering.models import Check, Finding, LinkDecision, Member, Move, ReviewPlan, Survey, Tie
from scoring.bulk import delete_rows
from scoring.engine.errors import InputError
from scoring.finals import mark_uncertain
from scoring.models import Item, Response

_CHOICES = ("error_level", "tolerance", "second_share", "audit_share", "guidance")


class Release:
    """The caller holds the item's lock, and takes the responses away in the same transaction."""

    def responses(self, item: Item, responses: QuerySet[Response]) -> None:
        led = item.clusters.filter(representative__in=responses)
        work = {
            "flags or checks": Check.objects.filter(Q(response__in=responses) | Q(cluster__in=led), item=item),
            "splits or merges": Move.objects.filter(
                Q(response__in=responses) | Q(source__in=led) | Q(target__in=led), source__item=item
            ),
            "decisions or requests": led.filter(Q(decisions__isnull=False) | Q(is_edited=True) | ~Q(request="")),
            "decisions on links": LinkDecision.objects.filter(
                Q(response__in=responses) | Q(partner__in=responses), item=item
            ),
            "findings that people worked on": _worked_on(item.findings.filter(anchor__in=responses)),
        }
        for name, rows in work.items():
            if rows.exists():
                raise InputError(f"Its responses to {item} have {name}, which would be lost.")
        item.tasks.filter(response__in=responses).delete()
        item.tasks.filter(cluster__in=led).update(cluster=None)
        item.findings.filter(anchor__in=responses).delete()
        item.clusters.filter(merged_into__in=led).update(merged_into=None)
        delete_rows(Member.objects.filter(response__in=responses))
        freed = Member.objects.filter(cluster__in=led)  # They came in other files, and the next job places them.
        mark_uncertain(freed.values("response"), True)
        for rows in (freed, Tie.objects.filter(cluster__in=led), led):
            delete_rows(rows)

    def item(self, item: Item) -> None:
        plan, default = ReviewPlan.of(item), ReviewPlan()
        if _worked_on(item.findings.all()) or any(getattr(plan, name) != getattr(default, name) for name in _CHOICES):
            raise InputError(f"{item} has been worked on.")
        for model in (Finding, Survey, ReviewPlan):
            model.objects.filter(item=item).delete()


def _worked_on(findings: QuerySet[Finding]) -> QuerySet[Finding]:
    return findings.filter(Q(notes__isnull=False) | Q(is_resolved=True) | ~Q(cause=""))


release = Release()
