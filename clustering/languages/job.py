"""The job that links an item's clusters, stores the links and looks for findings."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.utils import timezone

from clustering.clusters import display
from clustering.clusters.pacing import spare_cores
from clustering.engine import findings as found
from clustering.engine.linking.ideas import LEAST_MATCH, MOST_CHARACTERS
from clustering.engine.linking.linker import link_units, placed
from clustering.engine.linking.summaries import summaries_of
from clustering.engine.linking.units import Unit
from clustering.engine.repeats import Highlights, misled_by, repeated_pieces
from clustering.engine.symbols import uniform_form
from clustering.languages.finding_actions import reopen_findings
from clustering.languages.groups import counts_of, group_name, grouping_columns
from clustering.languages.links import Linked, Links, variants_of_clusters
from clustering.models import Cluster, Finding, Survey, Tie
from scoring.engine.question_columns.grounds import variant_of
from scoring.engine.reading.language import language_name
from scoring.engine.sentence_model.model import Vectors, sentence_model
from scoring.engine.sequences.rubric import SequenceRubric
from scoring.jobs.queue import start_job
from scoring.jobs.runner import JobAttempt
from scoring.models import FinalScore, Item, Job, User
from scoring.scores.answers import stimulus_for
from scoring.scores.question_columns import columns_of_question

_REST = timedelta(minutes=2)
"""Raters change scores all the time, and a page that is open should not set off a job for each."""


def basis_of(item: Item) -> str:
    """It changes whenever the links may."""
    clusters = list(item.clusters.filter(size__gt=0).order_by("pk").values_list("pk", "representative"))
    parts: tuple[object, ...] = (
        clusters,
        item.kind,
        sorted(item.stimuli.items()),
        settings.MPT_EMBEDDING_MODEL,
        LEAST_MATCH,
    )
    parts += columns_of_question(item)
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()


def has_embeddings() -> bool:
    """Until the model has failed to load, it is taken to be there."""
    return not sentence_model(settings.MPT_EMBEDDING_MODEL).missing


def link_clusters(run: JobAttempt) -> None:
    item = run.job.item
    fields = ("pk", "representative__text", "representative__spans", "language", "size", "representative__attributes")
    rows = list(item.clusters.filter(size__gt=0).order_by("number").values_list(*fields))
    columns = columns_of_question(item)
    units = []
    for _, text, given, language, size, attributes in rows:
        run.checkpoint(0.05)
        text, spans = placed(text, given, stimulus_for(item, language) if item.kind == Item.Kind.HIGHLIGHT else "")
        form = uniform_form(text, language, item.symbols, spans).in_variant(variant_of(attributes, columns))
        units.append(Unit(text, language, size, form, bool(given)))
    progress = 0.1
    characters = min(sum(len(unit.text) for unit in units), MOST_CHARACTERS) or 1

    def counted(texts: Sequence[str]) -> Vectors | None:
        """Embedding can take minutes, and all else seconds, so the progress follows it."""
        nonlocal progress
        progress = min(progress + 0.7 * sum(map(len, texts)) / characters, 0.8)
        return sentence_model(settings.MPT_EMBEDDING_MODEL).embed(texts)

    links = link_units(
        units,
        stimuli=item.stimuli,
        symbols=item.symbols,
        cores=spare_cores(),
        embed=counted,
        tick=lambda: run.checkpoint(progress),
    )
    ties = [
        Tie(
            cluster_id=rows[part.id][0],
            link=number,
            ground=part.ground,
            strength=part.strength,
            neighbours=[rows[other][0] for other in part.neighbours],
        )
        for number, parts in links.items()
        for part in parts
    ]
    with run.committing():
        Tie.objects.filter(cluster__item=item).delete()
        there = set(Cluster.objects.filter(item=item).values_list("pk", flat=True))
        Tie.objects.bulk_create((tie for tie in ties if tie.cluster_id in there), batch_size=2000)


def start_survey(*, item: Item, user: User, column: str = "") -> Job:
    """`column` is an attribute to group by from now on, beside the language."""
    return start_job(item=item, kind=Job.Kind.LINK, user=user, settings={"column": column} if column else {})


def is_outdated(item: Item, survey: Survey) -> bool:
    changed = FinalScore.objects.filter(response__item=item, changed_at__gt=survey.made_at)
    return changed.exists() or item.link_decisions.filter(created_at__gt=survey.made_at).exists()


def survey_if_due(*, item: Item, user: User, column: str = "") -> None:
    """Not while other jobs are changing what it reads, nor after one that failed or was cancelled."""
    latest, survey = item.jobs.filter(kind=Job.Kind.LINK).first(), Survey.objects.filter(item=item).first()
    is_busy = item.jobs.filter(kind__in=(Job.Kind.SCORE, Job.Kind.CLUSTER), state__in=Job.ACTIVE).exists()
    if is_busy or (latest and latest.state != Job.State.DONE) or not item.clusters.exists():
        return
    is_fit = survey and survey.version_id == item.version_id and column in ("", *survey.columns)
    if not survey or not is_fit or _has_new_clusters(item):
        start_survey(item=item, user=user, column=column)
    elif timezone.now() - survey.made_at > _REST and (is_outdated(item, survey) or survey.basis != basis_of(item)):
        start_survey(item=item, user=user)


def survey_after_scoring(*, item: Item, user: User) -> None:
    """Once an item's findings have been looked for, they follow each rubric that comes into use."""
    if Survey.objects.filter(item=item).exclude(version=item.version_id).exists():
        start_survey(item=item, user=user)


