"""Every route's description, in the order of the reference. A test fails for a route that has none."""

from memory.api.openapi.sections import (
    access,
    auditing,
    cases,
    chats,
    imports,
    incidents,
    mem0,
    memories,
    personas,
    policy,
    privacy,
    upkeep,
)

SECTIONS = (
    chats.TURNS,
    memories.MEMORIES,
    chats.INBOX,
    privacy.SETTINGS,
    privacy.DATA,
    imports.IMPORTS,
    personas.PERSONAS,
    mem0.MEM0,
    policy.POLICY,
    policy.RETENTION,
    privacy.PEOPLE,
    access.ACCOUNTS,
    access.KEYS,
    cases.CASES,
    incidents.INCIDENTS,
    auditing.AUDIT,
    upkeep.WEBHOOKS,
    upkeep.HEALTH,
)
DESCRIBED = {
    operation.route: (section, operation) for section in SECTIONS for operation in section.operations
}
