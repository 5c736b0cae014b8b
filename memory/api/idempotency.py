"""Idempotency-Key: the write and the note of its answer commit together."""

import re
from collections.abc import Callable
from dataclasses import asdict

import orjson
from django.db import IntegrityError
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.callers import Caller
from accounts.models import Profile
from accounts.principals import locked_profile, tidy_by
from ledger.writer import write_owed
from memory.api.replies import Reply
from memory.models import IdempotentReply
from memory.models.idempotency import LIFETIME
from tenancy.errors import Invalid, Problem, Refused
from tenancy.scope import owner_scope

_KEY = re.compile(r"[ -~]{1,255}")


def key_of(request: Request) -> str | None:
    key = request.headers.get("Idempotency-Key")
    if key is not None and not _KEY.fullmatch(key):
        raise Invalid.field("Idempotency-Key", "Use 1 to 255 printable ASCII characters.")
    return key


def once(
    request: Request, caller: Caller, write: Callable[[], Reply], *, content: str | None = None
) -> Response:
    """The owner's lock is left to the action, which may have slow reading to do before it takes it.

    `content` stands for a body that isn't JSON.
    """
    key = key_of(request)
    if key is None:
        with owner_scope(caller.principal_id):
            return write().render(request, caller)
    # Credentials with other rights or another scope never share an answer. Two service keys do, so that a
    # retry survives a key's rotation.
    sender = orjson.dumps(
        [caller.actor.kind, caller.scope, sorted(right.name for right in caller.rights), key]
    )
    body = request.data if content is None else content
    asked = orjson.dumps([request.method, request.path, body], option=orjson.OPT_SORT_KEYS)

    if replayed := _replay(request, caller, sender, asked):
        return replayed
    try:
        with owner_scope(caller.principal_id):
            reply = write()
            _note(sender, asked, reply)
            return reply.render(request, caller)
    except (IntegrityError, Problem):
        # The same request may have finished meanwhile. This one is rolled back, and gets its answer.
        if replayed := _replay(request, caller, sender, asked):
            return replayed
        raise


def _note(sender: bytes, asked: bytes, reply: Reply) -> None:
    # A write that made nobody, such as a turn from before an erasure, has nowhere to be noted.
    if profile := locked_profile():
        key, now = profile.fingerprint(sender), timezone.now()
        IdempotentReply.objects.filter(key=key, created_at__lte=now - LIFETIME).delete()
        IdempotentReply.objects.create(key=key, request=profile.fingerprint(asked), reply=asdict(reply))
        tidy_by(profile.id, now + LIFETIME)


def _replay(request: Request, caller: Caller, sender: bytes, asked: bytes) -> Response | None:
    with owner_scope(caller.principal_id):
        profile = Profile.objects.first()
        if profile is None:
            return None
        recent = IdempotentReply.objects.filter(created_at__gt=timezone.now() - LIFETIME)
        earlier = recent.filter(key=profile.fingerprint(sender)).first()
        if earlier is None:
            return None
        if bytes(earlier.request) != profile.fingerprint(asked):
            raise Refused("This Idempotency-Key was used for another request.", code="idempotency_mismatch")
        response = Reply(**earlier.reply).render(request, caller)
    write_owed(caller.principal_id)
    response["Idempotent-Replayed"] = "true"
    return response
