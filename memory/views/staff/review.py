"""The auditor's first page."""

from django.http import HttpRequest, HttpResponse

from accounts.review import RECENT, review_access
from memory.views.staff.access_base import AuditedPage


class Review(AuditedPage):
    section = "staff:review"

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.render("review", review=review_access(self.staff), days=RECENT.days)
