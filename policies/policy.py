"""The policy that binds one principal. Policy decides; `memory` acts on it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from uuid import UUID

from django.conf import settings

from policies.rules import GROUP_DEFAULTS, ORGANISATION_DEFAULTS, Rules, lowest, strictest
from tenancy.statements import run

# One value, so that a busy path can select it beside others and hand it to `policy_from`. It is read on
# every request, which is why a change holds at once in every process.
POLICY_SQL = """ARRAY(
    SELECT coalesce(max(version), 0)::text FROM policies_policyversion
    WHERE organisation_id = %(organisation)s
) || ARRAY(
    SELECT ((group_id IS NULL)::int::text || rules::text) FROM policies_rulesinforce
    WHERE organisation_id = %(organisation)s AND (
        group_id IS NULL
        OR group_id IN (SELECT group_id FROM accounts_membership WHERE principal_id = %(owner)s)
    )
)"""


@dataclass(frozen=True, slots=True)
class Policy:
    """One count of versions covers an organisation and all its groups. Version 0 is the default."""

    version: int = 0
    rules: Rules = ORGANISATION_DEFAULTS

    @property
    def blocked_categories(self) -> frozenset[str]:
        return self.rules.blocked_categories

    @property
    def max_memories(self) -> int:
        return lowest(self.rules.max_memories, settings.MAX_MEMORIES) or 0

    @property
    def inferred_writes_per_hour(self) -> int:
        return lowest(self.rules.inferred_writes_per_hour, settings.INFERRED_WRITES_PER_HOUR) or 0


def policy_of(organisation_id: UUID, principal_id: UUID | None = None) -> Policy:
    """The strictest of the organisation's rules and those of the principal's groups."""
    ((value,),) = run(f"SELECT {POLICY_SQL}", {"organisation": organisation_id, "owner": principal_id})
    return policy_from(value)


def policy_from(value: Sequence[str]) -> Policy:
    return _parsed(*value)


@lru_cache(maxsize=512)
def _parsed(version: str, *sets: str) -> Policy:
    """Each set is JSON after one digit, which is 1 for the organisation's own."""
    own: dict[str, object] = next((json.loads(each[1:]) for each in sets if each[0] == "1"), {})
    groups = [GROUP_DEFAULTS.changed(json.loads(each[1:])) for each in sets if each[0] == "0"]
    return Policy(int(version), strictest([ORGANISATION_DEFAULTS.changed(own), *groups]))
