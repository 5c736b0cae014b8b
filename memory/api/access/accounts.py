from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import invitations, people
from accounts.models import Invitation, Principal
from accounts.roles import change_roles
from memory.api.access.base import AccessView, role_list
from memory.api.fields import Body, Name
from memory.api.shapes import Shape
from tenancy.ids import parse_id


class PersonBody(Body):
    user_id = Name()


class RolesPatch(Body):
    roles = role_list()
    expected = role_list(required=False)


class InvitationBody(Body):
    email = serializers.EmailField(max_length=254)
    roles = role_list(required=False)
    user_id = Name(required=False, allow_null=True)


def person_shape(person: Principal) -> Shape:
    account = people.account_of(person)
    return {
        "id": person.public_id,
        "user_id": person.external_id,
        "has_account": account is not None,
        "name": account.name if account else None,
        "email": account.email if account else None,
        "roles": account.roles if account else [],
        "last_sign_in_at": account.last_login if account else None,
        "deactivated_at": person.deactivated_at,
    }


def invitation_shape(invitation: Invitation) -> Shape:
    return {
        "id": invitation.public_id,
        "email": invitation.email,
        "roles": invitation.roles,
        "created_at": invitation.created_at,
        "expires_at": invitation.expires_at,
    }


class Accounts(AccessView):
    def get(self, request: Request) -> Response:
        return self.listing(people.accounts_of(self.staff), person_shape)


class OneAccount(AccessView):
    def get(self, request: Request, id: str) -> Response:
        return Response(person_shape(people.access_person(self.staff, parse_id(Principal.PREFIX, id))))

    def patch(self, request: Request, id: str) -> Response:
        person = people.access_person(self.staff, parse_id(Principal.PREFIX, id))
        change_roles(self.staff, person.id, **self.body(RolesPatch))
        return self.get(request, id)


class Deactivations(AccessView):
    def post(self, request: Request) -> Response:
        principal_id = people.principal_id_for(self.staff, **self.body(PersonBody))
        return Response(person_shape(people.deactivate(self.staff, principal_id)))


class Reactivations(AccessView):
    def post(self, request: Request) -> Response:
        principal_id = people.principal_id_for(self.staff, **self.body(PersonBody))
        return Response(person_shape(people.reactivate(self.staff, principal_id)))


class Invitations(AccessView):
    shown_once = ("url",)

    def get(self, request: Request) -> Response:
        return self.listing(invitations.invitations_of(self.staff), invitation_shape)

    def post(self, request: Request) -> Response:
        invitation, url, mailed = invitations.invite(self.staff, **self.body(InvitationBody))
        return Response({**invitation_shape(invitation), "url": url, "mailed": mailed}, 201)


class OneInvitation(AccessView):
    def delete(self, request: Request, id: str) -> Response:
        invitations.revoke_invitation(self.staff, parse_id(Invitation.PREFIX, id))
        return Response(status=204)
