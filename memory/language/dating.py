"""Pin a relative date to the calendar, so that "last week" is still true next year."""

import re
from datetime import date, datetime, timedelta

from memory.language.expiry import COUNTS, MONTHS, WEEKDAYS

_COUNT = rf"(?:a (?=few|couple))?(?P<count>\d{{1,3}}|{'|'.join(sorted(COUNTS, key=len, reverse=True))})"
_UNIT = r"(?P<unit>day|weekend|week|month|year)"
_RELATIVE = re.compile(
    rf"""(?<![\w-])(?<!\bthe\ )(?<!\bmy\ )(?<!\bour\ )(?<!\bevery\ )(?:
      (?P<day>(?:the\ )?day\ (?:before\ yesterday|after\ tomorrow)|yesterday|today|tonight|tomorrow
        |last\ night|this\ (?:morning|afternoon|evening))
    | (?P<which>last|this\ past|this|next)\ (?:(?P<period>weekend|week|month|year)
        |(?P<weekday>{"|".join(WEEKDAYS)})|(?P<month>{"|".join(MONTHS)})|spring|summer|autumn|fall|winter)
    | (?P<ahead>in\ )?{_COUNT.replace(" ", "[ ]")}\ {_UNIT}s?(?(ahead)(?:'\ time)?|\ ago)
    )(?![\w'’-])""",
    re.IGNORECASE | re.VERBOSE,
)
# "I read it in two days" says how long, not when.
_FUTURE = re.compile(
    r"\b(?:will|due|(?:am|are|is) (?:\w+ing|in)|starts?|leaves?)\b|'ll|'(?:m|re) \w+ing", re.IGNORECASE
)
_DAYS = {
    "day before yesterday": -2,
    "yesterday": -1,
    "last night": -1,
    "tomorrow": 1,
    "day after tomorrow": 2,
}
_STEPS = {"last": -1, "this past": -1, "this": 0, "next": 1}
_ADDED = re.compile(
    rf"(?i) \((?:said on |about |weeke?n?d? of )?(?:\d\d? )?(?:(?:{'|'.join(MONTHS)}) )?\d{{4}}\)"
)


def _day(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1].title()} {day.year}"


def _shifted(today: date, unit: str, steps: int) -> str:
    if unit == "year":
        return str(today.year + steps)
    if unit == "month":
        year, month = divmod(today.year * 12 + today.month - 1 + steps, 12)
        return f"{MONTHS[month].title()} {year}"
    if unit == "day":
        return _day(today + timedelta(days=steps))
    monday = today + timedelta(days=7 * steps - today.weekday())
    return f"week of {_day(monday)}" if unit == "week" else f"weekend of {_day(monday + timedelta(days=5))}"


def _meant(match: re.Match[str], today: date) -> str | None:
    words = {name: found.lower() for name, found in match.groupdict().items() if found}
    if "day" in words:
        return _shifted(today, "day", _DAYS.get(words["day"].removeprefix("the "), 0))
    if "count" in words:
        if "ahead" in words and not _FUTURE.search(match.string):
            return None
        count = COUNTS.get(words["count"]) or int(words["count"])
        return "about " * (words["unit"] not in ("week", "weekend")) + _shifted(
            today, words["unit"], count if "ahead" in words else -count
        )
    step = _STEPS[words["which"]]
    if "period" in words:
        return _shifted(today, words["period"], step)
    if "weekday" in words and step < 0:
        return _shifted(today, "day", -((today.weekday() - WEEKDAYS.index(words["weekday"]) - 1) % 7 + 1))
    # People differ on "next Friday", and seasons on the hemisphere.
    return f"said on {_day(today)}"


def dated(text: str, occurred_at: datetime) -> str:
    """The text with the date in brackets after each relative one. The person's own words all stay."""

    def pinned(match: re.Match[str]) -> str:
        try:
            meant = None if _ADDED.match(text, match.end()) else _meant(match, occurred_at.date())
        except (OverflowError, ValueError, KeyError):  # Off the calendar, or a letter that only looks Latin.
            meant = None
        return f"{match[0]} ({meant})" if meant else match[0]

    return _RELATIVE.sub(pinned, text)


def undated(text: str) -> str:
    return _ADDED.sub("", text)
