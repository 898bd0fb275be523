"""Takes ideas from each part of the responses on its own, so that an answer earns nothing in the wrong part."""

from collections import Counter
from collections.abc import Sequence

from authoring.engine.ideas.selection import Candidate, IdeaSources, choose_ideas
from authoring.engine.learning.progress import Progress, part
from authoring.engine.learning.settings import Settings
from scoring.engine.parts.division import divide
from scoring.engine.parts.labels import find_labels
from scoring.engine.parts.names import LETTERS, in_order
from scoring.engine.reading.reader import Reading
from scoring.engine.rule_kinds import Rule

_MOST_PARTS = 8
_SAMPLE = 200
_SHARE_THAT_LABEL = 0.7


def labelled_parts(responses: Sequence[Reading]) -> tuple[str, ...]:
    """The parts "a", "b" and so on, if most responses label two or more. Numbers may be the steps of one answer."""
    sample = [reading.plain.text for reading in responses if not reading.is_blank][:_SAMPLE]
    counts = Counter(
        name
        for text in sample
        for name in {
            label.name
            for label in find_labels(text, LETTERS[:_MOST_PARTS])
            if label.name in text[label.start : label.end].lower()
        }
    )
    names = [name for name, count in counts.items() if count >= _SHARE_THAT_LABEL * len(sample)]
    return in_order(names) if len(names) > 1 else ()


def ideas_by_part(
    sources: IdeaSources, parts: Sequence[str], settings: Settings, progress: Progress
) -> dict[Rule, Candidate]:
    """Without parts, the ideas of the whole responses."""
    if not parts:
        return choose_ideas(sources, settings, progress)
    responses = [divide(reading, parts) for reading in sources.responses]
    models = [divide(reading, parts) for reading in sources.models]
    nothing, chosen = Reading(""), {}
    for number, name in enumerate(parts):
        in_part = sources._replace(
            responses=[division.parts[name].reading if name in division.parts else nothing for division in responses],
            models=[division.parts[name].reading for division in models if name in division.parts],
        )
        ideas = choose_ideas(in_part, settings, part(progress, number / len(parts), (number + 1) / len(parts)))
        for rule, idea in ideas.items():
            subjects = frozenset(f"{name} {subject}" for subject in idea.subjects)
            chosen[rule.model_copy(update={"part": name})] = idea._replace(subjects=subjects)
    return chosen
