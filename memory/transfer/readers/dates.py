"""Dates as programs, spreadsheets and Takeout's locales spell them. Day and month are never guessed."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from typing import Any

from memory.transfer.readers.records import Unreadable

LONGEST_DATE = 80
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
# A spelling that no language knows is tried in each, and loading all of dateparser's 200 takes seconds.
_LANGUAGES = "en de fr es pt it nl pl cs sk hu ro el ru uk bg sv da nb fi tr ca id vi hi ar he ja ko zh"
_MOST_FAILURES = 200

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:e\+?\d\d?)?", re.IGNORECASE)
_CLOCK = re.compile(
    r"(?:(?P<before>오전|오후|上午|下午|午前|午後) ?|(?<=\d)T)?"
    r"(?<![\d+-])(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?"
    r"(?: ?(?P<after>[ap])\.? ?m\b\.?)?",
    re.IGNORECASE,
)
_DOTTED_CLOCK = re.compile(r"(?<=\d{4})(,? (?:klo |kl\. )?\d\d?)\.(\d\d)\.(\d\d)\b")
_OFFSET = re.compile(r"(?:GMT|UTC)? ?([+−-])(\d\d?):?(\d\d)?")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?) ?[.日일]?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)\.?(?: ?[гr]\.)?")
_SHORT_YEAR = re.compile(r"(\d\d?)[- ]([^\W\d]{3,}\.?)[- ](\d\d)")
_JOINER = re.compile(r"(?:,? (?:at|à|um|klo|kl\.)|,)$")

# Hours from UTC. Names that several zones share, such as IST and CST, are left out.
_ZONES = {
    name: hours
    for hours, names in {
        -10: "HST", -9: "AKST", -8: "PST AKDT", -7: "PDT MST", -6: "MDT", -5: "EST CDT", -4: "EDT",
        -3: "BRT ART", 0: "Z UTC GMT WET WEZ", 1: "CET MEZ SEČ BST WEST WESZ WAT",
        2: "CEST MESZ SELČ EET OEZ SAST", 3: "EEST OESZ MSK TRT EAT", 7: "WIB ICT", 8: "SGT HKT AWST",
        9: "JST KST", 9.5: "ACST", 10: "AEST", 10.5: "ACDT", 11: "AEDT", 12: "NZST", 13: "NZDT",
    }.items()
    for name in names.split()
}  # fmt: skip


class Dates:
    def __init__(self) -> None:
        self._day_first: bool | None = None
        self._worded: dict[str, date | None] = {}
        self._failures = 0
        self._parser: Any = None

    def learn_order(self, spellings: Iterable[tuple[str, str]], advice: str) -> None:
        """Settle what 01/02/2024 means from the file's other dates. Takes (place, date) pairs."""
        orders, doubtful = set(), None
        for place, spelling in spellings:
            found = len(spelling) <= LONGEST_DATE and _YEAR_LAST.fullmatch(_split(spelling)[0])
            if not found or found[2] == ".":
                continue
            first, second = int(found[1]), int(found[3])
            if min(first, second) <= 12 < max(first, second) <= 31:
                orders.add(first > 12)
            elif first != second and max(first, second) <= 12:
                doubtful = doubtful or f"{found[0]} ({place})"
        if doubtful and len(orders) != 1:
            raise Unreadable(
                "ambiguous_date", f"The date {doubtful} could have the day or the month first. {advice}"
            )
        self._day_first = orders.pop() if len(orders) == 1 else None

    def read(self, value: object) -> datetime | None:
        """None if it is no date. A time without a known zone is taken as UTC."""
        moment = None
        with suppress(ValueError, ArithmeticError, OSError):
            if isinstance(value, str) and len(value) <= LONGEST_DATE:
                moment = self._spelled(value.strip())
            elif isinstance(value, int | Decimal) and not isinstance(value, bool):
                moment = _counted(float(value))
            if moment and moment.year >= 1970:
                return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        return None

    def _spelled(self, text: str) -> datetime | None:
        if _NUMBER.fullmatch(text) and not (len(text) == 8 and text.isdigit()):
            return _counted(float(text.replace(",", ".")))
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        spelled_day, clock, rest = _split(text)
        if clock and (year := re.search(r"(?:^| )(\d{4})$", rest)):
            spelled_day, rest = f"{spelled_day} {year[1]}", rest[: year.start()]
        day = self._day(spelled_day)
        return datetime.combine(day, _time(clock) if clock else time(), _zone(rest)) if day else None

    def _day(self, text: str) -> date | None:
        if found := _YEAR_FIRST.fullmatch(text):
            return date(*map(int, found.groups()))
        if found := _YEAR_LAST.fullmatch(text):
            first, second, year = int(found[1]), int(found[3]), _full_year(found[4])
            # No locale puts the month first in a date with dots.
            if found[2] == "." or first > 12 or first == second or (self._day_first and second <= 12):
                return date(year, second, first)
            return date(year, first, second) if second > 12 or self._day_first is False else None
        if found := _SHORT_YEAR.fullmatch(text):
            text = f"{found[1]} {found[2]} {_full_year(found[3])}"
        # With one number besides the year the month must be a word, so there is no order to guess.
        numbers = sorted(map(len, re.findall(r"\d+", text)))
        return self._in_words(text) if numbers in ([1, 4], [2, 4]) else None

    def _in_words(self, text: str) -> date | None:
        if text not in self._worded and self._failures < _MOST_FAILURES:
            if self._parser is None:
                # Here, because loading it would add a quarter of a second to the start of every process.
                from dateparser.date import DateDataParser

                self._parser = DateDataParser(
                    _LANGUAGES.split(), settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
                )
            if len(self._worded) > 20_000:
                self._worded.clear()
            found = self._parser.get_date_data(text).date_obj
            self._worded[text] = found and found.date()
            self._failures += found is None
        return self._worded.get(text)


def _split(text: str) -> tuple[str, re.Match[str] | None, str]:
    """The day, the time of day, and what follows that."""
    text = _DOTTED_CLOCK.sub(r"\1:\2:\3", " ".join(text.split()))
    if clock := _CLOCK.search(text):
        return _JOINER.sub("", text[: clock.start()].strip()), clock, text[clock.end() :].strip()
    return text, None, ""


def _time(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if half := clock["before"] or clock["after"]:
        hour = hour % 12 + (12 if half.lower() in ("p", "오후", "下午", "午後") else 0)
    microsecond = int((clock["fraction"] or "")[:6].ljust(6, "0"))
    return time(hour, int(clock["minute"]), int(clock["second"] or 0), microsecond)


def _zone(name: str) -> timezone:
    if found := _OFFSET.match(name):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return timezone(offset if found[1] == "+" else -offset)
    return timezone(timedelta(hours=_ZONES.get(name.upper(), 0)))


def _full_year(digits: str) -> int:
    return int(digits) + (0 if len(digits) == 4 else 2000 if int(digits) < 70 else 1900)


def _counted(number: float) -> datetime | None:
    """A spreadsheet's days, or seconds, milliseconds or microseconds since 1970. Their ranges don't meet."""
    if 25_569 <= number < 80_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for unit in (1, 1e3, 1e6):
        if 1e8 <= number / unit < 1e10:
            return datetime.fromtimestamp(number / unit, UTC)
    return None
