"""Leaving for an organisation's identity provider, and coming back."""

import logging

from allauth.decorators import rate_limit
from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.providers.openid_connect import views as oidc
from django.core.exceptions import ImproperlyConfigured
from django.db import DataError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_http_methods
from requests import RequestException

from accounts.models import IdentityProvider
from accounts.signin.oidc import turn_back
from accounts.views.forms import OrganisationForm

logger = logging.getLogger(__name__)

# allauth lets these through when a provider is down, or answers with something else than it should.
_PROVIDER_FAULTS = (
    RequestException,
    DataError,
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    ImproperlyConfigured,
)


def leave_for(request: HttpRequest, provider: IdentityProvider, **purpose: str) -> HttpResponse:
    """A page that moves on, since the content security policy stops a form's redirect to another site."""
    try:
        speaker = get_adapter(request).get_provider(request, provider.organisation.slug)
        url = speaker.redirect(request, "login", data=purpose)["Location"]
    except _PROVIDER_FAULTS as error:
        return _fault(request, error)
    return render(request, "accounts/leaving.html", {"url": url, "provider": provider})


def _fault(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.warning("An identity provider failed (%s)", type(error).__name__)
    return turn_back(request)


@require_http_methods(["GET", "HEAD", "POST"])
@rate_limit(action="login")
def start(request: HttpRequest) -> HttpResponse:
    providers = IdentityProvider.objects.select_related("organisation")
    if request.method != "POST":
        form = OrganisationForm(initial={"organisation": request.GET.get("organisation")})
    elif "organisation" not in request.POST:
        # From the sign-in page. With one provider there is nothing to ask.
        if len(some := providers[:2]) == 1:
            return leave_for(request, some[0])
        form = OrganisationForm()
    elif (form := OrganisationForm(request.POST)).is_valid():
        if provider := providers.filter(organisation__slug=form.cleaned_data["organisation"]).first():
            return leave_for(request, provider)
        form.add_error("organisation", "No organisation with this short name uses single sign-on.")
    return render(request, "accounts/sso.html", {"form": form})


@require_GET
def callback(request: HttpRequest, provider_id: str) -> HttpResponse:
    try:
        response: HttpResponse = oidc.callback(request, provider_id)
    except _PROVIDER_FAULTS as error:
        return _fault(request, error)
    return response
