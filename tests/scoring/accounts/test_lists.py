"""Lists of people, as they are pasted and saved."""

from io import BytesIO

import pytest

from scoring.accounts.lists import MOST_PEOPLE, read_people, role_named
from scoring.engine.errors import InputError
from scoring.engine.tables.writing import Format, table_chunks

BOTH = [("ann@x.org", ""), ("bob@x.org", "")]
NO_ADDRESS = "It has no email address. If it is a username, write a role after it."
WITH_ROLES = [("ann@x.org", "author"), ("bob@x.org", "developer")]


def read(content):
    people = read_people(BytesIO(content if isinstance(content, bytes) else content.encode()))
    return [
        (person.problem or person.username or person.email, role_named(person.role) or person.role) for person in people
    ]


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("Ann Lee <ann@x.org>; Bob Ray <bob@x.org>;", BOTH),
        ('"Lee, Ann" <ann@x.org>, "Ray; Bob" <bob@x.org>', BOTH),
        ("Lee, Ann <ann@x.org>; Ray, Bob <bob@x.org>", BOTH),
        ("'ann@x.org' <ann@x.org>; bob@x.org <mailto:bob@x.org>", BOTH),
        ("To: Ann Slater <ann@x.org>,\n Bob <bob@x.org>", BOTH),
        ("ann@x.org bob@x.org", BOTH),
        ("ann@x.org and bob@x.org.", BOTH),
        ("\n- ann@x.org\u200b\r\n\r\n2. mailto:bob@x.org\xa0\r\n", BOTH),
        ("Email\nann@x.org\n\nbob@x.org", BOTH),
        ("Ann\tLee\tann@x.org\tAuthor\nBob\tRay\tbob@x.org\tItem developer", WITH_ROLES),
        ("ann@x.org, author\nbob@x.org item developer", WITH_ROLES),
        ("ann@x.org;author;bob@x.org;developer", WITH_ROLES),
        ("Ann <ann@x.org> (author), Bob <bob@x.org> (developer)", WITH_ROLES),
        ("Our team\n\nRole;Name;E-mail\nauthor;Ann;ann@x.org\ndeveloper;Bob;Bob <bob@x.org>", WITH_ROLES),
        ('{"email": "ann@x.org", "role": "author"}\n{"email": "bob@x.org", "role": "developer"}', WITH_ROLES),
        ("ann@x.org\nBob,bob@x.org", BOTH),
        ("ann, bob author\ncy\towner", [("ann", ""), ("bob", "author"), ("cy", "owner")]),
        ("ann@x.org; cy; bob@x.org", [BOTH[0], ("cy", ""), BOTH[1]]),
        ("cy; Ann Lee <ann@x.org>", [("cy", ""), BOTH[0]]),
        ("Ann,ann@x.org,teacher\nbob, autor", [("ann@x.org", "teacher"), ("bob", "autor")]),
        ("Authors:\n\nann@x.org\nItem developers:\nbob@x.org", WITH_ROLES),
        ("Owners:\ncy\n\nann@x.org；bob@x.org", [("cy", "owner"), *BOTH]),
        ("Owners:\ncy\nMarkers\nann@x.org", [("cy", "owner"), (NO_ADDRESS, ""), BOTH[0]]),
        ("author: ann@x.org\nbob@x.org", [WITH_ROLES[0], BOTH[1]]),
        ("Raters: ann@x.org, bob@x.org", [("ann@x.org", "rater"), ("bob@x.org", "rater")]),
        ("Name,Email,Access\nAnn,ann@x.org,author\nBob,bob@x.org,developer", WITH_ROLES),
        ("name,work email\nAnn,ann@x.org\nThanks", [(NO_ADDRESS, ""), (NO_ADDRESS, ""), BOTH[0], (NO_ADDRESS, "")]),
        ("Ann\tann@x.org\tann@home.org", [("It has more than one address for one person. Keep one.", "")]),
        ("Ann Porter <ann@x.org>\nRaster <bob@x.org>", BOTH),
    ],
)
def test_a_list_is_read_as_it_was_meant(text, people):
    assert read(text) == people


@pytest.mark.parametrize("top", [[["email", "role"]], [["", ""]], []])
def test_a_workbook_needs_no_header(top):
    rows = [*top, ["cy@x.org", ""], ["ann@x.org", "author"], ["bob@x.org", "developer"]]
    assert read(b"".join(table_chunks(rows, Format.XLSX))) == [("cy@x.org", ""), *WITH_ROLES]


@pytest.mark.parametrize(
    ("text", "reason"),
    [("", "empty"), ("email\n", "names nobody"), ("%PDF-1", "PDF"), ("a@x.org\n" * (MOST_PEOPLE + 1), "at most")],
    ids=range(4),
)
def test_a_list_of_no_use_is_refused(text, reason):
    with pytest.raises(InputError, match=reason):
        read(text)
