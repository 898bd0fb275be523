"""What changed between two rubrics, in an author's words, and why a response's score differs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar

from authoring.engine.names import is_generated
from authoring.engine.pins import Pin
from scoring.engine.explanation_tree import ExplanationData, TraitData
from scoring.engine.levels import level_reached
from scoring.engine.plain_words import group_in_plain_words, in_plain_words
from scoring.engine.points import Score
from scoring.engine.rubric import Evidence, Level, Rubric, Trait
from scoring.engine.rule_kinds import RubricPart, Rule
from scoring.engine.scorer import Result
from scoring.engine.text import shortened

Group = tuple[Rule, ...]
Part = TypeVar("Part", Trait, Evidence, Group)

_MOST_QUOTES = 3


class Difference(NamedTuple):
    kind: Literal["added", "removed", "changed"]
    place: str
    """The trait and evidence that it lies in. Empty for the rubric as a whole."""
    text: str


def differences(old: Rubric, new: Rubric) -> list[Difference]:
    """Empty only if the two are the same, apart from what publishing fills in."""
    found = []
    if old.min_score != new.min_score:
        found.append(Difference("changed", "", f"The lowest score, from {old.min_score} to {new.min_score}"))
    if _is_order_off(old) != _is_order_off(new):
        found.append(
            Difference("changed", "", f"The test of word order, turned {'off' if _is_order_off(new) else 'on'}")
        )
    for before, after in paired_traits(old, new):
        if before and after:
            found += _in_trait(before, after)
        elif trait := before or after:
            found.append(Difference("removed" if before else "added", "", f"Trait “{trait.name}”"))
            found += _in_evidence_lists(trait.name, before, after)
    found += _in_levels(old, new)
    if not found and (old.traits, old.levels) != (new.traits, new.levels):
        found.append(Difference("changed", "", "The order of its parts, which changes no score"))
    return found


def _in_levels(old: Rubric, new: Rubric) -> Iterator[Difference]:
    """A trait's new name is a change to the trait, and not to the levels that name it."""
    if bool(old.levels) != bool(new.levels):
        ways = ("adding points", "levels") if new.levels else ("levels", "adding points")
        yield Difference("changed", "", "The way of scoring, from {} to {}".format(*ways))
    names = {before.name: after.name for before, after in paired_traits(old, new) if before and after}
    earlier = [_renamed(level, names) for level in old.levels]
    later = [_renamed(level, {}) for level in new.levels]
    come = [level for level in later if level not in earlier]
    for before in (level for level in earlier if level not in later):
        same_needs = [level for level in come if _condition(level) == _condition(before)]
        same_score = [level for level in come if level.score == before.score]
        if not (after := next(iter(same_score + same_needs), None)):
            yield Difference("removed", "Levels", _level_in_words(before))
            continue
        come.remove(after)
        place = f"Level {after.score}"
        yield from _in_fields(place, before, after, {"score": "score", "descriptor": "descriptor"})
        if _condition(before) != _condition(after):
            yield Difference("changed", place, f"What it needs, from {_condition(before)} to {_condition(after)}")
    yield from (Difference("added", "Levels", _level_in_words(level)) for level in come)


def _renamed(level: Level, names: Mapping[str, str]) -> Level:
    lists = {key: tuple(sorted(names.get(name, name) for name in getattr(level, key))) for key in ("traits", "unless")}
    return level.model_copy(update=lists)


def _level_in_words(level: Level) -> str:
    descriptor = f" (“{level.descriptor}”)" if level.descriptor else ""
    return f"Level {level.score}{descriptor}: {_condition(level)}"


def _condition(level: Level) -> str:
    needed, barring = ([f"“{name}”" for name in names] for names in (level.traits, level.unless))
    is_some = level.needed < len(needed)
    words = f"at least {level.needed} of {', '.join(needed)}" if is_some else " and ".join(needed) or "no trait"
    return words + f", unless {' or '.join(barring)}" * bool(barring)


def _is_order_off(rubric: Rubric) -> bool:
    return rubric.word_order is not None and rubric.word_order.off


def pin_differences(old: Sequence[Pin], new: Sequence[Pin]) -> list[Difference]:
    """The pins that were removed, added, or given something else to expect."""
    before, after = ({pin.answer: pin for pin in pins} for pins in (old, new))
    found = [Difference("removed", "Pins", _expected(pin)) for key, pin in before.items() if key not in after]
    for key, pin in after.items():
        if pin != before.get(key):
            found.append(Difference("changed" if key in before else "added", "Pins", _expected(pin)))
    return found


def _expected(pin: Pin) -> str:
    earned = ", ".join(f"“{name}”" for name, is_earned in sorted(pin.traits.items()) if is_earned)
    return f"“{shortened(pin.text)}” should score {'at most ' * pin.at_most}{pin.score}" + f", for {earned}" * bool(
        earned
    )


