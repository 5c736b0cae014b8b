from django.http import HttpRequest, HttpResponse

from memory.views.staff.base import StaffPage
from memory.write.borrowed.senders import DAYS, senders


class FeedbackLoops(StaffPage):
    section = "staff:feedback-loops"

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.page("staff/feedback_loops.html", {"senders": senders(self.staff), "days": DAYS})
