"""Every Moodle quiz has a question 1, so a wide table's questions need not be the project's items of those ids.

The items of a further test get its name before their ids, as in "Quiz 2: 1". Nothing is guessed: where the file
does not prove which test it is of, a person has to say.
"""

import hashlib
import re
from collections import defaultdict
from pathlib import PurePath

from scoring.engine.errors import InputError
from scoring.engine.tables.found import listed
from scoring.engine.tables.responses import ResponseTable
from scoring.engine.text import composed, same_text, shortened
from scoring.imports.options import NEW_TEST, ImportOptions
from scoring.models import Item, Project, Response
from scoring.models.items import KEY_LENGTH
from scoring.projects.items import item_keys

_AFTER_NAME = ": "
_NAME_LENGTH = 40
_REPORT = re.compile(r"(.+)-(?:responses|grades|réponses|notes|antworten|bewertung\w*|respuestas|calificaciones)", re.I)
"""How Moodle names the reports of a quiz."""
_FEWEST_REPEATED = 4
"""Of different answers. A few, such as "yes" and "no", may be given to any test."""


class EarlierTests:
    """Chooses the items that a table's questions stand for. A test is known by what its ids start with.

    A long table names its items itself, so only its prompts can speak against them.
    """

    def __init__(
        self, project: Project, table: ResponseTable, options: ImportOptions, file_name: str, digest: str
    ) -> None:
        self.project, self.file_name, self._digest = project, file_name, digest
        self._is_wide = table.table.source.is_wide
        self._has_answers = not table.reshaped or table.reshaped.has_answers
        found = table.found_items if self._is_wide or not table.reshaped else {}
        self._questions = {key: item for key, item in found.items() if self._is_wide or (key and item.prompt)}
        stored = project.items.prefetch_related("texts") if self._questions else ()
        self._items = {composed(item.key): item for item in stored}
        self._prefixes = {
            "",
            *(key[: at + len(_AFTER_NAME)] for key in self._items if (at := key.find(_AFTER_NAME)) > 0),
        }
        self._tests = {prefix: items for prefix in sorted(self._prefixes) if (items := self._items_of(prefix))}
        self._first_files: dict[str, str] = {}
        """For an item that a file of responses made, that file's name."""
        self._first_prompts: dict[str, list[str]] = defaultdict(list)
        """For an item, the prompts that files of responses gave it. A person may have reworded them since."""
        self._read_imports()
        self.names = {_first(items).key: self._name_of(items) for items in self._tests.values()}
        """The earlier tests that have some of the file's ids, each by the id of its first such item."""
        self._stored_key = item_keys(project)
        prefix = self._choose(options)
        self.prefix = prefix or ""
        """What stands before the file's ids."""
        self.chosen = "" if prefix is None else _first(self._tests[prefix]).key if prefix in self._tests else NEW_TEST
        """One of `names`, or `NEW_TEST`. It is empty if a person has to say."""

    def key_of(self, question: str) -> str:
        """The id of a question's item, in the Unicode form that the project has."""
        return self._stored_key(_key_in(self.prefix, question) if self.prefix else question)

    def require_choice(self) -> None:
        """Raises `InputError` if a person has yet to say which test the file is of."""
        if not self.chosen:
            choices = "".join(f'"{test}" for the items of {name}, ' for test, name in self.names.items())
            raise InputError(
                "The project has items with this file's ids, and nothing shows whether it is of the same test. "
                f'Choose in the preview, or set the API\'s parameter test to {choices}or "{NEW_TEST}" for new items.'
            )

    def warnings(self) -> list[str]:
        """Says so if the questions become new items beside others of the same ids."""
        return (
            [
                f"The project has items with this file's ids, from {listed(list(self.names.values()))}. "
                f'This file is taken as another test, and its items get ids such as "{self._first_key()}". '
                "If it is the same test, choose that in the preview."
            ]
            if self._tests and self.chosen == NEW_TEST
            else []
        )

    def _first_key(self) -> str:
        return shortened(self.key_of(next(iter(self._questions))), 80)

    def _items_of(self, prefix: str) -> dict[str, Item]:
        keys = {question: composed(_key_in(prefix, question)) for question in self._questions}
        return {question: self._items[key] for question, key in keys.items() if key in self._items}

    def _read_imports(self) -> None:
        imports = self.project.imports.filter(is_of_items=False, undone_at=None).order_by("pk")
        for file_name, changes in imports.values_list("file_name", "item_changes").iterator() if self._tests else ():
            for key, change in changes.items():
                earlier_prompts = change["before"]["prompts"] if change["before"] else {}
                self._first_prompts[key] += [
                    prompt for language, prompt in change["after"]["prompts"].items() if language not in earlier_prompts
                ]
                if not change["before"]:
                    self._first_files[key] = file_name

    def _name_of(self, items: dict[str, Item]) -> str:
        return self._first_files.get(_first(items).key) or f"item {_first(items)}"

    def _choose(self, options: ImportOptions) -> str | None:
        """Gives the prefix, or None if a person has to say."""
        named = options.item or options.test
        for prefix, items in self._tests.items():
            if any(item.key == named for item in items.values()):
                return prefix
        if options.item or not self._tests:
            return ""
        if options.test:
            return self._new_prefix() if options.test == NEW_TEST else None
        if same := [prefix for prefix, items in self._tests.items() if self._is_same_test(items)]:
            return same[0] if len(same) == 1 else None
        possible = [prefix for prefix, items in self._tests.items() if not self._is_other_test(items)]
        if not self._is_wide:
            items = self._tests.get("", {})
            return None if any(map(self._asks_another, items, items.values())) else ""
        if not possible:
            return self._new_prefix()
        has_responses = Response.objects.filter(item__in=self._tests[possible[0]].values()).exists()
        return None if len(possible) > 1 or has_responses else possible[0]

    def _new_prefix(self) -> str:
        if "" not in self._tests:
            return ""
        name = shortened(composed(_test_name(self.file_name)).replace(":", ""), _NAME_LENGTH) or "Test"
        prefix, count = name + _AFTER_NAME, 1
        while prefix in self._prefixes:
            count += 1
            prefix = f"{name} ({count}){_AFTER_NAME}"
        return prefix

    def _is_same_test(self, items: dict[str, Item]) -> bool:
        is_most_known = 2 * len(items) > len(self._questions)  # Any two tests may both ask "Why?".
        if is_most_known and all(map(self._asks_the_same, items, items.values())):
            return True
        first = _first(items)
        # Moodle names a quiz's grades after it, as it does its responses.
        reports = [_REPORT.fullmatch(_stem(name)) for name in (self._first_files.get(first.key, ""), self.file_name)]
        if not self._has_answers and reports[0] and reports[1] and reports[0][1] == reports[1][1]:
            return True
        same_file = self.project.imports.filter(digest=self._digest, undone_at=None)
        return (same_file.exists() and first.responses.filter(batch__in=same_file).exists()) or self._repeats(items)

    def _repeats(self, items: dict[str, Item]) -> bool:
        """Whether students who are there already have their very answers again, to every question, and no others."""
        repeated: set[str] = set()
        for question, item in items.items():
            answers = self._questions[question].first_answers
            stored = item.current_responses().filter(key__in=answers).exclude(text="").values_list("key", "text")
            if (answers and not stored) or not all(same_text(text, answers[student]) for student, text in stored):
                return False
            repeated.update(text for _, text in stored)
        return len(repeated) >= _FEWEST_REPEATED

    def _is_other_test(self, items: dict[str, Item]) -> bool:
        return all(map(self._asks_another, items, items.values()))

    def _asks_the_same(self, question: str, item: Item) -> bool:
        prompt = self._questions[question].prompt
        prompts = [*(text.prompt for text in item.texts.all()), *self._first_prompts[item.key]]
        return bool(prompt) and any(same_text(prompt, known) for known in prompts)

    def _asks_another(self, question: str, item: Item) -> bool:
        """Whether it differs from what a file said of the item. A person may have put the same in other words."""
        has_prompts = bool(self._questions[question].prompt and self._first_prompts[item.key])
        return has_prompts and not self._asks_the_same(question, item)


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


def _first(items: dict[str, Item]) -> Item:
    return min(items.values(), key=lambda item: item.pk)
