from dataclasses import asdict
from typing import Any
from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.categories import Category
from accounts.models import Group
from memory.api.access.base import AccessView
from memory.api.fields import Body, Choice, Name, Whole
from memory.api.shapes import Shape
from memory.lifecycle.retention.preview import preview
from memory.models import MemoryType
from policies.retention.rules import MAX_DAYS, MAX_RULES, MIN_AUDIT_DAYS, Rule, Start
from policies.retention.schedule import Schedule, change_schedule, draft_schedule, read_schedule
from tenancy.errors import NotFound
from tenancy.ids import parse_id, public_id


def _days(least: int = 1) -> Whole:
    return Whole(min_value=least, max_value=MAX_DAYS, required=False, allow_null=True)


class RuleBody(Body):
    group = Name(required=False, allow_null=True)
    category = Choice(Category.values, required=False, allow_null=True)
    type = Choice(MemoryType.values, required=False, allow_null=True)
    counted_from = Choice(Start.values, required=False)
    delete_after_days = _days()
    keep_days = _days()

    def validate_group(self, group: str | None) -> UUID | None:
        try:
            return None if group is None else parse_id(Group.PREFIX, group)
        except NotFound:
            raise serializers.ValidationError("There is no such group.") from None

    def validate(self, values: dict[str, Any]) -> Rule:
        rule = Rule(**values)
        if not (rule.delete_after_days or rule.keep_days):
            raise serializers.ValidationError({"delete_after_days": "Give this, keep_days or both."})
        return rule


class DraftBody(Body):
    rules = serializers.ListField(child=RuleBody(), required=False, max_length=MAX_RULES)
    trace_days = _days()
    audit_days = _days(MIN_AUDIT_DAYS)
    version = Whole(min_value=0, required=False)


class ChangeBody(DraftBody):
    version = Whole(min_value=0)


def rule_shape(rule: Rule) -> Shape:
    return asdict(rule) | {"group": rule.group and public_id(Group.PREFIX, rule.group)}


def schedule_shape(schedule: Schedule) -> Shape:
    return asdict(schedule) | {"rules": [rule_shape(rule) for rule in schedule.rules]}


class Retention(AccessView):
    def get(self, request: Request) -> Response:
        return Response(schedule_shape(read_schedule(self.staff)))

    def patch(self, request: Request) -> Response:
        return Response(schedule_shape(change_schedule(self.staff, **self.body(ChangeBody))))


class RetentionPreview(AccessView):
    def post(self, request: Request) -> Response:
        return Response(asdict(preview(self.staff, draft_schedule(self.staff, **self.body(DraftBody)))))
