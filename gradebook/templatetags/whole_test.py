"""What the pages of `scoring`, which cannot import this app, show of the whole test."""

from typing import Any

from django import template

from gradebook.all_items.next_step import next_step
from gradebook.all_items.standing import standings_of
from gradebook.sheet import Sheet
from gradebook.student_reports.given_comments import given_comments
from gradebook.verdict import pooled_sample
from scoring.db.cache import AT_ONCE
from scoring.engine.evaluation.checks import CheckOutcome
from scoring.projects.access import Ability, project_access
from scoring.reports.blind import has_open_turn

register = template.Library()
register.simple_tag(has_open_turn)


@register.inclusion_tag("gradebook/_waiting_comments.html", takes_context=True)
def waiting_comments(context: template.Context) -> dict[str, Any]:
    """Says how many of the raters' comments an export leaves out, because no owner has read them."""
    comments = given_comments(Sheet(context["project"]))
    count = sum(bool(comment.waiting) for comment in comments)
    return {"project": context["project"], "count": count, "path": context["request"].path}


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
