"""The errors that a route can answer with."""

from collections import defaultdict

from memory.api.openapi.operations import Operation
from memory.api.openapi.schemas import list_of, map_of, record, text
from tenancy.errors import Erasing, Forbidden, Invalid, TooLarge, Unauthenticated, Unavailable

ERROR = record(
    "Error",
    optional=["fields"],
    code=text("invalid", "For programs. More codes may be added."),
    detail=text("text: This field is required.", "For people."),
    fields=map_of(list_of(text("")), {"text": ["This field is required."]}, "The fields at fault."),
)
SHARED = {
    **{
        each.code: each.detail
        for each in (Invalid, Unauthenticated, Forbidden, Erasing, TooLarge, Unavailable)
    },
    "not_found": "There is no such thing, or it is someone else's.",
    "in_progress": "A request with this Idempotency-Key has not finished.",
    "unsupported_media_type": "The body has the wrong Content-Type.",
    "idempotency_mismatch": "This Idempotency-Key was used for another request.",
    "rate_limited": "Too many requests. Wait as long as Retry-After says.",
}
MISSING = {404: {"not_found": SHARED["not_found"]}}
STALE = {409: {"stale_version": "It changed after you read it."}}


def failures_of(
    operation: Operation, *, keyed: bool, personal: bool, writes: bool
) -> dict[int, dict[str, str]]:
    """By status and then by code, the route's own first."""
    retried, has_body = writes and operation.takes_retry_key, writes or operation.body is not None
    found = defaultdict(dict, {status: dict(codes) for status, codes in operation.errors.items()})
    for status, code, applies in (
        (400, "invalid", True),
        (401, "unauthenticated", keyed),
        (403, "forbidden", keyed),
        # The replay of a retry is a 404 once what it made has been deleted.
        (404, "not_found", operation.ids or (retried and personal)),
        (409, "erasing", writes and personal),
        (409, "in_progress", retried and not personal),
        (413, "body_too_large", has_body),
        (415, "unsupported_media_type", has_body),
        (422, "idempotency_mismatch", retried),
        (429, "rate_limited", keyed),
        (503, "unavailable", True),
    ):
        if applies:
            found[status].setdefault(code, SHARED[code])
    return dict(sorted(found.items()))
