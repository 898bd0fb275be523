from scoring.engine.rubric_files import parse_rubric, require_usable
from scoring.engine.scorer import Scorer


def scorer_with(*rules, points=(1, 2, 4), **keys):
    """With a trait for each rule. By default a score tells which of them were earned."""
    traits = [
        {"name": f"T{place}", "points": points[place], "positive_evidence": [{"equations": [[rule]]}]}
        for place, rule in enumerate(rules)
    ]
    rubric = parse_rubric({"traits": traits, **keys})
    require_usable(rubric)
    return Scorer(rubric)


def outcome(result):
    """The score, or the flag if there is none."""
    return result.flag if result.score is None else result.score
