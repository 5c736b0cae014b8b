from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from accounts.models import Role
from memory.jobs import parked
from memory.jobs.queue import JobKind
from memory.paging import page_of
from memory.views.staff.base import StaffPage
from tenancy.ids import parse_id, public_id

PAGE_SIZE = 50
WORK: dict[str, str] = {
    JobKind.EXTRACT: "Reading a chat turn",
    JobKind.PURGE: "Removing deleted text",
    JobKind.ERASE: "Erasing a person",
    JobKind.EXPORT_CASE: "Exporting a case",
    JobKind.INCIDENTS: "Quarantining, restoring or purging for an incident",
    JobKind.TIDY: "Removing lapsed records",
    JobKind.VERIFY: "Verifying the audit log",
}


def _work(kind: str) -> str:
    return WORK.get(kind) or kind.replace("_", " ").capitalize()


class Jobs(StaffPage):
    section = "staff:jobs"
    roles = (Role.ADMIN, Role.AUDITOR)

    def get(self, request: HttpRequest) -> HttpResponse:
        cursor = request.GET.get("cursor")
        page = page_of(parked.parked_jobs(self.staff), size=PAGE_SIZE, cursor=cursor)
        context = {
            "page": page,
            "cursor": cursor,
            "jobs": [(job, public_id(parked.PREFIX, job.id), _work(job.kind)) for job in page.items],
            "backlog": [{**row, "work": _work(row["kind"])} for row in parked.backlog(self.staff)],
            "may_retry": Role.ADMIN in self.staff.roles,
        }
        return self.page("staff/jobs.html", context)

    def post(self, request: HttpRequest) -> HttpResponse:
        one = request.POST.get("job")
        count = parked.retry(self.staff, None if one is None else parse_id(parked.PREFIX, one))
        messages.success(request, f"{count} job{pluralize(count)} will be tried again.")
        return redirect("staff:jobs")
