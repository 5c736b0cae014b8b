from typing import Any

from django.apps import apps
from django.http import HttpRequest, HttpResponse

from memory.lifecycle.canary.check import TRIALS, Report, earlier_checks, run_privacy_check
from memory.lifecycle.canary.files import FILES
from memory.lifecycle.canary.keys import REDIS
from memory.lifecycle.stores import IDENTITY, SESSIONS, STORES
from memory.views.staff.base import StaffPage

RECENT = 10


def _stores(report: Report) -> list[dict[str, Any]]:
    """Those that hold people's data and any with a finding, then the other tables in one line."""
    labels = {store.model._meta.db_table: store.label for store in (*STORES, IDENTITY, SESSIONS)}
    labels |= {
        apps.get_model("audit.Event")._meta.db_table: "Audit log",
        REDIS: "Redis",
        FILES: "Files and logs",
    }
    labels |= {name: name for name in (*report.seen, *report.leaks) if name not in labels}
    rows = [
        {
            "label": label,
            "seen": name in report.seen,
            "leaks": [TRIALS[trial] for trial in sorted(report.leaks.get(name, ()))],
        }
        for name, label in labels.items()
    ]
    rows.sort(key=lambda row: (not row["leaks"], not row["seen"]))
    return [*rows, {"label": f"{len(set(report.tables) - set(labels))} other tables"}]


class PrivacyCheck(StaffPage):
    section = "staff:privacy-check"

    def get(self, request: HttpRequest) -> HttpResponse:
        return self._show({})

    def post(self, request: HttpRequest) -> HttpResponse:
        report = run_privacy_check(self.staff)
        return self._show({"report": report, "faults": sorted(report.faults), "stores": _stores(report)})

    def _show(self, result: dict[str, Any]) -> HttpResponse:
        context = {**result, "trials": TRIALS.values(), "earlier": earlier_checks(self.staff)[:RECENT]}
        return self.page("staff/privacy_check.html", context)
