"""When a fact about a passing period stops being true."""

import calendar
import re
from datetime import datetime, timedelta

from memory.language.folding import either

MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
COUNTS = {
    **dict(
        zip(
            [
                "one",
                "two",
                "three",
                "four",
                "five",
                "six",
                "seven",
                "eight",
                "nine",
                "ten",
                "eleven",
                "twelve",
            ],
            range(1, 13),
            strict=True,
        )
    ),
    "a": 1,
    "an": 1,
    "another": 1,
    "couple of": 2,
    "couple": 2,
    "few": 4,
}
_DAYS = {"day": 1, "week": 7, "fortnight": 14, "month": 31, "year": 366}
_LONG_PERIODS = {
    "semester": 183,
    "term": 122,
    "quarter": 92,
    "summer": 183,
    "winter": 183,
    "spring": 183,
    "autumn": 183,
    "fall": 183,
}
_MONTH = "(?P<month>" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + ")"
_UNTIL = either("until till til through")
_LENGTH = re.compile(
    rf"\b(?P<link>for the next|over the next|for another|for|in) (?:a (?=few"
    rf"|couple))?(?:(?P<count>\d{{1,3}}|{'|'.join(COUNTS)}) )?"
    rf"(?:more )?(?P<unit>{'|'.join(_DAYS)})s?\b"
)
_DATE = re.compile(
    rf"\b(?P<link>{_UNTIL}|on|in|by|next|this) (?:the )?(?:end of )?(?:(?P<before>\d\d?)(?:st|nd|rd"
    rf"|th)? (?:of )?)?{_MONTH}\b"
    r"(?: (?P<after>\d\d?)(?:st|nd|rd|th)?\b)?(?:,? (?P<year>20\d\d))?"
)
_ISO_DATE = re.compile(rf"\b{_UNTIL} (?P<year>20\d\d)(?:-(?P<month>\d\d)-(?P<day>\d\d))?\b")
_WEEKDAY = re.compile(rf"\b(?P<link>{_UNTIL}|on|this|next|by) (?P<day>{'|'.join(WEEKDAYS)})\b")
_PERIOD = re.compile(
    rf"\b(?P<which>this|next|(?:end|rest) of the) (?P<unit>weekend|week|month|year"
    rf"|{'|'.join(_LONG_PERIODS)})\b"
)
_PAST = re.compile(
    r"\b(?:was|were|had|did|went|got|bought|began|ran|took|made|met|saw|won|lost|quit|became|ago|since"
    r"|(?:i|we|have|just|recently) \w+ed)\b"
)
_RECURS = re.compile(
    r"\b(?:every|each|always|usually|birthday|anniversary|born|from now on|starting|as of)\b"
)
_PLANNED = re.compile(
    r"\b(?:will|(?:am|are|is) (?:\w+ )?\w+ing|(?:am|are) (?:in|on|at|away|off|out)|due|have (?:an?|my)"
    r"|is (?:on|in)|fly|leave|start)\b"
)


def _month_end(day: datetime, months_on: int = 0) -> datetime:
    year, month = divmod(day.year * 12 + day.month - 1 + months_on, 12)
    return day.replace(year=year, month=month + 1, day=calendar.monthrange(year, month + 1)[1])


def _named_date(match: re.Match[str], today: datetime) -> datetime:
    month = [name[:3] for name in MONTHS].index(match["month"][:3]) + 1
    day = int(match["before"] or match["after"] or 31)
    year = int(match["year"] or today.year + ((month, day) < (today.month, today.day)))
    return today.replace(year=year, month=month, day=min(day, calendar.monthrange(year, month)[1]))


def _period_end(match: re.Match[str], today: datetime) -> datetime:
    ahead, unit = int(match["which"] == "next"), match["unit"]
    if unit in _LONG_PERIODS:
        return today + timedelta(days=_LONG_PERIODS[unit] * (1 + ahead))
    if unit == "year":
        return today.replace(year=today.year + ahead, month=12, day=31)
    return (
        _month_end(today, ahead)
        if unit == "month"
        else today + timedelta(days=6 - today.weekday() + 7 * ahead)
    )


def _last_day(text: str, today: datetime) -> datetime | None:
    bounded = re.search(rf"\b{_UNTIL}\b|\bthe next\b|\banother\b", text)
    if not bounded and (_PAST.search(text) or _RECURS.search(text)):
        return None
    if match := _ISO_DATE.search(text):
        return today.replace(
            year=int(match["year"]), month=int(match["month"] or 12), day=int(match["day"] or 31)
        )
    expected = bounded or _PLANNED.search(text)
    if expected and (match := _DATE.search(text)):
        return _named_date(match, today)
    if (match := _WEEKDAY.search(text)) and (expected or match["link"] != "on"):
        days = (WEEKDAYS.index(match["day"]) - today.weekday() - 1) % 7 + 1
        return today + timedelta(days=days + 7 * (match["link"] == "next" and today.weekday() + days < 7))
    if match := _PERIOD.search(text):
        return _period_end(match, today)
    if expected and "been" not in text and (match := _LENGTH.search(text)):
        count = match["count"] or "1"
        return today + timedelta(days=(COUNTS.get(count) or int(count)) * _DAYS[match["unit"]])
    if match := re.search(r"\b(?:today|tonight|(tomorrow))\b", text):
        return today + timedelta(days=bool(match[1]))
    return None


def expiry(folded: str, occurred_at: datetime) -> datetime | None:
    """The midnight that ends the period named in the text, in the time zone of `occurred_at`."""
    today = occurred_at.replace(hour=0, minute=0, second=0, microsecond=0)
    try:
        last = _last_day(folded, today)
        return last + timedelta(days=1) if last and last >= today else None
    except (ValueError, OverflowError):  # No such date, so the fact gets no expiry.
        return None
