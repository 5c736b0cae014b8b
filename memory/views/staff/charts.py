"""Chart geometry in per cent, so that one SVG fits any width with no script and no inline style."""

from collections.abc import Callable, Sequence
from datetime import date
from itertools import count
from typing import NamedTuple

from django.utils import dateformat


class Series(NamedTuple):
    name: str
    values: Sequence[float | None]


class Column(NamedTuple):
    """One day: its place, a top and a height for each series that has a value, and its tooltip."""

    x: str
    left: str
    middle: str
    marks: list[tuple[int, str, str]]
    title: str


class Chart(NamedTuple):
    names: list[str]
    columns: list[Column]
    # The width of a day, and of its bar.
    slot: str
    bar: str
    # The points of a polyline for each series. Empty on a bar chart.
    lines: list[str]
    ticks: list[str]
    dates: list[str]
    description: str
    empty: bool


def amount(value: float) -> str:
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if value >= size:
            return f"{value / size:.3g}{suffix}"
    return f"{value:g}"


def whole(value: float) -> str:
    return f"{value:,.0f}"


def duration(ms: float | None) -> str:
    if ms is None:
        return "–"
    for size, unit in ((86_400_000, "d"), (3_600_000, "h"), (60_000, "min"), (1_000, "s")):
        if ms >= size:
            return f"{round(ms / size, 1):g} {unit}"
    return f"{round(ms, 1 if ms < 10 else None):g} ms"


def _ceiling(highest: float) -> int:
    """A round number at or above it, whose half is round too."""
    tops = (int(step * 10**power) for power in count() for step in (2, 4, 6, 10))
    return next(top for top in tops if top >= highest)


def chart(dates: Sequence[date], *series: Series, timed: bool = False) -> Chart:
    """Counts are drawn as bars, each series over the one before, and durations as lines."""
    exact: Callable[[float], str] = duration if timed else whole
    days = [dateformat.format(day, "j M") for day in dates]
    peak, peak_at = max((value or 0, at) for each in series for at, value in enumerate(each.values))
    top, slot = _ceiling(peak), 100 / len(dates)
    columns, points = [], [list[str]() for _ in series]
    for at, day in enumerate(days):
        marks, said, middle = [], [], f"{(at + 0.5) * slot:.2f}"
        for place, (name, values) in enumerate(series):
            if (value := values[at]) is not None:
                said.append(f"{name} {exact(value)}")
            if value:
                # The smallest value still shows.
                height = max(value / top * 100, 1)
                marks.append((place, f"{100 - height:.2f}", f"{height:.2f}"))
                points[place].append(f"{middle},{100 - height:.2f}")
        title = f"{day}: {', '.join(said) or 'none'}"
        columns.append(Column(f"{at * slot:.2f}", f"{(at + 0.15) * slot:.2f}", middle, marks, title))
    highest = f"The highest is {exact(peak)}, on {days[peak_at]}." if peak else "There are none."
    return Chart(
        names=[each.name for each in series],
        columns=columns,
        slot=f"{slot:.2f}",
        bar=f"{slot * 0.7:.2f}",
        lines=[" ".join(line) for line in points] if timed else [],
        ticks=[(duration if timed else amount)(tick) if peak else "" for tick in (top, top / 2)] + ["0"],
        dates=[days[0], days[len(days) // 2], days[-1]],
        description=f"Each day from {days[0]} to {days[-1]}. {highest}",
        empty=not peak,
    )
