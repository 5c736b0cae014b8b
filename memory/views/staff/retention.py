from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.crypto import salted_hmac

from accounts.models import Group, Role
from memory.lifecycle.retention.preview import preview
from memory.views.retention_words import sentences_for
from memory.views.staff.access_base import AuditedPage
from memory.views.staff.retention_form import ScheduleForm
from policies.retention.schedule import Schedule, carried_over, change_schedule, read_schedule
from tenancy.errors import Stale


def _mark(draft: Schedule) -> str:
    return salted_hmac("retention-preview", repr(draft), algorithm="sha256").hexdigest()


class Retention(AuditedPage):
    section = "staff:retention"

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.show(self.form(showing=read_schedule(self.staff)))

    def post(self, request: HttpRequest) -> HttpResponse:
        """Only the very schedule that was previewed is saved. Any other gets its own preview first."""
        form = self.form(request.POST)
        wanted = form.wanted()
        if wanted is None:
            return self.show(form, status=422, refused=True)
        if request.POST.get("save") != _mark(wanted):
            return self.show_preview(wanted)
        try:
            change_schedule(
                self.staff,
                version=wanted.version,
                rules=wanted.rules,
                trace_days=wanted.trace_days,
                audit_days=wanted.audit_days,
            )
        except Stale:
            merged = carried_over(
                read_schedule(self.staff, wanted.version), wanted, read_schedule(self.staff)
            )
            return self.show_preview(merged, status=409, stale=True)
        messages.success(request, "The schedule is saved. Enforcement begins within a minute.")
        return redirect(request.path)

    def form(self, data: QueryDict | None = None, showing: Schedule | None = None) -> ScheduleForm:
        groups = Group.objects.filter(organisation_id=self.staff.organisation_id).order_by("name")
        return ScheduleForm(list(groups), data, showing)

    def show_preview(self, draft: Schedule, **context: Any) -> HttpResponse:
        figures = preview(self.staff, draft)
        return self.show(self.form(showing=draft), preview=figures, mark=_mark(draft), **context)

    def show(self, form: ScheduleForm, *, status: int = 200, **context: Any) -> HttpResponse:
        schedule = read_schedule(self.staff)
        context.update(
            form=form,
            schedule=schedule,
            in_force=sentences_for(schedule.rules),
            is_admin=Role.ADMIN in self.staff.roles,
        )
        return self.page("staff/retention.html", context, status=status)
