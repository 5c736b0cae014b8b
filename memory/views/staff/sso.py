"""The organisation's single sign-on."""

from functools import partial

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.models import Identity
from accounts.signin import providers
from memory.views.staff.access_base import AuditedPage
from memory.views.staff.access_forms import ProviderForm
from memory.views.submitting import submit


class SingleSignOn(AuditedPage):
    section = "staff:sso"

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.show()

    def post(self, request: HttpRequest) -> HttpResponse:
        form = ProviderForm(request.POST)
        if "remove" in request.POST:
            providers.remove_provider(self.staff)
            messages.success(request, "Single sign-on is off.")
        elif submit(form, partial(providers.save_provider, self.staff)):
            messages.success(request, "Single sign-on is saved. Try it from your account page.")
        else:
            return self.show(form)
        return redirect("staff:sso")

    def show(self, form: ProviderForm | None = None) -> HttpResponse:
        provider = providers.provider_of(self.staff)
        identities = Identity.objects.filter(organisation_id=self.staff.organisation_id)
        return self.render(
            "sso",
            form or ProviderForm(initial=model_to_dict(provider) if provider else None),
            provider=provider,
            connected=identities.filter(issuer=provider.issuer).count() if provider else 0,
            **providers.addresses_of(self.staff),
        )
