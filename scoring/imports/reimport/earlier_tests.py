"""Every Moodle quiz has a question 1, so a wide table's questions need not be the project's items of those ids.

The items of a further test get its name before their ids, as in "Quiz 2: 1".
"""

import hashlib
import re
from collections.abc import Mapping
from pathlib import PurePath
from statistics import fmean
from typing import NamedTuple

from scoring.engine.tables.found import FoundItem, listed
from scoring.engine.text import composed, same_text, shortened
from scoring.imports.options import NEW_TEST, ImportOptions
from scoring.imports.reimport.answer_likeness import answer_likeness
from scoring.imports.reimport.changes import item_texts
from scoring.models import Item, Project
from scoring.models.items import KEY_LENGTH
from scoring.projects.items import item_keys

_AFTER_NAME = ": "
_NAME_LENGTH = 40
_REPORT = re.compile(r"(.+)-(?:responses|grades|réponses|notes|antworten|bewertung\w*|respuestas|calificaciones)", re.I)
"""How Moodle names the reports of a quiz."""
_SAMPLED_ANSWERS, _FEW_ANSWERS = 100, 4
_LEAST_LIKENESS, _LEAST_LIKENESS_OF_FEW, _LEAST_LIKENESS_OF_A_STUDENT = 0.7, 0.5, 0.4


class _Likeness(NamedTuple):
    """Of a question and an item. Each number is a share of what it must reach, on average over the test."""

    of_groups: float
    of_students: float = 1
    """Of each student's answer and the one that they have already."""


class _Fit(NamedTuple):
    """How well the file fits an earlier test. The greater is the better."""

    likeness: float
    """0 if there is nothing to compare."""
    has_its_name: bool
    questions: int
    has_no_other_questions: bool
    latest_item: int


