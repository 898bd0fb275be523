"""Helpers for the tests of highlight and reference rubrics."""

from scoring.engine.any_rubric import parse_any_rubric, require_any_usable
from scoring.engine.sequences.scorer import SequenceScorer

PASSAGE = (
    "The ferry leaves from the old stone bridge at noon. Tickets cost 351 crowns for adults. "
    "The deck is not heated in winter. Walkers can also cross the old stone bridge for free."
)


def span(words, passage=PASSAGE, nth=0):
    start = -1
    for _ in range(nth + 1):
        start = passage.index(words, start + 1)
    return start, start + len(words)


def highlight_rubric(
    *minimum, when="match(1) AND NOT mismatch", maximum=(), forbidden=(), passage=PASSAGE, language="en", **more
):
    parts = {"minimum": minimum, "maximum": maximum, "forbidden": forbidden}
    in_language = {
        "stimulus": passage,
        **{name: [span(words, passage) for words in own] for name, own in parts.items()},
    }
    data = {
        "kind": "highlight",
        "tolerance": 0.15,
        "rules": [{"score": 1, "when": when}],
        "languages": {language: in_language},
    }
    return parse_any_rubric(data | more)


def reference_rubric(*references, **more):
    listed = [{"response": each} if isinstance(each, str) else each for each in references]
    return parse_any_rubric({"kind": "reference", "tolerance": 0.2, "references": listed, **more})


def scorer(rubric):
    require_any_usable(rubric)
    return SequenceScorer(rubric)


def lit(rubric, *parts):
    """Scores spans, each given as such or by its words."""
    [(language, in_language)] = rubric.languages.items()
    spans = [span(part, in_language.stimulus) if isinstance(part, str) else part for part in parts]
    return scorer(rubric).score("", language, spans)


def outcome(result):
    return result.score, result.flag
