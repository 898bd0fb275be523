"""Math that is one slip away from a rule: another number, another operator, the other order."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from scoring.engine.reading.expressions import Node, Op, operand_keys
from scoring.engine.reading.numbers.numerals import NumberStyle

_ARITHMETIC = (Op.SUM, Op.PRODUCT, Op.QUOTIENT, Op.POWER)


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

    def find(self, nodes: Sequence[Node]) -> Iterator[tuple[int, Node]]:
        for node in nodes:
            if node.key in self._by_key:
                yield from ((rule, node) for rule in self._by_key[node.key])
            for part in node.args:
                for rule, wanted in self._by_part.get(_unsigned(part).key, ()):
                    if _is_one_slip(wanted, node):
                        yield rule, node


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
        our_keys, their_keys = (operand_keys(node.op, node.args) for node in (wanted, written))
        missing = [part for part, key in zip(wanted.args, our_keys, strict=True) if key not in their_keys]
        extra = [part for part, key in zip(written.args, their_keys, strict=True) if key not in our_keys]
        differing = list(zip(missing, extra, strict=True)) if len(missing) == len(extra) else []
    else:
        differing = [pair for pair in zip(wanted.args, written.args, strict=True) if pair[0].key != pair[1].key]
    return len(differing) == 1 and _is_one_slip(*differing[0])


def _parts(node: Node) -> list[str]:
    return sorted([_unsigned(part).key for part in node.args])
