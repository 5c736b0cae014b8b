"""The routes that mem0's clients speak."""

from accounts.categories import Category
from memory.api.mem0 import requests
from memory.api.openapi.failures import MISSING
from memory.api.openapi.operations import Answer, Operation, Section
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
    number,
    one_of,
    or_null,
    record,
    text,
    whole,
)
from memory.api.openapi.sections.chats import REJECTED
from memory.api.openapi.sections.memories import MEMORY_ID, REASON, REFUSED, TEXT
from memory.api.openapi.sections.privacy import USER_ID
from memory.models import Status

_METADATA = or_null(map_of(anything(None), {"screen": "onboarding"}, "Your own JSON object."), usually=False)
_CATEGORIES = list_of(one_of(Category.values, example="home"))
_LABELS = {
    "user_id": USER_ID,
    "agent_id": or_null(text("", "A label to filter by.")),
    "app_id": or_null(text("", "A label to filter by.")),
    "session_id": or_null(text("", "The same as `run_id`.")),
    "metadata": _METADATA,
    "categories": _CATEGORIES,
    "created_at": moment(),
    "updated_at": moment(),
}
_MEMORY = record(
    "Mem0Memory",
    id=MEMORY_ID,
    memory=TEXT,
    **_LABELS,
    run_id=or_null(text("", "A label to filter by, and the conversation's id.")),
    expiration_date=or_null(day("The last day on which it counts, in UTC.")),
    replaced_by=or_null(MEMORY_ID),
    lifecycle_state=one_of(Status.values),
)
_FOUND = _MEMORY["properties"] | {"score": or_null(number(0.61, "In a search: from 0 to 1."), usually=False)}
_RESULTS = list_of(
    record("Mem0Result", optional=_FOUND, **_FOUND), "With every field, unless `fields` names some."
)
_PENDING = list_of(record(id=id_of("prp"), reason=REASON), "Proposals that wait for the person.", empty=True)
_EVENT_ID = id_of("evt", "An event's id.")
_EVENT = record(
    "Mem0Event",
    id=_EVENT_ID,
    event_id=_EVENT_ID,
    event_type=one_of(["ADD"]),
    status=one_of(["SUCCEEDED", "PENDING", "FAILED"]),
    message=text("1 stored, 0 waiting for the person to confirm, 0 rejected."),
    results=list_of(
        record(
            id=MEMORY_ID,
            event=one_of(["ADD", "NONE"], "`NONE` if it was already remembered."),
            memory=TEXT,
            data=record(memory=TEXT),
        )
    ),
    pending=_PENDING,
    rejected=REJECTED,
    skipped=flag(False, "True if nothing was read, as while paused."),
    error=or_null(text("", "A code for why the last try failed.")),
    created_at=moment(),
)
_CHANGE = record(
    "Mem0Change",
    id=id_of("ver"),
    memory_id=MEMORY_ID,
    event=one_of(["ADD", "UPDATE"]),
    input=list_of(record(role=one_of(["user"]), content=TEXT), "The user's clause that first backed it."),
    old_memory=or_null(TEXT),
    new_memory=TEXT,
    **_LABELS,
)
_UPDATED = extended(_MEMORY, "Mem0Updated", pending=_PENDING)
_DELETED = Answer("They are forgotten.", record(message=text("Memories deleted: 2."), count=whole(2)))
_PAGE = record(
    count=whole(1),
    next=or_null(link("", "Post the same body to it.")),
    previous=or_null(link("")),
    results=_RESULTS,
)
_ADA = {"user_id": "ada"}
_UNSUPPORTED = {400: {"unsupported_filter": "The filter has a field or operator that can't be applied."}}
_FIELDS = meanings_in(_MEMORY) | {
    "filters": "It must name exactly one `user_id`.",
    "infer": "False keeps each user message as given, as model-proposed.",
    "timestamp": "When it was said, in Unix seconds.",
    "query": "What to look for.",
    "top_k": "The most results.",
    "threshold": "The lowest score.",
    "categories": "Only those in one of these categories.",
    "fields": "The fields that each result has.",
    "page": "From 1.",
    "page_size": "100 by default.",
    "start_date": "Only those made on or after this ISO 8601 date or time.",
    "end_date": "Only those made on or before this.",
    "keywords": "Only those whose text holds this.",
    "show_expired": "Whether to list expired memories too.",
    "latest_only": "False lists replaced memories too.",
    "delete_linked": "Also delete the memories that it replaced.",
    "memories": "They may be several people's. If one is missing, nothing changes.",
}
_SELECTING = _FIELDS | {"metadata": "Only those whose metadata has these keys and values."}