class EarlierTests:
    """Chooses the items that a wide table's questions stand for. A test is known by what its ids start with."""

    def __init__(
        self, project: Project, questions: Mapping[str, FoundItem], options: ImportOptions, file_name: str
    ) -> None:
        self.project, self._questions, self._file_name = project, questions, file_name
        self._items = {composed(item.key): item for item in project.items.prefetch_related("texts") if questions}
        self._prefixes = {
            "",
            *(key[: at + len(_AFTER_NAME)] for key in self._items if (at := key.find(_AFTER_NAME)) > 0),
        }
        self._tests = {prefix: items for prefix in sorted(self._prefixes) if (items := self._items_of(prefix))}
        self._first_files: dict[str, tuple[str, int]] = {}
        """For an item that a file of responses made, that file's name and its number of items."""
        self._first_texts: dict[str, dict[tuple[str, str], str]] = {}
        self._read_imports()
        self.names = {min(items.values(), key=_pk).key: self._name_of(items) for items in self._tests.values()}
        """The earlier tests that have some of the file's ids, each by the id of its first such item."""
        self._is_doubtful = False
        self._stored_key = item_keys(project)
        self.prefix = self._choose(options)
        """What stands before the file's ids."""
        self.chosen = min(self._tests[self.prefix].values(), key=_pk).key if self.prefix in self._tests else NEW_TEST

    def key_of(self, question: str) -> str:
        """The id of a question's item, in the Unicode form that the project has."""
        return self._stored_key(_key_in(self.prefix, question) if self.prefix else question)

    def warnings(self) -> list[str]:
        """Says how the questions were taken, where that is a guess or a choice."""
        if self._tests and self.chosen == NEW_TEST:
            return [
                f"The project has items with this file's ids, from {listed(list(self.names.values()))}. "
                f'This file is taken as another test, and its items get ids such as "{self._first_key()}". '
                "If it is the same test, choose that in the preview."
            ]
        if self._is_doubtful:
            return [
                f'The questions are taken as those of "{self.names[self.chosen]}", such as the item '
                f'"{self._first_key()}". If this is another test, choose that in the preview.'
            ]
        return []

    def _first_key(self) -> str:
        return shortened(self.key_of(next(iter(self._questions))), 80)

    def _items_of(self, prefix: str) -> dict[str, Item]:
        keys = {question: composed(_key_in(prefix, question)) for question in self._questions}
        return {question: self._items[key] for question, key in keys.items() if key in self._items}

    def _read_imports(self) -> None:
        imports = self.project.imports.filter(is_of_items=False, undone_at=None).order_by("pk")
        for file_name, changes in imports.values_list("file_name", "item_changes").iterator() if self._tests else ():
            for key, change in changes.items():
                earlier_texts = item_texts(change["before"] or {})
                added = {name: text for name, text in item_texts(change["after"]).items() if name not in earlier_texts}
                self._first_texts[key] = self._first_texts.get(key, {}) | added
                if not change["before"]:
                    self._first_files[key] = (file_name, len(changes))

    def _first_file(self, items: dict[str, Item]) -> tuple[str, int]:
        return self._first_files.get(min(items.values(), key=_pk).key, ("", 0))

    def _name_of(self, items: dict[str, Item]) -> str:
        return self._first_file(items)[0] or f"item {min(items.values(), key=_pk)}"

    def _choose(self, options: ImportOptions) -> str:
        named = options.item or options.test
        for prefix, items in self._tests.items():
            if any(item.key == named for item in items.values()):
                return prefix
        if options.item or not self._tests:
            return ""
        fits = {prefix: fit for prefix, items in self._tests.items() if (fit := self._fit(items))}
        if options.test == NEW_TEST or not fits:
            return self._new_prefix()
        prefix = max(fits, key=fits.__getitem__)
        items = self._tests[prefix]
        is_in_use = any(item.responses.exists() for item in items.values())
        self._is_doubtful = len(fits) > 1 or (is_in_use and not all(map(self._asks_the_same, items, items.values())))
        return prefix

    def _new_prefix(self) -> str:
        if "" not in self._tests:
            return ""
        name = shortened(composed(_test_name(self._file_name)).replace(":", ""), _NAME_LENGTH) or "Test"
        prefix, count = name + _AFTER_NAME, 1
        while prefix in self._prefixes:
            count += 1
            prefix = f"{name} ({count}){_AFTER_NAME}"
        return prefix

    def _fit(self, items: dict[str, Item]) -> _Fit | None:
        """None if the file is of another test."""
        likenesses = []
        is_most_known = 2 * len(items) > len(self._questions)  # Any two tests may both ask "Why?".
        for question, item in items.items():
            if is_most_known and self._asks_the_same(question, item):
                likeness: _Likeness | None = _Likeness(1 / _LEAST_LIKENESS_OF_FEW, 1 / _LEAST_LIKENESS_OF_A_STUDENT)
            else:
                likeness = _likeness(self._questions[question].first_answers, item)
            if self._has_other_texts(question, item) and not (likeness and min(likeness) >= 1):
                return None
            likenesses += [likeness] if likeness else []
        file_name, questions = self._first_file(items)
        has_its_name = _test_name(file_name) == _test_name(self._file_name)
        if likenesses:
            means = _Likeness(*map(fmean, zip(*likenesses, strict=True)))
            if min(means) < 1:
                return None
        elif not has_its_name and all(_REPORT.fullmatch(_stem(name)) for name in (file_name, self._file_name)):
            return None
        likeness_in_all = round(sum(means), 1) if likenesses else 0
        return _Fit(likeness_in_all, has_its_name, len(items), questions == len(items), max(map(_pk, items.values())))

    def _asks_the_same(self, question: str, item: Item) -> bool:
        prompt = self._questions[question].prompt
        prompts = [*(text.prompt for text in item.texts.all()), *self._first_texts_of(item, "prompt")]
        return bool(prompt) and any(same_text(prompt, known) for known in prompts)

    def _has_other_texts(self, question: str, item: Item) -> bool:
        """Whether it differs from what a platform said of the item. A person may have put the same in other words."""
        found = self._questions[question]
        if found.prompt and self._first_texts_of(item, "prompt"):
            return not self._asks_the_same(question, item)
        model_answers = self._first_texts_of(item, "list of model answers")
        return bool(found.model_answers and model_answers) and "\n".join(found.model_answers) not in model_answers

    def _first_texts_of(self, item: Item, name: str) -> list[str]:
        return [text for (what, _), text in self._first_texts.get(item.key, {}).items() if what == name]


def _likeness(answers: dict[str, str], item: Item) -> _Likeness | None:
    """`answers` are by student. None if the file or the item has no answers."""
    stored = item.current_responses().exclude(text="").order_by("pk")
    texts = [text for text in stored.values_list("text", flat=True)[:_SAMPLED_ANSWERS] if text.strip()]
    if not (answers and texts):
        return None
    least = _LEAST_LIKENESS if min(len(answers), len(texts)) >= _FEW_ANSWERS else _LEAST_LIKENESS_OF_FEW
    earlier = {key: text for key, text in stored.filter(key__in=answers).values_list("key", "text") if text.strip()}
    if 2 * len(earlier) < len(answers):
        return _Likeness(answer_likeness(list(answers.values()), texts) / least)
    of_students = fmean(answer_likeness([answers[student]], [text]) for student, text in earlier.items())
    of_groups = max(answer_likeness(list(answers.values()), texts), of_students)
    return _Likeness(of_groups / least, of_students / _LEAST_LIKENESS_OF_A_STUDENT)


def _key_in(prefix: str, question: str) -> str:
    key = prefix + question
    if len(key) <= KEY_LENGTH:
        return key
    return f"{key[: KEY_LENGTH - 7]}…{hashlib.sha256(composed(key).encode()).hexdigest()[:6]}"


def _stem(file_name: str) -> str:
    """Without the number that a browser gives a second download."""
    return re.sub(r" ?\(\d+\)$", "", PurePath(file_name).stem).strip()


def _test_name(file_name: str) -> str:
    report = _REPORT.fullmatch(_stem(file_name))
    return report[1] if report else _stem(file_name)


def _pk(item: Item) -> int:
    return item.pk