def paired_traits(old: Rubric, new: Rubric) -> list[tuple[Trait | None, Trait | None]]:
    """Each trait with what became of it. One that was renamed is known by its rules."""
    return _paired(old.traits, new.traits, lambda trait: (trait.name, _rules(*(e for *_, e in trait.evidence()))))


def _paired(
    old: Sequence[Part], new: Sequence[Part], describe: Callable[[Part], tuple[str, set[Rule]]]
) -> list[tuple[Part | None, Part | None]]:
    """Pairs the likest first: by name, then by shared rules."""
    likeness = []
    later = [describe(part) for part in new]
    for before, (name, rules) in enumerate(map(describe, old)):
        for after, (other_name, others) in enumerate(later):
            is_namesake, shared = bool(name) and name == other_name, len(rules & others)
            if is_namesake or shared or old[before] == new[after]:
                likeness.append((not is_namesake, -shared / max(len(rules | others), 1), before, after))
    origins: dict[int, int] = {}
    for *_, before, after in sorted(likeness):
        if after not in origins and before not in origins.values():
            origins[after] = before
    pairs: list[tuple[Part | None, Part | None]] = []
    pairs += [(part, None) for at, part in enumerate(old) if at not in origins.values()]
    pairs += [(old[origins[at]] if at in origins else None, part) for at, part in enumerate(new)]
    return pairs


def _rules(*evidence: Evidence) -> set[Rule]:
    return {rule for each in evidence for group in each.equations for rule in group}


def _in_trait(old: Trait, new: Trait) -> Iterator[Difference]:
    labels = {"name": "name", "points": "points", "feedback": "feedback", "feedback_if_earned": "feedback if earned"}
    yield from _in_fields(new.name, old, new, labels)
    yield from _in_evidence_lists(new.name, old, new)


def _in_fields(place: str, old: RubricPart, new: RubricPart, labels: dict[str, str]) -> list[Difference]:
    values = [(label, getattr(old, field), getattr(new, field)) for field, label in labels.items()]
    return [
        Difference("changed", place, f"Its {label}, from {_shown(before)} to {_shown(after)}")
        for label, before, after in values
        if before != after
    ]


def _shown(value: str | Score | None) -> str:
    return "all" if value is None else str(value) if not isinstance(value, str) else f"“{value}”" if value else "none"


def _in_evidence_lists(trait: str, old: Trait | None, new: Trait | None) -> Iterator[Difference]:
    for side, title in (("positive_evidence", "Evidence"), ("negative_evidence", "Negative evidence")):
        earlier, later = getattr(old, side, ()), getattr(new, side, ())
        for before, after in _paired(earlier, later, lambda evidence: (evidence.name, _rules(evidence))):
            if before and after:
                name = f"“{after.name}”" if after.name else later.index(after) + 1
                yield from _in_evidence(f"{trait} › {title} {name}", before, after)
            elif evidence := before or after:
                # A generated name would only repeat the rules.
                name = f" “{evidence.name}”" if evidence.name and not is_generated(evidence) else ""
                yield Difference("removed" if before else "added", trait, f"{title}{name}: {_needs(evidence)}")


def _in_evidence(place: str, old: Evidence, new: Evidence) -> Iterator[Difference]:
    yield from _in_fields(place, old, new, {"name": "name", "at_least": "groups needed", "feedback": "feedback"})
    pairs = _paired(old.equations, new.equations, lambda group: ("", set(group)))
    for before, after in pairs:
        if before and after:
            within = f" in group {new.equations.index(after) + 1}" if len(new.equations) > 1 else ""
            gone, come = [rule for rule in before if rule not in after], [rule for rule in after if rule not in before]
            # A rule that was only retyped reads the same, so it is shown as typed.
            alike = set(map(_worded, gone)) & set(map(_worded, come))
            for rule in (*gone, *come):
                words = str(rule) if _worded(rule) in alike else _worded(rule)
                yield Difference("removed" if rule in gone else "added", place, f"Rule{within}: {words}")
        elif group := before or after:
            yield Difference("removed" if before else "added", place, f"Group: {_any_of(group)}")


def _worded(rule: Rule) -> str:
    return in_plain_words(rule).strip() or "an empty rule"


def _any_of(group: Group) -> str:
    return ", or ".join(map(_worded, group))


def _needs(evidence: Evidence) -> str:
    filled = [group for group in evidence.equations if group]
    groups = [f"({_any_of(own)})" if min(len(own), len(filled)) > 1 else _any_of(own) for own in filled]
    if evidence.at_least:
        return f"at least {evidence.at_least} of {'; '.join(groups)}"
    return f"all of {'; '.join(groups)}" if len(groups) > 1 else "".join(groups) or "no rules"


