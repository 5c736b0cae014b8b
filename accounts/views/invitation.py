"""Accepting an invitation."""

from allauth.decorators import rate_limit
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from accounts.invitations import accept, access_invitation, is_vouched_for
from accounts.models import IdentityProvider
from accounts.sessions import find_caller, sign_in
from accounts.views.forms import AcceptForm
from accounts.views.sso import leave_for
from tenancy.errors import NotFound, Refused


@require_http_methods(["GET", "HEAD", "POST"])
@rate_limit(action="signup")
def invitation_page(request: HttpRequest, token: str) -> HttpResponse:
    try:
        return _answer(request, token)
    except NotFound:
        return render(request, "accounts/dead_invitation.html", status=404)


def _answer(request: HttpRequest, token: str) -> HttpResponse:
    invitation, visitor = access_invitation(token), find_caller(request)
    if not is_vouched_for(invitation, visitor):
        return render(request, "accounts/vouch.html", {"invitation": invitation})
    provider = IdentityProvider.objects.filter(organisation_id=invitation.organisation_id).first()
    if provider is not None and "sso" in request.POST:
        return leave_for(request, provider, invitation=invitation.id.hex)
    form = AcceptForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return sign_in(request, accept(invitation, visitor, **form.cleaned_data))
        except Refused as refusal:
            form.add_error(None, refusal.detail)
    context = {"invitation": invitation, "provider": provider, "form": form}
    return render(request, "accounts/invitation.html", context)
