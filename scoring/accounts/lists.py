"""Reads a list of people, from a table with a header or from lines as people paste them."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from difflib import get_close_matches
from itertools import groupby, islice, pairwise
from typing import IO, NamedTuple

from scoring.engine.errors import InputError
from scoring.engine.tables.cells import column_key
from scoring.engine.tables.decoding import lines_of
from scoring.engine.tables.headers import ROWS_ABOVE_HEADER, Sought
from scoring.engine.tables.json_lines import is_json
from scoring.engine.tables.names import places_of, role_of
from scoring.engine.tables.problems import Problems
from scoring.engine.tables.reading import Source, Table
from scoring.engine.text import shortened
from scoring.models import Role

MOST_PEOPLE = 1000
MOST_BYTES = 2_000_000
_MOST_UNPACKED_BYTES = 50_000_000
_LONGEST_WORD = 400
_ROLES = {column_key(name): role.value for role in Role for name in (role.value, role.label, f"{role.label}s")}
_ROLE_COLUMNS = ("role", "roles", "rôle", "rolle", "rol")
_PIECE = re.compile(r'(?:"[^"]*"|[^,;|\t])+')
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")
_ADDRESS = re.compile(r'[<(\[]?(?:mailto:)?([^\s<>()\[\]":]*@[^\s<>()\[\]"]*)[>)\]]?', re.IGNORECASE)
_LAST_WORD = re.compile(r"(?<![^\s>(])(item developer|\w+)\)?$", re.IGNORECASE)
_HEADING = re.compile(r"([\w ]+):(.*)")
_WIDE_MARKS = str.maketrans("，、；：＠", ",,;:@")
_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2060\ufeff]")


class Person(NamedTuple):
    """As the list gives them. Nothing has been checked against the accounts."""

    line: int
    name: str = ""
    email: str = ""
    username: str = ""
    role: str = ""
    """As it was written. See `role_named`."""
    problem: str = ""


def role_named(written: str) -> str:
    """Gives the role's value, or nothing if it is no role."""
    return _ROLES.get(column_key(written), "")


def read_people(stream: IO[bytes], encoding: str | None = None) -> list[Person]:
    """Raises `InputError` if the whole list is of no use. A bad line is a person with a `problem`."""
    people = list(islice(_people(stream, encoding), MOST_PEOPLE + 1))
    if not people:
        raise InputError("The list names nobody.")
    if len(people) > MOST_PEOPLE:
        raise InputError(f"A list can have at most {MOST_PEOPLE:,} people. Split it.")
    return people


def _people(stream: IO[bytes], encoding: str | None) -> Iterator[Person]:
    source = Source(stream, encoding=encoding, most_bytes=_MOST_UNPACKED_BYTES)
    if _has_header(source):
        yield from _from_table(Table(source, "email", stand_in="username", hints=_ROLE_COLUMNS, is_key_needed=False))
        return
    is_text = source.encoding and not is_json(lines_of(stream, source.encoding))
    if not (is_text or source.sheets):
        raise InputError('The file has no column called "email" or "username".')
    lines = enumerate(lines_of(stream, source.encoding), 1) if is_text else _sheet_lines(stream, source.sheet)
    people = list(islice(_from_lines(lines), MOST_PEOPLE + 1))
    has_addresses = any(person.email for person in people)
    yield from map(_among_addresses, people) if has_addresses else people


def _from_lines(lines: Iterable[tuple[int, str]]) -> Iterator[Person]:
    """A heading such as "Authors:" gives its role to those on its line or, if it stands alone, to those under it."""
    role_above, is_under_way = "", False
    for number, written in lines:
        line = _cleaned(written)
        heading = _HEADING.fullmatch(line)
        role_before = heading[1] if heading and role_named(heading[1]) else ""
        if line.endswith(":") and "@" not in line:
            role_above, is_under_way = role_before, False
            if not role_above:
                yield Person(number, shortened(line), problem="It is a heading, and names no role.")
            continue
        people = list(_from_line(number, heading[2] if heading and role_before else line))
        # A gap or other words may begin another group, which must not get this one's role.
        if (is_under_way and not line) or any(map(_is_stray_word, people)):
            role_above = ""
        is_under_way = is_under_way or bool(people)
        yield from (person._replace(role=person.role or role_before or role_above) for person in people)


