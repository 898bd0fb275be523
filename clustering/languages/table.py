"""Links as rows and groups as columns, and the stimuli side by side."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from html import escape
from itertools import chain
from typing import Any, NamedTuple
from unicodedata import east_asian_width

from django.urls import reverse
from django.utils.safestring import SafeString

from clustering.clusters import display
from clustering.engine.linking.linker import placed
from clustering.languages.groups import MOST_GROUPS, Count, counts_of
from clustering.languages.links import Link, Linked
from scoring.display.responses import Shown
from scoring.display.sequences import ShownSequence, draw_stimulus
from scoring.engine.points import Score
from scoring.engine.reading.language import language_name
from scoring.engine.sequences.rubric import LanguageSettings, SequenceRubric, settings_language
from scoring.engine.spans import Span
from scoring.engine.text import by_its_ends, shortened
from scoring.models import Item, Response
from scoring.scores.answers import stimulus_for


class GroupColumn(NamedTuple):
    key: str
    title: str
    size: int


class TableCell(NamedTuple):
    cluster: Linked
    """The one with the most of the group's responses."""
    shown: Shown | ShownSequence
    responses: int
    share: float
    more: int
    """Other clusters."""
    score: Score | None
    """The commonest."""


class TableRow(NamedTuple):
    link: Link
    label: str
    cells: list[TableCell | None]


class GroupLine(NamedTuple):
    """A group's responses in one link, or in all."""

    group: GroupColumn
    responses: int
    share: float
    mean: float | None
    rescued: float | None
    """The share of those that the rubric scored."""


class GroupDifference(NamedTuple):
    link: Link
    own: float
    rest: float


class LinkTable:
    def __init__(self, item: Item, column: str) -> None:
        self._item = item
        self._counts: dict[int, Counter[str]] = defaultdict(Counter)
        self._details: dict[int, Counter[Count]] = defaultdict(Counter)
        sizes: Counter[str] = Counter()
        for own, count in counts_of(item, column).items():
            self._counts[own.cluster][own.group] += count
            self._details[own.cluster][own] = count
            sizes[own.group] += count
        self.groups = [
            GroupColumn(key, shortened(key, 30) if column else language_name(key), size)
            for key, size in sorted(sizes.most_common(MOST_GROUPS))
        ]

    def rows(self, links: Sequence[Link]) -> list[TableRow]:
        leaders = [[self._leader(link, group.key) for group in self.groups] for link in links]
        firsts = [next(iter(link.by_language().values())) for link in links]
        wanted = {cluster.representative_id for cluster in chain(firsts, *leaders) if cluster}
        responses = self._item.responses.in_bulk(wanted)
        shown = {pk: display.drawn_with_numbers(self._item, response) for pk, response in responses.items()}
        rows = []
        for link, first, own in zip(links, firsts, leaders, strict=True):
            cells: list[TableCell | None] = []
            details = self._by_group([link])
            for group, cluster in zip(self.groups, own, strict=True):
                counts = [count for each in link.clusters if (count := self._counts[each.id][group.key])]
                total, more = sum(counts), len(counts) - 1
                scores = _scores(details[group.key])
                usual = max(sorted(scores), key=scores.__getitem__, default=None)
                cells.append(
                    TableCell(cluster, shown[cluster.representative_id], total, total / group.size, more, usual)
                    if cluster
                    else None
                )
            label = " ".join(display.text_with_numbers(self._item, responses[first.representative_id]).split())
            rows.append(TableRow(link, label or "(blank)", cells))
        return rows

    def lines(self, links: Sequence[Link]) -> list[GroupLine]:
        details, lines = self._by_group(links), []
        for group in self.groups:
            own = details[group.key]
            scores = _scores(own)
            mean = sum(score * count for score, count in scores.items()) / scores.total() if scores else None
            scored = sum(count for each, count in own.items() if each.rubric is not None)
            rescued = sum(count for each, count in own.items() if each.is_rescued) / scored if scored else None
            lines.append(GroupLine(group, own.total(), own.total() / group.size, mean, rescued))
        return lines

    def differences(self, links: Sequence[Link], key: str) -> list[GroupDifference]:
        """Between each link's share in that group and in the others together, the widest first."""
        size = sum(group.size for group in self.groups if group.key == key)
        others = sum(counts.total() for counts in self._counts.values()) - size
        found = []
        for link in links if size and others else ():
            own = sum(self._counts[cluster.id][key] for cluster in link.clusters)
            rest = sum(self._counts[cluster.id].total() for cluster in link.clusters) - own
            found.append(GroupDifference(link, own / size, rest / others))
        return sorted(found, key=lambda each: -abs(each.own - each.rest))

    def _by_group(self, links: Sequence[Link]) -> dict[str, Counter[Count]]:
        grouped: dict[str, Counter[Count]] = defaultdict(Counter)
        for cluster in chain.from_iterable(link.clusters for link in links):
            for own, count in self._details[cluster.id].items():
                grouped[own.group][own] = count
        return grouped

    def _leader(self, link: Link, group: str) -> Linked | None:
        present = (cluster for cluster in link.clusters if self._counts[cluster.id][group])
        return max(present, key=lambda cluster: self._counts[cluster.id][group], default=None)

    def heat_map(self, rows: list[TableRow]) -> dict[str, Any]:
        """plotly reads labels as markup, so they are escaped."""
        return {
            "groups": [escape(group.title, quote=False) for group in self.groups],
            "labels": [escape(f"{row.link.number} · {_fitted(row.label)}", quote=False) for row in rows],
            "shares": [[round(100 * cell.share, 1) if cell else 0 for cell in row.cells] for row in rows],
            "urls": [
                [reverse("cluster", args=[self._item.pk, cell.cluster.number]) if cell else "" for cell in row.cells]
                for row in rows
            ],
        }


def _scores(counts: Counter[Count]) -> Counter[Score]:
    scores: Counter[Score] = Counter()
    for own, count in counts.items():
        if own.score is not None:
            scores[own.score] += count
    return scores


def _fitted(label: str) -> str:
    is_wide = any(east_asian_width(character) == "W" for character in label[:10] if character.isalpha())
    return by_its_ends(label, 26 if is_wide else 52)


class Side(NamedTuple):
    language: str
    title: str
    drawn_stimulus: SafeString
    is_lit: bool


def spans_of(item: Item, link: Link) -> dict[str, tuple[Span, ...]]:
    """Of its largest cluster in each language."""
    leading = link.by_language()
    shown = Response.objects.in_bulk([cluster.representative_id for cluster in leading.values()])
    return {
        each.language: placed(each.text, each.spans, stimulus_for(item, each.language))[1] for each in shown.values()
    }


def side_by_side(item: Item, lit: dict[str, tuple[Span, ...]]) -> list[Side]:
    """Each stimulus, with the rubric's marks if it has any, and with the spans of that language lit."""
    rubric = item.version.any_rubric if item.version else None
    language_settings = rubric.languages if isinstance(rubric, SequenceRubric) else {}
    covered = {settings_language(language, list(item.stimuli)) for language in lit}
    sides = []
    for language in sorted({*lit, *(item.stimuli.keys() - covered)}):
        if tag := settings_language(language, list(item.stimuli)):
            stimulus = item.stimuli[tag]
            in_language = (
                language_settings[tag]
                if tag in language_settings and language_settings[tag].stimulus == stimulus
                else LanguageSettings(stimulus=stimulus)
            )
            spans = lit.get(language, ())
            sides.append(Side(language, language_name(language), draw_stimulus(in_language, spans), bool(spans)))
    return sides if item.kind == Item.Kind.HIGHLIGHT else []
