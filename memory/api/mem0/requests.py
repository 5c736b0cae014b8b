"""What mem0's clients send. An argument is either carried out or refused."""

import ast
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

import orjson
from django.conf import settings
from django.utils import timezone
from rest_framework import serializers

from accounts.callers import check_user_id
from memory.api.fields import Body, Choice, Flag, Name, Share, Text, Whole
from memory.api.mem0.shapes import FIELDS
from memory.api.requests import MAX_CLOCK_SKEW, OPTIONAL, ChatMessage
from memory.models.metadata import LABELS

MAX_BATCH = 1_000


class Arguments(Body):
    unknown = "Memsteward doesn't support this argument."


class Fixed(serializers.Field):
    """An option that is accepted only with the value that says what Memsteward does anyway."""

    def __init__(self, value: bool | str) -> None:
        super().__init__(required=False)
        self.only = value

    def to_internal_value(self, data: Any) -> Any:
        if data != self.only or type(data) is not type(self.only):
            raise serializers.ValidationError(f"Memsteward supports only {orjson.dumps(self.only).decode()}.")
        return data


class Object(serializers.Field):
    def to_internal_value(self, data: Any) -> dict[str, Any]:
        if not isinstance(data, dict):
            raise serializers.ValidationError("This must be an object.")
        return data


class WrittenObject(Text):
    """An object in a URL: as JSON, or as Python prints it, which is what mem0's client sends."""

    def to_internal_value(self, data: Any) -> Any:
        written = super().to_internal_value(data)
        try:
            try:
                value = orjson.loads(written)
            except orjson.JSONDecodeError:
                value = ast.literal_eval(written)
            as_json = orjson.dumps(value)
        except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
            as_json = b""
        if not as_json.startswith(b"{") or b"\\u0000" in as_json:
            raise serializers.ValidationError("This can't be read as an object.")
        return orjson.loads(as_json)


class LastDay(Text):
    """mem0 names the last day on which a memory counts. It expires as that day ends, in UTC."""

    def to_internal_value(self, data: Any) -> Any:
        try:
            day = date.fromisoformat(super().to_internal_value(data))
        except ValueError:
            day = date.min
        if not 1900 <= day.year < 9000:
            raise serializers.ValidationError("This must be a date such as 2026-03-03, from 1900 to 8999.")
        return datetime.combine(day + timedelta(days=1), time.min, UTC)


class Entities(Arguments):
    user_id = Name(required=False)
    agent_id = Name(required=False)
    app_id = Name(required=False)
    run_id = Name(required=False)


class Addition(Entities):
    messages = serializers.ListField(child=ChatMessage(), min_length=1)
    filters = Entities(required=False)
    metadata = Object(**OPTIONAL)
    infer = Flag(default=True)
    timestamp = Whole(min_value=0, **OPTIONAL)
    expiration_date = LastDay(**OPTIONAL)
    output_format = Fixed("v1.1")
    version = Fixed("v2")
    async_mode = Fixed(True)
    enable_graph = Fixed(False)
    immutable = Fixed(False)

    def validate_timestamp(self, seconds: int | None) -> datetime | None:
        if seconds is not None and seconds > (timezone.now() + MAX_CLOCK_SKEW).timestamp():
            raise serializers.ValidationError("This is in the future. Give Unix seconds, not milliseconds.")
        return None if seconds is None else datetime.fromtimestamp(seconds, UTC)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        for name, value in attrs.pop("filters", {}).items():
            if attrs.setdefault(name, value) != value:
                raise serializers.ValidationError({name: ["This differs from the one in filters."]})
        check_user_id(attrs.get("user_id", ""), "user_id")
        if wild := [name for name in LABELS if attrs.get(name) == "*"]:
            raise serializers.ValidationError({wild[0]: ["This can't be a wildcard."]})
        if not attrs["infer"]:
            self._check_given(attrs["messages"])
        return attrs

    def _check_given(self, messages: list[dict[str, Any]]) -> None:
        texts = [message["content"] for message in messages if message["role"] == "user"]
        if len(messages) > settings.MAX_CANDIDATES or any(
            len(each) > settings.MAX_TEXT_CHARS for each in texts
        ):
            limits = f"{settings.MAX_CANDIDATES:,} messages of {settings.MAX_TEXT_CHARS:,} characters"
            raise serializers.ValidationError({"messages": [f"With infer=False the limit is {limits}."]})


class Selection(Arguments):
    filters = Object()
    metadata = Object(required=False)
    categories = serializers.ListField(child=Name(), required=False)
    fields = serializers.ListField(child=Choice(FIELDS), required=False, min_length=1)  # type: ignore[assignment]
    output_format = Fixed("v1.1")
    version = Fixed("v2")
    enable_graph = Fixed(False)


class Search(Selection):
    query = Text(max_length=settings.MAX_QUERY_CHARS)
    top_k = Whole(min_value=1, max_value=1_000, default=10)
    threshold = Share(default=0)
    rerank = Fixed(False)
    keyword_search = Fixed(True)
    show_expired = Fixed(False)
    latest_only = Fixed(True)


class Paging(Arguments):
    page = serializers.IntegerField(min_value=1, max_value=1_000_000, required=False)
    page_size = serializers.IntegerField(min_value=1, max_value=500, required=False)


class Listing(Selection, Paging):
    start_date = Text(required=False)
    end_date = Text(required=False)
    keywords = Text(required=False)
    show_expired = Flag(default=False)
    latest_only = Flag(default=True)


class Update(Arguments):
    text = Text(max_length=settings.MAX_TEXT_CHARS, required=False)
    metadata = Object(required=False)
    expiration_date = LastDay(**OPTIONAL)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not attrs.keys() - {"memory_id"}:
            raise serializers.ValidationError("Give text, metadata or expiration_date.")
        return attrs


class Deletion(Arguments):
    delete_linked = serializers.BooleanField(default=False)


class DeletionOfAll(Entities):
    filters = WrittenObject(required=False, max_length=4_000)
    metadata = WrittenObject(required=False, max_length=4_000)


class NamedMemory(Arguments):
    memory_id = Name()


class NamedUpdate(NamedMemory, Update):
    pass


class BatchUpdate(Arguments):
    memories = serializers.ListField(child=NamedUpdate(), max_length=MAX_BATCH)


class BatchDeletion(Arguments):
    memories = serializers.ListField(child=NamedMemory(), max_length=MAX_BATCH)
