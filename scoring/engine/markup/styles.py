"""What an element's name, attributes and CSS do to the meaning of its text."""

import re
from collections.abc import Iterable
from enum import Enum, auto


class StyleEffect(Enum):
    STRUCK = auto()
    HIDDEN = auto()
    RAISED = auto()
    LOWERED = auto()
    OVERLINED = auto()


_DECLARATIONS = {
    StyleEffect.STRUCK: r"text-decoration(?:-line)?\s*+:[^;:]*line-through|text-line-through\s*+:\s*+(?!none)",
    StyleEffect.HIDDEN: r"display\s*+:\s*+none|visibility\s*+:\s*+hidden",
    StyleEffect.RAISED: r"vertical-align\s*+:\s*+super",
    StyleEffect.LOWERED: r"vertical-align\s*+:\s*+sub",
    StyleEffect.OVERLINED: r"text-decoration(?:-line)?\s*+:[^;:]*overline",
}
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
# Editors name these classes in the response, and keep their CSS to themselves.
_STRIKING_CLASS = re.compile(r"strike|struck|line-?through|cross(?:ed)?-?out", re.IGNORECASE)
_BY_SELECTOR = {
    **dict.fromkeys(("s", "strike", "del"), StyleEffect.STRUCK),
    **dict.fromkeys(("style", "script", "title", "template", "xml", ".katex-html"), StyleEffect.HIDDEN),
    "sup": StyleEffect.RAISED,
    "sub": StyleEffect.LOWERED,
}


def effects_of_css(declarations: str) -> set[StyleEffect]:
    """The effects of a `style` attribute, or of the body of a rule."""
    if not declarations:
        return set()
    css = _COMMENT.sub("", declarations).lower()
    return {effect for effect, pattern in _DECLARATIONS.items() if re.search(pattern, css)}


class StyleSheet:
    """The usual effects of elements, and those of the response's own <style> elements.

    A selector counts by its last name, class or id alone.
    """

    def __init__(self, sheets: Iterable[str] = ()) -> None:
        self._effects = {selector: {effect} for selector, effect in _BY_SELECTOR.items()}
        for rule in _COMMENT.sub("", "}".join(sheets)).lower().split("}"):
            selectors, _, declarations = rule.rpartition("{")
            effects = effects_of_css(declarations)
            for selector in selectors.split(",") if effects else ():
                for last in re.findall(r"[.#:]?[\w-]+", selector)[-1:]:
                    self._effects.setdefault(last, set()).update(effects)

    def effects(self, name: str = "", *, style: str = "", classes: str = "", identifier: str = "") -> set[StyleEffect]:
        effects = effects_of_css(style)
        for selector in (name, f"#{identifier}", *(f".{word}" for word in classes.split())):
            effects.update(self._effects.get(selector.lower(), ()))
        if _STRIKING_CLASS.search(classes):
            effects.add(StyleEffect.STRUCK)
        return effects


USUAL_STYLES = StyleSheet()
