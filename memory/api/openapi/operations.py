"""What has to be said about a route beyond what its view and serializers tell."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple

from rest_framework.serializers import Serializer

from accounts.models import Role
from memory.api.openapi.schemas import Schema

ADMIN, EDISCOVERY, AUDITOR = (Role.ADMIN,), (Role.EDISCOVERY,), (Role.AUDITOR,)
READERS = ADMIN + AUDITOR
JSON, MULTIPART = "application/json", "multipart/form-data"


class Answer(NamedTuple):
    about: str
    schema: Schema | None = None
    media_types: Sequence[str] = (JSON,)


def download(about: str, *media_types: str) -> Answer:
    """A file, for which there is no schema."""
    return Answer(about, {}, media_types)


@dataclass(frozen=True, slots=True)
class Operation:
    # As in "GET /v1/memory/{id}".
    route: str
    # Its operationId, which generated clients use as a method's name.
    name: str
    summary: str
    answers: Mapping[int, Answer]
    _: KW_ONLY
    about: str = ""
    # One for each parameter of the path, in order.
    ids: Sequence[Schema] = ()
    query: Sequence[type[Serializer]] = ()
    query_example: Mapping[str, str] = field(default_factory=dict)
    # The serializer that the view validates with, or a schema where it has none.
    body: type[Serializer] | Schema | None = None
    media_type: str = JSON
    example: dict[str, Any] | None = None
    # The meanings of fields and query parameters, where the glossary lacks them or they differ here.
    fields: Mapping[str, str] = field(default_factory=dict)
    # Failures of its own, by status and then by code. Those that all routes share are added.
    errors: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    # For an admin route: any one of these will do.
    roles: Sequence[Role] = ()
    takes_retry_key: bool = True


class Section(NamedTuple):
    """A tag of the document, and a page of the reference."""

    name: str
    about: str
    operations: Sequence[Operation]
