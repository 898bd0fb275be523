"""Works out how well a test and its items did their job, from the final scores as they are now."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from django.db.models import Q
from numpy.typing import NDArray

from gradebook.engine.evidence import (
    FEWEST_IN_A_GROUP,
    FEWEST_OTHER_ITEMS,
    NO_CLUSTER,
    OddCluster,
    ToleranceProposal,
    odd_clusters,
    propose_tolerance,
    strengths_beside,
)
from gradebook.engine.item_statistics import ClassicalStatistics, Numbers, classical_statistics, shares_of
from gradebook.engine.totals import Repeats, counted_place
from gradebook.roster import named_responses
from gradebook.sheet import Sheet, SheetColumn, points_of
from scoring.db.queries import snapshot
from scoring.engine.errors import InputError
from scoring.engine.points import Score, as_score
from scoring.engine.sequences.rubric import SequenceRubric
from scoring.engine.sequences.study import Study
from scoring.models import Item
from scoring.projects.access import Access
from scoring.reports.cache import cached
from scoring.scores.answers import development_of, for_rubric, observed_in
from scoring.signals import rubric_proposed

_WRONG_ANSWERS_LISTED = 3
_MOST_STUDIED = 5000
_ENOUGH_HUMAN_SCORES = 20


class WrongAnswer(NamedTuple):
    """The responses of one cluster that have one score, below the highest."""

    cluster: int
    score: Score
    students: int


class Analysis(NamedTuple):
    """Its lists, and the places that it names, follow `item_ids`. It holds no student's id or words."""

    item_ids: list[int]
    students: int
    provisional: int
    scored: list[int]
    statistics: ClassicalStatistics
    wrong_answers: list[list[WrongAnswer]]
    odd_clusters: list[OddCluster]
    tolerances: dict[int, ToleranceProposal]
    has_evidence: bool
    """Whether there are enough items for the others to say anything about one."""


class _Matrix(NamedTuple):
    student_ids: list[str]
    scores: Numbers
    clusters: NDArray[np.int64]
    provisional: int


def analysis_of(sheet: Sheet) -> Analysis:
    """Leaves out the items that do not count, and those with a score that is hidden from the sheet's viewer."""
    columns = [column for column in sheet.columns if column.weight and column.item.pk not in sheet.hidden]
    stamps = [
        (item.pk, item.lock_stamp, item.labels_stamp, item.version_id, item.scale, weight)
        for item, weight, *_ in columns
    ]
    return cached(("analysis", sheet.repeats, *stamps), lambda: _analyse(columns, sheet.repeats))


def _analyse(columns: Sequence[SheetColumn], repeats: Repeats) -> Analysis:
    items = [column.item for column in columns]
    with snapshot():
        matrix = _matrix(items, repeats)
    lowest = np.array([item.min_score for item in items], dtype=np.float64)
    highest = np.array([item.max_score for item in items], dtype=np.float64)
    weights = np.array([column.weight for column in columns], dtype=np.float64)
    shares = shares_of(matrix.scores, lowest, highest)
    proposals = {place: _tolerance(item, place, matrix.student_ids, shares) for place, item in enumerate(items)}
    scored = [int(count) for count in (~np.isnan(shares)).sum(axis=0)]
    return Analysis(
        item_ids=[item.pk for item in items],
        students=len(matrix.student_ids),
        provisional=matrix.provisional,
        scored=scored,
        statistics=classical_statistics(matrix.scores, lowest, highest, weights),
        wrong_answers=[_wrong_answers(item, place, matrix) for place, item in enumerate(items)],
        odd_clusters=odd_clusters(shares, matrix.clusters),
        tolerances={place: proposal for place, proposal in proposals.items() if proposal},
        has_evidence=sum(count >= 2 * FEWEST_IN_A_GROUP for count in scored) > FEWEST_OTHER_ITEMS,
    )


