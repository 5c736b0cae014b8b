"""What every API view shares: the credential, the rate limit, strict JSON and one shape of error."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, TypeVar
from uuid import UUID

from django.db.models import Model, QuerySet
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from accounts.callers import Caller, Right, Staff, caller_for_credential, staff_for_credential
from accounts.credentials import authenticate
from accounts.denials import log_denial
from accounts.events import AccountEvent
from accounts.models import Credential
from accounts.rates import count_request
from audit import log as audit
from memory.api.errors import error_response
from memory.api.idempotency import once
from memory.api.parsing import AlwaysJSON, JSONRenderer, StrictJSONParser
from memory.api.replies import Reply, site_url
from memory.api.requests import PageQuery
from memory.api.shapes import Shape
from memory.api.staff_idempotency import once_for_staff
from memory.paging import page_of
from tenancy.errors import Forbidden, NotFound, Unauthenticated
from tenancy.scope import owner_scope

M = TypeVar("M", bound=Model)


class JSONView(APIView):
    authentication_classes = ()
    permission_classes = ()
    parser_classes = (StrictJSONParser,)
    renderer_classes = (JSONRenderer,)
    content_negotiation_class = AlwaysJSON
    http_method_names = ["get", "post", "put", "patch", "delete"]

    def handle_exception(self, exc: Exception) -> Response:
        return error_response(exc)

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        response["Cache-Control"] = "no-store"
        return super().finalize_response(request, response, *args, **kwargs)

    def body(self, serializer: type[Serializer]) -> dict[str, Any]:
        return _validated(serializer, self.request.data)

    def query(self, serializer: type[Serializer]) -> dict[str, Any]:
        return _validated(serializer, self.request.query_params.dict())


def _validated(serializer: type[Serializer], data: Any) -> dict[str, Any]:
    checked = serializer(data=data)
    checked.is_valid(raise_exception=True)
    return dict(checked.validated_data)


class NoSuchRoute(JSONView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        raise NotFound("There is no such route. Routes have no trailing slash.", code="no_route")


def credential_in(authorization: str, schemes: tuple[str, ...] = ("bearer",)) -> Credential:
    scheme, _, secret = authorization.partition(" ")
    if scheme.lower() not in schemes:
        raise Unauthenticated
    return authenticate(secret.strip())


class KeyedView(JSONView):
    credential: Credential
    principal_id: UUID | None = None
    schemes: ClassVar[tuple[str, ...]] = ("bearer",)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.credential = credential_in(request.headers.get("Authorization", ""), self.schemes)

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, Forbidden):
            actor, wanted = self.credential.actor, self.kwargs.get("id")
            log_denial(exc, actor, principal=self.principal_id, wanted=wanted, **self._route())
        return super().handle_exception(exc)

    def log(self, event: AccountEvent) -> None:
        audit.record(event, actor=self.credential.actor, principal=self.principal_id, **self._route())

    def _route(self) -> dict[str, Any]:
        assert self.request.resolver_match is not None
        route, method = self.request.resolver_match.url_name, str(self.request.method).lower()
        return {"route": route, "method": method if method in self.http_method_names else "other"}


class PersonView(KeyedView):
    """A route on one person's memory. `needs` is checked before the body is read; actions check again."""

    needs: ClassVar[dict[str, Right]]
    caller: Caller

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.caller = self.caller_for(request)
        self.principal_id = self.caller.principal_id
        count_request(self.principal_id)
        if request.method in self.needs:
            self.caller.require(self.needs[request.method])

    def caller_for(self, request: Request) -> Caller:
        return caller_for_credential(self.credential, request.headers.get("X-User-Id"))

    def write(self, action: Callable[[], Reply]) -> Response:
        return once(self.request, self.caller, action)

    def read(self, shape: Callable[[], Shape]) -> Response:
        """A service key can read anyone's memory, so each of its reads is logged."""
        with owner_scope(self.caller.principal_id):
            body = shape()
            if self.credential.kind == Credential.Kind.SERVICE:
                self.log(AccountEvent.CREDENTIAL_USED)
        return Response(body)

    def read_list(
        self,
        rows: Callable[[], QuerySet[M]],
        shape: Callable[[M], Shape],
        *,
        oldest_first: bool = False,
        by: str = "created_at",
    ) -> Response:
        asked = self.query(PageQuery)

        def listing() -> Shape:
            page = page_of(
                rows(), size=asked["limit"], cursor=asked["cursor"], oldest_first=oldest_first, by=by
            )
            return {
                "items": [shape(row) for row in page.items],
                "next": page.cursor and self._url_at(page.cursor),
            }

        return self.read(listing)

    def _url_at(self, cursor: str) -> str:
        query = self.request.query_params.copy()
        query["cursor"] = cursor
        return f"{site_url(self.request)}{self.request.path}?{query.urlencode()}"


class StaffView(KeyedView):
    # Fields of an answer that are never stored for a retry, and are null in one: secrets, and memory text.
    shown_once: ClassVar[tuple[str, ...]] = ("secret",)
    staff: Staff

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.staff = staff_for_credential(self.credential)
        count_request(self.credential.id)
        self.admit(request)
        method = str(request.method).lower()
        if method != "get" and method in self.http_method_names and hasattr(self, method):
            # Every write, so that no route can forget it. DRF looks the handler up after this.
            setattr(self, method, partial(self._once, getattr(self, method)))

    def admit(self, request: Request) -> None:
        """Raise if this key may not use the route. Otherwise the actions decide."""

    def _once(
        self, handler: Callable[..., Response], request: Request, *args: Any, **kwargs: Any
    ) -> Response:
        return once_for_staff(request, partial(handler, request, *args, **kwargs), shown_once=self.shown_once)
