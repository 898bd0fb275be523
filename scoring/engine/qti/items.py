"""A QTI item as one item for each of its text entries, extended texts and hottext interactions."""

import re
from collections.abc import Iterator
from copy import deepcopy

from scoring.engine.qti.documents import Element, attribute, inside, name_of, values_in
from scoring.engine.qti.shown import END, START, as_prompt, is_for_scorers, plain_text, spaced, tidy
from scoring.engine.spans import Span
from scoring.engine.tables.cells import number_in
from scoring.engine.tables.found import FoundItem

_READ = ("textentryinteraction", "extendedtextinteraction", "hottextinteraction")
_UNANSWERED = ("endattemptinteraction", "mediainteraction")


def key_of(item: str, variable: str, count: int) -> str:
    """An item with several response variables becomes several items."""
    return item if count == 1 else f"{item}-{variable}"


def read_item(root: Element, identifier: str) -> tuple[dict[str, FoundItem], list[str]]:
    """The items by their response variables, and the names of the interactions that are left out."""
    body = next(iter(inside(root, "itembody")), root)
    interactions = [
        element
        for element in body.iterdescendants()
        if name_of(element).endswith("interaction") and name_of(element) not in _UNANSWERED
    ]
    declarations = {attribute(element, "identifier"): element for element in inside(root, "responsedeclaration")}
    guide = as_prompt([block for block in inside(root, "rubricblock") if is_for_scorers(block)])
    items, left_out = {}, []
    for interaction in interactions:
        if name_of(interaction) not in _READ:
            left_out.append(name_of(interaction).removesuffix("interaction"))
            continue
        variable = attribute(interaction, "responseidentifier")
        item = items[variable] = FoundItem(key_of(identifier, variable, len(interactions)), guide=guide)
        item.title = attribute(root, "title") + (f" ({variable})" if len(interactions) > 1 else "")
        item.prompt = as_prompt([body], interaction)
        if name_of(interaction) == "hottextinteraction":
            item.stimulus, item.hottexts = _stimulus(interaction)
        if (declaration := declarations.get(variable)) is not None:
            item.model_answers = _model_answers(declaration, item)
        item.max_score = _maximum(root, declaration) if len(interactions) == 1 else None
    return items, left_out


def _stimulus(interaction: Element) -> tuple[str, dict[str, Span]]:
    passage = deepcopy(interaction)
    for prompt in inside(passage, "prompt"):
        prompt.clear(keep_tail=True)  # type: ignore[call-arg]
    marked = tidy(plain_text(passage).replace(f"{START} ", f" {START}").replace(f" {END}", f"{END} "))
    places = [found.start() - count for count, found in enumerate(re.finditer(f"[{START}{END}]", marked))]
    identifiers = [attribute(hottext, "identifier") for hottext in inside(passage, "hottext")]
    spans = zip(places[::2], places[1::2], strict=True)
    return marked.replace(START, "").replace(END, ""), dict(zip(identifiers, spans, strict=False))


def _model_answers(declaration: Element, item: FoundItem) -> list[str]:
    correct = [value.strip() for value in values_in(declaration, "correctresponse")]
    if item.hottexts:
        return [item.highlight([value for value in correct if value in item.hottexts])[0]] if correct else []
    mapped = dict(_mapped(declaration))
    best = [key for key, points in mapped.items() if 0 < points == max(mapped.values())]
    return list(dict.fromkeys(spaced(answer) for answer in correct + best if answer))


def _mapped(declaration: Element) -> Iterator[tuple[str, float]]:
    for entry in inside(declaration, "mapentry"):
        yield attribute(entry, "mapkey"), number_in(attribute(entry, "mappedvalue")) or 0


def _maximum(root: Element, declaration: Element | None) -> float | None:
    outcomes = {attribute(outcome, "identifier"): outcome for outcome in inside(root, "outcomedeclaration")}
    stated = [attribute(outcomes["SCORE"], "normalmaximum")] if "SCORE" in outcomes else []
    stated += values_in(outcomes["MAXSCORE"]) if "MAXSCORE" in outcomes else []
    if declaration is not None:
        stated += [attribute(mapping, "upperbound") for mapping in inside(declaration, "mapping")]
        points = [points for _, points in _mapped(declaration) if points > 0]
        is_single = attribute(declaration, "cardinality") == "single"
        stated.append(str(max(points, default=0) if is_single else sum(points)))
    return next(filter(None, map(number_in, stated)), None)
