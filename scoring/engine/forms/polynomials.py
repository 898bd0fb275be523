"""Factors polynomials with SymPy. They are built from trees, so no text is evaluated, and their size is bounded."""

import math
from collections.abc import Sequence
from typing import Any

from sympy.polys.domains import QQ
from sympy.polys.rings import ring

from scoring.engine.reading.arithmetic import literal_value
from scoring.engine.reading.expressions import Node, Op

_MOST_UNKNOWNS = 6
_HIGHEST_DEGREE = 16
_MOST_TERMS = 200
_RING, *_UNKNOWNS = ring([f"x{number}" for number in range(_MOST_UNKNOWNS)], QQ)


class _TooLargeError(Exception):
    """No answer at school is, unless it has been padded out."""


def are_irreducible(factors: Sequence[Node], product: Node) -> bool:
    """Whether no factor of a product can be factored further. A common whole number counts, as the 2 of 2x + 6 does."""
    unknowns: dict[str, Any] = {}
    try:
        polynomials = [_polynomial(factor, unknowns) for factor in factors]
        is_whole = _has_whole_coefficients(_polynomial(product, unknowns))
    except _TooLargeError:
        return False
    for factor, polynomial in zip(factors, polynomials, strict=True):
        if [power for _, power in polynomial.factor_list()[1]] != [1] or len(polynomial) < len(factor.args):
            return False
        if _common_number(polynomial) > 1 or (is_whole and not _has_whole_coefficients(polynomial)):
            return False
    return True


def have_common_factor(top: Node, bottom: Node) -> bool:
    """Whether a quotient can be cancelled."""
    unknowns: dict[str, Any] = {}
    try:
        upper, lower = _polynomial(top, unknowns), _polynomial(bottom, unknowns)
    except _TooLargeError:
        return True
    return not upper.gcd(lower).is_ground or math.gcd(_common_number(upper), _common_number(lower)) > 1


def _has_whole_coefficients(polynomial: Any) -> bool:
    return all(coefficient.denominator == 1 for coefficient in polynomial.coeffs())


def _common_number(polynomial: Any) -> int:
    numbers = [int(coefficient.numerator) for coefficient in polynomial.coeffs()]
    return math.gcd(*numbers) if _has_whole_coefficients(polynomial) else 1


def _polynomial(node: Node, unknowns: dict[str, Any]) -> Any:
    """What is no polynomial, such as sin x or √2, is taken for an unknown of its own."""
    value = literal_value(node) if node.is_literal else None
    if value is not None:
        return _RING(QQ(value.numerator, value.denominator))
    if node.op == Op.SUM:
        return sum((_polynomial(term, unknowns) for term in node.args), _RING.zero)
    if node.op in (Op.SUBTRACTED, Op.NEGATION):
        return -_polynomial(node.args[0], unknowns)
    if node.op == Op.PRODUCT:
        return _product([_polynomial(factor, unknowns) for factor in node.args])
    second = literal_value(node.args[1]) if len(node.args) == 2 and node.args[1].is_literal else None
    if node.op == Op.QUOTIENT and second:
        return _polynomial(node.args[0], unknowns) * QQ(second.denominator, second.numerator)
    if node.op == Op.POWER and second and second.denominator == 1 and 0 < second <= _HIGHEST_DEGREE:
        return _product([_polynomial(node.args[0], unknowns)] * int(second))
    if node.key not in unknowns and len(unknowns) == _MOST_UNKNOWNS:
        raise _TooLargeError
    return unknowns.setdefault(node.key, _UNKNOWNS[len(unknowns) % _MOST_UNKNOWNS])


def _product(factors: Sequence[Any]) -> Any:
    product = _RING.one
    for factor in factors:
        product *= factor
        is_huge = any(abs(number.numerator) + number.denominator > 10**30 for number in product.coeffs())
        if is_huge or len(product) > _MOST_TERMS or max(map(sum, product.monoms()), default=0) > _HIGHEST_DEGREE:
            raise _TooLargeError
    return product
