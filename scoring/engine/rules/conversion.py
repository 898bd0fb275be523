"""Converts a quantity to other units, exactly, with pint."""

import re
from fractions import Fraction
from functools import cache
from typing import Any, Final

from scoring.engine.reading.numbers.units import POWERS

# The reader's symbols that pint spells otherwise, or would take for something else.
_NAMES: Final = {
    "°": "degree", "°C": "degC", "°F": "degF", "%": "percent", "Ω": "ohm", "pt": "pint", "qt": "quart",
    "$": "dollars", "€": "euros", "£": "sterling", "¢": "cents", "p": "pence",
    "mΩ": "milliohm", "kΩ": "kiloohm", "MΩ": "megaohm",
}  # fmt: skip
_MONEY: Final = (
    "dollars = [dollars]",
    "cents = dollars / 100",
    "sterling = [sterling]",
    "pence = sterling / 100",
    "euros = [euros]",
)
_FACTOR: Final = re.compile(r"(/?)([^·/²³]+)([²³]?)")
_ANGLES: Final = {"°", "rad"}


def converted(value: Fraction, unit: str, wanted: str) -> Fraction | None:
    """The value in the wanted unit, or None if the two units do not measure the same thing."""
    if (unit in _ANGLES) != (wanted in _ANGLES):  # To pint, an angle and a percentage are both plain numbers.
        return None
    ours, theirs = _pint_unit(wanted), _pint_unit(unit)
    if ours is None or theirs is None or ours.dimensionality != theirs.dimensionality:
        return None
    try:
        return Fraction(_registry().convert(value, theirs, ours))
    except TypeError:  # A temperature inside a compound unit.
        return None


def is_convertible(unit: str) -> bool:
    return _pint_unit(unit) is not None


@cache
def _registry() -> Any:
    import pint  # It takes a good part of a second to load, and few rubrics convert.

    registry: Any = pint.UnitRegistry(non_int_type=Fraction)
    for definition in _MONEY:
        registry.define(definition)
    return registry


def _pint_unit(unit: str) -> Any:
    """None for a unit that pint does not know, such as another currency."""
    product = None
    for bar, symbol, power in _FACTOR.findall(unit):
        name = _NAMES.get(symbol, symbol)
        if not (name.isascii() and name.isalpha() and name in _registry()):
            return None
        factor = _registry().Unit(name) ** (-POWERS[power] if bar else POWERS[power])
        product = factor if product is None else product * factor
    return product
