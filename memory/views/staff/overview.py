from collections.abc import Callable
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from accounts.models import Role
from memory.overview.counting import CROWD
from memory.overview.figures import DEFAULT_DAYS, Durations, Figures, Overview, overview
from memory.reasons import Reason
from memory.views.staff.base import StaffPage
from memory.views.staff.charts import Chart, Series, chart, duration, whole
from tenancy.errors import Invalid

PERIODS = (7, 30, 90)
REASONS: dict[str, str] = {
    Reason.LOW_QUALITY: "Nothing lasting",
    Reason.LOW_CONFIDENCE: "Too uncertain",
    Reason.SECRET: "Held a secret",
    Reason.INJECTION_RISK: "Prompt injection",
    Reason.THIRD_PARTY: "About someone else",
    Reason.NO_EVIDENCE: "Not the person’s words",
    Reason.FORGOTTEN: "Deleted before",
    Reason.RATE_LIMITED: "Over the hourly limit",
    Reason.BLOCKED_CHANNEL: "Channel not allowed",
}


class Panel(NamedTuple):
    title: str
    figure: str
    note: str
    chart: Chart


def _panels(found: Overview) -> dict[str, Panel]:
    dates, totals = [day.date for day in found.days], found.totals

    def daily(name: str, value: Callable[[Figures], float | None]) -> Series:
        return Series(name, [value(day.figures) for day in found.days])

    def counted(title: str, note: str, value: Callable[[Figures], int]) -> Panel:
        return Panel(title, whole(value(totals)), note, chart(dates, daily(title, value)))

    def timed(title: str, note: str, value: Callable[[Figures], Durations]) -> Panel:
        slow, usual = (
            daily("95th percentile", lambda f: value(f).p95),
            daily("Median", lambda f: value(f).p50),
        )
        return Panel(title, duration(value(totals).p50), note, chart(dates, slow, usual, timed=True))

    tokens = daily("Received", lambda f: f.tokens_received), daily("Counted", lambda f: f.tokens_counted)
    return {
        "writes": counted("Writes", "memories made or edited", lambda f: f.writes),
        "recalls": counted("Recalls", "requests for memories", lambda f: f.recalls),
        "refusals": counted("Refusals", "turned away at the gate", lambda f: f.refused),
        "latency": timed("Recall latency", "median", lambda f: f.recall_ms),
        "lag": timed("Queue lag", "median, until a turn is read", lambda f: f.queue_lag_ms),
        "tokens": Panel(
            "Tokens in live turns",
            whole(totals.tokens_counted),
            f"counted, of {whole(totals.tokens_received)} received",
            chart(dates, *tokens),
        ),
        "erasures": Panel(
            "Open erasures",
            whole(found.now.open_erasures),
            "open now",
            chart(dates, Series("Open", [day.open_erasures for day in found.days])),
        ),
    }


class OverviewPage(StaffPage):
    section = "staff:overview"
    roles = (Role.ADMIN, Role.AUDITOR)

    def get(self, request: HttpRequest) -> HttpResponse:
        days = {str(days): days for days in PERIODS}.get(request.GET.get("days", str(DEFAULT_DAYS)))
        if days is None:
            raise Invalid.field("days", "Choose one of the periods on the page.")
        found = overview(self.staff, days)
        refusals, oldest = found.totals.refusals, found.now.oldest_job_at
        most = max(refusals.values(), default=1)
        context = {
            "days": days,
            "periods": PERIODS,
            "panels": _panels(found),
            "reasons": [
                (REASONS.get(code) or code.replace("_", " ").capitalize(), count, f"{count / most * 100:.1f}")
                for code, count in refusals.items()
            ],
            "rows": [
                (day, *map(duration, (*day.figures.recall_ms, *day.figures.queue_lag_ms)))
                for day in reversed(found.days)
            ],
            "now": found.now,
            "longest_wait": oldest and duration((timezone.now() - oldest).total_seconds() * 1000),
            "idle": not (
                found.totals.writes or found.totals.recalls or found.totals.tokens_received or refusals
            ),
            "crowd": CROWD,
        }
        return self.page("staff/overview/page.html", context)
