"""What the responses say about an item: wrong answers that are common everywhere, and differences between groups."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from statistics import median
from typing import NamedTuple, TypeVar

import scipy  # It loads `scipy.stats`, which is slow, on first use.

from clustering.engine.contrasts import (
    ALPHA,
    FEWEST,
    Contrast,
    Proportion,
    corrected,
    distribution_contrasts,
    share_contrasts,
)
from clustering.engine.kinds import FindingKind
from scoring.engine.points import Score
from scoring.engine.text import by_its_ends

COMMON, PRESENT = 0.1, 0.05
"""A wrong answer is common above this share of all responses, if it has the second share in nearly every group."""
_NEARLY_EVERY = 0.8
FEWEST_IN_LINK = 10
_FEWEST_SCORED = 5
_LEAST_H, _LEAST_RATIO, _LEAST_SCORE_GAP, _LEAST_DISTANCE = 0.3, 2, 0.4, 0.15
_LEAST_GAP = 0.05
_MOST_NAMED = 4
"""Groups of a baseline that leaves some out."""
Key = TypeVar("Key", bound=Hashable)


class ResponseCell(NamedTuple):
    """What some responses have in common."""

    link: int
    group: str
    language: str
    score: Score | None
    """The final one, unless it is only inferred."""
    rubric: Score | None = None
    is_human: bool = False
    is_rescued: bool = False
    variant: tuple[str, ...] = ()
    """Their cells that are part of the question."""


class LinkSummary(NamedTuple):
    """What is known of a link."""

    texts: Mapping[str, str]
    """By language, the first for any other."""
    neighbours: frozenset[int] = frozenset()
    """Links with a cluster so like one of its own that another language may have the two as one."""
    languages: frozenset[str] | None = None
    """If it could not have been recognised in any other."""
    is_blank: bool = False


class FindingData(NamedTuple):
    kind: FindingKind
    weight: float
    """Roughly the share of responses, in the group or in all, that it concerns. Findings are ranked by it."""
    sentence: str
    statistics: str = ""
    group: str = ""
    link: int | None = None
    piece: int = 0


class _Candidate(NamedTuple):
    """One test that was made. It is a finding if its effect is large and its corrected p small."""

    contrast: Contrast
    finding: FindingData | None


def find(
    cells: Counter[ResponseCell], rows: Mapping[int, LinkSummary], min_score: Score, name: Callable[[str], str] = str
) -> list[FindingData]:
    """The weightiest first. `name` gives a group's name in a sentence."""
    sizes = _totals(cells, lambda cell: cell.group)
    survey = _Survey(
        Counter({cell: n for cell, n in cells.items() if sizes[cell.group] >= FEWEST}), rows, min_score, name
    )
    if len(survey.sizes) < 2:
        return []
    candidates = [*survey.frequencies(), *survey.scoring(), *survey.distributions(), *survey.rescues()]
    findings = list(survey.common_wrong_answers())
    for (contrast, finding), p in zip(candidates, corrected([each.contrast for each in candidates]), strict=True):
        if finding and p is not None:
            written = "< 0.001" if p < 0.001 else f"= {p:.3f}"
            correction = f"after Holm's correction for {len(candidates)} tests"
            statistics = f"{finding.statistics}; {contrast.test}, p {written} {correction}."
            findings.append(finding._replace(statistics=statistics))
    return sorted(findings, key=lambda finding: -finding.weight)


def _totals(cells: Counter[ResponseCell], key: Callable[[ResponseCell], Key]) -> Counter[Key]:
    totals: Counter[Key] = Counter()
    for cell, count in cells.items():
        totals[key(cell)] += count
    return totals


def _where(cells: Counter[ResponseCell], test: Callable[[ResponseCell], bool]) -> Counter[ResponseCell]:
    return Counter({cell: count for cell, count in cells.items() if test(cell)})


def _shares(parts: Counter[ResponseCell], wholes: Counter[str], fewest: int = FEWEST) -> dict[str, Proportion]:
    counts = _totals(parts, lambda cell: cell.group)
    return {group: Proportion(counts[group], whole) for group, whole in sorted(wholes.items()) if whole >= fewest}


