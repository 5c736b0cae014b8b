"""mem0's filter language. Every filter names exactly one user, and what can't be applied is refused."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from functools import reduce
from operator import and_, or_
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import F, Func, JSONField, Model, Q, Value
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact

from accounts.callers import check_user_id
from accounts.categories import Category
from memory.models import Memory, Metadata
from memory.models.metadata import LABELS
from tenancy.errors import Invalid, NotFound
from tenancy.ids import parse_id

MAX_CONDITIONS, MAX_VALUES = 50, 200
ANY = "*"
_NOTHING = Q(id__in=[])
_TIMES = {"created_at": "created_at", "updated_at": "updated_at", "timestamp": "stated_at"}


class Filter(NamedTuple):
    user_id: str
    # None if it takes everything of the user's.
    where: Q | None
    # Whether it asks about labels or metadata, and so would reveal them.
    on_metadata: bool


class _Part(NamedTuple):
    user_id: str | None
    where: Q | None


def read_filter(tree: Any, on: type[Model] = Memory, *, labels_only: bool = False) -> Filter:
    """`labels_only` allows just what a proposal or an unread turn can be asked too: ids and metadata."""
    reader = _Reader(on, labels_only)
    found = reader.read(tree)
    if found.user_id is None:
        raise Invalid.field("filters", 'Name one person, as in {"user_id": "ada"}.')
    return Filter(found.user_id, found.where, reader.on_metadata)


def _bad(name: str, message: str) -> Invalid:
    return Invalid.field(f"filters.{name[:64]}", message)


def _unsupported(name: str, allowed: str) -> Invalid:
    problem = _bad(name, f"This is not supported. Use {allowed}.")
    problem.code = "unsupported_filter"
    return problem


def _all(conditions: list[Q | None]) -> Q | None:
    given = [each for each in conditions if each is not None]
    return reduce(and_, given) if given else None


class _Reader:
    def __init__(self, on: type[Model], labels_only: bool) -> None:
        self.left = MAX_CONDITIONS
        self.on_metadata = False
        self.carrier = str(on._meta.model_name)
        self.fields: dict[str, Callable[[str, Any], Q]] = {
            **dict.fromkeys(LABELS, self._label),
            "metadata": self._metadata,
        }
        if not labels_only:
            self.fields |= dict.fromkeys(_TIMES, _time)
            self.fields |= {"categories": _categories, "keywords": _keywords, "memory_ids": _ids}

    def read(self, tree: Any) -> _Part:
        if not isinstance(tree, dict) or not tree:
            raise Invalid.field("filters", "A filter is an object with at least one condition.")
        return self._every([self._clause(str(name), value) for name, value in tree.items()])

    def _clause(self, name: str, value: Any) -> _Part:
        self._count()
        if name == "user_id":
            return _Part(_user(value), None)
        if name in self.fields:
            return _Part(None, self.fields[name](name, value))
        if name not in ("AND", "OR", "NOT"):
            raise _unsupported(name, ", ".join(["user_id", *self.fields, "AND", "OR", "NOT"]))
        branches = [value] if isinstance(value, dict) else value
        if not isinstance(branches, list) or not branches:
            raise _bad(name, "Give a list of at least one filter.")
        parts = [self.read(branch) for branch in branches]
        if name == "AND":
            return self._every(parts)
        users, wheres = {part.user_id for part in parts}, [part.where for part in parts]
        if len(users) > 1 or (name == "NOT" and users != {None}):
            raise _bad(name, "This would reach past one person. Put user_id outside it, under AND.")
        either = reduce(or_, filter(None, wheres)) if all(wheres) else None
        return _Part(users.pop(), ~either if name == "NOT" and either else either)

    def _count(self) -> None:
        self.left -= 1
        if self.left < 0:
            raise Invalid.field("filters", f"The limit is {MAX_CONDITIONS} conditions.")

    def _every(self, parts: list[_Part]) -> _Part:
        users = {part.user_id for part in parts} - {None}
        if len(users) > 1:
            raise _bad("user_id", "Name one person at a time.")
        return _Part(users.pop() if users else None, _all([part.where for part in parts]))

    def _carrying(self, condition: Q) -> Q:
        self.on_metadata = True
        rows = Metadata.objects.filter(condition, **{f"{self.carrier}__isnull": False})
        if self.carrier != "memory":
            return Q(id__in=rows.values(self.carrier))
        holders = rows.filter(memory__forgotten_at=None).annotate(
            kept=Coalesce("memory__merged_into", "memory")
        )
        return Q(id__in=holders.values("kept"))

    def _label(self, name: str, value: Any) -> Q:
        labelled = self._carrying(Q(**{f"{name}__isnull": False}))
        if value is None:
            return ~labelled
        if value == ANY:
            return labelled
        return _membership(name, value, lambda ids: self._carrying(Q(**{f"{name}__in": _texts(name, ids)})))

    def _metadata(self, name: str, value: Any) -> Q:
        if not isinstance(value, dict) or not value:
            raise _bad(name, "Give an object of keys and the values that they must have.")
        return reduce(and_, (self._key(str(key), wanted) for key, wanted in value.items()))

    def _key(self, key: str, wanted: Any) -> Q:
        self._count()
        if wanted == ANY:
            return self._carrying(Q(data__has_key=key))
        # Django's own key look-up would read the key "0" as a place in an array.
        held = Func(F("data"), Value(key), function="jsonb_extract_path", output_field=JSONField())
        return _membership(
            "metadata",
            wanted,
            lambda values: self._carrying(
                reduce(or_, (Q(Exact(held, Value(each, JSONField()))) for each in values), _NOTHING)
            ),
        )


def _operations(name: str, value: Any, allowed: tuple[str, ...]) -> dict[str, Any]:
    """A bare value stands for the first of the allowed operators."""
    if not isinstance(value, dict):
        return {allowed[0]: value}
    if not value or not set(value) <= set(allowed):
        raise _unsupported(name, f"a value, or the operators {', '.join(allowed)}")
    return value


def _values(name: str, value: Any) -> list[Any]:
    if not isinstance(value, list) or len(value) > MAX_VALUES:
        raise _bad(name, f"Give a list of at most {MAX_VALUES} values.")
    return value


def _texts(name: str, values: list[Any]) -> list[str]:
    if not all(isinstance(each, str) and each not in ("", ANY) for each in values):
        raise _bad(name, "Each value must be a string, and neither empty nor a wildcard.")
    return values


def _membership(
    name: str,
    value: Any,
    among: Callable[[list[Any]], Q],
    allowed: tuple[str, ...] = ("eq", "ne", "in", "nin"),
) -> Q:
    conditions = []
    for operator, operand in _operations(name, value, allowed).items():
        condition = among(_values(name, operand) if operator in ("in", "nin") else [operand])
        conditions.append(~condition if operator in ("ne", "nin") else condition)
    return reduce(and_, conditions)


def _user(value: Any) -> str:
    match value:
        case str(user_id):
            pass
        case {"eq": str(user_id), **rest} | {"in": [str(user_id)], **rest} if not rest:
            pass
        case _:
            raise _bad("user_id", "Give one person's id, as a string.")
    return check_user_id(user_id, "filters.user_id")


def _categories(name: str, value: Any) -> Q:
    def among(values: list[Any]) -> Q:
        if not all(each in Category.values for each in values):
            raise _unsupported(name, ", ".join(Category.values))
        return Q(category__in=values) | Q(categories__overlap=values) if values else _NOTHING

    value = {"in": value} if isinstance(value, list) else value
    return _membership(name, value, among, ("contains", "eq", "ne", "in", "nin"))


def _keywords(name: str, value: Any) -> Q:
    operations = _operations(name, value, ("icontains", "contains"))
    return Q(**{f"text__{operator}": _texts(name, [words])[0] for operator, words in operations.items()})


def _ids(name: str, value: Any) -> Q:
    def parsed(given: str) -> UUID:
        try:
            return parse_id(Memory.PREFIX, given)
        except NotFound:
            raise _bad(name, "Give memory ids, such as mem_….") from None

    value = {"in": value} if isinstance(value, list) else value
    return _membership(name, value, lambda ids: Q(id__in=list(map(parsed, _texts(name, ids)))))


def _time(name: str, value: Any) -> Q:
    column, conditions = _TIMES[name], []
    for operator, operand in _operations(name, value, ("eq", "ne", "gt", "gte", "lt", "lte")).items():
        first, last = _span(name, operand)
        if operator in ("eq", "ne"):
            within = Q(**{f"{column}__range": (first, last)})
            conditions.append(within if operator == "eq" else ~within)
        else:
            conditions.append(Q(**{f"{column}__{operator}": last if operator in ("gt", "lte") else first}))
    return reduce(and_, conditions)


def _span(name: str, value: Any) -> tuple[datetime, datetime]:
    """A date stands for its whole day in UTC, so that "up to the 3rd" includes the 3rd."""
    try:
        if isinstance(value, str) and len(value) <= len("2026-03-03"):
            start = datetime.combine(date.fromisoformat(value), time.min, UTC)
            return start, start + timedelta(days=1, microseconds=-1)
        moment = datetime.fromtimestamp(value, UTC) if type(value) is int else datetime.fromisoformat(value)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (TypeError, ValueError, OverflowError, OSError):
        raise _bad(name, "Give an ISO 8601 date or time, or Unix seconds.") from None
    return moment, moment
