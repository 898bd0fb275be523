"""What a QTI item shows: as plain text, or as HTML where plain text would lose something."""

import re
from collections.abc import Sequence
from copy import deepcopy
from html import escape

from lxml import etree

from scoring.engine.prompts.drawing import ATTRIBUTES, INLINE_TAGS
from scoring.engine.prompts.pictures import PICTURE_ADDRESS, picture_address
from scoring.engine.prompts.pieces import BLOCKS
from scoring.engine.qti.documents import PICTURE_SOURCES, Element, attribute, inside, name_of

# XML cannot hold these characters, so they are free to mark where a hottext starts and ends.
START, END = "\x01", "\x02"
_UNSHOWN = ("feedbackblock", "feedbackinline", "stylesheet", "style", "script")
_LINES = frozenset({"p", "div", "br", "li", "tr", "blockquote", "pre", "prompt", "h1", "h2", "h3", "h4", "h5", "h6"})
_GAP = "____"
_LAST_GAP = re.compile(rf" ?{_GAP}(?=(?:\s|</(?:p|div|span)>)*$)")
_MATHML = re.compile(r"<math[ >].*?</math>")
_LINE_TAG = re.compile(r"</?(?:p|div|br)(?: [^<>]*)?>")
_LIKE_MARKUP = re.compile(r"<|&lt;[a-zA-Z/!?].*&gt;|&amp;#?\w+;")
_WITHOUT_END = ("br", "hr", "col")


def is_for_scorers(block: Element) -> bool:
    """Whether a rubric block is hidden from students."""
    return "candidate" not in attribute(block, "view").split()


def as_prompt(elements: Sequence[Element], asked: Element | None = None) -> str:
    """Write what the elements show. Of the interaction that is `asked`, that is its prompt, and of others nothing."""
    html = "\n".join(tidy(_inside(element, asked, as_html=True)) for element in elements)
    if _LIKE_MARKUP.search(_LINE_TAG.sub("", _MATHML.sub("", html))):
        return _LAST_GAP.sub("", html).strip()
    text = "\n".join(tidy(_inside(element, asked, as_html=False)) for element in elements)
    return text.removesuffix(_GAP).strip()


def plain_text(element: Element) -> str:
    """Write what an element shows, with `START` and `END` around each hottext."""
    return _inside(element, None, as_html=False)


def spaced(text: str | None) -> str:
    """Put one space in place of each run of XML's white space."""
    return re.sub(r"[ \t\r\n]+", " ", text or "")


def tidy(text: str) -> str:
    """Take out empty lines and needless spaces."""
    return "\n".join(filter(None, (spaced(line).strip() for line in text.split("\n"))))


def _inside(element: Element, asked: Element | None, *, as_html: bool) -> str:
    def text(characters: str | None) -> str:
        return escape(spaced(characters), quote=False) if as_html else spaced(characters)

    return text(element.text) + "".join(_shown(child, asked, as_html=as_html) + text(child.tail) for child in element)


def _shown(element: Element, asked: Element | None, *, as_html: bool) -> str:
    name = name_of(element)
    if name in _UNSHOWN or (name == "rubricblock" and is_for_scorers(element)):
        return ""
    if name in ("textentryinteraction", "inlinechoiceinteraction"):
        return _GAP if element is asked else "…"
    if name.endswith("interaction"):
        prompts = inside(element, "prompt") if element is asked else []
        return "".join(_shown(prompt, None, as_html=as_html) for prompt in prompts)
    if name == "printedvariable":  # Each student sees a value of their own, which the results have in a column.
        variable = attribute(element, "identifier")
        return f"[[{escape(variable) if as_html else variable}]]"
    if name == "math":
        return _mathml(element)
    if name in PICTURE_SOURCES or (name == "svg" and as_html):
        return _picture(element) if as_html else f"[{attribute(element, 'alt') or 'picture'}]"
    text = _inside(element, asked, as_html=as_html)
    return _tagged(element, text) if as_html else _laid_out(name, text)


def _laid_out(name: str, text: str) -> str:
    if name == "hottext":
        return f"{START}{text}{END}"
    if name == "sup":
        return f"^{text}" if text.isdigit() else f"^({text})"
    return f"\n{text}\n" if name in _LINES else f"{text} " if name in ("td", "th") else text


def _tagged(element: Element, html: str) -> str:
    name = "div" if name_of(element) in ("prompt", "rubricblock") else name_of(element)
    attributes = _attributes(element, ATTRIBUTES["*"] | ATTRIBUTES.get(name, set()))
    if name not in BLOCKS | INLINE_TAGS or (name == "span" and not attributes):
        return html
    return f"<{name}{attributes}>" + ("" if name in _WITHOUT_END else f"{html}</{name}>")


def _attributes(element: Element, names: set[str]) -> str:
    return "".join(f' {name}="{escape(value)}"' for name in sorted(names) if (value := attribute(element, name)))


def _picture(element: Element) -> str:
    if name_of(element) == "svg":
        address = picture_address(etree.tostring(element, with_tail=False))
        caption = element.findtext("{*}title")
    else:
        caption = "".join(map(str, element.itertext()))
        address = attribute(element, PICTURE_SOURCES[name_of(element)])
    source = f' src="{address}"' if PICTURE_ADDRESS.fullmatch(address) else ""
    description = attribute(element, "alt") or spaced(caption).strip()
    return f'<img{source} alt="{escape(description)}"{_attributes(element, {"width", "height"})}>'


def _mathml(element: Element) -> str:
    bare = deepcopy(element)
    for node in bare.iter("{*}*"):
        node.tag = etree.QName(node).localname
    etree.cleanup_namespaces(bare)
    return spaced(etree.tostring(bare, encoding="unicode", with_tail=False))
