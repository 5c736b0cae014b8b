"""Service keys and admin keys."""

from datetime import timedelta
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts import keys
from accounts.models import Credential
from memory.views.staff.access_base import AccessPage, AuditedPage
from memory.views.staff.access_forms import KeyForm, RotationForm
from memory.views.submitting import submit
from tenancy.ids import parse_id


class Keys(AuditedPage):
    section = "staff:keys"

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.render("keys", **self.paged(keys.keys_of(self.staff)))


class NewKey(AccessPage):
    section = "staff:keys"

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.render("new_key", KeyForm())

    def post(self, request: HttpRequest) -> HttpResponse:
        form = KeyForm(request.POST)
        issued = submit(form, partial(keys.create_key, self.staff))
        return self.render("issued", issued=issued) if issued else self.render("new_key", form)


class RotateKey(AccessPage):
    section = "staff:keys"

    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        key = keys.access_key(self.staff, parse_id(Credential.PREFIX, id))
        return self.render("rotate_key", RotationForm(), key=key)

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        key, form = keys.access_key(self.staff, parse_id(Credential.PREFIX, id)), RotationForm(request.POST)
        if issued := submit(
            form, lambda hours: keys.rotate_key(self.staff, key.id, overlap=timedelta(hours=hours))
        ):
            return self.render("issued", issued=issued, old=keys.access_key(self.staff, key.id))
        return self.render("rotate_key", form, key=key)


class RevokeKey(AccessPage):
    section = "staff:keys"

    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        return self.render("revoke_key", key=keys.access_key(self.staff, parse_id(Credential.PREFIX, id)))

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        keys.revoke_key(self.staff, parse_id(Credential.PREFIX, id))
        messages.success(request, "The key is revoked.")
        return redirect("staff:keys")
