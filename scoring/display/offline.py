"""A page as one HTML file, which opens with no server and asks the network for nothing."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

CHART_SCRIPTS = ("plotly/plotly.min.js", "js/charts.js")
_STYLE_IMPORT = re.compile(r'^@import "(.+)";$', re.MULTILINE)


def offline_page(
    template: str, context: Mapping[str, Any], *, title: str, styles: Sequence[str] = (), scripts: Sequence[str] = ()
) -> str:
    """`template` is the page's content, and is told `is_offline`.

    `styles` and `scripts` are static files. The styles follow `studio.css`. Scripts may import nothing.
    """
    page = {
        "title": title,
        "content": mark_safe(render_to_string(template, {**context, "is_offline": True})),
        "styles": [_inlined(name) for name in ("studio.css", *styles)],
        "scripts": [_inlined(name) for name in scripts],
    }
    return render_to_string("offline.html", page)


def _inlined(name: str) -> SafeString:
    path = finders.find(name)
    if not isinstance(path, str):
        raise FileNotFoundError(f"There is no static file {name}.")
    text = _STYLE_IMPORT.sub(lambda found: _inlined(found[1]), Path(path).read_text(encoding="utf-8"))
    # An end tag inside a string would end the element.
    return mark_safe(re.sub(r"</(?=script|style)", r"<\\/", text, flags=re.I))
