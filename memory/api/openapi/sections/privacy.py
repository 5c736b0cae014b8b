"""A person's settings, export and erasure, and what admins can do for one person."""

from accounts.categories import Category
from memory.api import erasures, exports, people, requests
from memory.api.openapi.failures import MISSING
from memory.api.openapi.operations import ADMIN, JSON, READERS, Answer, Operation, Section, download
from memory.api.openapi.schemas import (
    example_id,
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
from memory.api.openapi.sections.memories import ACTOR
from memory.models import Delivery, Erasure, Export
from tenancy.signatures import ALGORITHM

PERSON_ID = id_of("per", "A person's id.")
USER_ID = text("ada", "Your own id for the person.")
CATEGORIES = list_of(one_of(Category.values))
DEACTIVATED = {"deactivated": "This person has been deactivated."}
NOT_READY = {409: {"export_queued": "It has no file now. The code ends in its status."}}
_KEY = record(algorithm=one_of([ALGORITHM]), key=text("5c" * 32, "The public key, in hex."))
_EARLIER_KEYS = list_of(text(""), "Those of old secret keys that the server still has.", empty=True)
SIGNATURE = record("Signature", **_KEY["properties"], value=text("c2lnbmF0dXJl", "In base64."))

_SETTINGS = record(
    "Settings",
    paused=flag(False, "While true, nothing is remembered or recalled."),
    paused_until=or_null(moment("When the pause ends by itself.")),
    blocked_categories=CATEGORIES,
    sealed_scopes=list_of(text(""), "Projects in which unscoped memories are not recalled.", empty=True),
)
_EXPORT_ID, _ERASURE_ID = id_of("exp", "An export's id."), id_of("ers", "An erasure's id.")
_EXPORT = record(
    "Export",
    id=_EXPORT_ID,
    format=one_of(Export.Format.values),
    status=one_of(Export.Status.values, "A deletion withdraws it.", example="done"),
    download_url=or_null(
        link(f"/v1/exports/{example_id('exp')}/file", "It needs the same credential."), usually=False
    ),
    size=or_null(whole(18_204, "In bytes."), usually=False),
    created_at=moment(),
    expires_at=moment(),
)
_ERASURE_STATUS = one_of(Erasure.Status.values, "`retained` means that copies must be kept for now.")
_RECEIPT = record(
    "Receipt",
    format=text("memsteward-receipt/1"),
    issuer=link(""),
    id=_ERASURE_ID,
    person=PERSON_ID,
    status=_ERASURE_STATUS,
    progress=whole(40, "In per cent."),
    requested_by=ACTOR,
    requested_at=moment(),
    finished_at=or_null(moment()),
    counts=map_of(whole(0), {"memories": 12, "turns": 30}, "The rows removed from each store."),
    backups_until=moment("When the last backup that holds the person expires."),
    lagging_standbys=whole(0, "Standby databases that have yet to confirm the finished erasure."),
    webhooks=list_of(
        record(
            webhook=id_of("whk"),
            status=one_of(Delivery.Status.values),
            attempts=whole(1),
            delivered_at=or_null(moment()),
        ),
        "Whether your other systems have been told.",
        empty=True,
    ),
    remains=list_of(text("This receipt, and the time of the erasure, so that older chats are refused.")),
    out_of_reach=list_of(text("Files that were already downloaded.")),
    signature=SIGNATURE,
)
_PERSON = record(
    "Person",
    id=PERSON_ID,
    user_id=USER_ID,
    created_at=moment(),
    deactivated_at=or_null(moment()),
    memories=whole(14),
    active_memories=whole(12),
    paused=flag(False),
    paused_by_admin=flag(False),
)
_OPEN_ERASURE = record(
    id=_ERASURE_ID,
    status=_ERASURE_STATUS,
    requested_at=moment(),
    due_at=moment("A month after the request."),
    overdue=flag(False),
)

SETTINGS = Section(
    "Settings",
    "What a person chooses, and the way into their console.",
    [
        Operation(
            "GET /v1/settings", "getSettings", "Get the settings", {200: Answer("The settings.", _SETTINGS)}
        ),
        Operation(
            "PATCH /v1/settings",
            "changeSettings",
            "Change the settings",
            {200: Answer("As they now are.", _SETTINGS)},
            body=requests.SettingsPatch,
            example={"blocked_categories": ["health"]},
            fields=meanings_in(_SETTINGS),
        ),
        Operation(
            "POST /v1/portal-links",
            "createPortalLink",
            "Make a link to the person's console",
            {201: Answer("It works once, within 10 minutes.", record(url=link("/enter/…")))},
            errors={422: DEACTIVATED},
        ),
    ],
)

DATA = Section(
    "Export and erasure",
    "A copy of all that is held about a person, and its removal with a signed receipt.",
    [
        Operation(
            "POST /v1/exports",
            "requestExport",
            "Ask for an export",
            {202: Answer("A worker will write it.", record(id=_EXPORT_ID))},
            about="It replaces the person's earlier export.",
            body=exports.NewExport,
            example={"format": "json"},
            fields={"format": "JSON by default."},
            errors={404: {"not_found": "Nothing is held about this person."}},
        ),
        Operation(
            "GET /v1/exports/{id}",
            "getExport",
            "Get an export",
            {200: Answer("The export.", _EXPORT)},
            ids=[_EXPORT_ID],
        ),
        Operation(
            "GET /v1/exports/{id}/file",
            "downloadExport",
            "Download an export",
            {
                200: download(
                    "The file, in the format that was asked for. CSV comes zipped.",
                    JSON,
                    "application/zip",
                    "text/markdown",
                )
            },
            ids=[_EXPORT_ID],
            errors=NOT_READY,
        ),
        Operation(
            "POST /v1/erasures",
            "erase",
            "Erase the person",
            {202: Answer("Everything is hidden already, and a worker removes it.", _RECEIPT)},
            about="This can't be undone.",
        ),
        Operation(
            "GET /v1/erasures/{id}",
            "getReceipt",
            "Get a receipt",
            {200: Answer("The receipt.", _RECEIPT)},
            about="The credential that asked can still read it afterwards.",
            ids=[_ERASURE_ID],
        ),
        Operation(
            "GET /v1/receipt-key",
            "getReceiptKey",
            "Get the key that signs receipts",
            {200: Answer("The public key.", record(**_KEY["properties"], earlier_keys=_EARLIER_KEYS))},
        ),
    ],
)

PEOPLE = Section(
    "People",
    "Pausing, deleting for and erasing one person. No answer holds memory text.",
    [
        Operation(
            "GET /v1/admin/people",
            "listPeople",
            "List people",
            {200: Answer("With counts only.", page(_PERSON))},
            query=[requests.PageQuery],
            roles=READERS,
        ),
        Operation(
            "POST /v1/admin/people/lookup",
            "findPerson",
            "Find a person by user id",
            {200: Answer("The person.", _PERSON)},
            about="A POST, so that the user id is in no URL.",
            body=people.LookupBody,
            example={"user_id": "bo"},
            errors=MISSING,
            roles=ADMIN,
        ),
        Operation(
            "GET /v1/admin/people/{id}",
            "getPerson",
            "Get a person",
            {200: Answer("The person.", _PERSON)},
            ids=[PERSON_ID],
            roles=READERS,
        ),
        Operation(
            "PATCH /v1/admin/people/{id}",
            "pausePerson",
            "Pause or resume a person's memory",
            {200: Answer("The person.", _PERSON)},
            ids=[PERSON_ID],
            body=people.PauseBody,
            example={"paused_by_admin": True},
            fields={"paused_by_admin": "The person can't lift this pause."},
            roles=ADMIN,
        ),
        Operation(
            "POST /v1/admin/people/{id}/deletions",
            "forgetForPerson",
            "Delete one of a person's memories",
            {204: Answer("It is forgotten, unread.")},
            ids=[PERSON_ID],
            body=people.DeletionBody,
            example={"memory_id": example_id("mem")},
            roles=ADMIN,
        ),
        Operation(
            "GET /v1/admin/erasures",
            "listReceipts",
            "List receipts",
            {200: Answer("Newest first.", page(_RECEIPT))},
            query=[requests.PageQuery],
            roles=READERS,
        ),
        Operation(
            "POST /v1/admin/erasures",
            "erasePerson",
            "Erase a person",
            {202: Answer("The receipt.", _RECEIPT)},
            about="This can't be undone.",
            body=erasures.AdminErasureBody,
            example={"user_id": "cy"},
            roles=ADMIN,
        ),
        Operation(
            "GET /v1/admin/erasures/{id}",
            "getAnyReceipt",
            "Get anyone's receipt",
            {200: Answer("The receipt.", _RECEIPT)},
            ids=[_ERASURE_ID],
            roles=READERS,
        ),
        Operation(
            "GET /v1/admin/open-erasures",
            "listOpenErasures",
            "List erasures that haven't ended",
            {200: Answer("Each with its deadline.", page(_OPEN_ERASURE))},
            query=[requests.PageQuery],
            roles=READERS,
        ),
    ],
)
