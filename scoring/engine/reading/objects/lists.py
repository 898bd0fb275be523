"""Joins statements that make one answer: "x = 2 or x = 3", "x > 1 and x < 5", and "6 or -6"."""

from itertools import pairwise
from typing import Final

from scoring.engine.reading.arithmetic import value_of
from scoring.engine.reading.attempt import Attempt
from scoring.engine.reading.expressions import Node, Op, listed, relation
from scoring.engine.reading.runs import Run, Statement
from scoring.engine.reading.senses import RELATIONS
from scoring.engine.reading.tokens import LexemeKind, Token

_COMMA: Final = ","
_MOST_JOINED: Final = 3
"""A longer list stays as separate statements, because it may be a list of guesses."""
_CONSTANTS: Final = ("π", "e", "i")
_UNKNOWNS: Final = ("x", "y", "z", "t", "θ")
_SIGNS: Final = ("+", "-")
_INEQUALITIES: Final = ("<", ">", "≤", "≥")
_LONGEST_COMPARISON: Final = 7


def may_hold_list(attempt: Attempt, runs: list[Run]) -> bool:
    """For two runs or more. False only if `join_lists` and `closing_list` would find nothing. Nothing is parsed."""
    has_variable = False
    for tokens, _ in runs[:-1]:
        for token in tokens:
            has_variable = has_variable or (token.node is not None and is_letter(token.node))
    if has_variable:
        if any(later[0][0].first == _end(earlier[0]) + 1 for earlier, later in pairwise(runs)):
            return True
        return any(
            _conjunction(attempt, _end(tokens) + 1) or _is_comma(attempt, _end(tokens) + 1) for tokens, _ in runs
        )
    earlier, later = runs[-2][0], runs[-1][0]
    return bool(_separator(attempt, _end(earlier), later[0].first)) and not _has_relation(earlier + later)


def join_lists(attempt: Attempt, statements: list[Statement]) -> list[Statement]:
    """The same statements, with each list of solutions or of bounds as one."""
    joined: list[Statement] = []
    start = 0
    while start < len(statements):
        if start + 1 < len(statements) and (
            bounds := _with_second_bound(attempt, statements[start], statements[start + 1])
        ):
            joined.append(bounds)
            start += 2
            continue
        op, end = _list_from(attempt, statements, start)
        members = statements[start:end]
        if 1 < len(members) <= _MOST_JOINED:
            tokens = [token for member in members for token in member.tokens]
            node = listed(op, [member.node for member in members])
            joined.append(Statement(node, tokens, all(member.is_whole for member in members)))
        else:
            joined += members
        start = end
    return joined


def closing_list(attempt: Attempt, statements: list[Statement]) -> Node | None:
    """The values that a stretch ends in, as in "4 and 9". They may or may not be a list of solutions."""
    members = [statements[-1].node]
    for later, earlier in pairwise(reversed(statements)):
        if not (_between(attempt, earlier, later) and _is_listable(earlier.node) and _is_listable(later.node)):
            break
        members.append(earlier.node)
    return listed(Op.OR, members[::-1]) if len(members) > 1 else None


def solution_pairs(attempt: Attempt, statements: list[Statement]) -> list[Node]:
    """Each row of values for different letters, such as "x = 3, y = -2". They may or may not be one answer."""
    rows: list[list[Node]] = [[statements[0].node]]
    for earlier, later in pairwise(statements):
        last, first = _end(earlier.tokens), later.tokens[0].first
        is_joined = first == last + 1 or _separator(attempt, last, first) in (_COMMA, Op.AND)
        letters = [subject_of(node) for node in [*rows[-1], later.node]]
        if is_joined and all(letters) and len(set(letters)) == len(letters) <= _MOST_JOINED:
            rows[-1].append(later.node)
        else:
            rows.append([later.node])
    return [listed(Op.AND, row) for row in rows if len(row) > 1]


