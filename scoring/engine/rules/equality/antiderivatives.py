"""The equality of answers that have a constant of integration."""

from typing import Final

from scoring.engine.reading.expressions import Node, Op, commutative
from scoring.engine.rules.equality.algebra import Equality
from scoring.engine.rules.equality.sampling import WITH_E, has_values

_STUDENTS_CONSTANTS: Final = ("c", "k", "a", "b", "d")
_USUAL_VARIABLES: Final = ({"x"}, {"t"}, {"θ"})


def has_constant_of_integration(node: Node) -> bool:
    """Whether a rule ends in + C. The c of mx + c and the C of A + B + C are ordinary variables."""
    expression = node.args[1] if node.op == Op.RELATION and node.text == "=" else node
    if expression.op != Op.SUM or expression.args[-1].text not in ("C", "K", "c"):
        return False
    rest = commutative(Op.SUM, list(expression.args[:-1]))
    variables = WITH_E.variables(rest)
    if expression.args[-1].key in variables:
        return False
    if expression.args[-1].text == "c":
        return variables in _USUAL_VARIABLES
    return bool(variables) and not any(part.op == Op.VARIABLE and part.text.isupper() for part in rest.walk())


class SameAntiderivative(Equality):
    """It equals whatever differs from it by a constant, and has a constant of its own under any usual letter."""

    def __init__(self, node: Node) -> None:
        self._subject = node.args[0].key if node.op == Op.RELATION else ""
        expression = node.args[1] if self._subject else node
        function = commutative(Op.SUM, list(expression.args[:-1]))
        self._variables = WITH_E.variables(function)
        self._values = WITH_E.values(function)

    def equals(self, theirs: Node) -> bool:
        if self._subject:
            if theirs.op != Op.RELATION or theirs.text != "=" or theirs.args[0].key != self._subject:
                return False
            theirs = theirs.args[1]
        terms = [term for term in theirs.args if not self._is_constant(term)] if theirs.op == Op.SUM else []
        if not terms or len(terms) == len(theirs.args):
            return False
        function = commutative(Op.SUM, terms)
        if WITH_E.variables(function) != self._variables or WITH_E.loses_domain(self._values, function):
            return False
        values = WITH_E.values(function)
        pairs = [(a, b) for a, b in zip(self._values, values, strict=True) if a is not None and b is not None]
        if not has_values([ours for ours, _ in pairs]):
            return False
        # The gap is measured where the values are smallest, since rounding hides it among large ones.
        our_least, their_least = min(pairs, key=lambda pair: abs(pair[0]))
        gap = their_least - our_least
        return all(abs(b - a - gap) <= 1e-9 * max(abs(a), abs(b), abs(gap)) for a, b in pairs)

    def _is_constant(self, term: Node) -> bool:
        term = term.args[0] if term.op == Op.SUBTRACTED else term
        letter = term.args[0] if term.text == "_" else term
        return letter.op == Op.VARIABLE and letter.key in _STUDENTS_CONSTANTS and term.key not in self._variables
