"""Keeps a comment that was written about one student out of the reports of others."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from gradebook.roster import name_in
from scoring.engine.traces import FEWEST_QUOTED_WORDS, is_distinctive, spaced, words_of
from scoring.models import Item, Rating, Response

_QUOTED = re.compile(r"""["“„«「]([^"“”„«»「」]+)["“”»」]|(?<!\w)['‘]([^'‘’]+)['’](?!\w)""")


class CommentScreen:
    """A comment reaches other students through a cluster or the list. It was written with some response in view."""

    def __init__(self, items: Collection[Item]) -> None:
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
        """Says whether it neither names nor quotes the other students whose responses the rater had in view."""
        sources = {rating.response, self._responses.get(self._first_given.get(comment, 0), response)}
        others = [source for source in sources if source.student_id != response.student_id]
        return not any(self._gives_away(comment, source, response) for source in others)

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


def _names_of(response: Response) -> list[str]:
    return [response.student_id, name_in(response.attributes)]


def _line(texts: Iterable[str]) -> str:
    return "".join(spaced(words_of(text)) for text in texts)
