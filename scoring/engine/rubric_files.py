"""Loads and checks rubrics, naming each problem by its place in the author's words."""

import json
from collections import Counter
from collections.abc import Iterator
from os import PathLike
from pathlib import Path as FilePath
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from scoring.engine.errors import InputError, naming
from scoring.engine.parts.names import is_counted_alike, part_name
from scoring.engine.rubric import FORMAT, Level, Path, Rubric
from scoring.engine.rule_kinds import RULE_KINDS
from scoring.engine.rules.checks import check_rule

Model = TypeVar("Model", bound=BaseModel)
MAX_FILE_BYTES = 2_000_000
_PLAIN_MESSAGES = {
    "missing": "is missing",
    "extra_forbidden": "is not a known key",
    "tuple_type": "must be a list in square brackets",
    "dict_type": "must be an object in curly brackets",
    "model_type": "must be an object in curly brackets",
}
_SLIPS = {
    **dict.fromkeys("}]", " There must be no comma before a closing bracket."),
    **dict.fromkeys("/#", " JSON has no comments."),
    "`": " Delete the lines of backticks around it.",
}
_SINGULARS = {"traits": "trait", "levels": "level", "equations": "group", "rules": "rule", "references": "reference"}


class RubricProblem(NamedTuple):
    path: Path
    message: str

    def describe(self, data: Any) -> str:
        return f"{_place(data, self.path)}: {self.message}"


def load_rubric(path: str | PathLike[str]) -> Rubric:
    """Reads a rubric file. Raises `InputError` unless it is fit to score with."""
    file = FilePath(path)
    with naming(file), file.open("rb") as stream:
        return read_rubric(stream.read(MAX_FILE_BYTES + 1))


def read_rubric(content: bytes) -> Rubric:
    rubric = parse_rubric(decode_json(content))
    require_usable(rubric)
    return rubric


def decode_json(content: bytes) -> Any:
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"A rubric file may be at most {MAX_FILE_BYTES // 1_000_000} MB.")
    try:
        return json.loads(content, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        hint = " Use straight quotes, not curly ones." if error.doc[error.pos : error.pos + 1] in ("“", "”") else ""
        hint += " Write each backslash twice." if "escape" in error.msg else ""
        hint += _SLIPS.get(error.doc[error.pos : error.pos + 1], "") if error.doc.strip() else " The file is empty."
        raise InputError(f"Not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}.{hint}") from error
    except UnicodeDecodeError as error:
        raise InputError("The file is not in UTF-8. Save it again with that encoding.") from error
    except RecursionError as error:
        raise InputError("The JSON is nested too deeply to be a rubric.") from error
    except InputError:
        raise
    except ValueError as error:
        raise InputError("A number in the file has too many digits.") from error


def parse_rubric(data: Any) -> Rubric:
    """Checks the shape alone, so that a draft with a half-typed rule passes."""
    if not isinstance(data, dict):
        raise InputError('A rubric is an object with a list of "traits", or one trait alone.')
    check_format(data)
    if data.get("kind", "math") != "math":
        raise InputError(f'A rubric of the kind "math" is needed here, not "{data["kind"]}".')
    if "traits" not in data and "name" in data:
        data = {"traits": [data]}
    return validated(Rubric, data)


def check_format(data: dict[str, Any]) -> None:
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise InputError(f"The rubric is in format {data['format']}, and this release reads format {FORMAT}.")


def validated(model: type[Model], data: Any) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = (
            RubricProblem(
                detail["loc"], _PLAIN_MESSAGES.get(detail["type"], detail["msg"].removeprefix("Value error, "))
            )
            for detail in error.errors()
        )
        raise InputError(*(problem.describe(data) for problem in problems)) from error


def require_usable(rubric: Rubric, *, probe_patterns: bool = False) -> None:
    if problems := find_problems(rubric, probe_patterns=probe_patterns):
        data = rubric.to_data()
        raise InputError(*(problem.describe(data) for problem in problems))


def find_problems(rubric: Rubric, *, probe_patterns: bool = False) -> list[RubricProblem]:
    """What stops a rubric from being used. `probe_patterns` also tries each pattern on text made to slow it down."""
    problems = [] if rubric.traits else [RubricProblem((), "it has no traits")]
    names = Counter(trait.name.strip() for trait in rubric.traits)
    for number, trait in enumerate(rubric.traits):
        if not trait.name.strip():
            problems.append(RubricProblem(("traits", number), "Give this trait a name."))
        elif names[trait.name.strip()] > 1:
            problems.append(RubricProblem(("traits", number), "Another trait has the same name."))
        if not trait.points and not rubric.levels:
            problems.append(RubricProblem(("traits", number), "Give this trait some points."))
        for side, index, evidence in trait.evidence():
            groups = sum(1 for group in evidence.equations if group)
            if evidence.at_least and evidence.at_least > groups:
                message = f"It asks for at least {evidence.at_least} groups and has {groups}."
                problems.append(RubricProblem(("traits", number, side, index), message))
    named = [name for name in rubric.parts if part_name(name)]
    if not is_counted_alike(named):
        problems.append(RubricProblem((), f"its parts ({', '.join(named)}) must be all letters, numbers or numerals"))
    for number, level in enumerate(rubric.levels):
        problems += [RubricProblem(("levels", number), message) for message in _level_problems(level, rubric)]
    for path, rule in rubric.rules():
        try:
            check_rule(rule, probe_patterns=probe_patterns)
        except InputError as error:
            problems.append(RubricProblem(path, str(error)))
    return problems


def _level_problems(level: Level, rubric: Rubric) -> Iterator[str]:
    known = {trait.name for trait in rubric.traits}
    for name, count in Counter(level.traits + level.unless).items():
        if name not in known:
            yield f'There is no trait "{name}".'
        elif count > 1:
            yield f'It names the trait "{name}" twice.'
    if level.score < rubric.min_score:
        yield f"Its score is below the lowest score, which is {rubric.min_score}."
    if level.needed > len(level.traits):
        yield f"It asks for at least {level.needed} traits and has {len(level.traits)}."
    elif not (level.traits or level.unless) and level.score > rubric.min_score:
        yield "Choose its traits. Without any, every response would reach it."


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise InputError(f'The key "{key}" is written twice in one object.')
    return dict(pairs)


def _place(data: Any, path: Path) -> str:
    words: list[str] = []
    heading = ""
    for step, key in enumerate(path):
        is_tag = heading == "part" and key in RULE_KINDS and isinstance(path[step - 1], int)
        if is_tag:
            continue
        data = _child(data, key)
        if isinstance(key, int):
            name = data.get("name") if isinstance(data, dict) else None
            words.append(f'{heading} "{name}"' if name else f"{heading} {key + 1}")
            heading = "rule" if heading == "group" else "part"
        elif step + 1 < len(path) and isinstance(path[step + 1], int):
            heading = _SINGULARS.get(key, key.replace("_", " "))
        else:
            words.append(f'"{key}"')
    text = ", ".join(words) or "the rubric"
    return text[0].upper() + text[1:]


def _child(data: Any, key: str | int) -> Any:
    if isinstance(data, dict):
        return data.get(key)
    return data[key] if isinstance(data, list) and isinstance(key, int) and key < len(data) else None