def _matrix(items: Sequence[Item], repeats: Repeats) -> _Matrix:
    responses = named_responses(items).filter(is_current=True)
    student_ids = sorted(responses.values_list("student_id", flat=True).distinct())
    rows = {student_id: row for row, student_id in enumerate(student_ids)}
    scores = np.full((len(rows), len(items)), np.nan)
    clusters = np.full(scores.shape, NO_CLUSTER)
    provisional = 0
    fields = ("student_id", "final__score", "final__code", "final__is_provisional", "estimate__cluster")
    for place, item in enumerate(items):
        given = defaultdict(list)
        in_order = item.current_responses().filter(~Q(student_id="")).order_by("pk")
        for student_id, score, code, is_provisional, cluster in in_order.values_list(*fields):
            given[student_id].append((points_of(item, score, code), is_provisional, cluster))
        for student_id, answers in given.items():
            counted = counted_place([points for points, *_ in answers], repeats)
            points, is_provisional, cluster = (None, False, None) if counted is None else answers[counted]
            if points is not None:
                scores[rows[student_id], place] = points
                clusters[rows[student_id], place] = NO_CLUSTER if cluster is None else cluster
                provisional += is_provisional
    return _Matrix(student_ids, scores, clusters, provisional)


def _wrong_answers(item: Item, place: int, matrix: _Matrix) -> list[WrongAnswer]:
    scores = matrix.scores[:, place]
    clusters = matrix.clusters[:, place]
    is_wrong = (scores < item.max_score) & (clusters != NO_CLUSTER)
    counts = Counter(zip(clusters[is_wrong].tolist(), scores[is_wrong].tolist(), strict=True))
    commonest = counts.most_common(_WRONG_ANSWERS_LISTED)
    return [WrongAnswer(cluster, as_score(score), count) for (cluster, score), count in commonest if count > 1]


def _tolerance(item: Item, place: int, student_ids: Sequence[str], shares: Numbers) -> ToleranceProposal | None:
    """From development responses alone, since it will shape a rubric. Human scores, if there are some, say more."""
    rubric = item.version.any_rubric if item.version else None
    if not isinstance(rubric, SequenceRubric):
        return None
    strengths = dict(zip(student_ids, strengths_beside(shares, place).tolist(), strict=True))
    responses = observed_in(development_of(item).exclude(student_id=""))
    responses = responses[:: len(responses) // _MOST_STUDIED + 1]
    rows = Study(rubric, for_rubric(responses, rubric, item.scale)).rows
    if sum(row.case is not None for row in rows) >= _ENOUGH_HUMAN_SCORES:
        return None
    deltas, failing, credited = [], [], []
    for row in rows:
        strength = strengths.get(row.observed.student_id, np.nan)
        if np.isnan(strength) or row.is_null or not row.result.strict_result:
            continue
        if row.is_true:
            credited.append(strength)
        else:
            deltas.append(row.result.strict_result.least_tolerance)
            failing.append(strength)
    proposal = propose_tolerance(deltas, failing, credited)
    is_news = proposal and proposal.rescued > sum(row.result.is_rescued and not row.is_true for row in rows)
    return proposal if is_news else None


def draft_with_tolerance(*, item: Item, access: Access) -> str:
    """Makes a draft of the rubric in use with the proposed tolerance, and gives its address. No score changes."""
    analysis = analysis_of(Sheet(access.project, access))
    proposal = {analysis.item_ids[place]: found for place, found in analysis.tolerances.items()}.get(item.pk)
    rubric = item.version.any_rubric if item.version else None
    if not (proposal and isinstance(rubric, SequenceRubric)):
        raise InputError("No tolerance is proposed for that item any more, so no draft was made.")
    name = f"Tolerance of {proposal.tolerance:.0%}, from the rest of the test"
    changed = rubric.with_tolerances(proposal.tolerance)
    [(_, address)] = rubric_proposed.send(Item, item=item, user=access.user, name=name, rubric=changed)
    return str(address)
