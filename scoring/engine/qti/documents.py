"""The XML documents of a file or a zip, within limits. No entity is expanded, and nothing is fetched."""

import posixpath
import re
import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import IO
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile, ZipInfo

from lxml import etree

from scoring.engine.errors import InputError
from scoring.engine.prompts.pictures import MAX_PICTURE_BYTES, PICTURE_ADDRESS, picture_address
from scoring.engine.tables.found import listed
from scoring.engine.text import shortened, written_size

Element = etree._Element
MAX_DOCUMENT_BYTES = 10_000_000
MAX_DOCUMENTS = 100_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_PACKAGE_PICTURE_BYTES = 50_000_000
PICTURE_SOURCES = {"img": "src", "object": "data"}
"""The attribute that names the file, for each element that shows a picture."""
_XML_START = re.compile(r"\s*<(?:\?xml|!DOCTYPE|!--|[\w:.-]+(?:\s+[\w:.-]+\s*=|/?>\s*(?:<|$)))", re.IGNORECASE)
WORKBOOK_PARTS = frozenset({"[Content_Types].xml", "mimetype", "xl/workbook.xml"})
ZIP_FAULTS = (BadZipFile, NotImplementedError, RuntimeError, EOFError, ValueError, zlib.error)


def holds_xml(stream: IO[bytes]) -> bool:
    """Whether the file is XML, or a zip of XML files that is no workbook."""
    stream.seek(0)
    start = stream.read(1_000)
    if not start.startswith(b"PK\x03\x04"):
        return bool(_XML_START.match(start.replace(b"\0", b"").decode("ascii", "ignore")))
    try:
        with ZipFile(stream) as archive:
            return WORKBOOK_PARTS.isdisjoint(archive.namelist()) and any(map(_is_document, archive.infolist()))
    except ZIP_FAULTS:
        return False


def _is_document(part: ZipInfo) -> bool:
    return part.filename.lower().endswith(".xml") and not part.filename.startswith("__MACOSX/")


def documents_in(stream: IO[bytes], most_bytes: int) -> Iterator[tuple[str, Element]]:
    """Each document's root, with its path in the zip, in the order of the paths.

    An item has the zip's pictures inside it as `data:` addresses, as far as the limits allow.
    """
    stream.seek(0)
    start = stream.read(MAX_DOCUMENT_BYTES + 1)
    if not start.startswith(b"PK\x03\x04"):
        _check_size("The file", len(start))
        yield "", _parsed("The file", start)
        return
    with ZipFile(stream) as archive:
        parts = sorted(filter(_is_document, archive.infolist()), key=lambda part: part.filename)
        _check_limits(parts, min(most_bytes, MAX_UNPACKED_BYTES))
        pictures = _PackagedPictures(archive)
        for part in parts:
            name = f'"{shortened(part.filename, 80)}"'
            try:
                with archive.open(part) as file:
                    content = file.read(MAX_DOCUMENT_BYTES)
            except ZIP_FAULTS as error:
                raise InputError(f"{name} cannot be unpacked: the zip is damaged, or has a password.") from error
            root = _parsed(name, content)
            if name_of(root) == "assessmentitem":
                pictures.put_into(root, part.filename)
            yield part.filename, root


class _PackagedPictures:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        # A package that was made on Windows may name a file in another case.
        self._parts = {part.filename.lower(): part for part in archive.infolist()}
        self._parts |= {part.filename: part for part in archive.infolist()}
        self._room = MAX_PACKAGE_PICTURE_BYTES

    def put_into(self, item: Element, path: str) -> None:
        # Each interaction becomes an item, with its own copy of the pictures.
        copies = max(1, sum(name_of(element).endswith("interaction") for element in item.iterdescendants()))
        room = MAX_PICTURE_BYTES
        for element, source in _pictures_outside(item):
            name = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(source).partition("?")[0]))
            part = self._parts.get(name) or self._parts.get(name.lower())
            if not part or part.file_size > min(room, self._room // copies):
                continue
            self._room -= part.file_size * copies
            if address := self._address(part):
                room -= part.file_size
                element.set(PICTURE_SOURCES[name_of(element)], address)

    def _address(self, part: ZipInfo) -> str:
        try:
            with self._archive.open(part) as file:
                return picture_address(file.read(MAX_PICTURE_BYTES))
        except ZIP_FAULTS:
            return ""


def _pictures_outside(item: Element) -> list[tuple[Element, str]]:
    pictures = [element for element in item.iterdescendants() if name_of(element) in PICTURE_SOURCES]
    sources = [(element, attribute(element, PICTURE_SOURCES[name_of(element)])) for element in pictures]
    return [(element, source) for element, source in sources if not PICTURE_ADDRESS.fullmatch(source)]


def notes_on_pictures(items: Iterable[Element]) -> list[str]:
    """Tell of the pictures that could not be put inside their items."""
    sources = dict.fromkeys(shortened(source, 80) for item in items for _, source in _pictures_outside(item))
    if not sources:
        return []
    return [
        f"These pictures are left out: {listed(list(sources))}. A picture must be in the package, as PNG, JPEG, GIF, "
        f"WebP or SVG. An item may have {written_size(MAX_PICTURE_BYTES)} of pictures, and a package "
        f"{written_size(MAX_PACKAGE_PICTURE_BYTES)}."
    ]


def _check_limits(parts: list[ZipInfo], most_bytes: int) -> None:
    if len(parts) > MAX_DOCUMENTS:
        raise InputError(f"The zip has more than {MAX_DOCUMENTS:,} XML files. Split it.")
    if sum(part.file_size for part in parts) > most_bytes:
        raise InputError(f"The zip's XML files unpack to more than {written_size(most_bytes)}. Split it.")
    for part in parts:
        _check_size(f'"{shortened(part.filename, 80)}"', part.file_size)


def _check_size(name: str, size: int) -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise InputError(f"{name} is over {written_size(MAX_DOCUMENT_BYTES)}, which is the limit for XML.")


def _parsed(name: str, content: bytes) -> Element:
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(content.lstrip(b" \t\r\n"), parser)
    except etree.XMLSyntaxError as error:
        reason = shortened(error.msg, 150)
        raise InputError(f"{name} is no table, and cannot be read as the XML of QTI: {reason}.") from error
    if root.getroottree().docinfo.internalDTD is not None and name_of(root).startswith("assessment"):
        raise InputError(f"{name} has a DOCTYPE, which QTI does not use. Its entities would not be read.")
    return root


@lru_cache(maxsize=1024)
def _plain(name: str) -> str:
    return name.rpartition("}")[2].removeprefix("qti-").replace("-", "").lower()


def name_of(element: Element) -> str:
    """The same in every version: "itembody" for both itemBody and qti-item-body."""
    return _plain(element.tag) if isinstance(element.tag, str) else ""


def attribute(element: Element, name: str) -> str:
    """`name` is written as `name_of` gives names. An attribute that is missing is empty."""
    return next((str(value).strip() for key, value in element.items() if _plain(str(key)) == name), "")


def inside(element: Element, name: str) -> list[Element]:
    """Its descendants of that name."""
    return [descendant for descendant in element.iterdescendants() if name_of(descendant) == name]


def values_in(element: Element, holder: str = "") -> list[str]:
    """The texts of its values, or only of those inside an element called `holder`."""
    holders = inside(element, holder) if holder else [element]
    return ["".join(map(str, value.itertext())) for parent in holders for value in inside(parent, "value")]
