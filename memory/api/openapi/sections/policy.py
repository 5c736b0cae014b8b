"""What may be remembered, and for how long."""

from memory.api import policy, retention
from memory.api.openapi.failures import STALE
from memory.api.openapi.operations import ADMIN, READERS, Answer, Operation, Section
from memory.api.openapi.schemas import (
    anything,
    explained,
    extended,
    flag,
    id_of,
    list_of,
    meanings_in,
    moment,
    one_of,
    or_null,
    page,
    record,
    text,
    whole,
)
from memory.api.openapi.sections.memories import ACTOR, CATEGORY, TYPE
from memory.api.openapi.sections.privacy import CATEGORIES
from memory.api.requests import PageQuery
from memory.lifecycle.retention.preview import PERIODS
from policies.retention.rules import Start
from policies.rules import NAMES

GROUP_ID = id_of("grp", "A group's id.")
_RULES = record(
    "Rules",
    enabled=flag(True, "False turns memory off."),
    blocked_categories=explained(CATEGORIES, "Never remembered or recalled."),
    confirmed_categories=explained(CATEGORIES, "What is inferred in these waits for the person."),
    blocked_terms=list_of(text("Nightjar"), "Words and phrases that are never remembered or recalled."),
    allowed_channels=or_null(list_of(text(""), "Null allows every channel.")),
    max_memories=or_null(whole(0, "For one person. Null leaves the server's limit.")),
    inferred_writes_per_hour=or_null(whole(0, "In one conversation. Null leaves the server's limit.")),
    confirm_model_writes=flag(False, "Whether all that a model proposes waits for the person."),
)
_POLICY = Answer("The rules.", extended(_RULES, "Policy", version=whole(3)))
_POLICY_VERSION = record(
    "PolicyVersion",
    version=whole(3),
    group=or_null(explained(GROUP_ID, "Null for the organisation's own rules.")),
    changed_by=record(kind=ACTOR, name=or_null(text(""))),
    created_at=moment(),
    changes=list_of(record(field=one_of(NAMES), before=anything(False), after=anything(True))),
    rules=_RULES,
)
_RULE = record(
    "RetentionRule",
    group=or_null(explained(GROUP_ID, "Only this group's members.")),
    category=or_null(explained(CATEGORY, "Only this category.")),
    type=or_null(explained(TYPE, "Only this type.")),
    counted_from=one_of(Start.values, "When the days start."),
    delete_after_days=or_null(whole(365, "When a memory is deleted."), usually=False),
    keep_days=or_null(whole(0, "How long a copy is kept, even of what is deleted.")),
)
_SCHEDULE = record(
    "Schedule",
    version=whole(2),
    rules=list_of(_RULE, "They replace the earlier rules as a whole."),
    trace_days=or_null(whole(0, "How long records of recall stay. Null leaves the server's period.")),
    audit_days=or_null(whole(0, "How long audit events stay. Null keeps them.")),
)
_PREVIEW = record(
    "RetentionPreview",
    deleted=explained(record(**dict.fromkeys(PERIODS, whole(4))), "Memories, by when they would go."),
    preserved=whole(0, "How many would be hidden first, and purged later."),
    first_at=or_null(moment("When the first would go."), usually=False),
    people=whole(12),
    people_read=whole(12),
    estimated=flag(False, "Whether the figures come from a sample."),
    rules_left_out=list_of(
        whole(0), "The positions of rules whose figures would single people out.", empty=True
    ),
)
_POLICY_FIELDS, _SCHEDULE_FIELDS = meanings_in(_RULES), meanings_in(_RULE, _SCHEDULE)
_RULES_EXAMPLE = {"rules": [{"category": "travel", "delete_after_days": 365}]}

POLICY = Section(
    "Policy",
    "What may be remembered. Where the organisation and a person's groups differ, the strictest rule wins.",
    [
        Operation(
            "GET /v1/admin/policy", "getPolicy", "Get the organisation's rules", {200: _POLICY}, roles=READERS
        ),
        Operation(
            "PATCH /v1/admin/policy",
            "changePolicy",
            "Change the organisation's rules",
            {200: _POLICY},
            body=policy.PolicyPatch,
            example={"blocked_categories": ["politics"]},
            fields=_POLICY_FIELDS,
            errors=STALE,
            roles=ADMIN,
        ),
        Operation(
            "GET /v1/admin/policy/versions",
            "listPolicyVersions",
            "List changes to the rules",
            {200: Answer("Newest first.", page(_POLICY_VERSION))},
            query=[PageQuery],
            roles=READERS,
        ),
        Operation(
            "GET /v1/admin/groups/{id}/policy",
            "getGroupPolicy",
            "Get a group's rules",
            {200: _POLICY},
            ids=[GROUP_ID],
            roles=READERS,
        ),
        Operation(
            "PATCH /v1/admin/groups/{id}/policy",
            "changeGroupPolicy",
            "Change a group's rules",
            {200: _POLICY},
            ids=[GROUP_ID],
            body=policy.PolicyPatch,
            example={"confirm_model_writes": True},
            fields=_POLICY_FIELDS,
            errors=STALE,
            roles=ADMIN,
        ),
        Operation(
            "DELETE /v1/admin/groups/{id}/policy",
            "clearGroupPolicy",
            "Clear a group's rules",
            {204: Answer("It adds no rule now.")},
            ids=[GROUP_ID],
            roles=ADMIN,
        ),
    ],
)

RETENTION = Section(
    "Retention",
    "How long memories stay. Keeping beats deleting, and a narrower rule beats a wider one.",
    [
        Operation(
            "GET /v1/admin/retention",
            "getSchedule",
            "Get the schedule",
            {200: Answer("The schedule.", _SCHEDULE)},
            roles=READERS,
        ),
        Operation(
            "PATCH /v1/admin/retention",
            "changeSchedule",
            "Change the schedule",
            {200: Answer("As it now is.", _SCHEDULE)},
            body=retention.ChangeBody,
            example={"version": 0, **_RULES_EXAMPLE},
            fields=_SCHEDULE_FIELDS,
            errors=STALE,
            roles=ADMIN,
        ),
        Operation(
            "POST /v1/admin/retention/preview",
            "previewSchedule",
            "Preview a schedule",
            {200: Answer("What it would delete. Nothing changes.", _PREVIEW)},
            body=retention.DraftBody,
            example=_RULES_EXAMPLE,
            fields=_SCHEDULE_FIELDS,
            errors=STALE,
            roles=ADMIN,
        ),
    ],
)
