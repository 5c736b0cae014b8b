from typing import Any
from uuid import UUID

from django.conf import settings
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import Group
from memory.api.access.base import AccessView
from memory.api.fields import Body, Flag, Name, Whole, category_list
from memory.api.shapes import Shape
from memory.language.secrets import holds_secret
from memory.language.terms import words_of
from policies.rules import GROUP_DEFAULTS
from policies.versions import RuleSet, change_policy, changes_in, history, read_policy
from tenancy.ids import parse_id, public_id

MAX_TERMS, MAX_TERM_CHARS, MAX_CHANNELS = 500, 100, 100


class Term(Name):
    def to_internal_value(self, data: Any) -> str:
        term = " ".join(super().to_internal_value(data).split())
        if not words_of(term):
            raise serializers.ValidationError("A term needs a letter or a digit.")
        if holds_secret(term):
            raise serializers.ValidationError("Secrets are always refused, and a policy is kept for good.")
        return term


class PolicyPatch(Body):
    """The console's form is checked by this too."""

    enabled = Flag(required=False)
    blocked_categories = category_list()
    confirmed_categories = category_list()
    blocked_terms = serializers.ListField(
        child=Term(max_length=MAX_TERM_CHARS), required=False, max_length=MAX_TERMS
    )
    allowed_channels = serializers.ListField(
        child=Name(max_length=64), required=False, allow_null=True, max_length=MAX_CHANNELS
    )
    max_memories = Whole(min_value=1, max_value=settings.MAX_MEMORIES, required=False, allow_null=True)
    inferred_writes_per_hour = Whole(
        min_value=0, max_value=settings.INFERRED_WRITES_PER_HOUR, required=False, allow_null=True
    )
    confirm_model_writes = Flag(required=False)
    version = Whole(min_value=0, required=False, allow_null=True)


def policy_shape(policy: RuleSet) -> Shape:
    return {"version": policy.version, **policy.rules.as_json()}


def version_shape(entry: Any) -> Shape:
    return {
        "version": entry.version,
        "group": entry.group_id and public_id(Group.PREFIX, entry.group_id),
        "changed_by": {"kind": entry.actor_kind, "name": entry.actor_name},
        "created_at": entry.created_at,
        "changes": [difference._asdict() for difference in changes_in(entry)],
        "rules": entry.rules,
    }


def group_id_of(id: str | None) -> UUID | None:
    return None if id is None else parse_id(Group.PREFIX, id)


class AdminPolicy(AccessView):
    def get(self, request: Request, id: str | None = None) -> Response:
        return Response(policy_shape(read_policy(self.staff, group_id_of(id))))

    def patch(self, request: Request, id: str | None = None) -> Response:
        return Response(policy_shape(change_policy(self.staff, group_id_of(id), **self.body(PolicyPatch))))


class GroupPolicy(AdminPolicy):
    def delete(self, request: Request, id: str) -> Response:
        change_policy(self.staff, group_id_of(id), **GROUP_DEFAULTS.as_json())
        return Response(status=204)


class PolicyVersions(AccessView):
    def get(self, request: Request) -> Response:
        return self.listing(history(self.staff), version_shape)
