"""Pictures that are kept inside a text as `data:` addresses, and the limits on such a text."""

import hashlib
import re
from base64 import b64encode

from scoring.engine.flags import MAX_CHARACTERS
from scoring.engine.text import written_size

MAX_PICTURE_BYTES = 1_000_000
"""For all the pictures of one text together."""
PICTURE_ADDRESS = re.compile(r"data:image/(?:png|jpeg|gif|webp|svg\+xml);base64,[A-Za-z0-9+/]++=*+")
_SHORT_ADDRESS = re.compile(r"picture:[0-9a-f]{12}")
_FILE_STARTS = {
    "png": re.compile(rb"\x89PNG"),
    "jpeg": re.compile(rb"\xff\xd8\xff"),
    "gif": re.compile(rb"GIF8[79]a"),
    "webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
    "svg+xml": re.compile(rb"(?:\xef\xbb\xbf)?\s*(?=<).{0,2000}?<(?:\w+:)?svg[\s>]", re.DOTALL),
}


def picture_address(content: bytes) -> str:
    """Return a picture file as a `data:` address, or "" if it is of no kind that browsers draw."""
    kind = next((kind for kind, start in _FILE_STARTS.items() if start.match(content)), None)
    return f"data:image/{kind};base64,{b64encode(content).decode()}" if kind else ""


def picture_bytes(text: str) -> int:
    """Return the size of the picture files that a text holds."""
    return sum(len(address.partition(",")[2].rstrip("=")) * 3 // 4 for address in PICTURE_ADDRESS.findall(text))


def length_problem(text: str) -> str:
    """Say which limit a prompt or a guide is past, as in "is longer than …". It is "" if there is none."""
    if len(with_short_addresses(text)) > MAX_CHARACTERS:
        return f"is longer than {MAX_CHARACTERS:,} characters"
    if picture_bytes(text) > MAX_PICTURE_BYTES:
        return f"has more than {written_size(MAX_PICTURE_BYTES)} of pictures"
    return ""


def cut_to_length(text: str) -> str:
    """Return as much of the start of a text as a prompt may have. No picture is cut in two."""
    return with_full_addresses(with_short_addresses(text)[:MAX_CHARACTERS], text)


def with_short_addresses(text: str) -> str:
    """Put a short name in place of each picture's address, so that a person can edit the text."""
    return PICTURE_ADDRESS.sub(lambda address: _short_address(address[0]), text)


def with_full_addresses(edited: str, stored: str) -> str:
    """Undo `with_short_addresses`, taking the pictures from the text as it was before it was edited."""
    addresses = {_short_address(address): address for address in PICTURE_ADDRESS.findall(stored)}
    return _SHORT_ADDRESS.sub(lambda name: addresses.get(name[0], name[0]), edited)


def _short_address(address: str) -> str:
    return "picture:" + hashlib.sha256(address.encode()).hexdigest()[:12]
