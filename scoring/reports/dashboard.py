"""One row for each item of a project: its responses, its verdict, its review and its drift."""

from collections import defaultdict
from functools import partial
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from django.db.models import BigIntegerField, Case, Count, F, OuterRef, Q, QuerySet, Subquery, When

from scoring.db.bulk import batched
from scoring.db.cache import Summary, cached_count
from scoring.engine.evaluation.drift import Arrival, Drift, FirstBatch
from scoring.engine.flags import MAX_CHARACTERS, UnscorableError
from scoring.engine.markup.plain import PlainText
from scoring.models import Import, Item, Project, Response
from scoring.reports.cache import cached, responses_stamp
from scoring.reports.options import default_options
from scoring.reports.report import ReportSummary, summary_of
from scoring.scores.answers import highlighted_text
from scoring.scores.human import INDEPENDENT

_MOST_MEASURED = 5000
"""A larger item's length and share of math are those of a random sample."""


class Texts(NamedTuple):
    """As in Table 2 of Hellman, Andrade and Habermehl (2023)."""

    math_share: float
    """The mean share of a response's characters that are inside MathML or LaTeX."""
    length: float


class Later(NamedTuple):
    batch: Import | None
    """None for all that was posted through the API."""
    size: int
    drift: Drift

    @property
    def key(self) -> str:
        return str(self.batch.pk) if self.batch else "posted"

    @property
    def name(self) -> str:
        return str(self.batch or "API deliveries")


class Batches(NamedTuple):
    first: Import
    size: int
    later: list[Later]
    """Those posted through the API, and then the latest import first."""

    @property
    def latest_drift(self) -> Drift:
        """That of the latest batch that is large enough to judge, so that one late response hides no warning."""
        return next((later.drift for later in self.later if later.drift.is_judged), self.later[0].drift)


class DashboardRow(NamedTuple):
    item: Item
    total: int | None = None
    """None until it is counted."""
    rated: int = 0
    scored: int = 0
    """Rated with a score, and not a condition code."""
    at_lowest: int = 0
    settled: int = 0
    texts: Texts | None = None
    report: ReportSummary | None = None
    batches: Batches | None = None

    @property
    def lowest_share(self) -> float | None:
        return self.at_lowest / self.scored if self.scored else None


def dashboard(project: Project, summary: Summary | None = None) -> list[DashboardRow]:
    key, items = ("row", default_options(project)), project.items.select_related("version").defer("version__content")
    count = summary.counted if summary else cached_count
    return [DashboardRow(item, *(count(item, key, partial(_figures, item)) or ())) for item in items]


def _figures(item: Item) -> tuple[Any, ...]:
    return _row(item)[1:]


def _row(item: Item) -> DashboardRow:
    is_rated = Q(final__source__in=INDEPENDENT)
    counts = item.current_responses().aggregate(
        total=Count("pk"),
        rated=Count("pk", filter=is_rated),
        scored=Count("pk", filter=is_rated & Q(final__score__isnull=False)),
        at_lowest=Count("pk", filter=is_rated & Q(final__score=item.min_score)),
        settled=Count("pk", filter=Q(final__is_provisional=False)),
    )
    texts = cached(("texts", responses_stamp(item), item.stimuli), lambda: _texts(item))
    return DashboardRow(item, **counts, texts=texts, report=summary_of(item), batches=batches_of(item))


def _texts_by_id(item: Item, responses: QuerySet[Response]) -> dict[int, str]:
    if item.kind == Item.Kind.HIGHLIGHT:
        return {each.pk: highlighted_text(item, each) for each in responses.only("item", "text", "spans", "language")}
    return dict(responses.values_list("pk", "text"))


def _texts(item: Item) -> Texts | None:
    ids = list(item.current_responses().order_by("pk").values_list("pk", flat=True))
    chosen = sorted(Random(0).sample(ids, min(len(ids), _MOST_MEASURED)))
    batches = (_texts_by_id(item, Response.objects.filter(pk__in=batch)) for batch in batched(chosen))
    texts = [text for batch in batches for text in batch.values()]
    return Texts(fmean(map(_math_share, texts)), fmean(map(len, texts))) if texts else None


def _math_share(text: str) -> float:
    if not 0 < len(text) <= MAX_CHARACTERS:
        return 0
    try:
        plain = PlainText(text, spells_word=lambda *_: False)
    except UnscorableError:
        return 0
    return sum(end - start for start, end, island in plain.islands if island.formula) / max(len(plain.seen_text), 1)


def batches_of(item: Item) -> Batches | None:
    """None until an import has brought responses, and so has another import or the API."""
    if item.responses.values("batch").distinct().count() < 2:
        return None
    # Ratings are left out of the key, because they change all day and have no part in drift.
    key = ("drift", responses_stamp(item), item.stimuli, item.scale, item.version_id, _marked(item))
    return cached(key, lambda: _batches(item))


def _marked(item: Item) -> dict[str, int]:
    """It changes as the jobs reach a new batch, and when an imported response is posted too."""
    counts = {"scored": Count("final__machine"), "clustered": Count("estimate"), "imported": Count("batch")}
    return item.current_responses().aggregate(**counts)


def _arrived_with() -> Case:
    """The import that a response came with. One that a later file corrected is no new arrival."""
    revisions = Response.objects.filter(item=OuterRef("item"), key=OuterRef("key")).order_by("revision")
    first = Subquery(revisions.values("batch")[:1])
    return Case(
        When(revision__gt=1, batch__isnull=False, then=first), default=F("batch"), output_field=BigIntegerField()
    )


def arrivals_of(responses: QuerySet[Response], batch: Import | None) -> QuerySet[Response]:
    """Those that came with an import, or with none through the API."""
    return responses.alias(arrived_with=_arrived_with()).filter(arrived_with=batch.pk if batch else None)


def _batches(item: Item) -> Batches | None:
    arrivals, waiting = defaultdict(list), set()
    fields = (_arrived_with(), "pk", "final__machine__score", "final__machine__flag", "estimate__flag")
    rows = list(item.current_responses().values_list(*fields))
    texts = _texts_by_id(item, item.current_responses())
    for batch, pk, score, flag, own_flag in rows:
        arrivals[batch].append(Arrival(pk, texts.get(pk, ""), score, (own_flag if flag is None else flag) or ""))
        if flag is None:
            waiting.add(batch)
    if len(arrivals) < 2:
        return None
    first, *later = Import.objects.filter(pk__in=arrivals).order_by("pk")
    known = FirstBatch(arrivals[first.pk])
    drifts = [
        Later(batch, len(own), known.drift_of(own, () if waiting & {first.pk, pk} else item.scale))
        for pk, batch in [(None, None), *((each.pk, each) for each in reversed(later))]
        if (own := arrivals[pk])
    ]
    return Batches(first, len(arrivals[first.pk]), drifts)
