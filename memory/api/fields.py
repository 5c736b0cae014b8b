"""Serializer fields that take only their own JSON type. DRF's would read 5 as "5" and "no" as false."""

import re
from datetime import UTC, datetime
from typing import Any

from rest_framework import serializers

from accounts.categories import Category

MAX_NAME_CHARS = 200
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Text(serializers.CharField):
    default_error_messages = {
        "invalid": "This must be a string.",
        "max_length": "The limit is {max_length} characters.",
    }

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


class Name(Text):
    """An id or a name that the caller chose. It is compared exactly, so it is never trimmed."""

    def __init__(self, *, max_length: int = MAX_NAME_CHARS, **options: Any) -> None:
        super().__init__(max_length=max_length, trim_whitespace=False, **options)

    def to_internal_value(self, data: Any) -> str:
        name = super().to_internal_value(data)
        if name.isspace() or _CONTROL.search(name):
            raise serializers.ValidationError("This can't be blank or hold control characters.")
        return name


class Flag(serializers.BooleanField):
    default_error_messages = {"invalid": "This must be true or false."}

    def to_internal_value(self, data: Any) -> bool:
        if not isinstance(data, bool):
            self.fail("invalid")
        return data


class Whole(serializers.IntegerField):
    def to_internal_value(self, data: Any) -> int:
        if isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


class Share(serializers.FloatField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=1, **options)

    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool | str):
            self.fail("invalid")
        return super().to_internal_value(data)


class Choice(serializers.ChoiceField):
    """Lists the choices, and doesn't repeat what was sent."""

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str) or data not in self.choices:
            raise serializers.ValidationError(f"This must be one of: {', '.join(self.choices)}.")
        return data


class Moment(serializers.DateTimeField):
    """A time with no offset is read as UTC."""

    def to_internal_value(self, value: Any) -> datetime:
        try:
            moment = datetime.fromisoformat(value)
        except (TypeError, ValueError):
            raise serializers.ValidationError(
                "This must be an ISO 8601 time, such as 2026-03-03T09:30:00Z."
            ) from None
        if not 1900 <= moment.year < 9000:
            raise serializers.ValidationError("The year must be from 1900 to 8999.")
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def category_list() -> serializers.ListField:
    return serializers.ListField(child=Choice(Category.values), required=False, max_length=100)


class Body(serializers.Serializer):
    """Refuses a field that it doesn't know: a misspelt `temporary` must not store the chat."""

    unknown = "There is no such field."

    def to_internal_value(self, data: Any) -> Any:
        names = data if isinstance(data, dict) else ()
        if unknown := [name[:64] for name in names if name not in self.fields][:10]:
            raise serializers.ValidationError({name: [self.unknown] for name in unknown})
        return super().to_internal_value(data)
