"""Which wordings of a language mean the same, and which must never be taken for one another."""

import tomllib
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from authoring.engine.ideas.words import words_of
from scoring.engine.reading.lexicon import Lexicon
from scoring.engine.reading.vocabulary import fold
from scoring.engine.rules.phrases import phrase_words

Stems = tuple[str, ...]


class Meaning(NamedTuple):
    """What is known of one wording."""

    same: tuple[str, ...] = ()
    contrasts: tuple[str, ...] = ()
    opposites: tuple[str, ...] = ()
    """Those of its contrasts whose denial states it, as "not open" states "closed"."""
    is_degree: bool = False
    """Whether it tells more from less, as "faster" does."""


class DraftingVocabulary:
    """The lists of `vocabulary.toml`, with the learner's synonyms for the words that those lack."""

    def __init__(self, lexicon: Lexicon) -> None:
        listed = _lists().get(lexicon.tag.partition("-")[0], {})
        self._lexicon = lexicon
        self.is_known = bool(listed)
        self.links = frozenset(listed.get("links", "").split())
        self.verdicts = _sides(listed.get("verdicts", ""))
        self.after_verdict = listed.get("after_verdict", "").split()
        self.disbelief = listed.get("disbelief", "")
        self.than = listed.get("than", "")
        self.articles = frozenset(listed.get("articles", "").split())
        self.negations = {self.stems(text) for text in listed.get("negations", "").split(", ")}
        self._weak = frozenset(self.stems(listed.get("weak", "")))
        self.accepting = frozenset(self.stems(listed.get("accepting", "")))
        self.rejecting = frozenset(self.stems(listed.get("rejecting", "")))
        self.reducing = frozenset(self.stems(listed.get("reducing", "")))
        self.endings = frozenset(map(fold, listed.get("endings", "").split()))
        lines = listed.get("related", "").strip().splitlines()
        self._related = [set(map(self.stems, line.split(", "))) for line in lines]
        self._meanings: dict[Stems, Meaning] = {}
        for name in ("opposites", "degrees", "contrasts"):
            for line in listed.get(name, "").strip().splitlines():
                self._add_line(_sides(line), name)
        self._add_synonyms()

    def stems(self, wording: str) -> Stems:
        """What a phrase rule compares."""
        return tuple(word.term for word in phrase_words(wording, self._lexicon))

    def is_general(self, wording: str) -> bool:
        """Whether it says something only beside another term, as "more" and "contains" do."""
        words = phrase_words(wording, self._lexicon)
        return len(words) == 1 and (words_of(self._lexicon).is_general(words[0]) or words[0].term in self._weak)

    def meaning(self, stems: Stems) -> Meaning:
        """It is empty for a wording that no list has."""
        return self._meanings.get(stems, Meaning())

    def are_related(self, one: str, other: str) -> bool:
        """Whether a list has them as synonyms, or as wordings that often stand for each other."""
        pair = {self.stems(one), self.stems(other)}
        synonyms = set(map(self.stems, self.meaning(self.stems(one)).same))
        return any(pair <= line for line in (synonyms, *self._related))

    def _add_line(self, sides: list[tuple[str, ...]], list_name: str) -> None:
        for side in sides:
            others = tuple(wording for other in sides if other != side for wording in other)
            first = Meaning(side, (), others if list_name == "opposites" else (), is_degree=list_name == "degrees")
            for stems in map(self.stems, side):
                known = self._meanings.get(stems, first)
                self._meanings[stems] = known._replace(
                    same=tuple(dict.fromkeys(known.same + side)),
                    contrasts=tuple(dict.fromkeys(known.contrasts + others)),
                )

    def _add_synonyms(self) -> None:
        """A word with contrasts keeps to its own list: "negative" may mean "bad", but not of a charge."""
        lines = defaultdict(list)
        for stems, (first, wording) in words_of(self._lexicon).synonyms.items():
            lines[first].append((stems, wording))
        for line in lines.values():
            for stems, _ in line:
                self._meanings.setdefault(stems, Meaning(tuple(wording for _, wording in line)))


@lru_cache(maxsize=256)
def vocabulary_of(lexicon: Lexicon) -> DraftingVocabulary:
    """The vocabulary of a language, which is read once."""
    return DraftingVocabulary(lexicon)


def _sides(line: str) -> list[tuple[str, ...]]:
    return [tuple(side.split(", ")) for side in line.split(" | ") if side]


@cache
def _lists() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
