"""What the pages on accounts, groups, keys and single sign-on share."""

from typing import Any, ClassVar

from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import HttpResponse

from accounts.models import Role
from memory.paging import page_of
from memory.views.staff.base import StaffPage

PAGE_SIZE = 50


class AccessPage(StaffPage):
    """Admins change things here. With the auditor among its `roles`, auditors may look."""

    def admit(self) -> None:
        super().admit()
        if self.request.method == "POST":
            self.staff.require(Role.ADMIN)

    def render(self, name: str, form: BaseForm | None = None, **context: Any) -> HttpResponse:
        context.update(form=form, is_admin=Role.ADMIN in self.staff.roles)
        return self.page(f"staff/access/{name}.html", context, status=422 if form and form.errors else 200)

    def paged(self, rows: QuerySet) -> dict[str, Any]:
        cursor = self.request.GET.get("cursor")
        return {"page": page_of(rows, size=PAGE_SIZE, cursor=cursor), "cursor": cursor}


class AuditedPage(AccessPage):
    roles: ClassVar[tuple[Role, ...]] = (Role.ADMIN, Role.AUDITOR)