MEM0 = Section(
    "mem0",
    "The API that mem0's clients speak. Give them this server's address with `/mem0` as their host.",
    [
        Operation(
            "GET /mem0/v1/ping/",
            "mem0Ping",
            "Check a key",
            {
                200: Answer(
                    "It works.",
                    record(
                        status=one_of(["ok"]),
                        org_id=id_of("org"),
                        project_id=text("acme"),
                        user_email=or_null(text("")),
                    ),
                )
            },
        ),
        Operation(
            "POST /mem0/v3/memories/add/",
            "mem0Add",
            "Add messages",
            {200: Answer("Pending until a worker has read them, unless `infer` is false.", _EVENT)},
            body=requests.Addition,
            example={"messages": [{"role": "user", "content": "I live in Lisbon"}], **_ADA, "infer": False},
            fields=_FIELDS | {"filters": "Another place for the ids. `user_id` must be in one of the two."},
            errors={422: {code: REFUSED[422][code] for code in ("secret", "blocked_term")}},
        ),
        Operation(
            "GET /mem0/v1/event/{id}/",
            "mem0GetEvent",
            "Poll an add",
            {200: Answer("The event.", _EVENT)},
            ids=[_EVENT_ID],
        ),
        Operation(
            "POST /mem0/v3/memories/search/",
            "mem0Search",
            "Search",
            {200: Answer("Best first.", record(results=_RESULTS))},
            body=requests.Search,
            example={"query": "Where do I live?", "filters": _ADA},
            fields=_SELECTING,
            errors=_UNSUPPORTED,
        ),
        Operation(
            "POST /mem0/v3/memories/",
            "mem0GetAll",
            "List a user's memories",
            {200: Answer("Newest first.", _PAGE)},
            query=[requests.Paging],
            body=requests.Listing,
            example={"filters": _ADA},
            fields=_SELECTING,
            errors=_UNSUPPORTED,
        ),
        Operation(
            "GET /mem0/v1/memories/{id}/",
            "mem0Get",
            "Get a memory",
            {200: Answer("The memory.", _MEMORY)},
            ids=[MEMORY_ID],
        ),
        Operation(
            "PUT /mem0/v1/memories/{id}/",
            "mem0Update",
            "Update a memory",
            {
                200: Answer("As it now is.", _UPDATED),
                202: Answer("Unchanged: the new text waits for the person.", _UPDATED),
            },
            ids=[MEMORY_ID],
            body=requests.Update,
            example={"metadata": {"screen": "settings"}},
            fields=_FIELDS,
            errors=REFUSED,
        ),
        Operation(
            "DELETE /mem0/v1/memories/{id}/",
            "mem0Delete",
            "Delete a memory",
            {
                200: Answer(
                    "It is forgotten.",
                    record(
                        optional=["cascade_count"],
                        message=text("The memory is deleted."),
                        cascade_count=whole(0, "With `delete_linked`."),
                    ),
                )
            },
            ids=[MEMORY_ID],
            query=[requests.Deletion],
            fields=_FIELDS,
        ),
        Operation(
            "GET /mem0/v1/memories/{id}/history/",
            "mem0History",
            "Get a memory's history",
            {200: Answer("Oldest first.", list_of(_CHANGE))},
            ids=[MEMORY_ID],
        ),
        Operation(
            "DELETE /mem0/v1/memories/",
            "mem0DeleteAll",
            "Delete a user's memories",
            {200: _DELETED},
            about="Name one user, in `user_id` or `filters`. Proposals and unread adds that match go too.",
            query=[requests.DeletionOfAll],
            query_example=_ADA,
            fields=_SELECTING
            | {"filters": "An object, as JSON or as Python prints it, on ids and metadata."},
            errors=_UNSUPPORTED,
            takes_retry_key=False,
        ),
        Operation(
            "PUT /mem0/v1/batch/",
            "mem0BatchUpdate",
            "Update many memories",
            {
                200: Answer(
                    "None was refused.",
                    record(
                        message=text("1 updated, 0 waiting for the person to confirm, 0 refused."),
                        count=whole(1),
                        pending=_PENDING,
                    ),
                )
            },
            body=requests.BatchUpdate,
            example={"memories": [{"memory_id": example_id("mem"), "text": "I live in Porto"}]},
            fields=_FIELDS,
            errors=MISSING
            | {422: {"partly_refused": "Those under `fields` were refused. The others were applied."}},
            takes_retry_key=False,
        ),
        Operation(
            "DELETE /mem0/v1/batch/",
            "mem0BatchDelete",
            "Delete many memories",
            {200: _DELETED},
            body=requests.BatchDeletion,
            example={"memories": [{"memory_id": example_id("mem")}]},
            fields=_FIELDS,
            errors=MISSING,
            takes_retry_key=False,
        ),
    ],
)
