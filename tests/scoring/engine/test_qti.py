import io

import pytest

from scoring.engine.errors import InputError
from scoring.engine.qti import documents
from scoring.engine.tables.reading import Source
from scoring.engine.tables.responses import ResponseTable
from tests import qti
from tests.tables import zipped


def source_of(content, **options):
    return Source(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)


def read(content, **options):
    return [(row.student_id, row.item, row.response, row.score) for row in ResponseTable(source_of(content, **options))]


@pytest.mark.parametrize("version", ["2p1", "2p2", "3p0"])
def test_a_package_gives_its_items_in_order(version):
    found = source_of(qti.package(version)).reshaped
    assert [(item.key, item.prompt, item.max_score, item.model_answers) for item in found.items.values()] == [
        ("sum", "<p>What is 1/2 + 1/2<sup>2</sup>?</p>", 2, ["3/4", "0.75"]),
        ("essay", "Ann has 4.\nWhy?", 3, []),
        ("primes", "Select the primes.", None, ["2 | 11"]),
    ]
    assert found.items["sum"].guide == "Accept any equal number."
    assert found.items["primes"].stimulus == "Of 2, 9 and 11."
    assert found.notes == ['These interactions are left out: "pick: choice".']


def test_a_test_gives_its_items_their_order_and_their_identifiers():
    references = '<assessmentItemRef identifier="one" href="items/primes.xml"/>'
    found = source_of(qti.package(test=f"<assessmentTest>{references}</assessmentTest>")).reshaped
    assert list(found.items) == ["one", "sum", "essay"]


def test_each_gap_of_an_item_is_an_item():
    gaps = [f'<textEntryInteraction responseIdentifier="{name}"/>' for name in "AB"]
    found = source_of(qti.item("q", f"<itemBody><p>{gaps[0]} and {gaps[1]} make 5.</p></itemBody>")).reshaped
    prompts = {key: item.prompt for key, item in found.items.items()}
    assert prompts == {"q-A": "____ and … make 5.", "q-B": "… and ____ make 5."}


def test_one_file_of_results_gives_responses():
    content = qti.result("s1", sum=(["x &lt; 1"], 1.0), primes=(["A", "C"], 1), essay=([], 0))
    assert read(content) == [("s1", "sum", "x < 1", 1), ("s1", "essay", "", 0)]


def test_a_response_that_waits_to_be_scored_has_no_score():
    assert read(qti.result("s1", status="pendingResponseProcessing", essay=(["so"], 0))) == [
        ("s1", "essay", "so", None)
    ]


@pytest.mark.parametrize(("attempts", "expected"), [("", ["new"]), ("first", ["old"]), ("all", ["new", "old"])])
def test_attempts_in_a_zip_go_by_their_dates(attempts, expected):
    parts = {"a.xml": qti.result("s1", day=2, sum=(["new"], 1)), "b.xml": qti.result("s1", sum=(["old"], 0))}
    assert [row[2] for row in read(zipped(parts), attempts=attempts)] == expected


def test_results_beside_their_items_give_highlights():
    [row] = ResponseTable(source_of(qti.package(s1=qti.result("s1", primes=(["C", "A"], 1), pick=(["X"], 1)))))
    assert (row.response, row.spans) == ("2 | 11", ((3, 4), (12, 14)))


REFUSED = {
    "QTI 1.2": "<questestinterop>\n<item/>\n</questestinterop>",
    "no items or results": "<assessmentResult xmlns='urn:other'/>",
    "cannot be read as the XML": qti.result("s1")[:-3],
    "has a DOCTYPE": '<!DOCTYPE a [<!ENTITY e "48">]>' + qti.result("s1", sum=(["&e;"], 1)),
    "over 10 MB": zipped({"a.xml": " " * 10_000_001}),
    "name no student": qti.result("", sum=(["1"], 1)),
    "QTI items, and no results": qti.package(),
    "no text entry, extended text or hottext": qti.item("q", "<itemBody><orderInteraction/></itemBody>"),
}


@pytest.mark.parametrize("message", REFUSED)
def test_other_xml_is_refused(message):
    with pytest.raises(InputError, match=message):
        read(REFUSED[message])


def test_a_zip_past_the_limits_is_refused_before_it_is_read(monkeypatch):
    content = zipped({f"{number}.xml": "no XML" for number in range(3)})
    with pytest.raises(InputError, match="unpack to more than 10 bytes"):
        read(content, most_bytes=10)
    monkeypatch.setattr(documents, "MAX_DOCUMENTS", 2)
    with pytest.raises(InputError, match="more than 2 XML files"):
        read(content)
