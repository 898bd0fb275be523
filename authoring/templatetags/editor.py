"""Template filters for the columns of a response in the editor."""

import json
from collections.abc import Mapping

from django import template

from scoring.engine.answer import Cells
from scoring.engine.parts.names import part_in_column

register = template.Library()


@register.filter
def as_json(cells: Mapping[str, str] | Cells | None) -> str:
    """Write cells for a data attribute."""
    return json.dumps(dict(cells or ()))


@register.filter
def without_parts(cells: Mapping[str, str]) -> dict[str, str]:
    """Leave out the cells that hold the response's own parts, which show in its text."""
    return {key: cell for key, cell in cells.items() if not part_in_column(key)}
