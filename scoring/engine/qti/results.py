"""One student's QTI results."""

from typing import NamedTuple

from scoring.engine.qti.documents import Element, attribute, inside, values_in
from scoring.engine.tables.cells import number_in

_BUILT_IN = ("numAttempts", "duration", "completionStatus")
_READ_TYPES = ("", "string", "integer", "float", "identifier")


class Variable(NamedTuple):
    """What the student gave to one interaction."""

    base_type: str
    values: list[str]
    cardinality: str = ""

    @property
    def is_read(self) -> bool:
        """Pairs, points and files are no text, and nor are choices that were put in order."""
        return self.base_type in _READ_TYPES and (self.base_type, self.cardinality) != ("identifier", "ordered")


class ItemResult(NamedTuple):
    """What the student gave to one item, and its outcomes."""

    time: str
    variables: dict[str, Variable]
    score: float | None
    maximum: float | None
    template_values: dict[str, str]
    """The numbers and words that were drawn for this student, by their variables."""


class StudentResult(NamedTuple):
    """One document of results."""

    student: str
    items: dict[str, ItemResult]
    repeats: int
    """How many results gave way to another for the same item."""


def read_result(root: Element, *, is_first_taken: bool) -> StudentResult:
    """Of several results for one item, it takes the last or the first."""
    students = [attribute(context, "sourcedid") for context in inside(root, "context")]
    students += [attribute(session, "identifier") for session in inside(root, "sessionidentifier")]
    elements = inside(root, "itemresult")
    items: dict[str, ItemResult] = {}
    for element in elements:
        result = _item_result(element)
        before = items.setdefault(attribute(element, "identifier"), result)
        if (result.time < before.time) == is_first_taken:
            items[attribute(element, "identifier")] = result
    return StudentResult(next(filter(None, students), ""), items, len(elements) - len(items))


def _item_result(element: Element) -> ItemResult:
    variables = {
        name: Variable(
            attribute(variable, "basetype"),
            values_in(variable, "candidateresponse"),
            attribute(variable, "cardinality"),
        )
        for variable in inside(element, "responsevariable")
        if (name := attribute(variable, "identifier")) not in _BUILT_IN
    }
    outcomes = {
        attribute(outcome, "identifier"): number_in("".join(values_in(outcome)))
        for outcome in inside(element, "outcomevariable")
    }
    # Until a response is processed, its score is only the default.
    is_scored = attribute(element, "sessionstatus") in ("final", "")
    score = outcomes.get("SCORE") if is_scored else None
    drawn = {
        attribute(variable, "identifier"): " ".join(values_in(variable))
        for variable in inside(element, "templatevariable")
    }
    return ItemResult(attribute(element, "datestamp"), variables, score, outcomes.get("MAXSCORE"), drawn)
