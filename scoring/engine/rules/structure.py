"""Math rules: found by structure, in any order that commutativity allows, and never evaluated."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from scoring.engine.reading.expressions import Node, Op, operand_keys
from scoring.engine.reading.numbers.units import same_unit
from scoring.engine.rules.formulas import Formula
from scoring.engine.rules.steps import steps_of, written_steps

Hit = tuple[int, int, int]
"""A rule's number, and the first and last lexeme of its match."""


class _Wanted:
    def __init__(self, rule: int, node: Node) -> None:
        self.rule = rule
        self.units = [part for part in node.walk() if part.unit]
        """The rule's numbers that name a unit. A bare number matches with any."""

    def has_units(self, parts: Sequence[Node]) -> bool:
        if not self.units:
            return True
        written = [node for part in parts for node in part.walk()]
        return all(any(n.key == own.key and same_unit(n.unit, own.unit) for n in written) for own in self.units)


class StructureIndex:
    def __init__(self) -> None:
        self._by_key: dict[str, list[_Wanted]] = defaultdict(list)
        self._by_operand: dict[tuple[str, str], list[tuple[_Wanted, Counter[str]]]] = defaultdict(list)
        self._chains: list[tuple[_Wanted, set[str]]] = []
        self._has_relations = False

    def add(self, rule: int, formula: Formula) -> None:
        for node in formula.readings:
            wanted = _Wanted(rule, node)
            self._has_relations |= node.op == Op.RELATION
            if node.op == Op.RELATION and len(node.args) > 2:
                self._chains.append((wanted, {step.key for step in written_steps(node)}))
                continue
            self._by_key[node.key].append(wanted)
            if node.op in (Op.SUM, Op.PRODUCT):
                keys = operand_keys(node.op, node.args)
                self._by_operand[node.op, keys[0]].append((wanted, Counter(keys)))

    def find(self, nodes: list[Node]) -> list[Hit]:
        hits = []
        by_key = self._by_key
        for node in nodes:
            if node.key in by_key:
                first, last = node.place
                for wanted in by_key[node.key]:
                    if wanted.has_units([node]):
                        hits.append((wanted.rule, first, last))
            if not node.args:
                continue
            if node.op == Op.RELATION:
                if self._has_relations and (len(node.args) > 2 or node.args[1].args):
                    hits += self._in_chain(node)
            elif node.op == Op.AND:
                hits += self._whole_chains(node, {member.key for member in node.args})
            elif len(node.args) > 2 and node.op in (Op.SUM, Op.PRODUCT):
                hits += self._among_operands(node)
        return hits

    def _in_chain(self, chain: Node) -> Iterator[Hit]:
        keys = set()
        for step in steps_of(chain):
            keys.add(step.key)
            for wanted in self._by_key.get(step.key, ()):
                if wanted.has_units([step.left, step.right]):
                    yield wanted.rule, step.left.first, step.right.last
        yield from self._whole_chains(chain, keys)

    def _whole_chains(self, chain: Node, keys: set[str]) -> Iterator[Hit]:
        """The chains whose every step is among the keys."""
        for wanted, steps in self._chains:
            if steps <= keys and wanted.has_units([chain]):
                yield wanted.rule, chain.first, chain.last

    def _among_operands(self, node: Node) -> Iterator[Hit]:
        """2*16 is in 2*16*3."""
        operands: dict[str, list[Node]] = defaultdict(list)
        for key, part in zip(operand_keys(node.op, node.args), node.args, strict=True):
            operands[key].append(part)
        for key in operands:
            for wanted, counts in self._by_operand.get((node.op, key), ()):
                if all(len(operands.get(own, ())) >= count for own, count in counts.items()):
                    parts = [part for own, count in counts.items() for part in operands[own][:count]]
                    if wanted.has_units(parts):
                        yield wanted.rule, min(part.first for part in parts), max(part.last for part in parts)
