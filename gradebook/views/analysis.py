"""The page of item analysis."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from clustering.models import Cluster
from gradebook.analysis import Analysis, analysis_of, draft_with_tolerance
from gradebook.engine.evidence import FALSE_DISCOVERY_RATE, OddCluster
from gradebook.engine.item_statistics import Numbers
from gradebook.engine.wording import Judgement, difficulty_in_words, discrimination_in_words, reliability_in_words
from gradebook.sheet import Sheet
from scoring.display.charts import COLOURS, Chart, categories, label, numbers
from scoring.display.responses import show_responses
from scoring.engine.errors import InputError
from scoring.engine.evaluation.resampling import Figure
from scoring.engine.points import Score, as_score
from scoring.engine.text import shortened
from scoring.models import Item, Response
from scoring.projects.access import Ability, item_access, project_access

_MOST_BARS = 20
_MOST_FINDINGS = 50
_SAMPLED_MEMBERS = 50


class AnalysedItem(NamedTuple):
    """A row of the table of items."""

    number: int
    item: Item
    scored: int
    difficulty: float | None
    difficulty_words: str
    discrimination: Figure
    judgement: Judgement
    wrong_answers: list[dict[str, Any]]


def analysis_page(request: HttpRequest, project_id: int) -> HttpResponse:
    """Shows the test's statistics, and what the rest of the test says about each item. It names no student."""
    access = project_access(request, project_id, Ability.DEVELOP)
    sheet = Sheet(access.project, access)
    analysis = analysis_of(sheet)
    by_id = {item.pk: item for item in sheet.items}
    items = [by_id[pk] for pk in analysis.item_ids]
    rows = [_row(analysis, place, item, sheet.items.index(item) + 1) for place, item in enumerate(items)]
    totals = analysis.statistics.totals
    bands = _bands(totals)
    context = access.context(
        sheet=sheet,
        analysis=analysis,
        rows=rows,
        complete=len(totals),
        mean=float(totals.mean()) if len(totals) else None,
        reliability=reliability_in_words(analysis.statistics.reliability),
        left_out=len(sheet.items) - len(sheet.hidden) - sum(analysis.statistics.takes_part),
        bands=bands,
        totals_chart=_totals_chart(bands),
        items_chart=_items_chart(rows),
        findings=[_finding(odd, items[odd.item]) for odd in analysis.odd_clusters[:_MOST_FINDINGS]],
        false_discovery_rate=FALSE_DISCOVERY_RATE,
        tolerances=[(items[place], proposal) for place, proposal in analysis.tolerances.items()],
    )
    return render(request, "gradebook/analysis.html", context)


def _row(analysis: Analysis, place: int, item: Item, number: int) -> AnalysedItem:
    difficulty = analysis.statistics.difficulties[place]
    discrimination = analysis.statistics.discriminations[place]
    return AnalysedItem(
        number,
        item,
        analysis.scored[place],
        difficulty,
        difficulty_in_words(difficulty),
        discrimination,
        discrimination_in_words(discrimination, difficulty),
        [
            {"answer": answer, **_example(item, answer.cluster, answer.score)}
            for answer in analysis.wrong_answers[place]
        ],
    )


def _example(item: Item, number: int, score: Score) -> dict[str, Any]:
    """The cluster, and the commonest of its responses with that score. Its representative may have another score."""
    cluster = Cluster.objects.filter(item=item, number=number).first()
    has_score = Q(final__score=score) | Q(final__code__gt="") if score == item.min_score else Q(final__score=score)
    alike = Response.objects.filter(has_score, member__cluster=cluster)[:_SAMPLED_MEMBERS] if cluster else ()
    texts = Counter(response.text for response in alike)
    if not (example := max(alike, key=lambda response: texts[response.text], default=None)):
        return {}  # The item is being clustered again.
    return {"cluster": cluster, "shown": show_responses(item, [example], scored=False)[0]}


def _finding(odd: OddCluster, item: Item) -> dict[str, Any]:
    score = round(item.min_score + odd.share * (item.max_score - item.min_score), 2)
    return {"odd": odd, "item": item, "score": as_score(score), **_example(item, odd.cluster, score)}


def _bands(totals: Numbers) -> list[tuple[str, int]]:
    """How many students have a total in each band of whole points. A band holds its lower end and not its upper."""
    if not len(totals):
        return []
    totals = totals.round(6)
    start = math.floor(totals.min())
    width = math.ceil((math.floor(totals.max()) - start + 1) / _MOST_BARS)
    counts = np.bincount(((totals - start) // width).astype(int)).tolist()
    is_exact = width == 1 and bool((totals % 1 == 0).all())
    lows = [as_score(start + band * width) for band in range(len(counts))]
    names = [str(low) if is_exact else f"{low} to under {low + width}" for low in lows]
    return list(zip(names, counts, strict=True))


def _totals_chart(bands: Sequence[tuple[str, int]]) -> Chart:
    trace = {
        "type": "bar",
        "x": [name for name, _ in bands],
        "y": [count for _, count in bands],
        "marker": {"color": COLOURS[0]},
        "hovertemplate": "Total of %{x}: %{y}<extra></extra>",
    }
    layout = {"xaxis": categories("Total"), "yaxis": numbers("Students")}
    return Chart("totals", "How many students have each total", [trace], layout)


def _items_chart(rows: Sequence[AnalysedItem]) -> Chart | None:
    if not (drawn := [row for row in rows if row.discrimination.value is not None]):
        return None
    trace = {
        "type": "scatter",
        "mode": "markers+text",
        "x": [row.difficulty for row in drawn],
        "y": [row.discrimination.value for row in drawn],
        "text": [str(row.number) for row in drawn],
        "textposition": "top center",
        "cliponaxis": False,
        "marker": {"color": COLOURS[0], "size": 9},
        "hovertext": [label(shortened(str(row.item), 50)) for row in drawn],
        "hoverinfo": "text",
        "customdata": [f"#item-{row.item.pk}" for row in drawn],
    }
    layout = {
        "xaxis": numbers("Points earned (harder to easier)", range=[0, 1.02], tickformat=".0%"),
        "yaxis": numbers("Discrimination", rangemode="tozero", zeroline=True),
    }
    return Chart("items", "Each item's difficulty and discrimination", [trace], layout)


@require_POST
def draft_tolerance(request: HttpRequest, item_id: int) -> HttpResponse:
    """Opens a draft that has the proposed tolerance."""
    item, access = item_access(request, item_id, Ability.MANAGE)
    try:
        return redirect(draft_with_tolerance(item=item, access=access))
    except InputError as error:
        messages.error(request, str(error))
        return redirect("analysis", item.project_id)
