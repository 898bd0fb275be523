"""Colours clusters: green if settled with credit, red if settled at the lowest score, yellow if a person is needed."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from statistics import fmean
from typing import NamedTuple

import numpy as np

from clustering.engine.context import ItemContext, likeness_in
from clustering.engine.inference import FAMILIAR, Inference, Model
from clustering.engine.likeness import Likeness, Subject
from clustering.engine.neighbours import REACH, Representative, rank, votes
from clustering.engine.ranking import most_useful
from clustering.engine.substance import is_contrast
from clustering.engine.symbols import GrowingAlphabet, UniformForm
from scoring.engine.points import Score
from scoring.engine.second_opinion import Opinion
from scoring.engine.threads import one_thread

AGREEMENT = 0.9
"""The least share of a cluster's ratings that settles it, whatever the error level."""
ERROR_LEVELS = (0.01, 0.02, 0.05, 0.1, 0.2)
ERROR_LEVEL = 0.05
"""By default, the highest chance of a wrong score at which a cluster is settled without a person."""
_WARNING = 2
"""A risk is multiplied by this where one error would count several times, or where no rating has calibrated it."""
_AGREEING_PAIRS = 100
"""Raters are taken to have agreed this often already, so that a few conflicts do not put every rating in doubt."""
_BOLD, _WARY, _WARY_SHARE = 2.0, 1.0, 0.1
"""Ranking looks for errors close to the line between two scores, and spares a little for those further from it."""


class Colour(StrEnum):
    GREEN = "green"
    RED = "red"
    YELLOW = "yellow"


class Reason(StrEnum):
    DECIDED = "decided"
    RATED = "rated"
    NEIGHBOURS = "neighbours"
    RUBRIC_AND_NEIGHBOURS = "rubric_and_neighbours"
    RATINGS_CONFLICT = "ratings_conflict"
    RUBRIC_DISAGREES = "rubric_disagrees"
    SECOND_OPINION = "second_opinion"
    NEIGHBOURS_SPLIT = "neighbours_split"
    FLAGGED = "flagged"
    UNKNOWN = "unknown"
    CONTRAST = "contrast"
    UNSURE = "unsure"
    SET_APART = "set_apart"
    QUESTIONED = "questioned"
    REQUESTED = "requested"
    PENDING = "pending"


@dataclass(slots=True)
class Facts:
    """What is known of one cluster."""

    form: UniformForm
    language: str = ""
    size: int = 0
    human: Counter[Score] = field(default_factory=Counter)
    """Its members' own ratings."""
    rubric: Counter[Score] = field(default_factory=Counter)
    """The rubric's scores of the members that have no rating."""
    is_flagged: bool = False
    is_decided: bool = False
    decision: Score | None = None
    """A rater's score for the whole cluster. None for a condition code."""
    is_disputed: bool = False
    """Whether the second opinion would give a member that has no rating another score than the rubric does."""
    doubts: list[float] = field(default_factory=list)
    """For each member that has no rating, the second opinion's chance that the rubric is wrong."""
    rubric_of_rated: Counter[Score] = field(default_factory=Counter)
    """The rubric's scores of the other members."""
    is_set_apart: bool = False
    """A rater took it out of another cluster, so its likeness to that one is no ground for a score."""
    is_questioned: bool = False
    """A rater flagged it, or two disagree on it, and nobody has adjudicated."""
    is_requested: bool = False
    """It was sent to the raters, and none has decided it since."""
    imported_since: Counter[Score] = field(default_factory=Counter)
    """The members' scores that were imported after its decision, so that the rater cannot have weighed them."""
    text: str = ""
    """Its representative's, for the sentence model."""

    def add(
        self, human: Score | None, rubric: Score | None, *, is_flagged: bool = False, opinion: Opinion | None = None
    ) -> None:
        self.size += 1
        if human is not None:
            self.human[human] += 1
            if rubric is not None:
                self.rubric_of_rated[rubric] += 1
        else:
            self.is_flagged |= is_flagged
            if rubric is not None:
                self.rubric[rubric] += 1
            if rubric is not None and opinion:
                self.is_disputed |= opinion.score != rubric
                self.doubts.append(opinion.doubt(rubric))

    @property
    def unrated(self) -> int:
        return self.size - self.human.total()

    @property
    def usual_rubric_score(self) -> Score | None:
        return _commonest(self.rubric + self.rubric_of_rated if self.rubric_of_rated else self.rubric)

    @property
    def known_score(self) -> Score | None:
        return self.decision if self.is_decided else _commonest(self.human)


