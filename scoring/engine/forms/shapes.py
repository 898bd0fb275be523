"""Lowest terms, mixed numbers, and factored and expanded forms."""

import math
from collections.abc import Callable

from scoring.engine.reading.arithmetic import literal_value
from scoring.engine.reading.expressions import Node, Op
from scoring.engine.rule_kinds import Form

_STATEMENTS = (Op.RELATION, Op.AND, Op.OR, Op.TUPLE, Op.SET)
_SIGNS = (Op.NEGATION, Op.SUBTRACTED)


def fault_of_shape(form: Form, node: Node) -> str:
    """What keeps some math from being in a form, to follow "but". Empty if it is in that form."""
    if node.op in _STATEMENTS:
        sides = [side for side in node.args if side.op != Op.VARIABLE]
        return next(filter(None, (fault_of_shape(form, side) for side in sides)), "")
    return next((fault for holds, fault in _DEMANDS[form] if not holds(_unsigned(node))), "")


def _unsigned(node: Node) -> Node:
    return _unsigned(node.args[0]) if node.op in _SIGNS else node


def _whole_number(node: Node) -> int | None:
    value = literal_value(node) if node.op == Op.NUMBER and node.unit != "%" else None
    return abs(int(value)) if value is not None and value.denominator == 1 else None


def _is_in_lowest_terms(node: Node) -> bool:
    if node.op == Op.MIXED:
        return _is_mixed_number(node) and _is_in_lowest_terms(node.args[1])
    if _is_arithmetic(node) or node.op == Op.RATIO:
        terms = [_whole_number(term) for term in (node.args if node.op in (Op.QUOTIENT, Op.RATIO) else [node])]
        numbers = [term for term in terms if term is not None]
        is_over_one = node.op == Op.QUOTIENT and numbers[1:] == [1]
        return len(numbers) == len(terms) and (len(numbers) == 1 or math.gcd(*numbers) == 1) and not is_over_one
    from scoring.engine.forms.polynomials import have_common_factor  # Here, since SymPy is slow to load.

    return not any(part.op == Op.QUOTIENT and have_common_factor(*part.args) for part in node.walk())


def _is_arithmetic(node: Node) -> bool:
    return all(part.op not in (Op.VARIABLE, Op.CALL) for part in node.walk())


def _is_mixed_number(node: Node) -> bool:
    """A whole number passes, and so does a proper fraction, since neither can be written as a mixed number."""
    fraction = node.args[1] if node.op == Op.MIXED else node
    if fraction.op != Op.QUOTIENT:
        return _whole_number(node) is not None
    top, bottom = map(_whole_number, fraction.args)
    return top is not None and bottom is not None and 0 < top < bottom


def _is_factored(node: Node) -> bool:
    from scoring.engine.forms.polynomials import are_irreducible  # Here, since SymPy is slow to load.

    return are_irreducible(_factors(node), node)


def _factors(node: Node) -> list[Node]:
    """The sums that are multiplied or divided."""
    if node.op in (Op.PRODUCT, Op.QUOTIENT, *_SIGNS):
        return [factor for part in node.args for factor in _factors(part)]
    return _factors(node.args[0]) if node.op == Op.POWER else [node] if node.op == Op.SUM else []


def _terms(node: Node) -> list[Node]:
    return [_unsigned(term) for term in (node.args if node.op == Op.SUM else [node])]


def _is_multiplied_out(node: Node) -> bool:
    """A sum in a denominator, a root or an exponent cannot be."""
    return not any(_has_brackets(term) for term in _terms(node))


def _has_brackets(term: Node) -> bool:
    if term.op in (Op.QUOTIENT, Op.POWER):
        return _has_brackets(term.args[0]) or (term.op == Op.POWER and term.args[0].op == Op.PRODUCT)
    return term.op == Op.SUM or (term.op in (Op.PRODUCT, *_SIGNS) and any(map(_has_brackets, term.args)))


def _is_collected(node: Node) -> bool:
    """Whether each term is one number times powers of different letters, and no two terms are alike."""
    kinds = []
    for term in _terms(node):
        top = _unsigned(term.args[0]) if term.op == Op.QUOTIENT and _is_arithmetic(term.args[1]) else term
        factors = [_unsigned(factor) for factor in (top.args if top.op == Op.PRODUCT else [top])]
        letters = [factor for factor in factors if not _is_arithmetic(factor)]
        numbers = [factor for factor in factors if _is_arithmetic(factor)]
        bases = {(factor.args[0] if factor.op == Op.POWER else factor).key for factor in letters}
        if len(bases) < len(letters) or len(numbers) > 1 or not all(number.is_literal for number in numbers):
            return False
        kinds.append(frozenset(factor.key for factor in letters))
    return len(set(kinds)) == len(kinds)


_Demand = tuple[Callable[[Node], bool], str]
_LOWEST: _Demand = (_is_in_lowest_terms, "is not a fraction or ratio in lowest terms")
_MIXED: _Demand = (_is_mixed_number, "is not a mixed number")
_DEMANDS: dict[Form, tuple[_Demand, ...]] = {
    "lowest_terms": (_LOWEST,),
    "mixed_number": (_MIXED,),
    "simplest_mixed_number": (_MIXED, (_is_in_lowest_terms, "its fraction is not in lowest terms")),
    "factored": ((_is_factored, "is not fully factored"),),
    "expanded": (
        (_is_multiplied_out, "is not expanded"),
        (_is_collected, "its terms are not collected and simplified"),
    ),
}
