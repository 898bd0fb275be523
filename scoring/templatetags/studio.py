from django import template

from scoring.engine.flags import Flag
from scoring.engine.plain_words import in_plain_words
from scoring.engine.tables.cells import written_size, written_spans
from scoring.jobs.queue import unfinished_jobs
from scoring.jobs.workers import unserved_queues
from scoring.referrals import waiting_referrals
from scoring.showing_sequences import draw_passage

register = template.Library()
register.filter(in_plain_words)
register.filter(written_size)
register.filter(written_spans)
register.filter(draw_passage)
register.simple_tag(unfinished_jobs)
register.simple_tag(unserved_queues)
register.simple_tag(waiting_referrals)


@register.filter
def figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


@register.filter
def flags(names: str) -> list[Flag]:
    return [Flag(name) for name in names.split()]
