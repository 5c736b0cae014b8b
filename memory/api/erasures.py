from contextlib import suppress
from typing import Any
from uuid import UUID

from rest_framework.request import Request
from rest_framework.response import Response

from accounts.callers import Right
from accounts.rates import count_request
from memory.api.base import JSONView, PersonView, StaffView
from memory.api.fields import Body, Name
from memory.api.idempotency import key_of
from memory.api.replies import site_url
from memory.api.requests import PageQuery
from memory.lifecycle import erasure as erasures
from memory.lifecycle.receipts import asked_for_by, receipt_of
from memory.models import Erasure
from memory.paging import page_of
from tenancy.errors import NotFound, Unauthenticated
from tenancy.ids import parse_id
from tenancy.secret_keys import digests
from tenancy.signatures import ALGORITHM, public_keys


class AdminErasureBody(Body):
    user_id = Name()


def _id_for_retry(request: Request, *about: object) -> UUID | None:
    """An erasure removes the answers kept for retries, so here the Idempotency-Key decides the id instead."""
    key = key_of(request)
    if key is None:
        return None
    current, *older = (UUID(bytes=digest[:16]) for digest in digests("erasure-id", repr((*about, key))))
    return Erasure.objects.filter(id__in=older).values_list("id", flat=True).first() or current


class Erasures(PersonView):
    needs = {"POST": Right.ERASE}

    def post(self, request: Request) -> Response:
        self.body(Body)
        erasure = erasures.erase(self.caller, erasure_id=_id_for_retry(request, self.caller.principal_id))
        return Response(receipt_of(erasure), 202)


class OneErasure(PersonView):
    needs = {"GET": Right.ERASE}
    asked_for: Erasure | None = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        try:
            super().initial(request, *args, **kwargs)
        except Unauthenticated:
            scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
            with suppress(NotFound):
                self.asked_for = asked_for_by(secret.strip(), parse_id(Erasure.PREFIX, kwargs["id"]))
            if self.asked_for is None or scheme.lower() != "bearer":
                raise
            count_request(self.asked_for.principal_id)

    def get(self, request: Request, id: str) -> Response:
        if self.asked_for is not None:
            return Response(receipt_of(self.asked_for))
        return self.read(
            lambda: receipt_of(erasures.access_erasure(self.caller, parse_id(Erasure.PREFIX, id)))
        )


class AdminErasures(StaffView):
    def get(self, request: Request) -> Response:
        rows, asked = erasures.erasures_of(self.staff), self.query(PageQuery)
        page = page_of(rows, size=asked["limit"], cursor=asked["cursor"])
        following = (
            page.cursor and f"{site_url(request)}{request.path}?limit={asked['limit']}&cursor={page.cursor}"
        )
        return Response({"items": [receipt_of(erasure) for erasure in page.items], "next": following})

    def post(self, request: Request) -> Response:
        user_id = self.body(AdminErasureBody)["user_id"]
        retry = _id_for_retry(request, self.staff.organisation_id, user_id)
        return Response(receipt_of(erasures.erase_as_admin(self.staff, user_id, erasure_id=retry)), 202)


class OneAdminErasure(StaffView):
    def get(self, request: Request, id: str) -> Response:
        return Response(
            receipt_of(erasures.access_erasure_as_staff(self.staff, parse_id(Erasure.PREFIX, id)))
        )


class ReceiptKey(JSONView):
    """Public, for whoever has to check a receipt."""

    def get(self, request: Request) -> Response:
        key, *earlier = public_keys()
        return Response({"algorithm": ALGORITHM, "key": key, "earlier_keys": earlier})
