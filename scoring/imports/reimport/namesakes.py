"""A wide table may know its students only by name, and another class may have a student of the same name."""

import re
from collections import Counter, defaultdict
from itertools import count

from scoring.db.bulk import batched
from scoring.engine.tables.attempts import response_id
from scoring.engine.tables.found import listed
from scoring.engine.text import same_text
from scoring.imports.scratch_db import ScratchDatabase
from scoring.models import Response

_NAME = r"^[^0-9@]+$"
_NUMBERED_NAME = r"^[^0-9@]+( [(][0-9]+[)])?$"
_SHARE_OF_ANSWERS = 0.75


class Namesakes:
    """A name is that of a stored student if most classmates, or most answers, are the same too."""

    def __init__(self, rows: ScratchDatabase) -> None:
        self.keys: dict[str, str] = {}
        """For a name in the file, the student's id in the project, where that is not the name itself."""
        self._rows = rows
        self._items = [summary.known for summary in rows.items.values() if summary.known]
        if not (self._items and rows.table.table.source.is_wide):
            return
        first_revisions = self._items[0].responses.filter(revision=1, key__regex=_NUMBERED_NAME)
        self._stored = {
            key: (student, batch) for key, student, batch in first_revisions.values_list("key", "student_id", "batch")
        }
        if self._stored:
            self._choose_keys()

    def warnings(self) -> list[str]:
        """Says who was taken for another student, since it is a guess."""
        return [
            "Some students have the name of a student in an earlier file, but other classmates and other answers. "
            f"They are taken as other students: {listed(list(self.keys.values()))}. Ids avoid this guess."
        ] * bool(self.keys)

    def _choose_keys(self) -> None:
        in_file = {key for _, key, _ in self._rows.rows_of(self._items[0].key)}
        names = sorted(key for key in in_file & self._stored.keys() if re.match(_NAME, key))
        same_classes = self._imports_of_the_same_class(in_file)
        doubtful = [name for name in names if self._stored[name][1] not in same_classes]
        alike = self._answering_alike(set(doubtful))
        for name in doubtful:
            for key in (response_id(name, number) for number in count(2)):
                if key in in_file:
                    continue
                if key not in self._stored:
                    if name not in alike and self._rows.table.has_text:
                        self.keys[name] = key
                    break
                student, batch = self._stored[key]
                if student == key and batch in same_classes:
                    self.keys[name] = key
                    break

    def _imports_of_the_same_class(self, in_file: set[str]) -> set[int | None]:
        """Those that share more than half of their students with the file, or half of the file's."""
        classes: dict[int | None, set[str]] = defaultdict(set)
        for key, (_, batch) in self._stored.items():
            classes[batch].add(key.partition(" (")[0] if key[-2:-1].isdigit() else key)
        return {batch for batch, names in classes.items() if 2 * len(names & in_file) > min(len(names), len(in_file))}

    def _answering_alike(self, names: set[str]) -> set[str]:
        answered: Counter[str] = Counter()
        same: Counter[str] = Counter()
        for item in self._items if names else ():
            texts = {key: row.text for _, key, row in self._rows.rows_of(item.key) if key in names}
            for keys in batched(texts):
                stored = Response.objects.filter(item=item, is_current=True, key__in=keys).exclude(text="")
                for key, text in stored.values_list("key", "text"):
                    answered[key] += 1
                    same[key] += same_text(text, texts[key])
        # A student who had no answers was absent, and has now sat the test.
        return {name for name in names if same[name] >= int(_SHARE_OF_ANSWERS * answered[name] + 0.5)}
