"""Verifying the chain, and taking a checkpoint away."""

from functools import partial
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header

from audit.models import Verification
from audit.verification import MAX_FINDINGS
from memory.auditing import verifications
from memory.views.staff.auditing.base import AuditorPage
from memory.views.submitting import submit
from tenancy.ids import parse_id
from tenancy.signatures import MAX_DOCUMENT_BYTES, public_key, read_document

RECENT = 20


class VerifyForm(forms.Form):
    checkpoint = forms.FileField(
        label="A checkpoint that you downloaded earlier (optional)",
        help_text="It shows whether the log has been cut off since, even by someone who also has the ledger.",
        required=False,
        widget=forms.FileInput({"accept": ".json,application/json"}),
    )
    keys = forms.CharField(
        label="Your own copy of the public key (optional)",
        help_text="Only this key is then trusted. Put a space between several.",
        required=False,
        max_length=1_000,
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
    )

    def clean_checkpoint(self) -> dict[str, Any] | None:
        file = self.cleaned_data["checkpoint"]
        try:
            return read_document(file.read(MAX_DOCUMENT_BYTES)) if file else None
        except ValueError:
            raise forms.ValidationError("This file is not a checkpoint in JSON.") from None

    def clean_keys(self) -> list[str]:
        return str(self.cleaned_data["keys"]).split()


class Verifications(AuditorPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        return self.show(VerifyForm())

    def post(self, request: HttpRequest) -> HttpResponse:
        form = VerifyForm(request.POST, request.FILES)
        asked = submit(form, partial(verifications.request_verification, self.staff))
        return redirect("staff:audit-verification", asked.public_id) if asked else self.show(form)

    def show(self, form: VerifyForm) -> HttpResponse:
        rows = verifications.verifications_of(self.staff).order_by("-created_at")[:RECENT]
        recent = [(row, verifications.outcome_of(row)) for row in rows]
        context = {"form": form, "tab": "integrity", "recent": recent, "key": public_key()}
        return self.page("staff/audit/integrity.html", context, status=422 if form.errors else 200)


class OneVerification(AuditorPage):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        row = verifications.access_verification(self.staff, parse_id(Verification.PREFIX, id))
        context = {"outcome": verifications.outcome_of(row), "report": verifications.report_of(row)}
        return self.page("staff/audit/verification.html", {"row": row, "most": MAX_FINDINGS, **context})


class NewestCheckpoint(AuditorPage):
    def post(self, request: HttpRequest) -> HttpResponse:
        statement = verifications.export_checkpoint(self.staff)
        disposition = content_disposition_header(True, f"audit-checkpoint-{statement['number']}.json")
        return JsonResponse(
            statement, json_dumps_params={"indent": 2}, headers={"Content-Disposition": disposition}
        )
