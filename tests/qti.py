"""Makes QTI packages and results for the tests."""

import re

from tests.tables import zipped

_SPACE = "http://www.imsglobal.org/xsd/imsqti"
_ITEMS = {
    "sum": """<responseDeclaration identifier="RESPONSE" cardinality="single" baseType="string">
        <correctResponse><value>3/4</value></correctResponse>
        <mapping><mapEntry mapKey="0.75" mappedValue="2"/><mapEntry mapKey="0.7" mappedValue="1"/></mapping>
        </responseDeclaration>
        <itemBody><rubricBlock view="scorer"><p>Accept any equal number.</p></rubricBlock>
        <p>What is 1/2 +
        1/2<sup>2</sup>? <textEntryInteraction responseIdentifier="RESPONSE"/></p></itemBody>""",
    "pick": """<itemBody><choiceInteraction responseIdentifier="RESPONSE"/></itemBody>""",
    "essay": """<outcomeDeclaration identifier="SCORE" normalMaximum="3.0"/><itemBody><p>Ann has 4.</p>
        <extendedTextInteraction responseIdentifier="RESPONSE"><prompt>Why?</prompt></extendedTextInteraction>
        </itemBody>""",
    "primes": """<responseDeclaration identifier="RESPONSE" cardinality="multiple" baseType="identifier">
        <correctResponse><value>A</value><value>C</value></correctResponse></responseDeclaration>
        <itemBody><hottextInteraction responseIdentifier="RESPONSE"><prompt>Select the primes.</prompt>
        <p>Of <hottext identifier="A"> 2</hottext>, <hottext identifier="B">9</hottext> and
        <hottext identifier="C"><b>11</b></hottext>.</p></hottextInteraction></itemBody>""",
}


def item(identifier, body, version="2p1"):
    xml = f'<assessmentItem xmlns="{_SPACE}_v{version}" identifier="{identifier}">{body}</assessmentItem>'
    if version != "3p0":
        return xml
    xml = re.sub(r"(</?)(?!(?:p|b|sup)\b)(?=\w)", r"\1qti-", xml.replace("imsqti_", "imsqtiasi_"))
    return re.sub(r"(?<=[a-z])[A-Z]", lambda capital: "-" + capital[0].lower(), xml)


def package(version="2p1", **more):
    resources = "".join(f'<resource identifier="r-{name}" href="items/{name}.xml"/>' for name in _ITEMS)
    parts = {f"items/{name}.xml": item(name, body, version) for name, body in _ITEMS.items()}
    manifest = f"<manifest><resources>{resources}</resources></manifest>"
    return zipped({"imsmanifest.xml": manifest, **parts, **{f"{name}.xml": xml for name, xml in more.items()}})


def result(student, day=1, status="final", **answers):
    """Each answer is its values and its score."""
    items = "".join(
        f'<itemResult identifier="{name}" datestamp="2026-03-0{day}T09:00:00" sessionStatus="{status}">'
        '<responseVariable identifier="duration"><candidateResponse><value>4</value></candidateResponse>'
        "</responseVariable>"
        f'<responseVariable identifier="RESPONSE" baseType="{"identifier" if name == "primes" else "string"}">'
        "<correctResponse><value>right</value></correctResponse>"
        f"<candidateResponse>{''.join(f'<value>{value}</value>' for value in values)}</candidateResponse>"
        f'</responseVariable><outcomeVariable identifier="SCORE"><value>{score}</value></outcomeVariable></itemResult>'
        for name, (values, score) in answers.items()
    )
    context = f'<context sourcedId="{student}"/>'
    return f'<assessmentResult xmlns="{_SPACE}_result_v2p1">{context}{items}</assessmentResult>'
