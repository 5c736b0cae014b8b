"""What an app calls. None of it reads a cookie, so any origin may."""

from typing import Any
from uuid import NAMESPACE_URL, uuid5

from allauth.core import ratelimit
from django.db import DataError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.views import View
from django.views.decorators.csrf import csrf_exempt
from oauth2_provider.views import RevokeTokenView, TokenView

from accounts.oauth.clients import AUTH_METHODS, GRANT_TYPES, register
from accounts.oauth.connections import READ, WRITE
from accounts.oauth.consent import MCP_PATH
from accounts.rates import count_request
from memory.api.parsing import StrictJSONParser
from memory.api.replies import site_url
from tenancy.errors import Invalid, Problem, RateLimited


@method_decorator(csrf_exempt, name="dispatch")
class Endpoint(View):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            response = super().dispatch(request, *args, **kwargs)
        except Problem as problem:
            response = JsonResponse(
                {"error": problem.code, "error_description": problem.detail}, status=problem.status
            )
            if isinstance(problem, RateLimited):
                response["Retry-After"] = str(problem.retry_after)
        response["Access-Control-Allow-Origin"] = "*"
        response["Access-Control-Allow-Headers"] = "Authorization, Content-Type, MCP-Protocol-Version"
        response["Cache-Control"] = "no-store"
        return response


class ResourceMetadata(Endpoint):
    """RFC 9728."""

    def get(self, request: HttpRequest) -> HttpResponse:
        site = site_url(request)
        return JsonResponse(
            {
                "resource": site + MCP_PATH,
                "resource_name": "Memsteward",
                "authorization_servers": [site],
                "scopes_supported": [READ, WRITE],
                "bearer_methods_supported": ["header"],
            }
        )


class ServerMetadata(Endpoint):
    """RFC 8414. The toolkit's own would give the address behind a proxy, and not the public one."""

    def get(self, request: HttpRequest) -> HttpResponse:
        site = site_url(request)
        return JsonResponse(
            {
                "issuer": site,
                "authorization_endpoint": site + reverse("oauth:authorize"),
                "token_endpoint": site + reverse("oauth:token"),
                "registration_endpoint": site + reverse("oauth:register"),
                "revocation_endpoint": site + reverse("oauth:revoke"),
                "scopes_supported": [READ, WRITE],
                "response_types_supported": ["code"],
                "response_modes_supported": ["query"],
                "grant_types_supported": GRANT_TYPES,
                "code_challenge_methods_supported": ["S256"],
                "token_endpoint_auth_methods_supported": AUTH_METHODS,
                "revocation_endpoint_auth_methods_supported": AUTH_METHODS,
                "authorization_response_iss_parameter_supported": True,
            }
        )


class Register(Endpoint):
    def post(self, request: HttpRequest) -> HttpResponse:
        if not ratelimit.consume(request, action="register_app"):
            raise RateLimited("Too many apps were registered from this address.", retry_after=60)
        try:
            metadata = StrictJSONParser().parse(request)
        except Invalid as problem:
            raise Invalid(problem.detail, code="invalid_client_metadata") from None
        return JsonResponse(register(metadata), status=201)


class Exchange(Endpoint):
    """Goes before one of the toolkit's views."""

    def post(self, request: HttpRequest) -> HttpResponse:
        count_request(uuid5(NAMESPACE_URL, f"oauth:{request.META.get('REMOTE_ADDR')}"))
        if request.META.get("QUERY_STRING") or request.content_type != "application/x-www-form-urlencoded":
            raise Invalid("Send the parameters as a form, with none in the URL.", code="invalid_request")
        self.check(request)
        try:
            with transaction.atomic():
                response: HttpResponse = super().post(request)  # type: ignore[misc]
        except (DataError, ValueError):
            # A NUL that PostgreSQL refuses, or a resource that is no URL.
            raise Invalid("A parameter is malformed.", code="invalid_request") from None
        return response

    def check(self, request: HttpRequest) -> None:
        """Raise if the toolkit shouldn't see the request."""


class Token(Exchange, TokenView):
    def check(self, request: HttpRequest) -> None:
        if request.POST.get("grant_type") not in GRANT_TYPES:
            raise Invalid(f"Use {' or '.join(GRANT_TYPES)}.", code="unsupported_grant_type")


class Revoke(Exchange, RevokeTokenView):
    pass
