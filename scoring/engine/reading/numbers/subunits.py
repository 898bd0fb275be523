"""The units that are written together in one measure, as in "2 hours 30 minutes"."""

from typing import Final

SUBUNITS: dict[str, dict[str, int]] = {
    "$": {"¢": 100}, "€": {"¢": 100}, "£": {"p": 100}, "pound": {"p": 100, "oz": 16},
    "year": {"month": 12}, "week": {"day": 7}, "day": {"h": 24}, "h": {"min": 60, "s": 3600}, "min": {"s": 60},
    "km": {"m": 1000}, "m": {"cm": 100, "mm": 1000}, "cm": {"mm": 10}, "yd": {"ft": 3}, "ft": {"in": 12},
    "t": {"kg": 1000}, "kg": {"g": 1000}, "lb": {"oz": 16}, "l": {"ml": 1000, "cl": 100},
}  # fmt: skip
"""For each unit, how many of each smaller one it has."""
CURRENCIES: Final = ("$", "€", "£", "pound")
COINS: Final = ("¢", "p")
LETTER_UNITS: Final = {"n": "N", "j": "J", "w": "W", "v": "V", "A": "A", "C": "°C", "F": "°F"}
"""Letters that are more often variables than these units."""
