"""Idempotency-Key: the write and the note of its answer commit together, under the owner's lock."""

import re
from collections.abc import Callable
from dataclasses import asdict

import orjson
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.callers import Caller
from accounts.principals import changing, tidy_by
from memory.api.replies import Reply
from memory.models import IdempotentReply
from memory.models.idempotency import LIFETIME
from tenancy.errors import Invalid, Refused
from tenancy.scope import owner_scope

_KEY = re.compile(r"[ -~]{1,255}")


def once(request: Request, caller: Caller, write: Callable[[], Reply]) -> Response:
    key = request.headers.get("Idempotency-Key")
    if key is None:
        with owner_scope(caller.principal_id):
            return write().render(request, caller)
    if not _KEY.fullmatch(key):
        raise Invalid.field("Idempotency-Key", "Use 1 to 255 printable ASCII characters.")
    asked = orjson.dumps([request.method, request.path, request.data], option=orjson.OPT_SORT_KEYS)

    with changing(caller) as profile:
        # Credentials with other rights or another scope never share an answer. Two service keys do, so
        # that a retry survives a key's rotation.
        sender = [caller.actor.kind, caller.scope, sorted(right.name for right in caller.rights), key]
        mark, request_mark = profile.fingerprint(orjson.dumps(sender)), profile.fingerprint(asked)
        replies = IdempotentReply.objects.filter(key=mark)
        earlier = replies.first()
        if earlier is not None and earlier.created_at > timezone.now() - LIFETIME:
            if bytes(earlier.request) != request_mark:
                raise Refused(
                    "This Idempotency-Key was used for another request.", code="idempotency_mismatch"
                )
            response = Reply(**earlier.reply).render(request, caller)
            response["Idempotent-Replayed"] = "true"
            return response
        if earlier is not None:
            earlier.delete()
        reply = write()
        saved = IdempotentReply.objects.create(key=mark, request=request_mark, reply=asdict(reply))
        tidy_by(profile.id, saved.created_at + LIFETIME)
        return reply.render(request, caller)