class Assessment(NamedTuple):
    colour: Colour
    reason: Reason
    score: Score | None
    """The best guess for a member with no score of its own."""
    inferred: Score | None
    """What ratings alone suggest, leaving the rubric aside."""
    rank: int | None = None
    """Of a yellow cluster: 1 is the most useful to rate next."""
    risk: float | None = None
    """The chance that its score is wrong. None if it would be yellow at any error level."""
    witness: int | None = None
    """The place of the most alike rated cluster with the score inferred."""
    chances: dict[Score, float] | None = None
    """Of each score, where they are inferred from other clusters and the model answers."""


class _Standard(NamedTuple):
    min_score: Score
    error_level: float
    noise: float


def settled_colour(score: Score | None, min_score: Score) -> Colour:
    return Colour.GREEN if score is not None and score > min_score else Colour.RED


def assess(
    clusters: Sequence[Facts],
    min_score: Score,
    error_level: float = ERROR_LEVEL,
    tick: Callable[[], None] = lambda: None,
    *,
    with_ranks: bool = True,
    context: ItemContext | None = None,
    cores: int = 1,
) -> list[Assessment]:
    """For the clusters of one item. `tick` is called now and then, and may raise to stop the work."""
    if not clusters:
        return []
    context = context or ItemContext()
    legible = [at for at, facts in enumerate(clusters) if facts.form.is_readable and facts.form.symbols]
    rated = {at: score for at in legible if (score := clusters[at].known_score) is not None}
    unknown = [at for at in legible if at not in rated and not clusters[at].is_decided]
    if not unknown:  # Then there is nothing to fit a model for.
        rated, context = {}, ItemContext()
    alphabet = GrowingAlphabet()
    points = [Representative(alphabet.spell(facts.form), facts.form.guard, facts.size) for facts in clusters]
    with one_thread():  # The libraries' own threads would spin, and the web server may need the other cores.
        model = _fitted(likeness_of(clusters, context, tick), rated, min_score, context.max_score)
        inferences = model.infer(np.array(unknown, np.intp), tick, cores)
        standard = _Standard(min_score, error_level, _noise(clusters))
        assessments = [_assess(facts, inferences.get(at), standard) for at, facts in enumerate(clusters)]
        unopposed = {at: inference for at, inference in inferences.items() if assessments[at].risk is not None}
        voters = {at: rated[at] for at in model.rated.tolist() if at in rated}
        for at in _outvoted(clusters, points, voters, unopposed, cores):
            assessments[at] = _opposed(assessments[at], Reason.NEIGHBOURS_SPLIT)
        for at, inference in inferences.items():
            witness = assessments[at].witness
            assessments[at] = assessments[at]._replace(
                witness=witness if witness in rated else None, chances=inference.chances
            )
            grounds = [model.likeness.subjects[other].form for other in inference.grounds]
            if _rests_on_a_contrast(clusters[at], assessments[at], grounds):
                assessments[at] = _opposed(assessments[at], Reason.CONTRAST)
        if not with_ranks:
            return assessments
        tick()
        doubts = {
            at: _doubt(clusters[at], assessment, inferences.get(at))
            for at, assessment in enumerate(assessments)
            if assessment.colour is Colour.YELLOW
        }
        for position, at in enumerate(_in_order_of_use(model, points, doubts), 1):
            assessments[at] = assessments[at]._replace(rank=position)
    return assessments