def subject_of(node: Node) -> str:
    """The letter that an equation gives the value of: the x of x = 2 and of x₁ = 2. Empty if there is none."""
    if node.op != Op.RELATION or node.text not in ("=", "≈"):
        return ""
    name = node.args[0].args[0] if node.args[0].text == "_" else node.args[0]
    return name.key if name.op == Op.VARIABLE else ""


def is_one_region(node: Node) -> bool:
    """Whether its parts describe one set together, so that none is a claim by itself.

    That holds for 5 < x < 9, for "x < 1 or x > 4" and for a union. It does not for 4 < 5 < 9, or for 5 < x < ∞.
    """
    if node.op in (Op.AND, Op.OR):
        return all(member.op == Op.RELATION and set(member.text) <= set(_INEQUALITIES) for member in node.args)
    if node.op != Op.RELATION or len(node.args) != 3:
        return node.op == Op.UNION
    is_ordered = set(node.text) <= set("<≤") or set(node.text) <= set(">≥")
    return is_ordered and "∞" not in node.key and value_of(node.args[1]) is None


def is_letter(node: Node) -> bool:
    """Whether it is one variable, such as x or x₁."""
    return node.op == Op.VARIABLE or node.text == "_"


def _end(tokens: list[Token]) -> int:
    """The last lexeme of a run, with the unit that it may end in."""
    return max(tokens[-1].last, tokens[-1].node.last if tokens[-1].node else 0)


def _has_relation(tokens: list[Token]) -> bool:
    return any(token.infix is not None and token.infix.symbol in RELATIONS for token in tokens)


def _separator(attempt: Attempt, last: int, first: int) -> str:
    """What stands between two lexemes: `Op.AND`, `Op.OR`, a comma, or else nothing that makes a list."""
    if not 1 < first - last <= 3:
        return ""
    if first - last == 3 and not _is_comma(attempt, last + 1):
        return ""
    return _COMMA if _is_comma(attempt, first - 1) else _conjunction(attempt, first - 1)


def _is_comma(attempt: Attempt, at: int) -> bool:
    return attempt.lexemes[at].kind == LexemeKind.COMMA


def _conjunction(attempt: Attempt, at: int) -> str:
    word, vocabulary = attempt.lexemes[at].word, attempt.lexicon.vocabulary
    return Op.AND if word in vocabulary.and_words else Op.OR if word in vocabulary.or_words else ""


def _comparison(attempt: Attempt, last: int, first: int) -> str:
    """The sign that words such as "and less than" give, if they are all that stands between two lexemes."""
    if not (2 < first - last <= _LONGEST_COMPARISON + 1 and _conjunction(attempt, last + 1)):
        return ""
    if first - last == 3 and attempt.lexemes[first - 1].term in _INEQUALITIES:
        return attempt.lexemes[first - 1].term
    words = " ".join([lexeme.word for lexeme in attempt.lexemes[last + 2 : first]])
    for sign in _INEQUALITIES:
        for phrase in attempt.lexicon.vocabulary.verbs.get(sign, ()):
            if words in (phrase, phrase.partition(" ")[2]):  # With or without its "is".
                return sign
    return ""


def _with_second_bound(attempt: Attempt, earlier: Statement, later: Statement) -> Statement | None:
    """The two as one, if they are the parts of "x is at least 3 and less than 8"."""
    first, last = earlier.node, _end(earlier.tokens)
    if first.text not in _INEQUALITIES or first.args[0].op != Op.VARIABLE or later.node.op == Op.RELATION:
        return None
    sign = _comparison(attempt, last, later.tokens[0].first)
    if not sign:
        return None
    node = listed(_conjunction(attempt, last + 1), [first, relation([first.args[0], later.node], sign)])
    return Statement(node, earlier.tokens + later.tokens, False)


def _between(attempt: Attempt, earlier: Statement, later: Statement) -> str:
    last, first = _end(earlier.tokens), later.tokens[0].first
    if first == last + 1 and subject_of(later.node) and subject_of(later.node) == subject_of(earlier.node):
        return _COMMA  # It is left out in "x=2 x=-3".
    return _separator(attempt, last, first)