class _Survey:
    def __init__(
        self,
        cells: Counter[ResponseCell],
        rows: Mapping[int, LinkSummary],
        min_score: Score,
        name: Callable[[str], str],
    ) -> None:
        self.cells, self.rows, self.min_score, self.name = cells, rows, min_score, name
        self.sizes = _totals(cells, lambda cell: cell.group)
        self.languages = {cell.language for cell in cells}
        self.links: dict[int, Counter[ResponseCell]] = defaultdict(Counter)
        self.by_variant: dict[tuple[str, ...], Counter[tuple[str, str]]] = defaultdict(Counter)
        for cell, count in cells.items():
            self.links[cell.link][cell] = count
            self.by_variant[cell.variant][cell.group, cell.language] += count
        self.large = {link: own for link, own in sorted(self.links.items()) if own.total() >= FEWEST_IN_LINK}

    def _quote(self, link: int, group: str = "") -> str:
        row = self.rows[link]
        languages = _totals(_where(self.links[link], lambda cell: cell.group == group), lambda cell: cell.language)
        language = languages.most_common(1)[0][0] if languages else next(iter(row.texts))
        return "A blank response" if row.is_blank else f"“{by_its_ends(row.texts[language], 160)}”"

    def _sizes_for(self, link: int, known: frozenset[str] | None = None) -> Counter[str]:
        """Of the groups, among those who had the link's numbers. `known` are the only languages to count."""
        sizes: Counter[str] = Counter()
        for variant in {cell.variant for cell in self.links[link]}:
            for (group, language), count in self.by_variant[variant].items():
                sizes[group] += count * (known is None or language in known)
        return sizes

    def common_wrong_answers(self) -> Iterator[FindingData]:
        for link, own in self.large.items():
            sizes = self._sizes_for(link)
            shares, overall = _shares(own, sizes), Proportion(own.total(), sizes.total())
            if self.rows[link].is_blank or len(shares) < 2 or not _is_common(overall, list(shares.values())):
                continue
            if self._is_lowest(own, lambda cell: cell.rubric) or self._is_lowest(own, lambda cell: cell.score):
                low, high = min(each.value for each in shares.values()), max(each.value for each in shares.values())
                sentence = (
                    f"{self._quote(link)} gets no credit, and is common everywhere: {overall.value:.0%} of all "
                    f"responses, from {low:.0%} to {high:.0%} in the {len(shares)} groups. {self._raters_on(own)}"
                )
                yield FindingData(FindingKind.COMMON_WRONG, overall.value, sentence, link=link)

    def _is_lowest(self, cells: Counter[ResponseCell], score: Callable[[ResponseCell], Score | None]) -> bool:
        scores = _totals(cells, score)
        return 2 * scores[self.min_score] > scores.total() - scores[None]

    def _raters_on(self, cells: Counter[ResponseCell]) -> str:
        rated = _totals(_where(cells, lambda cell: cell.is_human and cell.score is not None), lambda cell: cell.score)
        credited = rated.total() - rated[self.min_score]
        if 2 * credited > rated.total():
            return f"People gave credit to {credited} of the {rated.total()} they scored: the rubric may be too narrow."
        return "That points at the prompt or the rubric."

    def frequencies(self) -> Iterator[_Candidate]:
        is_multilingual = len(self.languages) > 1
        for link, own in self.large.items():
            sizes = self._sizes_for(link, self.rows[link].languages)
            near = self.rows[link].neighbours if is_multilingual else ()
            pooled = _shares(sum((self.links[other] for other in near), own), sizes)
            for contrast in share_contrasts(_shares(own, sizes), _is_marked):
                # It must hold with its neighbours too, or it may only show where the clusters' borders fell.
                wider = contrast.on(pooled) if near and contrast.stands_out else contrast
                is_finding = contrast.stands_out and wider.is_above == contrast.is_above
                finding = self._frequency(link, contrast) if is_finding else None
                yield _Candidate(contrast._replace(p=max(contrast.p, wider.p)), finding)

    def _frequency(self, link: int, contrast: Contrast) -> FindingData:
        own, rest, group = contrast.own, contrast.rest, contrast.group
        sentence = (
            f"{self._quote(link, group)} is much {'more' if contrast.is_above else 'less'} frequent in "
            f"{self.name(group)}: {own} of its responses, against {rest} {self._elsewhere(contrast)}."
        )
        # What gained is the likelier fault, and what lost only its echo.
        weight = abs(own.value - rest.value) * (1 if contrast.is_above else 0.5)
        return FindingData(FindingKind.FREQUENCY, weight, sentence, f"Cohen's h {contrast.effect:.2f}", group, link)

    def _elsewhere(self, contrast: Contrast) -> str:
        others = contrast.others
        if len(others) > 1 and (len(others) > _MOST_NAMED or len(others) == len(self.sizes) - 1):
            return f"in {len(others)} others"
        *first, last = map(self.name, others)
        return f"in {', '.join(first)} and {last}" if first else f"in {last}"

    def scoring(self) -> Iterator[_Candidate]:
        for link, own in self.large.items():
            scored = _where(own, lambda cell: cell.score is not None)
            scores = _totals(scored, lambda cell: cell.score)
            if len(scores) < 2:
                continue
            [(usual, _)] = scores.most_common(1)
            with_usual = Counter({cell: count for cell, count in scored.items() if cell.score == usual})
            shares = _shares(with_usual, _totals(scored, lambda cell: cell.group), _FEWEST_SCORED)
            for contrast in share_contrasts(shares, lambda one, rest: abs(one.value - rest.value) >= _LEAST_SCORE_GAP):
                group, gap = contrast.group, abs(contrast.own.value - contrast.rest.value)
                sentence = (
                    f"{self._quote(link, group)} is scored differently in {self.name(group)}: it has the score {usual} "
                    f"in {contrast.own} of cases there, against {contrast.rest} {self._elsewhere(contrast)}."
                )
                weight = gap * contrast.own.whole / self.sizes[group]
                finding = FindingData(
                    FindingKind.SCORED_DIFFERENTLY, weight, sentence, f"Cohen's h {contrast.effect:.2f}", group, link
                )
                yield _Candidate(contrast, finding if contrast.stands_out else None)

    def distributions(self) -> Iterator[_Candidate]:
        scores: dict[str, Counter[Score]] = defaultdict(Counter)
        for cell, count in self.cells.items():
            if cell.score is not None:
                scores[cell.group][cell.score] += count
        large = {group: own for group, own in sorted(scores.items()) if own.total() >= FEWEST}
        for contrast in distribution_contrasts(large, _LEAST_DISTANCE):
            own, rest = large[contrast.group], sum((large[other] for other in contrast.others), Counter[Score]())
            point = max(
                sorted(own | rest), key=lambda score: abs(own[score] / own.total() - rest[score] / rest.total())
            )
            sentence = (
                f"The scores in {self.name(contrast.group)} stand out: their mean is {_mean(own):.2f}, against "
                f"{_mean(rest):.2f} {self._elsewhere(contrast)}, and {own[point] / own.total():.0%} score {point}, "
                f"against {rest[point] / rest.total():.0%}."
            )
            # Halved, since it may only show that one group knows more.
            effect = f"Total variation distance {contrast.effect:.2f}"
            finding = FindingData(FindingKind.SCORES, contrast.effect / 2, sentence, effect, contrast.group)
            yield _Candidate(contrast, finding if contrast.stands_out else None)

    def rescues(self) -> Iterator[_Candidate]:
        rescued = _where(self.cells, lambda cell: cell.is_rescued)
        wholes = _totals(_where(self.cells, lambda cell: cell.rubric is not None), lambda cell: cell.group)
        for contrast in share_contrasts(_shares(rescued, wholes), _is_marked) if rescued else ():
            own, rest = contrast.own, contrast.rest
            sentence = (
                f"The rubric rescues {own} of the responses in {self.name(contrast.group)}, against {rest} "
                f"{self._elsewhere(contrast)}. Its pieces or its tolerance may fit that stimulus differently."
            )
            effect = f"Cohen's h {contrast.effect:.2f}"
            finding = FindingData(
                FindingKind.RESCUES, abs(own.value - rest.value) / 2, sentence, effect, contrast.group
            )
            yield _Candidate(contrast, finding if contrast.stands_out else None)


def _is_common(overall: Proportion, shares: list[Proportion]) -> bool:
    """By more than chance, and not by the weight of one group."""
    return bool(
        scipy.stats.binom.sf(overall.part - 1, overall.whole, COMMON) <= ALPHA
        and median(share.value for share in shares) >= COMMON
        and sum(share.value >= PRESENT for share in shares) >= _NEARLY_EVERY * len(shares)
        and all(scipy.stats.binom.cdf(*share, PRESENT) > ALPHA for share in shares)
    )


def _is_marked(own: Proportion, rest: Proportion) -> bool:
    low, high = sorted((own.value, rest.value))
    return own.effect_against(rest) >= _LEAST_H and high >= max(_LEAST_RATIO * low, low + _LEAST_GAP)


def _mean(scores: Counter[Score]) -> float:
    return sum(score * count for score, count in scores.items()) / scores.total()
