from datetime import timedelta

from rest_framework.request import Request
from rest_framework.response import Response

from accounts import keys
from accounts.credentials import Issued
from accounts.models import Credential
from accounts.review import review_access
from memory.api.access.accounts import person_shape
from memory.api.access.base import AccessView, role_list
from memory.api.fields import Body, Choice, Name, Whole
from memory.api.shapes import Shape
from tenancy.ids import parse_id, public_id


class KeyBody(Body):
    name = Name(max_length=100)
    kind = Choice([kind.value for kind in keys.KINDS], required=False)
    roles = role_list(required=False)


class RotationBody(Body):
    overlap_seconds = Whole(
        min_value=0,
        max_value=int(keys.MAX_OVERLAP.total_seconds()),
        default=int(keys.DEFAULT_OVERLAP.total_seconds()),
    )


def key_shape(key: Credential) -> Shape:
    fields = ("name", "kind", "hint", "roles", "created_at", "last_used_at", "expires_at", "revoked_at")
    return {
        "id": key.public_id,
        **{name: getattr(key, name) for name in fields},
        "live": key.is_live,
        "successor": key.successor_id and public_id(key.PREFIX, key.successor_id),
    }


def _created(issued: Issued) -> Response:
    return Response({**key_shape(issued.credential), "secret": issued.secret}, 201)


class Keys(AccessView):
    def get(self, request: Request) -> Response:
        return self.listing(keys.keys_of(self.staff), key_shape)

    def post(self, request: Request) -> Response:
        return _created(keys.create_key(self.staff, **self.body(KeyBody)))


class OneKey(AccessView):
    def get(self, request: Request, id: str) -> Response:
        return Response(key_shape(keys.access_key(self.staff, parse_id(Credential.PREFIX, id))))

    def delete(self, request: Request, id: str) -> Response:
        keys.revoke_key(self.staff, parse_id(Credential.PREFIX, id))
        return Response(status=204)


class Rotate(AccessView):
    def post(self, request: Request, id: str) -> Response:
        overlap = timedelta(seconds=self.body(RotationBody)["overlap_seconds"])
        return _created(keys.rotate_key(self.staff, parse_id(Credential.PREFIX, id), overlap=overlap))


class Review(AccessView):
    def get(self, request: Request) -> Response:
        review = review_access(self.staff)
        return Response(
            {
                "new_keys": [{**key_shape(key), "made_by": made_by} for key, made_by in review.new_keys],
                "staff": [person_shape(person) for person in review.staff],
            }
        )
