"""Webhooks, and the figures and jobs that show how an organisation's memory is doing."""

from accounts.models import Credential
from memory.api.openapi.operations import ADMIN, READERS, Answer, Operation, Section
from memory.api.openapi.schemas import (
    day,
    extended,
    id_of,
    list_of,
    map_of,
    moment,
    number,
    one_of,
    or_null,
    page,
    record,
    text,
    whole,
)
from memory.api.openapi.sections.access import KEY_ID, SECRET
from memory.api.openapi.sections.chats import TOKENS
from memory.api.operations import NewWebhook
from memory.api.overview import OverviewQuery
from memory.api.requests import PageQuery
from memory.models import Delivery
from memory.overview.figures import MAX_DAYS

_WEBHOOK_ID, _JOB_ID = id_of("whk", "A webhook's id."), id_of("job", "A job's id.")
_ADDRESS = "https://crm.example.com/hooks/memory"
_WEBHOOK = record(
    "Webhook",
    id=_WEBHOOK_ID,
    url=text(_ADDRESS),
    created_at=moment(),
    pending=whole(0, "Messages that wait."),
    failed=whole(0, "Messages that were given up on."),
    last_delivered_at=or_null(moment()),
)
_LAST_ERROR = or_null(text("", "A code, never a message."))
_DELIVERY = record(
    "Delivery",
    id=id_of("msg"),
    type=one_of(Delivery.Type.values),
    status=one_of(Delivery.Status.values),
    attempts=whole(0),
    last_error=_LAST_ERROR,
    created_at=moment(),
    next_attempt_at=or_null(moment(), usually=False),
    delivered_at=or_null(moment()),
)
_JOB = record(
    "Job",
    id=_JOB_ID,
    kind=text("extract"),
    attempts=whole(6),
    last_error=_LAST_ERROR,
    created_at=moment(),
    parked_at=moment(),
)
_RETRIED = Answer("They will be tried again.", record(retried=whole(1)))
_DURATIONS = record(
    "Durations", p50=or_null(number(11.0), usually=False), p95=or_null(number(24.0), usually=False)
)
_FIGURES = record(
    "Figures",
    writes=whole(31),
    refusals=map_of(whole(0), {"low_quality": 4}, "By reason."),
    recalls=whole(240),
    recall_ms=_DURATIONS,
    queue_lag_ms=_DURATIONS,
    tokens=TOKENS,
)
_OVERVIEW = record(
    "Overview",
    totals=_FIGURES,
    days=list_of(extended(_FIGURES, date=day(), open_erasures=whole(0))),
    now=record(
        waiting_jobs=whole(0),
        oldest_job_at=or_null(moment()),
        parked_jobs=whole(0),
        open_erasures=whole(0),
        oldest_erasure_at=or_null(moment()),
    ),
)
_SENDER = record(
    key=record(id=KEY_ID, name=text("Support bot"), kind=one_of(Credential.Kind.values)),
    echoed=whole(3, "Turns that sent recalled context back as the user's words."),
    copied=whole(0, "Turns with text copied from a document or tool."),
    fenced=whole(0, "Turns with text marked as a document."),
    last_seen_at=moment(),
)

WEBHOOKS = Section(
    "Webhooks",
    "Signed messages that tell your other systems what to delete.",
    [
        Operation(
            "GET /v1/admin/webhooks",
            "listWebhooks",
            "List webhooks",
            {200: Answer("Newest first.", page(_WEBHOOK))},
            query=[PageQuery],
            roles=ADMIN,
        ),
        Operation(
            "POST /v1/admin/webhooks",
            "addWebhook",
            "Add a webhook",
            {201: Answer("With the secret that signs its messages.", extended(_WEBHOOK, secret=SECRET))},
            body=NewWebhook,
            example={"url": _ADDRESS},
            fields={"url": "A public https address."},
            roles=ADMIN,
        ),
        Operation(
            "GET /v1/admin/webhooks/{id}",
            "getWebhook",
            "Get a webhook",
            {200: Answer("The webhook.", _WEBHOOK)},
            ids=[_WEBHOOK_ID],
            roles=ADMIN,
        ),
        Operation(
            "DELETE /v1/admin/webhooks/{id}",
            "removeWebhook",
            "Remove a webhook",
            {204: Answer("It gets no more messages.")},
            ids=[_WEBHOOK_ID],
            roles=ADMIN,
        ),
        Operation(
            "GET /v1/admin/webhooks/{id}/deliveries",
            "listDeliveries",
            "List a webhook's messages",
            {200: Answer("Newest first.", page(_DELIVERY))},
            ids=[_WEBHOOK_ID],
            query=[PageQuery],
            roles=ADMIN,
        ),
        Operation(
            "POST /v1/admin/webhooks/{id}/test",
            "testWebhook",
            "Send a test message",
            {202: Answer("It is queued.", _DELIVERY)},
            ids=[_WEBHOOK_ID],
            roles=ADMIN,
        ),
        Operation(
            "POST /v1/admin/webhooks/{id}/retry",
            "retryWebhook",
            "Send again what wasn't delivered",
            {202: _RETRIED},
            ids=[_WEBHOOK_ID],
            roles=ADMIN,
        ),
    ],
)

HEALTH = Section(
    "Overview and jobs",
    "Counts and timings, with no memory text.",
    [
        Operation(
            "GET /v1/admin/overview",
            "getOverview",
            "Get the overview",
            {200: Answer("By day, in UTC.", _OVERVIEW)},
            query=[OverviewQuery],
            fields={"days": f"From 1 to {MAX_DAYS}, today included."},
            roles=READERS,
        ),
        Operation(
            "GET /v1/admin/feedback-loops",
            "listFeedbackLoops",
            "List keys that send borrowed text",
            {200: Answer("Those that echo most come first.", page(_SENDER))},
            roles=ADMIN,
        ),
        Operation(
            "GET /v1/admin/jobs",
            "listParkedJobs",
            "List parked jobs",
            {200: Answer("Jobs that failed too often.", page(_JOB))},
            query=[PageQuery],
            roles=READERS,
        ),
        Operation(
            "POST /v1/admin/jobs/{id}/retry",
            "retryJob",
            "Retry a parked job",
            {202: _RETRIED},
            ids=[_JOB_ID],
            roles=ADMIN,
        ),
    ],
)
