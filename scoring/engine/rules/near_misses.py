"""Math that is one slip away from a rule: another number, another operator, the other order."""

from collections import defaultdict
from decimal import Decimal
from typing import Final

from scoring.engine.reading.expressions import Node, Op, operand_keys
from scoring.engine.reading.numbers.numerals import NumberStyle

_ARITHMETIC: Final = (Op.SUM, Op.PRODUCT, Op.QUOTIENT, Op.POWER)


class NearMissIndex:
    def __init__(self) -> None:
        self._by_key: dict[str, list[int]] = defaultdict(list)
        self._by_part: dict[str, list[tuple[int, Node]]] = defaultdict(list)

    def add(self, rule: int, wanted: Node) -> None:
        # The very thing is a near miss too if it did not count: it lacks its unit, or is not the final answer.
        for key in [wanted.key, *_slips_of_number(wanted)]:
            self._by_key[key].append(rule)
        for key in {_unsigned(part).key for part in wanted.args}:
            self._by_part[key].append((rule, wanted))

    def find(self, nodes: list[Node]) -> list[tuple[int, Node]]:
        misses = []
        for node in nodes:
            if node.key in self._by_key:
                misses += [(rule, node) for rule in self._by_key[node.key]]
            for part in node.args:
                if (key := _unsigned(part).key) in self._by_part:
                    misses += [(rule, node) for rule, wanted in self._by_part[key] if _is_one_slip(wanted, node)]
        return misses


def _slips_of_number(wanted: Node) -> list[str]:
    """The other sign, and the decimal point one place out."""
    if wanted.op != Op.NUMBER or "(" in wanted.text or wanted.text == "0":
        return []
    digits = wanted.text.removeprefix("-")
    sign = wanted.text.removesuffix(digits)
    shifted = (NumberStyle().canonical(f"{Decimal(digits).scaleb(places):f}") for places in (-1, 1))
    return [digits if sign else "-" + digits, *(sign + other for other in shifted if "." in other + digits)]


def _unsigned(part: Node) -> Node:
    return part.args[0] if part.op == Op.SUBTRACTED else part


def _is_one_slip(wanted: Node, written: Node) -> bool:
    if wanted.key == written.key or len(wanted.args) != len(written.args):
        return False
    if not wanted.args:
        return wanted.op == written.op
    is_other_operation = wanted.op != written.op or wanted.text != written.text
    if wanted.op != written.op and not (wanted.op in _ARITHMETIC and written.op in _ARITHMETIC):
        return False
    if _parts(wanted) == _parts(written):
        return True
    if is_other_operation:
        return False
    if wanted.op in (Op.SUM, Op.PRODUCT) or wanted.text == "=":
        our_keys, their_keys = operand_keys(wanted.op, wanted.args), operand_keys(written.op, written.args)
        missing = [wanted.args[at] for at, key in enumerate(our_keys) if key not in their_keys]
        extra = [written.args[at] for at, key in enumerate(their_keys) if key not in our_keys]
        return len(missing) == len(extra) == 1 and _is_one_slip(missing[0], extra[0])
    differing = [at for at, part in enumerate(wanted.args) if part.key != written.args[at].key]
    return len(differing) == 1 and _is_one_slip(wanted.args[differing[0]], written.args[differing[0]])


def _parts(node: Node) -> list[str]:
    return sorted([_unsigned(part).key for part in node.args])