def likeness_of(clusters: Sequence[Facts], context: ItemContext, tick: Callable[[], None] = lambda: None) -> Likeness:
    """Its first subjects are the clusters, in their order."""
    subjects = [
        Subject(facts.form, facts.language, facts.size, facts.usual_rubric_score, facts.text) for facts in clusters
    ]
    return likeness_in(context, subjects, tick)


def _fitted(likeness: Likeness, rated: dict[int, Score], min_score: Score, max_score: Score | None) -> Model:
    """The model answers count as rated, with the top score."""
    scored = enumerate(subject.rubric_score for subject in likeness.subjects)
    by_rubric = {at: score for at, score in scored if score is not None}
    if max_score is None:
        given = (score for score in (*rated.values(), *by_rubric.values()) if score > min_score)
        max_score = max(given, default=min_score + 1)
    model_answers = dict.fromkeys(np.flatnonzero(likeness.is_model_answer).tolist(), max_score)
    return Model(likeness, rated | model_answers, by_rubric, min_score)


def _noise(clusters: Sequence[Facts]) -> float:
    """How often people give two members of one cluster different scores. No inferred score can be surer than that."""
    rated = [facts.human for facts in clusters if facts.human]
    dissenting = sum(scores.total() - max(scores.values()) for scores in rated)
    return dissenting / (sum(scores.total() - 1 for scores in rated) + _AGREEING_PAIRS)


def _outvoted(
    clusters: Sequence[Facts],
    points: list[Representative],
    known: dict[int, Score],
    inferences: dict[int, Inference],
    cores: int,
) -> set[int]:
    """The clusters that the model is sure of, but whose near neighbours by LCS in their variant have another score."""
    sure: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for at, inference in inferences.items():
        if inference.risk <= max(ERROR_LEVELS):
            sure[clusters[at].form.variant].append(at)
    outvoted = set()
    for variant, places in sure.items():
        if voters := [(points[at], score) for at, score in known.items() if clusters[at].form.variant == variant]:
            ballot = zip(places, votes([points[at] for at in places], voters, cores), strict=True)
            outvoted |= {at for at, vote in ballot if vote.distance <= REACH and vote.score != inferences[at].score}
    return outvoted


def _rests_on_a_contrast(facts: Facts, assessment: Assessment, grounds: list[UniformForm]) -> bool:
    """Comparing words is slow, so it is done only where some error level would settle the cluster."""
    if assessment.risk is None or assessment.risk > max(ERROR_LEVELS):
        return False
    return is_contrast(facts.form, grounds, has_rubric=bool(facts.rubric))


def _opposed(assessment: Assessment, objection: Reason) -> Assessment:
    return assessment._replace(colour=Colour.YELLOW, reason=objection, risk=None)


def _assess(facts: Facts, inference: Inference | None, standard: _Standard) -> Assessment:
    min_score, level, noise = standard
    if facts.is_decided and facts.is_questioned:
        return Assessment(Colour.YELLOW, Reason.QUESTIONED, facts.decision, facts.decision)
    if facts.is_decided and facts.is_requested and facts.unrated:
        return Assessment(Colour.YELLOW, Reason.REQUESTED, facts.decision, facts.decision)
    if facts.is_decided and facts.unrated and _is_contradicted(facts, min_score):
        return Assessment(Colour.YELLOW, Reason.RATINGS_CONFLICT, facts.decision, facts.decision)
    if facts.is_decided:
        colour = settled_colour(facts.decision, min_score)
        return Assessment(colour, Reason.DECIDED, facts.decision, facts.decision, risk=0)
    inferred = _commonest(facts.human) if facts.human else inference.score if inference else None
    if inferred is None and not facts.form.symbols:
        inferred = min_score
    score = _commonest(facts.rubric) if facts.rubric else inferred
    witness = inference.witness if inference and inference.likeness >= FAMILIAR else None
    if objection := _objection(facts, inference, inferred):
        return Assessment(Colour.YELLOW, objection, score, inferred, witness=witness)
    if inference:
        # Beside a rubric, raters are sent its likely errors, so calibrating on their ratings makes it look far worse
        # than it is. The second opinion has no such bias.
        warning = _WARNING if facts.doubts or facts.size > 1 else 1
        risk = max(warning * (fmean(facts.doubts) if facts.doubts else inference.risk), noise)
        reason = Reason.RUBRIC_AND_NEIGHBOURS if facts.rubric else Reason.NEIGHBOURS
    else:
        # The item's noise counts for less, the more ratings the cluster has of its own.
        risk, reason = max(_dissent(facts), noise / facts.human.total() if facts.unrated else 0), Reason.RATED
    if risk > level:
        reason = Reason.RATINGS_CONFLICT if len(facts.human) > 1 else Reason.UNSURE
    colour = Colour.YELLOW if risk > level else settled_colour(score, min_score)
    return Assessment(colour, reason, score, inferred, risk=risk, witness=witness)


