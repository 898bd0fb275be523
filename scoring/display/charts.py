"""Charts as plotly's plain data. `static/js/charts.js` draws them, and follows the link in a point's `customdata`."""

from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

from scoring.engine.evaluation.resampling import Figure

Spec = dict[str, Any]
COLOURS = ("#4c78e0", "#d9701c", "#1c9aa0", "#a45fd6", "#d6488f", "#73901c", "#858e9e")
"""Each stands out from both the light page and the dark."""
GREY = COLOURS[-1]
_PATTERNS = ("", "/", ".", "\\", "x", "-", "+")


class Chart(NamedTuple):
    key: str
    title: str
    traces: list[Spec]
    layout: Spec

    @property
    def spec(self) -> Spec:
        return {"data": self.traces, "layout": self.layout}


def label(text: object) -> str:
    """plotly reads tags in its labels."""
    return escape(str(text), quote=False)


def categories(title: str, **more: Any) -> Spec:
    return {"type": "category", "title": {"text": label(title)}, "showgrid": False, **more}


def numbers(title: str, **more: Any) -> Spec:
    return {"title": {"text": label(title)}, **more}


def marker(place: int) -> Spec:
    """With a pattern, so that no series is told by its colour alone."""
    pattern = {"shape": _PATTERNS[place % len(_PATTERNS)], "fillmode": "overlay", "fgcolor": "#fff", "solidity": 0.15}
    return {"color": COLOURS[place % len(COLOURS)], "pattern": pattern}


def error_bars(figures: Sequence[Figure]) -> Spec:
    above = [_gap(figure.value, figure.high) for figure in figures]
    return {"array": above, "arrayminus": [_gap(figure.low, figure.value) for figure in figures], "thickness": 1.3}


def _gap(low: float | None, high: float | None) -> float | None:
    """Without an interval there is no bar. One of no length would say that the figure is certain."""
    return None if low is None or high is None else max(high - low, 0)


def bars(name: str, place: int, names: Sequence[object], figures: Sequence[Figure], links: Sequence[str]) -> Spec:
    return {
        "type": "bar",
        "name": label(name),
        "x": [label(each) for each in names],
        "y": [figure.value for figure in figures],
        "error_y": error_bars(figures),
        "marker": marker(place),
        "hovertext": [f"{label(name)}: {figure.in_full}" for figure in figures],
        "hoverinfo": "text",
        "customdata": list(links),
    }
