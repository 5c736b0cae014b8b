"""Accounts, their roles, invitations and deactivation."""

from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.invitations import invitations_of, invite, revoke_invitation
from accounts.mail import can_send_mail
from accounts.models import Credential, Invitation, Principal
from accounts.people import (
    access_person,
    account_of,
    accounts_of,
    deactivate,
    principal_id_for,
    reactivate,
)
from accounts.roles import change_roles
from memory.lifecycle.oversight import summary_of
from memory.views.staff.access_base import AccessPage, AuditedPage
from memory.views.staff.access_forms import InvitationForm, PersonForm, RolesForm
from memory.views.submitting import submit
from tenancy.errors import Refused
from tenancy.ids import parse_id


class PersonFinder(AuditedPage):
    """A list with a form that finds one person by user id."""

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.show(PersonForm())

    def post(self, request: HttpRequest) -> HttpResponse:
        """Find someone who may have no account. A POST, so that their id stays out of the address."""
        form = PersonForm(request.POST)
        person = submit(
            form, lambda user_id: access_person(self.staff, principal_id_for(self.staff, user_id))
        )
        return redirect("staff:account", person.public_id) if person else self.show(form)

    def show(self, form: PersonForm) -> HttpResponse:
        raise NotImplementedError


class Accounts(PersonFinder):
    section = "staff:accounts"

    def show(self, form: PersonForm) -> HttpResponse:
        return self.render("accounts", form, **self.paged(accounts_of(self.staff)))


class OneAccount(AuditedPage):
    section = "staff:people"

    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        return self.show(access_person(self.staff, parse_id(Principal.PREFIX, id)))

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        person, form = access_person(self.staff, parse_id(Principal.PREFIX, id)), RolesForm(request.POST)
        if submit(
            form,
            lambda roles, expected: change_roles(self.staff, person.id, roles, expected=expected.split()),
        ):
            messages.success(request, "The roles are saved.")
            # They may just have given up their own.
            return redirect("home" if person.id == self.caller.principal_id else request.path)
        return self.show(person, form)

    def show(self, person: Principal, form: RolesForm | None = None) -> HttpResponse:
        account = account_of(person)
        roles = account.roles if account else []
        return self.render(
            "account",
            form or RolesForm(initial={"roles": roles}),
            person=person,
            account=account,
            summary=summary_of(person),
            expected=" ".join(roles),
            memberships=person.memberships.select_related("group").order_by("group__name"),
        )


class Deactivate(AccessPage):
    section = "staff:people"

    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        person = access_person(self.staff, parse_id(Principal.PREFIX, id))
        tokens = Credential.objects.filter(principal_id=person.id, revoked_at=None).count()
        return self.render("deactivate", person=person, account=account_of(person), tokens=tokens)

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        try:
            deactivate(self.staff, parse_id(Principal.PREFIX, id))
            messages.success(request, "Deactivated. Their sessions and tokens have ended.")
        except Refused as refusal:
            messages.error(request, refusal.detail)
        return redirect("staff:account", id)


class Reactivate(AccessPage):
    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        reactivate(self.staff, parse_id(Principal.PREFIX, id))
        messages.success(request, "Reactivated. They can sign in again.")
        return redirect("staff:account", id)


class Invitations(AuditedPage):
    section = "staff:accounts"

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.show(InvitationForm())

    def post(self, request: HttpRequest) -> HttpResponse:
        form = InvitationForm(request.POST)
        if invited := submit(form, partial(invite, self.staff)):
            return self.render("invited", invited=invited, can_send_mail=can_send_mail())
        return self.show(form)

    def show(self, form: InvitationForm) -> HttpResponse:
        listing = self.paged(invitations_of(self.staff))
        return self.render("invitations", form, can_send_mail=can_send_mail(), **listing)


class RevokeInvitation(AccessPage):
    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        revoke_invitation(self.staff, parse_id(Invitation.PREFIX, id))
        messages.success(request, "The invitation is revoked. Its link no longer works.")
        return redirect("staff:invitations")
