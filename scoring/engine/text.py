"""Shortening and comparing text."""

from unicodedata import normalize


def shortened(text: str, length: int = 40) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def written_size(size: int) -> str:
    unit, name = next((pair for pair in ((10**9, "GB"), (10**6, "MB"), (10**3, "kB")) if size >= pair[0]), (1, "bytes"))
    return f"{size / unit:.3g} {name}" if size / unit < 100 else f"{size / unit:,.0f} {name}"


def composed(text: str) -> str:
    """An accent may be saved as a character of its own, and nobody can see the difference."""
    return normalize("NFC", text)


def lower_case(word: str) -> str:
    """Kept out of the compiled modules, where `lower` would not turn a final Σ into ς."""
    return composed(word.lower())


def unicode_forms(text: str) -> list[str]:
    """As it is written, and then with its accents saved in each other way."""
    return list(dict.fromkeys([text, composed(text), normalize("NFD", text)]))


def same_text(one: str, other: str) -> bool:
    """Saving a file again may change the line ends inside its cells."""
    return one == other or with_plain_line_ends(one) == with_plain_line_ends(other)


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def by_its_ends(text: str, length: int) -> str:
    """Long highlights often start alike, and differ only in where they stop."""
    half = (length - 1) // 2
    return text if len(text) <= length else f"{text[:half].rstrip()}…{text[-half:].lstrip()}"


def filled_lines(text: str) -> list[str]:
    """Its different lines that are not blank, in their order, without the spaces around them."""
    lines = (line.strip() for line in with_plain_line_ends(text).split("\n"))
    return list(dict.fromkeys(filter(None, lines)))
