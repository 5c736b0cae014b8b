"""What each route takes."""

from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone
from rest_framework import serializers

from accounts.categories import Category
from memory.api.fields import Body, Choice, Flag, Moment, Name, Share, Text, Whole, category_list
from memory.models import MemoryType, Source, Status
from memory.write.intake import ROLES

OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}
MAX_CLOCK_SKEW = timedelta(days=1)


class PageQuery(serializers.Serializer):
    limit = serializers.IntegerField(min_value=1, max_value=500, default=100)
    cursor = Text(default=None)


class MemoryQuery(PageQuery):
    status = Choice(Status.values, default=Status.ACTIVE)
    type = Choice(MemoryType.values, required=False)
    category = Choice(Category.values, required=False)
    scope = Name(required=False)


class NewMemory(Body):
    text = Text(max_length=settings.MAX_TEXT_CHARS)
    type = Choice(MemoryType.values, **OPTIONAL)
    source = Choice([Source.USER_EXPLICIT.value], **OPTIONAL)  # type: ignore[assignment]
    scope = Name(**OPTIONAL)
    pinned = Flag(required=False)
    expires_at = Moment(**OPTIONAL)


class MemoryPatch(Body):
    text = Text(max_length=settings.MAX_TEXT_CHARS, required=False)
    type = Choice(MemoryType.values, required=False)
    scope = Name(**OPTIONAL)
    pinned = Flag(required=False)
    expires_at = Moment(**OPTIONAL)
    version = Whole(min_value=0, **OPTIONAL)


class Retrieval(Body):
    query = Text(max_length=settings.MAX_QUERY_CHARS)
    token_budget = Whole(min_value=0, max_value=1_000_000, required=False)
    limit = Whole(min_value=0, max_value=500, required=False)
    conversation_id = Name(**OPTIONAL)
    turn_id = Name(**OPTIONAL)
    scope = Name(**OPTIONAL)
    temporary = Flag(required=False)


class ProposedCandidate(Body):
    text = Text(max_length=settings.MAX_TEXT_CHARS)
    type = Choice(MemoryType.values, **OPTIONAL)
    confidence = Share(**OPTIONAL)
    quote = Text(max_length=settings.MAX_QUERY_CHARS, allow_blank=True, **OPTIONAL)
    origin = Name(required=False)


class Proposition(Body):
    turn_id = Name()
    user_message = Text(allow_blank=True, **OPTIONAL)
    candidates = serializers.ListField(child=ProposedCandidate(), max_length=settings.MAX_CANDIDATES)
    conversation_id = Name(**OPTIONAL)
    channel = Name(max_length=64, required=False)
    scope = Name(**OPTIONAL)


class Confirmation(Body):
    text = Text(max_length=settings.MAX_TEXT_CHARS, required=False)


class MessageContent(serializers.Field):
    """A string, or OpenAI-style parts. Only parts of a text type count: a file is not the user's words."""

    def to_internal_value(self, data: Any) -> str:
        if isinstance(data, str):
            return data
        if not isinstance(data, list) or not all(
            isinstance(part, dict) and isinstance(part.get("type"), str) for part in data
        ):
            raise serializers.ValidationError(
                "This must be a string, or a list of parts that each have a type."
            )
        texts = [part.get("text") for part in data if part["type"] in ("text", "input_text", "output_text")]
        if not all(isinstance(text, str) for text in texts):
            raise serializers.ValidationError("A text part needs a string under 'text'.")
        return "\n".join(texts)


class ChatMessage(serializers.Serializer):
    role = Choice(ROLES)
    content = MessageContent(**OPTIONAL)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # An assistant's message that only calls tools has no content.
        if attrs["role"] != "assistant" and attrs.get("content") is None:
            raise serializers.ValidationError({"content": ["This field is required."]})
        return attrs


class NewTurn(Body):
    turn_id = Name()
    conversation_id = Name()
    messages = serializers.ListField(child=ChatMessage(), min_length=1)
    channel = Name(max_length=64, required=False)
    scope = Name(**OPTIONAL)
    occurred_at = Moment(**OPTIONAL)
    temporary = Flag(required=False)

    def validate_occurred_at(self, value: datetime | None) -> datetime | None:
        if value is not None and value > timezone.now() + MAX_CLOCK_SKEW:
            raise serializers.ValidationError(
                "This is in the future, so it would outrank everything said later."
            )
        return value


class SettingsPatch(Body):
    paused = Flag(required=False)
    paused_until = Moment(**OPTIONAL)
    blocked_categories = category_list()
    sealed_scopes = serializers.ListField(child=Name(), required=False, max_length=1_000)