def _has_new_clusters(item: Item) -> bool:
    """They would show as links of their own, as if no other language had their answer."""
    return item.clusters.filter(size__gt=0, tie=None).exists()


def survey_item(run: JobAttempt) -> None:
    item, began = run.job.item, timezone.now()
    survey = Survey.objects.filter(item=item).first() or Survey(item=item)
    basis, version_id = basis_of(item), item.version_id
    if (basis, has_embeddings()) != (survey.basis, survey.had_embeddings) or _has_new_clusters(item):
        link_clusters(run)
    countries = [name for name in grouping_columns(item) if name.casefold() == "country"]
    columns = list(dict.fromkeys(filter(None, [*survey.columns, *countries, run.job.settings.get("column")])))
    links = Links(item)
    findings: list[Finding] = []
    for column in ("", *columns):
        run.checkpoint(0.8)
        findings += _findings(item, links, column)
    with run.committing():
        returned = _store(item, links, findings)
        reopen_findings(item=item, user=run.job.created_by, returned=returned, since=survey.version)
        survey.basis, survey.had_embeddings, survey.version_id = basis, has_embeddings(), version_id
        survey.columns, survey.made_at = columns, began
        survey.save()


def _findings(item: Item, links: Links, column: str) -> Iterator[Finding]:
    languages = {cluster.id: cluster.language for link in links.all for cluster in link.clusters}
    variants = variants_of_clusters(item)
    cells: Counter[found.ResponseCell] = Counter()
    for (cluster, group, *scores), count in counts_of(item, column).items():
        if link := links.by_cluster.get(cluster):
            cell = found.ResponseCell(link.number, group, languages[cluster], *scores)  # type: ignore[arg-type]
            cells[cell._replace(variant=variants.get(cluster, ()))] += count
    results = found.find(cells, _rows(item, links), item.min_score, partial(group_name, column=column))
    rubric = item.version.any_rubric if item.version and not column else None
    if isinstance(rubric, SequenceRubric) and rubric.is_highlight:
        results += repeated_pieces(rubric, _highlights(item, rubric), language_name)
    for each in results:
        leading = links.by_number[each.link].by_language() if each.link else {}
        anchor = leading.get(each.group) or next(iter(leading.values()), None)
        anchor_id = anchor.representative_id if anchor else None
        if each.piece and isinstance(rubric, SequenceRubric):
            anchor_id = _most_misled(item, rubric, each)
        fields = {name: getattr(each, name) for name in ("kind", "weight", "sentence", "statistics", "group", "piece")}
        yield Finding(item=item, column=column, anchor_id=anchor_id, **fields)


def _most_misled(item: Item, rubric: SequenceRubric, repeat: found.FindingData) -> int | None:
    """The representative of the largest cluster at the piece's other place, so that there is something to act on."""
    in_language = rubric.languages[repeat.group]
    is_misled = misled_by(in_language, repeat.piece)
    clusters = item.clusters.filter(size__gt=0).order_by("-size", "number")
    for pk, language, given in clusters.values_list("representative", "language", "representative__spans"):
        if (
            given
            and rubric.settings_language(language) == repeat.group
            and is_misled(placed("", given, in_language.stimulus)[1])
        ):
            return int(pk)
    return None


def _rows(item: Item, links: Links) -> dict[int, found.LinkSummary]:
    def text_of(cluster: Linked) -> str:
        return display.text_with_numbers(item, item.responses.get(pk=cluster.representative_id))

    stimuli = item.stimuli if item.kind == Item.Kind.HIGHLIGHT else {}
    return summaries_of({link.number: link.clusters for link in links.all}, stimuli, text_of)


def _highlights(item: Item, rubric: SequenceRubric) -> dict[str, Highlights]:
    highlights: dict[str, Highlights] = defaultdict(Counter)
    for language, spans in item.current_responses().exclude(spans=[]).values_list("language", "spans").iterator():
        tag = rubric.settings_language(language)
        if tag and max(end for _, end in spans) <= len(rubric.languages[tag].stimulus):
            highlights[tag][tuple((start, end) for start, end in spans)] += 1
    return highlights


def _store(item: Item, links: Links, findings: list[Finding]) -> list[int]:
    """A finding that was there keeps its id, and so its cause and its notes. Returns those that had gone away."""

    def identity(finding: Finding) -> tuple[object, ...]:
        link = links.of_response(finding.anchor_id)
        subject = finding.piece or (link.number if link else finding.anchor_id)
        return finding.kind, finding.column, finding.group, subject

    earlier = {identity(finding): finding for finding in item.findings.order_by("-pk")}
    gone = set(item.findings.filter(is_current=False).values_list("pk", flat=True))
    item.findings.update(is_current=False)
    for finding in findings:
        if known := earlier.get(identity(finding)):
            finding.pk, finding.anchor_id = known.pk, finding.anchor_id if finding.piece else known.anchor_id
            finding.save(update_fields=["anchor", "weight", "sentence", "statistics", "is_current"])
        else:
            finding.save()
    item.findings.filter(notes=None, is_current=False).delete()
    return [finding.pk for finding in findings if finding.pk in gone]