def _is_stray_word(person: Person) -> bool:
    """Whether it may be a greeting, a person's name or a column's name, where it was read as a username."""
    word = person.username
    return bool(word) and not person.role and (word != word.lower() or " " in word or bool(role_of(word)))


def _among_addresses(person: Person) -> Person:
    if not _is_stray_word(person):
        return person
    return person._replace(problem="It has no email address. If it is a username, write a role after it.")


def _has_header(source: Source) -> bool:
    try:
        cells = next(source.records(Sought(["email", "username"], _ROLE_COLUMNS), Problems()))[1]
    except InputError as error:
        if isinstance(error.__cause__, csv.Error):  # '"Lee, Ann" <ann@x.org>' is a good line, but no row of a table.
            return False
        raise
    has_address = any("@" in cell for cell in cells)
    return not has_address and bool(places_of("email", cells) or places_of("username", cells))


def _sheet_lines(stream: IO[bytes], sheet: str | None) -> Iterator[tuple[int, str]]:
    """All the rows of a sheet that has no header, as if they had been copied from it."""
    for first_row in range(1, ROWS_ABOVE_HEADER + 1):
        source = Source(stream, sheet=sheet, header_row=first_row, most_bytes=_MOST_UNPACKED_BYTES)
        with suppress(InputError):  # That row is empty.
            return ((number, "\t".join(cells)) for number, cells in source.records(Sought([]), Problems()))
    raise InputError("The file is empty.")


def _cleaned(text: str) -> str:
    return _INVISIBLE.sub("", text).replace("\0", "\ufffd").translate(_WIDE_MARKS).strip()


def _from_table(table: Table) -> Iterator[Person]:
    kinds = ("email", "username", "name", "first_name", "last_name")
    places = {kind: next(iter(places_of(kind, table.header)), None) for kind in kinds}
    rows = list(islice(((number, cells) for number, cells in table if "".join(cells).strip()), MOST_PEOPLE + 1))
    others = (place for place in range(len(table.header)) if place not in places.values())
    with_roles = [place for place in others if _holds_roles(cells[place] for _, cells in rows)]
    places["role"] = next(
        (place for place in [*map(table.find, _ROLE_COLUMNS), *with_roles] if place is not None), None
    )
    for number, cells in rows:
        cell = {kind: "" if place is None else _cleaned(cells[place]) for kind, place in places.items()}
        name = cell["name"] or f"{cell['first_name']} {cell['last_name']}".strip()
        addresses = _ADDRESS.findall(cell["email"][:_LONGEST_WORD])
        email = addresses[0] if len(addresses) == 1 else cell["email"]
        yield Person(number, name, email, cell["username"], cell["role"])


def _holds_roles(column: Iterable[str]) -> bool:
    """Finds a column of roles that has another name, such as "Access"."""
    filled = [cell for cell in map(_cleaned, column) if cell]
    return 2 * sum(bool(role_named(cell)) for cell in filled) > len(filled)


def _from_line(number: int, line: str) -> Iterator[Person]:
    if any(len(word) > _LONGEST_WORD for word in re.split(r"[\s,;|]", line)):
        yield Person(number, shortened(line), problem="It is too long for a name or an address.")
    elif _is_row_with_two_addresses(line):
        yield Person(number, shortened(line), problem="It has more than one address for one person. Keep one.")
    elif "<" in line or line.count("@") > 1:
        # In "Lee, Ann <ann@x.org>; bob", semicolons part people. In "Ann Lee;ann@x.org", they part cells.
        for group in _between_semicolons(line):
            yield from _from_group(number, group)
    else:
        yield from _from_group(number, line)