def _list_from(attempt: Attempt, statements: list[Statement], start: int) -> tuple[str, int]:
    """How the list that begins at a statement is joined, and where it ends. It may have only the one member."""
    head = statements[start].node
    op, end = "", start + 1
    while end < len(statements) and (separator := _between(attempt, statements[end - 1], statements[end])):
        member = statements[end].node
        if head.op == Op.RELATION:
            link = _link_of_bounds(head, member, separator) or _link_of_solutions(head, member, separator)
        else:
            link = Op.OR if start == len(statements) - 2 and _are_conjugate(attempt, head, member) else ""
        if not link or (op and link != op):
            break
        op, end = link, end + 1
    return op, end


def _link_of_solutions(head: Node, member: Node, separator: str) -> str:
    subject = subject_of(head)
    if not subject or (member.op == Op.RELATION and subject_of(member) != subject):
        return ""
    first, other = head.args[1], member.args[1] if member.op == Op.RELATION else member
    if _restates(first, other) or first.unit != other.unit:
        return ""
    if member.op != Op.RELATION and separator != Op.OR and subject not in _UNKNOWNS:  # "A is 50 and 2 spoons"
        return ""
    is_choice = separator == Op.OR and member.op == Op.RELATION
    return Op.OR if is_choice or (_is_worked_out(first) and _is_worked_out(other)) else ""


def _restates(first: Node, other: Node) -> bool:
    """Whether the second value is the first again, perhaps rounded: 10/3 and then 3.33."""
    value, later = value_of(first), value_of(other)
    if value is None or later is None:
        return first.key == other.key
    places = len(other.text.partition(".")[2])
    is_decimal = other.op == Op.NUMBER and (places > 0 or len(first.text.partition(".")[2]) > 1)
    return value == later or (is_decimal and round(value, places) == later)


def _link_of_bounds(head: Node, member: Node, separator: str) -> str:
    if member.op != Op.RELATION or not set(head.text + member.text) & set("<>≤≥≠"):
        return ""
    letters = [{side.key for side in node.args if side.op == Op.VARIABLE} for node in (head, member)]
    shared = letters[0] & letters[1]
    if len(shared) != 1:
        return ""
    if separator == Op.OR:
        return Op.OR
    if "≠" in (head.text, member.text):
        return "" if "=" in head.text + member.text else Op.AND
    letter = shared.pop()
    bounds = dict([_bound(head, letter), _bound(member, letter)])
    if set(bounds) != {"low", "high"}:  # "x > 8/2, x > 4" is two steps of working.
        return ""
    low, high = value_of(bounds["low"]), value_of(bounds["high"])
    return Op.OR if separator == _COMMA and low is not None and high is not None and low > high else Op.AND


def _bound(node: Node, letter: str) -> tuple[str, Node]:
    """Whether an inequality gives a "low" or a "high" bound of a letter, and the bound."""
    if node.text not in _INEQUALITIES:
        return "", node
    is_on_left = node.args[0].key == letter
    return "high" if is_on_left == (node.text in "<≤") else "low", node.args[1 if is_on_left else 0]


def _are_conjugate(attempt: Attempt, first: Node, second: Node) -> bool:
    """Whether two values differ only by a sign, as 2+√7 and 2-√7 do."""
    if first.key == second.key or not (_is_worked_out(first) and _is_worked_out(second)):
        return False
    unsigned = [
        [lexeme.word for lexeme in attempt.lexemes[node.first : node.last + 1] if lexeme.term not in _SIGNS]
        for node in (first, second)
    ]
    return unsigned[0] == unsigned[1]


def _is_listable(node: Node) -> bool:
    return _is_worked_out(node.args[1] if subject_of(node) else node)


def _is_worked_out(node: Node) -> bool:
    """Whether it is a value as an answer gives it, such as 3, 2+√7 or π/6, and no calculation such as 12-5."""
    if node.is_literal:
        return True
    parts = node.walk()
    if node.op == Op.RELATION or any(part.op == Op.VARIABLE and part.key not in _CONSTANTS for part in parts):
        return False
    return any(part.op in (Op.CALL, Op.VARIABLE) for part in parts)