def _objection(facts: Facts, inference: Inference | None, inferred: Score | None) -> Reason | None:
    """What keeps a cluster yellow at any error level."""
    if facts.is_questioned:
        return Reason.QUESTIONED
    if facts.is_requested and facts.unrated:
        return Reason.REQUESTED
    if facts.is_flagged or (facts.unrated and not (facts.form.is_readable and (facts.form.symbols or facts.human))):
        return Reason.FLAGGED
    if facts.human and max(facts.human.values()) < AGREEMENT * facts.human.total():
        return Reason.RATINGS_CONFLICT
    if facts.is_disputed:
        return Reason.SECOND_OPINION
    if facts.is_set_apart and not facts.human:
        return Reason.SET_APART
    # Other math may be right or wrong, however alike the words are. Only a rubric can tell.
    nearness = 0 if not inference else inference.familiarity if facts.rubric else inference.likeness
    if not facts.human and nearness < FAMILIAR:
        return Reason.UNKNOWN
    return Reason.RUBRIC_DISAGREES if any(score != inferred for score in facts.rubric) else None


def _is_contradicted(facts: Facts, min_score: Score) -> bool:
    """The decision counts as one score among those that came after it."""
    agreeing = facts.imported_since[min_score if facts.decision is None else facts.decision]
    return agreeing + 1 < AGREEMENT * (facts.imported_since.total() + 1)


def _dissent(facts: Facts) -> float:
    return (facts.human.total() - max(facts.human.values())) / facts.human.total()


def _doubt(facts: Facts, assessment: Assessment, inference: Inference | None) -> float:
    """Roughly, the share of the cluster that a rater's decision would put right."""
    unrated = facts.unrated / facts.size
    if assessment.reason is Reason.RATINGS_CONFLICT and not facts.is_decided:
        return unrated * _dissent(facts) / facts.human.total()  # One more rating adds little to many.
    if assessment.reason is Reason.UNSURE and facts.human:
        return 0
    if assessment.score is None or assessment.reason is Reason.SET_APART:
        return unrated
    if facts.doubts:
        return unrated * fmean(facts.doubts)
    if not inference or assessment.reason is Reason.RUBRIC_DISAGREES:
        return unrated / 2
    bold, wary = (math.erfc(steepness * inference.certainty) / 2 for steepness in (_BOLD, _WARY))
    return unrated * (bold + _WARY_SHARE * wary)


def _in_order_of_use(model: Model, points: list[Representative], doubts: dict[int, float]) -> list[int]:
    """The model picks the first few hundred. The rest follow by how much doubt lies near them."""
    weights = np.array([points[at].size * doubt for at, doubt in doubts.items()])
    places = np.array(list(doubts), np.intp)
    first = most_useful(model, places[weights > 0], weights[weights > 0])
    rest = sorted(doubts.keys() - set(first))
    return [*first, *(rest[at] for at in rank([points[at] for at in rest], [doubts[at] for at in rest]))]


def _commonest(scores: Counter[Score]) -> Score | None:
    if len(scores) < 2:
        return next(iter(scores), None)
    return min(scores, key=lambda score: (-scores[score], score))
