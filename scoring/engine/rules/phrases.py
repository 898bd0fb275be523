"""Phrase rules: words in order, forgiving endings and small misspellings. A real word misspells no other."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Final

from rapidfuzz.distance import OSA

from scoring.engine.cache import BoundedCache
from scoring.engine.reading.expressions import Op
from scoring.engine.reading.lexicon import Lexicon, visible
from scoring.engine.reading.stretches import Stretch
from scoring.engine.reading.tokens import STOPS, Lexeme, LexemeKind
from scoring.engine.reading.vocabulary import fold
from scoring.engine.rule_kinds import PhraseRule
from scoring.engine.word_lists import has_word_list, is_word, may_misspell

_EXACTLY: Final = "="
"""Marks a step of the trie that only a word with no misspelling can take."""
_JOINED: Final = "+"
"""Marks one for words run together. They forgive no slip, even if another phrase has the same word."""
_SHORTEST_DERIVED: Final = 7
_SHORTEST_PIECE: Final = 3
"""Of a word that is split in two. A shorter piece is too often a word of its own, as in "in direct sunlight"."""


class _Branch:
    """A node of the trie of all phrases."""

    def __init__(self) -> None:
        self.onward: dict[str, _Branch] = {}
        self.rules: list[int] = []


class _Meaning:
    """What a word of a response is to the phrases."""

    def __init__(self, steps: list[str], begun: list[_Branch], is_first_piece: bool) -> None:
        self.steps = steps
        """Those that it can take in the trie."""
        self.begun = begun
        """Where they lead from the root."""
        self.is_first_piece = is_first_piece
        """Whether a wanted word that is split in two may begin with it."""


def phrase_words(phrase: str, lexicon: Lexicon) -> list[Lexeme]:
    lexemes = lexicon.read(phrase)
    return [lexeme for at, lexeme in enumerate(lexemes) if lexeme.term and not _is_hyphen(lexemes, at)]


def _is_hyphen(lexemes: list[Lexeme], at: int) -> bool:
    return (
        lexemes[at].kind == LexemeKind.DASH
        and not lexemes[at].spaced
        and len(lexemes[at + 1].word) > 1
        and lexemes[at + 1].is_word
    )


def first_pieces(word: str) -> list[str]:
    """Each way in which a word may begin if it is split in two, as "photosynthesis" does with "photo"."""
    return [word[:cut] for cut in range(_SHORTEST_PIECE - 1, len(word) - _SHORTEST_PIECE + 1)]


def wordings_of(phrase: str, lexicon: Lexicon) -> list[str]:
    """The phrase in each way that it can be written: "seventy two" as 72, and "does not" as one word."""
    lexemes = lexicon.read(phrase)
    wordings = [phrase]
    if sum([lexeme.kind == LexemeKind.NUMBER_WORD for lexeme in lexemes]) > 1:
        words = [lexeme.text for lexeme in lexemes]
        for statement in reversed(Stretch(lexemes, lexicon).statements):
            if statement.node.op == Op.NUMBER and not statement.node.unit:
                words[statement.node.first : statement.node.last + 1] = [statement.node.text]
        wordings.append(" ".join(words))
    in_full = f" {' '.join([lexicon.contracted.get(fold(word), word) for word in phrase.lower().split()])} "
    for full in lexicon.vocabulary.contractions:
        if f" {full} " in in_full:  # In a response, any contraction stands for its last word alone.
            wordings += [in_full, in_full.replace(f" {full} ", f" {full.split()[-1]} ")]
    if len(lexemes) > 2 and lexemes[0].word in lexicon.vocabulary.denial.of_clause:  # As in "not a prime".
        rest = phrase.strip().removeprefix(lexemes[0].text)
        wordings += [f"{lexemes[0].text} {article} {rest}" for article in sorted(lexicon.vocabulary.articles)]
    return wordings


class PhraseIndex:
    """Phrases, as one language reads them."""

    def __init__(self, phrases: Mapping[int, PhraseRule], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._vocabulary = lexicon.vocabulary
        self._root = _Branch()
        self._by_term: dict[str, set[str]] = defaultdict(set)
        self._by_initial: dict[str, dict[str, Lexeme]] = defaultdict(dict)
        self._first_pieces: set[str] = set()
        self._has_exact = any(rule.exact for rule in phrases.values())
        for number, rule in phrases.items():
            for phrase in wordings_of(rule.phrase, lexicon):
                words = [self._as_written(word) for word in phrase_words(phrase, lexicon)]
                self._add(number, words, is_exact=rule.exact)
                # As in "takeaway", or prose in an editor.
                if len(words) > 1 and all(word.is_word for word in words) and self._may_join(words[0]):
                    joined = phrase_words("".join(word.text for word in words), lexicon)
                    self._add(number, joined if len(joined) == 1 else [], is_exact=rule.exact, is_forgiving=False)
        for same_stem in self._by_term.values():
            self._first_pieces.update(*[first_pieces(word) for word in same_stem if word.isalpha()])
        self._meanings = BoundedCache(self._meaning, size=50_000)
        self._joined = BoundedCache(self._whole_word, size=50_000)
        self._small_words = self._vocabulary.negations | self._vocabulary.fillers | self._vocabulary.denial.places

    def _add(self, rule: int, words: Sequence[Lexeme], *, is_exact: bool, is_forgiving: bool = True) -> None:
        path, mark = [self._root], _EXACTLY if is_exact else "" if is_forgiving else _JOINED
        for word in words:
            self._by_term[word.term.replace("'", "")].add(word.word)
            if is_forgiving and word.is_word and len(word.word) >= 4 and word.word not in self._vocabulary.negations:
                self._by_initial[word.word[0]][word.word] = word
            path.append(path[-1].onward.setdefault(mark + word.word, _Branch()))
        path[-1].rules.append(rule)
        for at in range(len(words) - 1) if len(words) > 2 and not is_exact else ():
            if words[at].is_word and words[at + 1].is_word and self._may_join(words[at]):
                step = f"{words[at].word} {words[at + 1].word}"  # For the "watercycle" of "the watercycle".
                self._by_term[self._lexicon.stem(step.replace(" ", ""))].add(step)
                path[at].onward[step] = path[at + 2]

    def _may_join(self, first: Lexeme) -> bool:
        """Joined to the next word, "in" and "a" turn its meaning round: "indirect", "atypical"."""
        is_prefix = first.word in self._vocabulary.negating_prefixes and first.word in self._vocabulary.short_words
        return not (is_prefix or first.word in self._vocabulary.articles)

    def find(self, lexemes: list[Lexeme]) -> list[tuple[int, int, int]]:
        """Each rule found, with its first and last lexeme."""
        hits = [(rule, first, last) for rule, found in self.places(lexemes).items() for first, last in found]
        return sorted(hits, key=lambda hit: hit[1:])

    def places(self, lexemes: list[Lexeme]) -> dict[int, list[tuple[int, int]]]:
        """The same, by rule."""
        meanings = [self._meanings.get(lexeme) or self._meanings[lexeme] for lexeme in lexemes]
        places = _places_as_written(lexemes, meanings)
        mended = self._split_words(lexemes, meanings)
        if not mended:
            return places
        # A whole word takes the place of its first piece, and its other lexemes stand for nothing.
        whole, nothing = list(lexemes), self._lexicon.read(",")[0]
        for first, (word, last) in mended.items():
            whole[first : last + 1] = [word, *[nothing] * (last - first)]
        for rule, found in _places_as_written(whole, [self._meanings[lexeme] for lexeme in whole]).items():
            mended_places = [(first, mended[last][1] if last in mended else last) for first, last in found]
            places[rule] = sorted({*places.get(rule, ()), *mended_places})
        return places

    def _split_words(self, lexemes: list[Lexeme], meanings: list[_Meaning]) -> dict[int, tuple[Lexeme, int]]:
        """Each wanted word that is written in two pieces: by its first lexeme, the whole word and its last lexeme."""
        mended = {}
        for first in [at for at, meaning in enumerate(meanings) if meaning.is_first_piece]:
            has_hyphen = _is_hyphen(lexemes, first + 1)
            last = first + 1 + has_hyphen
            if first - 1 not in mended and (word := self._joined[lexemes[first], lexemes[last], has_hyphen]):
                mended[first] = (word, last)
        return mended

    def _whole_word(self, pieces: tuple[Lexeme, Lexeme, bool]) -> Lexeme | None:
        first, second, has_hyphen = pieces
        is_piece = has_hyphen or (len(first.word) >= _SHORTEST_PIECE and first.word not in self._small_words)
        if not (is_piece and first.is_word and second.is_word and len(second.word) >= _SHORTEST_PIECE):
            return None
        written = first.word + second.word
        term = self._lexicon.stem(written)
        # The second piece must be more than an ending, which the stem would drop.
        if not any(
            len(word) > len(first.word) + 2 and written.startswith(word[:-1]) for word in self._by_term.get(term, ())
        ):
            return None
        return Lexeme(LexemeKind.WORD, written, f"{first.text} {second.text}", first.spaced, term, is_word=True)

    def _meaning(self, lexeme: Lexeme) -> _Meaning:
        steps = self._words_meant(lexeme)
        return _Meaning(steps, _followed([self._root], steps), lexeme.word in self._first_pieces)

    def _words_meant(self, read: Lexeme) -> list[str]:
        """The steps in the trie that a word of the response can take."""
        written = fold(read.text)
        is_wanted = written != read.word and (
            read.term in self._by_term or self._lexicon.stem(written) in self._by_term
        )
        lexeme = self._as_written(read) if is_wanted else read  # Asking would load the word list.
        same_stem = self._by_term.get(lexeme.term.replace("'", ""), ())
        words = {word for word in same_stem if not self._are_distinct(word, lexeme.word)}
        if full := self._lexicon.contracted.get(lexeme.word):
            words.update(self._by_term.get(full.split()[-1], ()))
        steps = [_EXACTLY + word for word in words if self._has_exact and self._is_well_spelt(lexeme, word)]
        steps += [_JOINED + word for word in words]
        if lexeme.is_word and len(lexeme.word) >= 4 and self._may_be_misspelt(lexeme):
            for word, wanted in self._by_initial.get(lexeme.word[0], {}).items():
                if word not in words and _is_slip(lexeme, wanted) and self._misspells(lexeme.word, word):
                    words.add(word)
        return sorted([*words, *steps]) if words else steps

    def _as_written(self, lexeme: Lexeme) -> Lexeme:
        """The reader takes "mines" for "minus" between numbers. To a phrase, a real word is only itself."""
        written = fold(visible(lexeme.text))
        if not lexeme.is_word or written == lexeme.word or not lexeme.word.isalpha() or len(written) < 4:
            return lexeme
        term = self._lexicon.stem(written)
        if term == lexeme.term or not is_word(written, self._lexicon.tag):
            return lexeme
        return Lexeme(LexemeKind.WORD, written, lexeme.text, lexeme.spaced, term, is_word=True)

    def _is_well_spelt(self, lexeme: Lexeme, wanted: str) -> bool:
        """Another ending must make a real word, since "denominater" has the stem of "denominator"."""
        written, language = fold(visible(lexeme.text)), self._lexicon.tag
        is_other_form = written == lexeme.word and (is_word(written, language) or not has_word_list(language))
        return not lexeme.is_word or written == wanted or is_other_form

    def _are_distinct(self, word: str, other: str) -> bool:
        """Some words share a stem and nothing else, as "positive" and "position", or "equation" and "equator"."""
        distinct, endings = self._vocabulary.distinct_words, self._vocabulary.distinct_endings
        beginnings = self._vocabulary.distinct_beginnings
        is_listed = word.startswith(beginnings) or other.startswith(beginnings)
        if is_listed and any(word.startswith(start) != other.startswith(start) for start in beginnings):
            return True
        if word.endswith(endings) != other.endswith(endings) and min(len(word), len(other)) >= _SHORTEST_DERIVED:
            return OSA.distance(word, other) > 1  # One letter is a slip, or another accepted spelling.
        return word in distinct and other in distinct and word.removesuffix("s") != other.removesuffix("s")

    def _misspells(self, written: str, wanted: str) -> bool:
        """Either may be the misspelling: a rule that has "seperated" is met by "separated"."""
        language = self._lexicon.tag
        if written.replace("'", "") == wanted.replace("'", "") or may_misspell(written, wanted, language):
            return True
        is_one_slip = min(OSA.distance(written, wanted), OSA.distance(self._lexicon.stem(written), wanted)) == 1
        return is_one_slip and may_misspell(wanted, written, language)

    def _may_be_misspelt(self, lexeme: Lexeme) -> bool:
        is_unknown = lexeme.is_ordinary or lexeme.kind == LexemeKind.LETTERS
        return is_unknown and lexeme.word not in self._vocabulary.distinct_words


def _places_as_written(lexemes: list[Lexeme], meanings: list[_Meaning]) -> dict[int, list[tuple[int, int]]]:
    places: dict[int, list[tuple[int, int]]] = {}
    for first, meaning in enumerate(meanings):
        branches, at = meaning.begun, first
        while branches:
            for branch in branches:
                for rule in branch.rules:
                    places.setdefault(rule, []).append((first, at))
            if not any(branch.onward for branch in branches):
                break
            at += 1 + _is_hyphen(lexemes, at + 1)
            while not lexemes[at].term and lexemes[at].kind not in STOPS:
                at += 1
            branches = _followed(branches, meanings[at].steps)
    return places


def _followed(branches: list[_Branch], words: list[str]) -> list[_Branch]:
    reached = []
    for branch in branches:
        for word in words:
            if word in branch.onward:
                reached.append(branch.onward[word])
    return reached


def _is_slip(written: Lexeme, wanted: Lexeme) -> bool:
    """The longer the word, the more is forgiven. The first letter must hold, which keeps most opposites apart."""
    theirs, ours = written.word.replace("'", ""), wanted.word.replace("'", "")
    if theirs[:2] != ours[:2] and (abs(len(theirs) - len(ours)) > 1 or OSA.distance(theirs, ours) > 1):
        return False
    if len(ours) <= 4:
        return theirs in (ours, ours + ours[-1])
    if len(ours) == 5:  # One letter changed makes another word too often: share, shape, shade.
        return OSA.distance(theirs, ours) <= 1 and (len(theirs) != 5 or sorted(theirs) == sorted(ours))
    is_stem_slip = len(wanted.term) >= 6 and OSA.distance(written.term, wanted.term) <= 1
    return is_stem_slip or OSA.distance(theirs, ours) <= (2 if len(ours) >= 8 else 1)
