"""The optional language-model extractor. It has no default address, so nothing is sent unless one is set."""

from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from memsteward.settings.environment import number, text

LLM_URL = text("LLM_URL").rstrip("/")
LLM_MODEL = text("LLM_MODEL")
LLM_API_KEY = text("LLM_API_KEY")
LLM_TIMEOUT_SECONDS = number("LLM_TIMEOUT_SECONDS", 60)
LLM_CHARS_PER_CALL = number("LLM_CHARS_PER_CALL", 4_000)
LLM_CALLS_PER_TURN = number("LLM_CALLS_PER_TURN", 4)
LLM_RESPONSE_FORMAT = text("LLM_RESPONSE_FORMAT", "json_schema")

_parts = urlsplit(LLM_URL)
if LLM_URL and (_parts.scheme not in ("http", "https") or not _parts.hostname or "@" in _parts.netloc):
    raise ImproperlyConfigured(
        "MEMSTEWARD_LLM_URL must look like https://llm.example.com/v1, with no password."
    )
if bool(LLM_URL) != bool(LLM_MODEL):
    raise ImproperlyConfigured("Set both MEMSTEWARD_LLM_URL and MEMSTEWARD_LLM_MODEL, or neither.")
if not (LLM_API_KEY.isascii() and LLM_API_KEY.isprintable()):
    raise ImproperlyConfigured("MEMSTEWARD_LLM_API_KEY must be printable ASCII.")
if LLM_RESPONSE_FORMAT not in ("json_schema", "json_object", "none"):
    raise ImproperlyConfigured("MEMSTEWARD_LLM_RESPONSE_FORMAT must be json_schema, json_object or none.")
