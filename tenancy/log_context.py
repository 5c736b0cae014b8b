"""The ids that every log line of one request or job carries."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType

fields: ContextVar[Mapping[str, str]] = ContextVar("log_fields", default=MappingProxyType({}))


@contextmanager
def logging_as(**ids: str) -> Iterator[None]:
    token = fields.set(ids)
    try:
        yield
    finally:
        fields.reset(token)
