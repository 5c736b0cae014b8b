"""Who did something. Every action takes one, and every audit event names one."""

from dataclasses import dataclass
from enum import StrEnum
from uuid import UUID


class ActorKind(StrEnum):
    SERVICE_KEY = "service_key"
    PERSONAL_TOKEN = "personal_token"
    AGENT_TOKEN = "agent_token"
    ADMIN_KEY = "admin_key"
    USER = "user"
    PORTAL = "portal"
    OPERATOR = "operator"
    SYSTEM = "system"


@dataclass(frozen=True, slots=True)
class Actor:
    """`id` is a credential's or a user's; a portal session carries the key that minted its link."""

    kind: ActorKind
    organisation_id: UUID
    id: UUID | None = None

    @classmethod
    def system(cls, organisation_id: UUID) -> "Actor":
        return cls(ActorKind.SYSTEM, organisation_id)

    @classmethod
    def operator(cls, organisation_id: UUID) -> "Actor":
        """Whoever runs a command on the server."""
        return cls(ActorKind.OPERATOR, organisation_id)
