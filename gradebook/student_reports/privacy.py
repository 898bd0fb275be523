"""Keeps a comment that was written about one student out of the reports of others."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property

from gradebook.roster import name_in, named_responses
from scoring.engine.traces import FEWEST_QUOTED_WORDS, is_distinctive, spaced, words_of
from scoring.models import Item, Rating, Response

_QUOTED = re.compile(r"""["“„«「]([^"“”„«»「」]+)["“”»」]|(?<!\w)['‘]([^'‘’]+)['’](?!\w)""")
_LARGEST_CLASS = 500
"""Among more students, one word of a name points to nobody, and many ordinary words are somebody's name."""
_LONGEST_NAME_WORDS = 8


class CommentScreen:
    """A comment reaches other students through a cluster or the list. It was written with some response in view."""

    def __init__(self, items: Collection[Item]) -> None:
        self._items = items
        self._first_given: dict[str, int] = {}
        ratings = Rating.objects.filter(response__item__in=items).exclude(comment="").order_by("pk")
        for given, response_id in ratings.values_list("comment", "response").iterator():
            for comment in given.splitlines():
                self._first_given.setdefault(comment, response_id)
        self._responses = Response.objects.in_bulk(set(self._first_given.values()))
        self._teachers_words: dict[int, str] = defaultdict(str)
        for item in items:
            for text in item.texts.all():
                self._teachers_words[item.pk] += _line([text.prompt, text.stimulus, text.guide, *text.model_answers])

    def is_fit(self, comment: str, rating: Rating, response: Response) -> bool:
        """Says whether it names no other student, and quotes none whose response the rater had in view."""
        if self._names_a_classmate(comment, response):
            return False
        sources = {rating.response, self._responses.get(self._first_given.get(comment, 0), response)}
        others = [source for source in sources if source.student_id != response.student_id]
        return not any(self._gives_away(comment, source, response) for source in others)

    @cached_property
    def _roster(self) -> "_Roster":
        students = named_responses(self._items).order_by().values_list("student_id", "attributes").distinct()
        return _Roster({(student_id, name_in(attributes)) for student_id, attributes in students.iterator()})

    def _names_a_classmate(self, comment: str, response: Response) -> bool:
        harmless = _line([response.text, *_names_of(response)]) + self._teachers_words[response.item_id]
        its_name = set(words_of(name_in(response.attributes)))
        mentions = (words for words in self._roster.mentions_in(comment) if not its_name.issuperset(words))
        return any(spaced(words) not in harmless for words in mentions)

    def _gives_away(self, comment: str, source: Response, response: Response) -> bool:
        harmless = _line([response.text, *_names_of(response)]) + self._teachers_words[source.item_id]
        words = words_of(comment)
        quoted = [words_of(double or single) for double, single in _QUOTED.findall(comment)]
        runs = [words[at : at + FEWEST_QUOTED_WORDS] for at in range(len(words) - FEWEST_QUOTED_WORDS + 1)]
        passages = [spaced(run) for run in (*quoted, *runs) if run and spaced(run) in _line([source.text])]
        capitalised = _line(word for word in re.findall(r"\w+", comment) if not word.islower())
        names = [spaced([word]) for word in words_of(name_in(source.attributes)) if len(word) > 1]
        passages += [name for name in names if name in capitalised]
        if is_distinctive(source.student_id) and _line([source.student_id]) in spaced(words):
            passages.append(_line([source.student_id]))
        return any(passage not in harmless for passage in passages)


class _Roster:
    """The ways in which a comment may name a student of the test."""

    def __init__(self, students: Collection[tuple[str, str]]) -> None:
        names = {words_of(name) for _, name in students if name}
        names |= {words_of(student_id) for student_id, _ in students if " " in student_id}  # Some ids are names.
        names.discard(())
        self._whole = {name for name in names if len(name) > 1}
        self._whole |= {(name[-1], *name[:-1]) for name in self._whole}
        # An id such as "12" or "100" is likelier to be part of the mathematics.
        ids = (student_id for student_id, _ in students if is_distinctive(student_id))
        self._whole |= {words_of(student_id) for student_id in ids}
        class_names = names if len(students) <= _LARGEST_CLASS else set()
        self._first_names = {name[0] for name in class_names}
        self._name_words = {word for name in class_names for word in name}

    def mentions_in(self, comment: str) -> set[tuple[str, ...]]:
        """A surname alone does not count at the start of a sentence, since "Good work" has a capital too."""
        words = words_of(comment)
        runs = {words[at : at + size] for at in range(len(words)) for size in range(1, _LONGEST_NAME_WORDS + 1)}
        mentions = runs & self._whole
        for sentence in re.split(r"(?<!\b[A-Z])[.!?]", comment):  # An initial ends no sentence.
            for at, written in enumerate(re.findall(r"\w+", sentence)):
                names = self._name_words if at else self._first_names
                if len(written) > 1 and written[0].isupper():
                    mentions |= {(word,) for word in words_of(written) if word in names}
        return mentions


def _names_of(response: Response) -> list[str]:
    return [response.student_id, name_in(response.attributes)]


def _line(texts: Iterable[str]) -> str:
    return "".join(spaced(words_of(text)) for text in texts)
