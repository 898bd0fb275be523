import re

from django import template

from scoring.display.guide import outline
from scoring.display.rating import columns_kept_from, score_descriptors, student_numbers
from scoring.display.sequences import draw_stimulus
from scoring.engine.flags import Flag
from scoring.engine.plain_words import in_plain_words
from scoring.engine.points import described_scale
from scoring.engine.reading.printing import to_text
from scoring.engine.reading.reader import Reading
from scoring.engine.spans import written_spans
from scoring.engine.text import by_its_ends, written_size
from scoring.jobs.queue import unfinished_jobs, why_waiting
from scoring.jobs.workers import unserved_queues
from scoring.models import Response
from scoring.projects.access import Access
from scoring.scores.referrals import waiting_referrals

_LONGEST_ID = 24
_FORMULA_PART = re.compile(r"(not\s+)?(mis)?match(?:\s*\(\s*(\d+)\s*\))?")

register = template.Library()
register.filter(in_plain_words)
register.filter(outline)
register.filter(written_size)
register.filter(written_spans)
register.filter(draw_stimulus)
register.filter(why_waiting)
register.filter(described_scale)
register.filter(score_descriptors)
register.simple_tag(student_numbers)
register.simple_tag(columns_kept_from)
register.simple_tag(unfinished_jobs)
register.simple_tag(unserved_queues)
register.simple_tag(waiting_referrals)


@register.filter
def figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


@register.filter
def flags(names: str) -> list[Flag]:
    return [Flag(name) for name in names.split()]


@register.filter
def short_id(key: object) -> str:
    """Long ids often start alike."""
    return by_its_ends(str(key), _LONGEST_ID)


@register.filter
def math_of(reading: Reading) -> str:
    """With a space alone between them, 2 and 1/2 would read as a mixed number."""
    return "; ".join(to_text(statement.node, " ") for _, statement in reading.statements())


@register.filter
def formula_in_words(formula: str) -> str:
    """What a highlight must have to meet a rule. Brackets stay where they are."""

    def worded(part: re.Match[str]) -> str:
        is_denied, is_mismatch, number = part.groups()
        if not is_mismatch:
            return f"{'not all' if is_denied else 'all'} of piece {number}"
        place = f"in forbidden region {number}" if number else "outside the maximum"
        return f"{'nothing' if is_denied else 'something'} {place}"

    return _FORMULA_PART.sub(worded, formula.lower())


@register.filter
def name_for(response: Response, access: Access) -> str:
    """Gives the response's id as that member may see it."""
    return access.name_of(response)
