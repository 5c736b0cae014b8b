"""What a tool is made of, and what every call of one shares."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated, Any

from django.conf import settings
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from accounts.callers import Right
from accounts.events import AccountEvent
from accounts.models import Credential
from memory.agents.identity import Agent, log
from tenancy.errors import Forbidden, Invalid

CHANNEL = "mcp"
MAX_FAULTS = 5

Query = Annotated[str, Field(min_length=1, max_length=settings.MAX_QUERY_CHARS)]


class Arguments(BaseModel):
    """Refuses what it doesn't know, so that a `user_id` or a `source` can't seem to have worked."""

    model_config = ConfigDict(extra="forbid", strict=True)

    @field_validator("*")
    @classmethod
    def _storable(cls, value: Any) -> Any:
        if isinstance(value, str) and ("\0" in value or value != value.encode(errors="replace").decode()):
            raise ValueError("text can't hold NUL or half of a surrogate pair")
        return value


class Effect(Enum):
    READS = auto()
    ADDS = auto()
    DESTROYS = auto()


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    title: str
    description: str
    needs: Right
    effect: Effect
    takes: type[Arguments]
    gives: type[BaseModel]
    run: Callable[[Agent, Any], BaseModel]

    def call(self, agent: Agent, given: Mapping[str, Any]) -> BaseModel:
        try:
            agent.caller.require(self.needs)
            result = self.run(agent, self._read(given))
        except Forbidden:
            log(AccountEvent.ACCESS_DENIED, agent.credential, agent.caller.principal_id, self.name)
            raise
        # A service key can read anyone's memory, so each of its reads is logged. A recall logs itself.
        if agent.credential.kind == Credential.Kind.SERVICE and self.needs == Right.LIST:
            log(AccountEvent.CREDENTIAL_USED, agent.credential, agent.caller.principal_id, self.name)
        return result

    def _read(self, given: Mapping[str, Any]) -> Arguments:
        try:
            return self.takes.model_validate(given)
        except ValidationError as error:
            faults = [(".".join(map(str, fault["loc"]))[:64], fault["msg"]) for fault in error.errors()]
            raise Invalid(" ".join(f"{name}: {why}." for name, why in faults[:MAX_FAULTS])) from None
