"""What the project's page, which cannot import this app, shows of the whole test."""

from typing import Any

from django import template

from gradebook.all_items.next_step import next_step
from gradebook.all_items.standing import standings_of
from gradebook.verdict import pooled_sample
from scoring.db.cache import AT_ONCE
from scoring.engine.evaluation.checks import CheckOutcome
from scoring.projects.access import Ability, project_access
from scoring.reports.blind import has_open_turn

register = template.Library()
register.simple_tag(has_open_turn)


@register.inclusion_tag("gradebook/_next_step.html", takes_context=True)
def what_to_do_next(context: template.Context) -> dict[str, Any]:
    """Needs the dashboard's `rows` in the context, and its `standings` if the page has them already."""
    project = context["project"]
    access = project_access(context["request"], project.pk, Ability.VIEW)
    standings = context.get("standings") or standings_of(project, context["rows"])
    shown = {"project": project, "step": next_step(access, standings), "is_polled": "standings" in context}
    rows = [standing.row for standing in standings]
    if any(row.report and row.report.verdict.outcome is CheckOutcome.TOO_LITTLE_DATA for row in rows):
        shown["has_verdict"] = True
        if all(row.total is not None for row in rows) and sum(row.total or 0 for row in rows) <= AT_ONCE:
            sample = pooled_sample(project)
            shown |= {"sample": sample, "verdict": sample.verdict()}
    return shown
