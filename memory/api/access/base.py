from collections.abc import Callable
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import Role
from memory.api.base import StaffView
from memory.api.fields import Choice
from memory.api.replies import site_url
from memory.api.requests import PageQuery
from memory.api.shapes import Shape
from memory.paging import page_of

M = TypeVar("M", bound=Model)


def role_list(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=Choice(Role.values), max_length=len(Role), **options)


class AccessView(StaffView):
    """Admins write, and auditors may read. Checked before the body is; actions check again."""

    def admit(self, request: Request) -> None:
        self.staff.require(Role.ADMIN, *([Role.AUDITOR] if request.method == "GET" else []))

    def listing(self, rows: QuerySet[M], shape: Callable[[M], Shape]) -> Response:
        asked, request = self.query(PageQuery), self.request
        page = page_of(rows, size=asked["limit"], cursor=asked["cursor"])
        following = f"{site_url(request)}{request.path}?limit={asked['limit']}&cursor={page.cursor}"
        return Response({"items": [shape(row) for row in page.items], "next": page.cursor and following})
