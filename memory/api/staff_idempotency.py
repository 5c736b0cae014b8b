"""Idempotency-Key for admin keys, and for writes that make their owner.

Staff actions open their own transactions, some for one owner after another, so the key is claimed before the
action and its answer noted after it.
"""

from collections.abc import Callable, Collection

import orjson
from django.db import IntegrityError
from django.utils import timezone
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.encryption import decrypt, encrypt
from accounts.models.retries import LIFETIME, StaffReply
from memory.api.idempotency import key_of
from memory.api.parsing import JSONRenderer
from tenancy.errors import Problem, Refused, Stale
from tenancy.secret_keys import digests


def _marks(*parts: object) -> list[str]:
    data = orjson.dumps(parts, option=orjson.OPT_SORT_KEYS)
    return [digest.hex() for digest in digests("staff reply", data)]


def once_for_staff(
    request: Request, write: Callable[[], Response], *, shown_once: Collection[str], asked: object = None
) -> Response:
    """`asked` stands for a body that is not JSON."""
    key = key_of(request)
    if key is None:
        return write()
    # The admin key's own secret is part of this, and the server doesn't keep that.
    sender = f"{request.headers['Authorization'].split()[-1]} {request.headers.get('X-User-Id', '')} {key}"
    marks = zip(
        _marks(sender), _marks(sender, request.method, request.path, asked or request.data), strict=True
    )
    claim, *older = (StaffReply(id=mark, request=wanted) for mark, wanted in marks)
    # The first try may have come before the secret key was rotated.
    claim = next((each for each in older if StaffReply.objects.filter(id=each.id).exists()), claim)
    row = StaffReply.objects.filter(id=claim.id)
    row.filter(created_at__lte=timezone.now() - LIFETIME).delete()
    try:
        claim.save(force_insert=True)
    except IntegrityError:
        return _replay(row.first(), claim, sender)
    try:
        response = write()
    except (Problem, ValidationError):
        # Nothing changed, so the key is free again. After any other fault nobody knows, and the claim stays.
        row.delete()
        raise
    body = response.data
    if isinstance(body, dict):
        body = {name: None if name in shown_once else value for name, value in body.items()}
    text = "" if body is None else bytes(JSONRenderer().render(body)).decode()
    row.update(status=response.status_code, encrypted_body=encrypt(text, sender))
    return response


def _replay(earlier: StaffReply | None, claim: StaffReply, sender: str) -> Response:
    if earlier is not None and earlier.request != claim.request:
        raise Refused("This Idempotency-Key was used for another request.", code="idempotency_mismatch")
    if earlier is None or earlier.status is None:
        raise Stale(
            "A request with this Idempotency-Key has not finished. If that lasts, check what it did and use "
            "a new key.",
            code="in_progress",
        )
    text = decrypt(earlier.encrypted_body, sender)
    return Response(
        orjson.loads(text) if text else None, earlier.status, headers={"Idempotent-Replayed": "true"}
    )
