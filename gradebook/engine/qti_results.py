"""Writes scores as QTI 2.1 results: a zip with one document for each student."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree

from scoring.engine.points import Score, written_score

_NAMESPACE = "http://www.imsglobal.org/xsd/imsqti_result_v2p1"
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class ItemOutcome(NamedTuple):
    """A student's response to one item, and its score."""

    item: str
    response: str
    score: Score | None
    max_score: Score


class StudentOutcome(NamedTuple):
    """All that goes into one document. With no `total`, it has no result for the test."""

    student_id: str
    items: Sequence[ItemOutcome]
    total: Score | None


def write_results(file: IO[bytes], students: Iterable[StudentOutcome], *, most: Score, at: datetime) -> None:
    """Writes the zip. Its documents are numbered, since a student's id need not be fit for a file's name."""
    stamp = at.isoformat(timespec="seconds")
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for number, student in enumerate(students, 1):
            archive.writestr(f"results/{number:06}.xml", _document(student, most, stamp))


def _document(student: StudentOutcome, most: Score, stamp: str) -> bytes:
    root = etree.Element(f"{{{_NAMESPACE}}}assessmentResult", nsmap={None: _NAMESPACE})  # type: ignore[dict-item]
    _add(root, "context", sourcedId=student.student_id)
    if student.total is not None:
        _add_scores(_add(root, "testResult", identifier="test", datestamp=stamp), student.total, most)
    for outcome in student.items:
        status = "pendingResponseProcessing" if outcome.score is None else "final"
        result = _add(root, "itemResult", identifier=outcome.item, datestamp=stamp, sessionStatus=status)
        variable = _add(result, "responseVariable", identifier="RESPONSE", cardinality="single", baseType="string")
        given = _add(variable, "candidateResponse")
        if outcome.response:
            _add(given, "value").text = _in_xml(outcome.response)
        _add_scores(result, outcome.score, outcome.max_score)
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True)


def _add_scores(result: etree._Element, score: Score | None, most: Score) -> None:
    for name, value in (("SCORE", score), ("MAXSCORE", most)):
        if value is not None:
            variable = _add(result, "outcomeVariable", identifier=name, cardinality="single", baseType="float")
            _add(variable, "value").text = written_score(value)


def _add(parent: etree._Element, name: str, **attributes: str) -> etree._Element:
    return etree.SubElement(parent, f"{{{_NAMESPACE}}}{name}", {key: _in_xml(text) for key, text in attributes.items()})


def _in_xml(text: str) -> str:
    """XML cannot hold most control characters, even as references."""
    return _NOT_XML.sub("\ufffd", text)