def _is_row_with_two_addresses(line: str) -> bool:
    """Whether a spreadsheet's row has a name, and then two addresses side by side, such as for work and home."""
    cells = [cell for cell, _ in groupby(filter(None, line.split("\t")))]
    has_name = bool(cells) and "@" not in cells[0] and not role_named(cells[0])
    return has_name and any("@" in first and "@" in second for first, second in pairwise(cells))


def _between_semicolons(line: str) -> list[str]:
    """A role that stands alone belongs to the person before it."""
    groups: list[str] = []
    for group in re.findall(r'(?:"[^"]*"|[^;])+', line):
        if groups and _is_meant_as_role(group):
            groups[-1] += f",{group}"
        else:
            groups.append(group.strip())
    return groups


def _from_group(number: int, text: str) -> Iterator[Person]:
    parts = (part for piece in _PIECE.findall(_BULLET.sub("", text)) for part in _parts_of(piece) if part)
    pieces = [piece for piece, _ in groupby(parts)]  # Mail programs write an address twice, as its own name.
    addresses = sum("@" in piece for piece in pieces)
    if addresses > 1:
        yield from _with_addresses(number, pieces)
    elif addresses:
        yield _with_one_address(number, pieces)
    else:
        yield from _with_usernames(number, pieces, is_one_person="\t" in text)


def _parts_of(piece: str) -> list[str]:
    """Splits "Ann Lee <ann@x.org> (author)" into the name, the address and the role."""
    parts = []
    for part in _ADDRESS.split(piece):
        text = part.strip().strip("\"':").strip()
        last = _LAST_WORD.search(text) if "@" not in text else None
        if last and role_named(last[1]):
            parts += [text[: last.start()].strip(" (-–"), last[1]]
        else:
            parts.append(text.rstrip(".") if "@" in text else text.strip("()-– "))
    return parts


def _is_meant_as_role(piece: str) -> bool:
    return bool(get_close_matches(column_key(piece), _ROLES, cutoff=0.85))


def _with_one_address(number: int, pieces: list[str]) -> Person:
    place = next(place for place, piece in enumerate(pieces) if "@" in piece)
    roles = [*filter(role_named, pieces[:place]), *filter(_is_meant_as_role, pieces[place + 1 :])]
    before = [piece for piece in pieces[:place] if piece not in roles]
    after = [piece for piece in pieces[place + 1 :] if piece not in roles]
    # What follows the address may be a role that we do not have, which must not pass for a name.
    if after and not roles and (before or len(" ".join(after).split()) == 1):
        roles, after = after[:1], []
    person = Person(number, " ".join(before + after), pieces[place], role=roles[0] if roles else "")
    return person._replace(problem="It has more than one role.") if len(roles) > 1 else person


def _with_addresses(number: int, pieces: list[str]) -> Iterator[Person]:
    """Each has a name before the address, and a role after it, if any."""
    groups: list[list[str]] = [[]]
    for piece in pieces:
        if any("@" in earlier for earlier in groups[-1]) and ("@" in piece or not _is_meant_as_role(piece)):
            groups.append([])
        groups[-1].append(piece)
    for group in groups:
        if any("@" in piece for piece in group):
            yield _with_one_address(number, group)
        else:
            yield Person(number, " ".join(group), problem="It has no email address.")


def _with_usernames(number: int, pieces: list[str], *, is_one_person: bool) -> Iterator[Person]:
    people: list[Person] = []
    for piece in pieces:
        if people and not people[-1].role and _is_meant_as_role(piece):
            people[-1] = people[-1]._replace(role=piece)
        else:
            people.append(Person(number, username=piece))
    if is_one_person and len(people) > 1:
        problem = 'It has no email address. To give usernames, add a header with the column "username".'
        people = [Person(number, " ".join(pieces), problem=problem)]
    yield from people
