"""Rules to offer an author, each with what adding it would do."""

from typing import Any, NamedTuple

from authoring.editor.math_trial import MathTrial
from authoring.engine.editor.index import count
from authoring.engine.editor.selections import rules_from
from authoring.engine.editor.suggestions import Suggestion, suggest, suggestion_at
from authoring.engine.paths import GROUP, dotted, places_in
from scoring.engine.plain_words import in_plain_words
from scoring.engine.rubric import Path


class SuggestedRules(NamedTuple):
    suggestions: list[Suggestion]
    excuse: str
    """What to say if there are none."""


def rules_for_part(trial: MathTrial, part: Path) -> SuggestedRules:
    """For a group, or for anywhere in an evidence, a trait or, with an empty path, the rubric."""
    if not trial.outcome.is_compared.any():
        return SuggestedRules([], "Suggestions need development responses that have human scores.")
    within = part[:GROUP]
    places = [place for place in places_in(trial.outcome.rubric) if place[: len(within)] == within]
    excuse = "No rule that could be added here brings the scores nearer to the human ones."
    return SuggestedRules(suggest(trial.development.corpus, trial.outcome, places), excuse)


def rules_for_response(trial: MathTrial, response_id: int) -> SuggestedRules:
    outcome, row = trial.outcome, trial.development.rows.get(response_id)
    if row is None or not outcome.is_compared[row]:
        return SuggestedRules([], "This needs a development response that both a person and the rubric have scored.")
    if outcome.is_right[row]:
        return SuggestedRules([], "The rubric now gives this response its human score.")
    found = suggest(trial.development.corpus, outcome, list(places_in(outcome.rubric)), row=row)
    return SuggestedRules(
        found, "No one rule would make it right. The rubric may need another trait, or the human score may be wrong."
    )


def rules_for_selection(trial: MathTrial, selection: str, language: str, place: Path) -> SuggestedRules:
    """If `place` is none of the rubric's, the first one is taken."""
    if not (places := places_in(trial.outcome.rubric)):
        return SuggestedRules([], "Add a trait first, for the rule to go into.")
    place = place if place in places else next(iter(places))
    corpus = trial.development.corpus
    return SuggestedRules(
        [suggestion_at(corpus, trial.outcome, rule, place) for rule in rules_from(selection, language)],
        "No rule can be made of that. Select some math, or a few words.",
    )


def suggestions_as_data(trial: MathTrial, offer: SuggestedRules) -> dict[str, Any]:
    places = places_in(trial.outcome.rubric)
    return {
        "places": [[dotted(place), name] for place, name in places.items()],
        "excuse": "" if offer.suggestions else offer.excuse,
        "suggestions": [
            {
                "rule": rule.model_dump(mode="json", exclude_defaults=True),
                "wording": in_plain_words(rule),
                "place": dotted(place),
                "where": places[place],
                "matches": count(trial.development.corpus.find(rule, trial.scorer.rubric)),
                "uarChange": trial.outcome.uar_change(effect),
                **effect.counts(),
            }
            for rule, place, effect in offer.suggestions
        ],
    }