class Reasons:
    def __init__(self, old: Rubric, new: Rubric) -> None:
        self._old = old
        self._new = new
        self._have_levels_changed = any(_in_levels(old, new))
        self._is_shifted = old.min_score != new.min_score
        self._pairs = [
            (old.traits.index(before) if before else None, new.traits.index(after) if after else None)
            for before, after in paired_traits(old, new)
        ]

    def between(self, old: ExplanationData, new: ExplanationData) -> list[str]:
        """A sentence for each trait that counts otherwise for the response than it did, and one for its level."""
        reasons = ["The lowest score has changed."] if self._is_shifted else []
        for earlier, later in self._pairs:
            before = None if earlier is None else old["traits"][earlier]
            after = None if later is None else new["traits"][later]
            if before and after and self._counts_otherwise(before, after):
                reasons.append(_changed(before, after, self._new.traits[later or 0]))
            elif after and not before and after["earned"]:
                reasons.append(f"It earns the new trait “{after['name']}”, with {_listed(_quotes(after))}.")
            elif before and not after and before["earned"]:
                reasons.append(f"It earned “{before['name']}”, which is gone.")
        return reasons + self._of_levels(new)

    def _counts_otherwise(self, before: TraitData, after: TraitData) -> bool:
        adds_points = not (self._old.levels or self._new.levels)
        return before["earned"] != after["earned"] or (adds_points and before["points"] != after["points"])

    def _of_levels(self, new: ExplanationData) -> list[str]:
        if not self._new.levels:
            return ["The traits' points are now added."] * self._have_levels_changed
        level = level_reached(self._new, [trait["name"] for trait in new["traits"] if trait["earned"]])
        reached = f"It now reaches level {level.score}." if level else "It now reaches no level."
        return ["The levels have changed. " * self._have_levels_changed + reached]


def reasons_since(earned_before: Mapping[str, int], result: Result) -> list[str]:
    """Why a rubric gives another score than it once did, of which only the traits that were earned are known."""
    if result.failure or not result.explanation:
        return [f"{result.failure}."]
    reasons = []
    for trait in result.explanation.as_data()["traits"]:
        if trait["earned"] and not earned_before.get(trait["name"]):
            reasons.append(f"It now earns “{trait['name']}”, with {_listed(_quotes(trait))}.")
        elif not trait["earned"] and earned_before.get(trait["name"]):
            reasons.append(f"It no longer earns “{trait['name']}”: {_why_missed(trait)}.")
    return reasons


def _why_missed(trait: TraitData) -> str:
    if against := _quotes(trait, negative=True):
        return f"the rubric now holds {_listed(against)} against it"
    if denied := denials_in([trait]):
        return _listed(denied)
    return "its rules are no longer met"


def _changed(before: TraitData, after: TraitData, trait: Trait) -> str:
    name = f"“{after['name']}”"
    if before["earned"] and after["earned"]:
        return f"{name} is now worth {after['points']}, not {before['points']}."
    if after["earned"]:
        if against := _quotes(before, negative=True):
            return f"It now earns {name}: the rubric no longer holds {_listed(against)} against it."
        counted = _quotes(before, found_only=False)
        new = [quote for quote in _quotes(after) if quote not in counted]
        return f"It now earns {name}, with {_listed(new or _quotes(after))}."
    if against := _quotes(after, negative=True):
        return f"It no longer earns {name}: the rubric now holds {_listed(against)} against it."
    if denied := denials_in([after]):
        return f"It no longer earns {name}: {_listed(denied)}."
    counting = _quotes(after, found_only=False)
    if lost := [quote for quote in _quotes(before) if quote not in counting]:
        return f"It no longer earns {name}: no rule there matches {_listed(lost)} now."
    positive = [evidence for evidence in after["evidence"] if not evidence["negative"]]
    nearest = max(positive, key=lambda evidence: sum(group["found"] for group in evidence["groups"]))
    groups = trait.positive_evidence[nearest["place"]].equations
    missing = [group_in_plain_words(groups[group["place"]]) for group in nearest["groups"] if not group["found"]]
    return f"It no longer earns {name}: it lacks {_listed(missing)}."


def _quotes(trait: TraitData, *, negative: bool = False, found_only: bool = True) -> list[str]:
    """What the response wrote to meet the rules of one side."""
    return [
        f"“{match['quote']}”" if match["quote"] else match["rule"]
        for evidence in trait["evidence"]
        if evidence["negative"] == negative and (evidence["found"] or not found_only)
        for group in evidence["groups"]
        for match in group["matches"]
    ]


def denials_in(traits: Sequence[TraitData]) -> list[str]:
    """What kept a response from earning those traits because the student denied it, each as a sentence."""
    missed = (evidence for trait in traits if not trait["earned"] for evidence in trait["evidence"])
    groups = (group for evidence in missed if not evidence["negative"] for group in evidence["groups"])
    return list(dict.fromkeys(group["denied"]["text"] for group in groups if group["denied"]))


def _listed(quotes: list[str]) -> str:
    return " and ".join(list(dict.fromkeys(quotes))[:_MOST_QUOTES])
