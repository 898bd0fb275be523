"""Presents QTI as an ordinary table: of responses if the file has any results, and otherwise of items."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import partial
from typing import IO
from urllib.parse import unquote

from scoring.engine.errors import InputError
from scoring.engine.qti.documents import Element, attribute, documents_in, inside, name_of, notes_on_pictures
from scoring.engine.qti.items import key_of, read_item
from scoring.engine.qti.results import StudentResult, Variable, read_result
from scoring.engine.reading.language import language_tag
from scoring.engine.spans import written_spans
from scoring.engine.tables import FORMATS_READ
from scoring.engine.tables.attempts import Attempt, Attempts, response_id
from scoring.engine.tables.cells import highest_score, named_apart
from scoring.engine.tables.found import ROLES, FoundItem, Reshaped, listed
from scoring.engine.tables.headers import Records
from scoring.engine.text import shortened

MAX_ITEMS = 2_000
_HOTTEXT_IDENTIFIER = re.compile(r"(?:h|ht|hot[_-]?text)[_-]?\d+|hot[_-]?text.*", re.IGNORECASE)
_ITEM_HEADER = ("item", "title", "kind", "max_score", "prompt", "stimulus", "model_answers", "guide")


def reshape_qti(stream: IO[bytes], attempts: str, known_items: Collection[str], most_bytes: int) -> Reshaped:
    """Raises `InputError` for any XML that is not QTI."""
    return _QtiFile(stream, attempts, known_items, most_bytes).reshaped()


class _QtiFile:
    """A first reading finds the items and the attempts. Results are read again, one document at a time."""

    def __init__(self, stream: IO[bytes], attempts: str, known_items: Collection[str], most_bytes: int) -> None:
        self._known_items = known_items
        self._documents = partial(documents_in, stream, most_bytes)
        self._read_result = partial(read_result, is_first_taken=attempts == "first")
        self._item_roots: dict[str, Element] = {}
        self._references: dict[str, dict[str, str]] = {"assessmentitemref": {}, "resource": {}}
        self._variables: dict[str, dict[str, Variable]] = defaultdict(dict)
        self._maximums: dict[str, float] = {}
        self._names_hottexts: dict[tuple[str, str], bool] = {}
        """For each item's variable in which something was selected, whether all of it is named as hottexts are."""
        self._languages: Counter[str] = Counter()
        self._template_variables: dict[str, None] = {}
        self._others: list[str] = []
        self._left_out: list[str] = []
        self._notes: list[str] = []
        self._results = self._repeats = 0
        self._attempts = Attempts(self._survey(), attempts)
        self._items: dict[tuple[str, str], FoundItem] = {}
        """By the identifiers of the QTI item and of its response variable."""
        self._split: set[str] = set()

    def reshaped(self) -> Reshaped:
        if not (self._results or self._item_roots):
            raise InputError(
                "The file is XML or HTML, but has no items or results of QTI 2.1, 2.2 or 3.0. "
                f"QTI 1.2, which Canvas exports, is not read. {FORMATS_READ}"
            )
        self._add_unpackaged(self._add_packaged())
        if not self._items:
            raise InputError(f"The file has no text entry, extended text or hottext. It has: {listed(self._left_out)}.")
        items = {item.key: item for item in self._items.values()}
        language = max(self._languages, key=self._languages.__getitem__, default="")
        found = partial(Reshaped, items=items, notes=self._all_notes(), language=language)
        if not self._results:
            return found("QTI items", self._item_records, is_of_items=True)
        return found("QTI results", self._records, has_attempts=self._attempts.has_choice or bool(self._repeats))

    def _survey(self) -> Iterator[Attempt]:
        for place, (path, root) in enumerate(self._documents(), 1):
            if (written := _language_of(root)) and (tag := language_tag(written)):
                self._languages[tag] += 1
            if _is_qti(root, "assessmentresult"):
                yield self._note_result(place, path, self._read_result(root))
            elif _is_qti(root, "assessmentitem"):
                self._item_roots[path] = root
            elif name_of(root) in ("assessmenttest", "manifest"):
                for name, paths in self._references.items():
                    for reference in inside(root, name):
                        target = posixpath.join(posixpath.dirname(path), unquote(attribute(reference, "href")))
                        paths.setdefault(posixpath.normpath(target), attribute(reference, "identifier"))
            else:
                self._others.append(path)
            if max(len(self._item_roots), len(self._variables)) > MAX_ITEMS:
                raise InputError(f"A file may have at most {MAX_ITEMS:,} items.")

    def _note_result(self, place: int, path: str, result: StudentResult) -> Attempt:
        self._results += 1
        self._repeats += result.repeats
        for identifier, item in result.items.items():
            self._variables[identifier].update(item.variables)
            for name, variable in item.variables.items():
                if variable.base_type == "identifier" and variable.values:
                    is_named = all(map(_HOTTEXT_IDENTIFIER.fullmatch, variable.values))
                    self._names_hottexts[identifier, name] = (
                        self._names_hottexts.get((identifier, name), True) and is_named
                    )
            self._template_variables |= dict.fromkeys(filter(None, item.template_values))
            if item.maximum:
                self._maximums[identifier] = item.maximum
        is_answered = any(variable.values for item in result.items.values() for variable in item.variables.values())
        time = max((item.time for item in result.items.values()), default="")
        return Attempt(place, _student(result, path), True, is_answered, time)

    def _add_packaged(self) -> set[str]:
        """Items are in their test's order, and have the identifiers that it gives them, as results do."""
        in_test, in_manifest = self._references.values()
        identifiers = set()
        for path in dict.fromkeys([*in_test, *in_manifest, *self._item_roots]):
            if (root := self._item_roots.get(path)) is None:
                self._others += [path] * (path in in_test)
                continue
            identifier = in_test.get(path) or attribute(root, "identifier")
            if identifier in identifiers:
                raise InputError(f'Two items have the identifier "{shortened(identifier)}".')
            identifiers.add(identifier)
            items, left_out = read_item(root, identifier)
            self._items.update({(identifier, variable): item for variable, item in items.items()})
            self._left_out += [f"{identifier}: {name}" for name in left_out]
            if items and len(items) + len(left_out) > 1:
                self._split.add(identifier)
        return identifiers

    def _add_unpackaged(self, packaged: set[str]) -> None:
        selections, has_doubts = [], False
        keys = (key_of(item, name, len(names)) for item, names in self._variables.items() for name in names)
        has_package = bool(packaged) or any(key in self._known_items for key in keys)
        for identifier, variables in self._variables.items():
            for name, variable in variables.items() if identifier not in packaged else ():
                if not variable.is_read:
                    self._left_out.append(f"{identifier}: {variable.base_type}")
                    continue
                key = key_of(identifier, name, len(variables))
                # Results give a choice and a hottext alike, however many are selected. Without the package, only
                # identifiers such as hottext_1 tell them apart.
                is_hottext = not has_package and self._names_hottexts.get((identifier, name), False)
                is_choice = key not in self._known_items and not is_hottext
                if variable.base_type == "identifier" and is_choice:
                    self._left_out.append(f"{identifier}: choice")
                    has_doubts = has_doubts or not has_package
                    continue
                item = self._items[identifier, name] = FoundItem(key)
                selections += [item.key] * (variable.base_type == "identifier")
                if len(variables) > 1:
                    self._split.add(identifier)
                else:
                    item.max_score = self._maximums.get(identifier)
        if has_doubts:
            self._notes.append(
                "If a choice that is left out is a hottext, import its package first, or put the package's files in "
                "the zip with the results."
            )
        if selections:
            self._notes.append(
                f"The responses to these items are the identifiers of what was selected: {listed(selections)}. "
                "Those of a hottext item become highlights if its package was imported first."
            )

    def _all_notes(self) -> list[str]:
        notes = self._notes + self._attempts.notes() + notes_on_pictures(self._item_roots.values())
        if self._left_out:
            notes.append(f"These interactions are left out: {listed(self._left_out)}.")
        if self._others:
            notes.append(f"These files are missing, or are no items or results: {listed(self._others)}.")
        if self._split:
            notes.append(
                f"These items have several interactions, and each becomes an item: {listed(sorted(self._split))}. "
                "The score and the maximum of the whole are not taken for any part."
            )
        if self._repeats:
            notes.append(f"Results that a student's file repeats for one item are left out: {self._repeats:,}.")
        return notes

    def _item_records(self) -> Records:
        yield 0, list(_ITEM_HEADER)
        for number, item in enumerate(self._items.values(), 1):
            maximum = str(highest_score(item.max_score)) if item.max_score else ""
            details = [item.key, shortened(item.title, 200), "highlight" if item.hottexts else "", maximum]
            yield number, [*details, item.prompt, item.stimulus, "\n".join(item.model_answers), item.guide]

    def _records(self) -> Records:
        has_ids, has_spans = bool(self._attempts.further), any(item.hottexts for item in self._items.values())
        header = ["item", "student_id", "response", "score", *["response_id"] * has_ids, *["spans"] * has_spans]
        yield 0, header + named_apart(self._template_variables, ROLES)
        roots = ((path, root) for path, root in self._documents() if _is_qti(root, "assessmentresult"))
        for number, ((path, root), attempt) in enumerate(zip(roots, self._attempts.numbers(), strict=True), 1):
            result = self._read_result(root)
            student = _student(result, path)
            for (identifier, name), item in self._items.items() if attempt else ():
                if not (given := result.items.get(identifier)):
                    continue
                variable = given.variables.get(name, Variable("", []))
                text, spans = (" " if variable.base_type == "identifier" else "\n").join(variable.values), ""
                if item.hottexts and set(text.split()) <= item.hottexts.keys():
                    text, marked = item.highlight(text.split())
                    spans = written_spans(marked)
                score = "" if given.score is None or identifier in self._split else f"{given.score:.10g}"
                further = [response_id(student, attempt)] * has_ids + [spans] * has_spans
                drawn = [given.template_values.get(name, "") for name in self._template_variables]
                yield number, [item.key, student, text, score, *further, *drawn]


def _is_qti(root: Element, name: str) -> bool:
    return name_of(root) == name and "imsqti" in str(root.tag)


def _language_of(root: Element) -> str:
    """The xml:lang of an item's body, or else of the document."""
    parts = [*(child for child in root if name_of(child) == "itembody"), root]
    return next(filter(None, (part.get("{http://www.w3.org/XML/1998/namespace}lang") for part in parts)), "")


def _student(result: StudentResult, path: str) -> str:
    if not (student := result.student or posixpath.splitext(path)[0]):
        raise InputError("The results name no student: their context has no sourcedId.")
    return student
