"""Legal cases."""

from memory.api import case_exports, cases
from memory.api.openapi.operations import EDISCOVERY, Answer, Operation, Section, download
from memory.api.openapi.schemas import (
    anything,
    day,
    example_id,
    extended,
    flag,
    id_of,
    link,
    list_of,
    map_of,
    meanings_in,
    moment,
    one_of,
    or_null,
    page,
    record,
    text,
    whole,
)
from memory.api.openapi.sections.memories import SCOPE, TEXT, TYPE
from memory.api.openapi.sections.privacy import NOT_READY, PERSON_ID, USER_ID
from memory.api.requests import PageQuery
from memory.lifecycle.case_records import EARLIER, PRESERVED, PROPOSED
from memory.models import CaseExport, Status

CASE_ID = id_of("case", "A case's id.")
NO_MEMBER = {403: {"not_a_member": "You are not a member of this case."}}
_MEMBER_ID = text(example_id("key"), "A member's id, as the case lists it.")
_SUMMARY = record(
    "CaseSummary",
    id=CASE_ID,
    name=text("Supplier dispute"),
    starts_on=or_null(day("The first day on which what it covers was written.")),
    ends_on=or_null(day("The last such day.")),
    hold=flag(True, "Whether what its custodians delete is preserved."),
    grace_until=or_null(moment("A released hold goes on preserving until this.")),
    created_at=moment(),
)
_CASE = Answer(
    "The case.",
    extended(
        _SUMMARY,
        "Case",
        custodians=list_of(record(id=PERSON_ID, user_id=or_null(USER_ID, usually=False))),
        members=list_of(record(id=_MEMBER_ID, name=text("Legal"), active=flag(True))),
    ),
)
_FINDINGS = page(
    record(
        "CaseRecord",
        memory_id=text(example_id("mem"), "A memory's id, or a proposal's."),
        version=whole(1),
        text=TEXT,
        quotes=list_of(TEXT, "The user's clauses that back it."),
        metadata=list_of(map_of(anything(None), {}), "What apps sent along with it.", empty=True),
        type=TYPE,
        scope=SCOPE,
        state=one_of([*Status.values, EARLIER, PROPOSED, PRESERVED]),
        written_at=moment(),
    )
)
_EXPORT_ID = id_of("cex", "A case export's id.")
_EXPORT = record(
    "CaseExport",
    id=_EXPORT_ID,
    case_id=CASE_ID,
    status=one_of(CaseExport.State.values, example="done"),
    download_url=or_null(link(f"/v1/admin/exports/{example_id('cex')}/file"), usually=False),
    records=whole(31),
    size=or_null(whole(48_211, "In bytes."), usually=False),
    sha256=or_null(text("5c" * 32, "Of the zip."), usually=False),
    created_at=moment(),
    expires_at=moment(),
)
_ITEMS_ONCE = or_null(_FINDINGS["properties"]["items"], usually=False)
_FIELDS = meanings_in(_SUMMARY) | {
    "custodians": "The user ids of the people whom it covers.",
    "custodian": "A custodian's `per_…` id or user id.",
    "member": "An account's user id, or an admin key's id.",
    "query": "Words that a text must all hold. They are kept nowhere.",
}

CASES = Section(
    "Cases",
    "The only way for staff to read memory text. Each read is logged, and needs membership of the case.",
    [
        Operation(
            "GET /v1/admin/cases",
            "listCases",
            "List your cases",
            {200: Answer("Newest first.", page(_SUMMARY))},
            query=[PageQuery],
            roles=EDISCOVERY,
        ),
        Operation(
            "POST /v1/admin/cases",
            "openCase",
            "Open a case",
            {201: _CASE},
            about="You become its first member.",
            body=cases.CaseBody,
            example={"name": "Supplier dispute", "custodians": ["ada"], "hold": True},
            fields=_FIELDS,
            roles=EDISCOVERY,
        ),
        Operation(
            "GET /v1/admin/cases/{id}",
            "getCase",
            "Get a case",
            {200: _CASE},
            ids=[CASE_ID],
            errors=NO_MEMBER,
            roles=EDISCOVERY,
        ),
        Operation(
            "PATCH /v1/admin/cases/{id}",
            "setHold",
            "Place or release a hold",
            {200: _CASE},
            ids=[CASE_ID],
            body=cases.HoldBody,
            example={"hold": False},
            fields=_FIELDS,
            errors=NO_MEMBER,
            roles=EDISCOVERY,
        ),
        Operation(
            "POST /v1/admin/cases/{id}/members",
            "addCaseMember",
            "Add a member",
            {201: _CASE},
            ids=[CASE_ID],
            body=cases.MemberBody,
            example={"member": example_id("key")},
            fields=_FIELDS,
            errors=NO_MEMBER,
            roles=EDISCOVERY,
        ),
        Operation(
            "DELETE /v1/admin/cases/{id}/members/{member}",
            "removeCaseMember",
            "Remove a member",
            {204: Answer("They can no longer read it.")},
            ids=[CASE_ID, _MEMBER_ID],
            errors=NO_MEMBER | {422: {"last_member": "A case needs a member."}},
            roles=EDISCOVERY,
        ),
        Operation(
            "GET /v1/admin/cases/{id}/memories",
            "readCase",
            "Read a custodian's memories",
            {200: Answer("Every version, newest first.", _FINDINGS)},
            ids=[CASE_ID],
            query=[cases.CustodianQuery, PageQuery],
            query_example={"custodian": example_id("per")},
            fields=_FIELDS,
            errors=NO_MEMBER,
            roles=EDISCOVERY,
        ),
        Operation(
            "POST /v1/admin/cases/{id}/search",
            "searchCase",
            "Search a custodian's memories",
            {
                200: Answer(
                    "Post the same body to `next` for more. The replay of a retry has null `items`.",
                    extended(_FINDINGS, items=_ITEMS_ONCE),
                )
            },
            ids=[CASE_ID],
            query=[PageQuery],
            body=cases.SearchBody,
            example={"custodian": "ada", "query": "Lisbon"},
            fields=_FIELDS,
            errors=NO_MEMBER,
            roles=EDISCOVERY,
        ),
        Operation(
            "GET /v1/admin/cases/{id}/exports",
            "listCaseExports",
            "List a case's exports",
            {200: Answer("Newest first.", page(_EXPORT))},
            ids=[CASE_ID],
            query=[PageQuery],
            errors=NO_MEMBER,
            roles=EDISCOVERY,
        ),
        Operation(
            "POST /v1/admin/cases/{id}/exports",
            "exportCase",
            "Export a case",
            {202: Answer("A worker will write the zip.", _EXPORT)},
            ids=[CASE_ID],
            body=case_exports.CaseExportBody,
            example={"query": "Lisbon"},
            fields={
                "query": "Only texts that hold all these words.",
                "custodians": "Only these. All by default.",
            },
            errors=NO_MEMBER,
            roles=EDISCOVERY,
        ),
        Operation(
            "GET /v1/admin/exports/{id}",
            "getCaseExport",
            "Get a case's export",
            {200: Answer("The export.", _EXPORT)},
            ids=[_EXPORT_ID],
            errors=NO_MEMBER,
            roles=EDISCOVERY,
        ),
        Operation(
            "GET /v1/admin/exports/{id}/file",
            "downloadCaseExport",
            "Download a case's export",
            {200: download("The zip.", "application/zip")},
            ids=[_EXPORT_ID],
            errors=NO_MEMBER | NOT_READY,
            roles=EDISCOVERY,
        ),
    ],
)
