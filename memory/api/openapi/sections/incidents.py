"""The response to poisoned memories, and what the people concerned are told."""

from memory.api import incidents
from memory.api.openapi.failures import MISSING
from memory.api.openapi.operations import ADMIN, READERS, Answer, Operation, Section
from memory.api.openapi.schemas import (
    extended,
    flag,
    id_of,
    meanings_in,
    moment,
    one_of,
    or_null,
    page,
    record,
    text,
    whole,
)
from memory.api.openapi.sections.memories import CONVERSATION_ID
from memory.api.openapi.sections.privacy import PERSON_ID, USER_ID
from memory.api.requests import PageQuery
from memory.models.incidents import Incident, Verdict

_INCIDENT_ID, _NOTICE_ID = id_of("inc", "An incident's id."), id_of("ntc", "A notice's id.")
_INCIDENT = record(
    "Incident",
    id=_INCIDENT_ID,
    name=text("Forged mail"),
    status=one_of(Incident.Status.values),
    memories=whole(7),
    people=whole(3),
    key=or_null(id_of("key", "Only what this key wrote.")),
    channel=or_null(text("email", "Only what came through this channel."), usually=False),
    import_id=or_null(id_of("imp", "Only what this import brought.")),
    conversation_id=or_null(text("", "Only what this conversation brought.")),
    person=or_null(PERSON_ID),
    since=or_null(moment("Only from this time on.")),
    until=or_null(moment("Only up to this time.")),
    selection_lost=flag(False, "True if a restore lost part of the selection."),
    created_at=moment(),
)
_NOTICE = record(
    "Notice",
    id=_NOTICE_ID,
    verdict=one_of(Verdict.values),
    memories=whole(2),
    created_at=moment(),
    updated_at=moment(),
)
_TOLD = extended(
    _NOTICE, person=PERSON_ID, user_id=or_null(USER_ID, usually=False), dismissed_at=or_null(moment())
)
_EXPOSURE = record(
    person=PERSON_ID,
    user_id=USER_ID,
    conversation_id=CONVERSATION_ID,
    recalls=whole(3),
    first_at=moment(),
    last_at=moment(),
)
_PREVIEW = record(
    memories=whole(7),
    people=whole(3),
    owners_read=whole(40),
    owners=whole(40),
    complete=flag(True, "If not, the counts are lower bounds."),
)
_FIELDS = meanings_in(_INCIDENT) | {"user_id": "Only this person's."}
_OUT_OF_STEP = {409: {"incident_purged": "Its status doesn't allow this step. The code ends in that status."}}


def _step(verb: str, summary: str, about: str) -> Operation:
    return Operation(
        f"POST /v1/admin/incidents/{{id}}/{verb}",
        f"{verb}Incident",
        summary,
        {202: Answer("A worker carries it through.", _INCIDENT)},
        about=about,
        ids=[_INCIDENT_ID],
        errors=_OUT_OF_STEP
        | ({422: {"selection_lost": "A restore lost its selection."}} if verb == "quarantine" else {}),
        roles=ADMIN,
    )


NOTICES = [
    Operation(
        "GET /v1/notices",
        "listNotices",
        "List notices",
        {200: Answer("What incidents did to the person's memories.", page(_NOTICE))},
        query=[PageQuery],
    ),
    Operation(
        "POST /v1/notices/{id}/dismiss",
        "dismissNotice",
        "Dismiss a notice",
        {204: Answer("It is no longer listed.")},
        ids=[_NOTICE_ID],
    ),
]

INCIDENTS = Section(
    "Incidents",
    "Taking suspect memories out of recall by where they came from, without reading them.",
    [
        Operation(
            "POST /v1/admin/incidents/preview",
            "previewIncident",
            "Count what a selection covers",
            {200: Answer("Nothing changes.", _PREVIEW)},
            body=incidents.SelectionBody,
            example={"channel": "email"},
            fields=_FIELDS,
            errors=MISSING,
            roles=ADMIN,
        ),
        Operation(
            "GET /v1/admin/incidents",
            "listIncidents",
            "List incidents",
            {200: Answer("Newest first.", page(_INCIDENT))},
            query=[PageQuery],
            roles=READERS,
        ),
        Operation(
            "POST /v1/admin/incidents",
            "openIncident",
            "Open an incident",
            {201: Answer("Its memories are being quarantined.", _INCIDENT)},
            about="A memory must meet every part of the selection.",
            body=incidents.IncidentBody,
            example={"name": "Forged mail", "channel": "email"},
            fields=_FIELDS,
            errors=MISSING,
            roles=ADMIN,
        ),
        Operation(
            "GET /v1/admin/incidents/{id}",
            "getIncident",
            "Get an incident",
            {200: Answer("The incident.", _INCIDENT)},
            ids=[_INCIDENT_ID],
            roles=READERS,
        ),
        Operation(
            "GET /v1/admin/incidents/{id}/people",
            "listIncidentPeople",
            "List the people concerned",
            {200: Answer("Each with their notice.", page(_TOLD))},
            ids=[_INCIDENT_ID],
            query=[PageQuery],
            roles=READERS,
        ),
        Operation(
            "GET /v1/admin/incidents/{id}/conversations",
            "listIncidentConversations",
            "List the conversations that received them",
            {200: Answer("Person by person.", page(_EXPOSURE))},
            ids=[_INCIDENT_ID],
            query=[PageQuery],
            roles=READERS,
        ),
        _step("quarantine", "Quarantine again", "It searches anew with the same selection."),
        _step("restore", "Restore its memories", "For a false alarm."),
        _step("purge", "Delete its memories", "This can't be undone."),
    ],
)
