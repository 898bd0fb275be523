"""What an item developer does about a finding. None of it changes a score by itself."""

from collections.abc import Collection, Sequence

from django.db import transaction
from django.template.defaultfilters import pluralize

from clustering.clusters.changing import recolour
from clustering.engine import proposals
from clustering.engine.kinds import LinkReason
from clustering.engine.linking.linker import placed
from clustering.languages.links import Link
from clustering.models import Cluster, Finding, Member, Note
from scoring.engine.answer import Answer
from scoring.engine.any_rubric import AnyRubric, parse_any_rubric, require_any_usable
from scoring.engine.errors import InputError
from scoring.engine.points import Score
from scoring.engine.rubric import Rubric
from scoring.engine.sequences.rubric import SequenceRubric
from scoring.engine.text import shortened
from scoring.models import Item, MachineScore, Response, RubricVersion, User
from scoring.scores.answers import development_of, for_rubric, observed_in, stimulus_for
from scoring.signals import rubric_proposed

MOST_CLUSTERS = 200
"""The largest of a link, that one act takes."""
_MOST_TRIED = 20_000


@transaction.atomic
def note_finding(
    *, finding: Finding, user: User, comment: str = "", cause: str | None = None, is_resolved: bool | None = None
) -> None:
    """What is None stays as it is."""
    deeds = []
    if cause is not None and cause != finding.cause:
        finding.cause = cause
        deeds.append(f"Gave the cause: {finding.get_cause_display().lower()}." if cause else "Took the cause off.")
    if is_resolved is not None and is_resolved != finding.is_resolved:
        finding.is_resolved = is_resolved
        deeds.append("Resolved it." if is_resolved else "Opened it again.")
    if deeds or comment:
        finding.save(update_fields=["cause", "is_resolved"])
        finding.notes.create(deed=" ".join(deeds), comment=comment, created_by=user)


def reopen_findings(*, item: Item, user: User, returned: Collection[int], since: RubricVersion | None) -> None:
    """Opens the resolved findings that have `returned`, and those whose fix was taken back after `since`."""
    for finding in item.findings.filter(is_resolved=True, is_current=True):
        if finding.pk in returned:
            deed = "Opened again, because it had gone away and has come back."
        elif _has_lost_its_fix(finding, since):
            deed = f"Opened again, because {item.version} scores its answer lower than an earlier version did."
        else:
            continue
        finding.is_resolved = False
        finding.save(update_fields=["is_resolved"])
        finding.notes.create(deed=deed, created_by=user)


def _has_lost_its_fix(finding: Finding, since: RubricVersion | None) -> bool:
    in_use = finding.item.version
    if not (since and in_use and finding.notes.exclude(draft_url="").exists()):
        return False
    scores = MachineScore.objects.filter(
        response=finding.anchor_id, version__number__range=(since.number, in_use.number)
    )
    by_version = {version: score for version, score in scores.values_list("version", "score") if score is not None}
    return any(score > by_version.get(in_use.pk, finding.item.min_score) for score in by_version.values())


@transaction.atomic
def send_to_raters(*, finding: Finding, link: Link, user: User, request: str) -> int:
    """Its clusters turn yellow and go to the head of the queue, until a rater decides each. Returns how many."""
    finding.item.lock()
    ids = [cluster.id for cluster in link.clusters[:MOST_CLUSTERS]]
    clusters = list(Cluster.objects.filter(pk__in=ids, unrated__gt=0, merged_into=None))
    if not clusters:
        raise InputError(
            "People have scored every response in these clusters singly, so raters have nothing to decide."
        )
    for cluster in clusters:
        cluster.request = shortened(f"{user} asks for a decision. {request}".strip(), 500)
        recolour(cluster, user)
    deed = f"Sent {len(clusters)} cluster{pluralize(len(clusters))} to the raters."
    finding.notes.create(deed=deed, comment=request, created_by=user)
    return len(clusters)


def propose_accepting(
    *, finding: Finding, link: Link, user: User, score: Score | None = None, traits: Sequence[str] = ()
) -> Note:
    """A math rubric takes the `traits` that the answer is to earn, and any other its `score`."""
    item, rubric = finding.item, _rubric_of(finding.item)
    if isinstance(rubric, Rubric):
        if not traits:
            raise InputError("Tick the traits that this answer should earn.")
        changed: AnyRubric = proposals.with_evidence(rubric, _examples(item, link), traits)
        return _propose(finding, user, changed, f"accept the answer for {shortened(', '.join(traits), 150)}")
    if score is None or score not in item.scale[1:]:
        raise InputError(f"Choose a score from {item.scale[1]} to {item.max_score}.")
    changed = proposals.accepting(rubric, _examples(item, link), score)
    return _propose(finding, user, changed, f"accept the answer with the score {score}")


def propose_widening(*, finding: Finding, link: Link, user: User) -> Note:
    rubric = _rubric_of(finding.item)
    if not (isinstance(rubric, SequenceRubric) and rubric.is_highlight):
        raise InputError("Only a highlight rubric has a maximum.")
    return _propose(finding, user, proposals.widened(rubric, _examples(finding.item, link)), "widen the maximum")


def _rubric_of(item: Item) -> AnyRubric:
    if not (latest := item.versions.first()):
        raise InputError("The item has no published rubric to change. Send the clusters to the raters instead.")
    return latest.any_rubric


def _examples(item: Item, link: Link) -> list[Answer]:
    """Of each cluster, the development response nearest to its representative: authors see no held-out one."""
    examples = []
    for cluster in [each for each in link.clusters if each.ground != LinkReason.VARIANT][:MOST_CLUSTERS]:
        members = Member.objects.filter(cluster=cluster.id, response__partition=Response.Partition.DEVELOPMENT)
        if member := members.select_related("response").order_by("distance", "pk").first():
            own = member.response
            text, spans = placed(own.text, own.spans, stimulus_for(item, own.language))
            if text.strip():
                examples.append(Answer(text, own.language, spans if item.kind == Item.Kind.HIGHLIGHT else ()))
    if not examples:
        raise InputError("These clusters have no development response with any text to make a rule of.")
    return examples


def _propose(finding: Finding, user: User, rubric: AnyRubric, change: str) -> Note:
    item, old = finding.item, _rubric_of(finding.item)
    rubric = parse_any_rubric(rubric.to_data())  # It may have outgrown a limit.
    require_any_usable(rubric)
    if rubric == old:
        raise InputError(f"To {change} would leave the rubric as it is.")
    responses = observed_in(development_of(item))
    step = len(responses) // _MOST_TRIED + 1
    responses = for_rubric(responses[::step], old, item.scale)
    effects = [effect._asdict() for effect in proposals.effects(old, rubric, responses)]
    if step == 1 and not any(each["raised"] or each["lowered"] for each in effects):
        raise InputError(f"To {change} would change the score of no development response, so no draft was made.")
    with transaction.atomic():
        name = f"Finding {finding.pk}: {change}"
        [(_, draft_url)] = rubric_proposed.send(Finding, item=item, user=user, name=name, rubric=rubric)
        deed = f"Proposed to {change}, as a draft."
        return finding.notes.create(deed=deed, draft_url=str(draft_url), effects=effects, created_by=user)
