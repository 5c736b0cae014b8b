"""A person's export and erasure, and the receipt that they can read once they are gone."""

from typing import Any

from django import forms
from django.contrib import auth
from django.http import FileResponse, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views import View

from accounts.callers import Right
from memory.access import visible_exports
from memory.lifecycle.erasure import erase, holdings_of
from memory.lifecycle.exports import open_export, request_export
from memory.lifecycle.receipts import access_by_pass, pass_for, receipt_of
from memory.lifecycle.stores import LABELS
from memory.models import Erasure, Export
from memory.models.exports import LIFETIME
from memory.views.base import ConsoleView
from memory.views.submitting import submit
from tenancy.errors import Invalid
from tenancy.ids import parse_id
from tenancy.scope import owner_scope

SECTION = "console:settings"


class EraseForm(forms.Form):
    confirmation = forms.RegexField(
        r"(?i)^erase$",
        strip=True,
        label="Type “erase” to confirm",
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}),
        error_messages=dict.fromkeys(("required", "invalid"), "Type the word “erase”. Nothing was erased."),
    )


def receipt_url(erasure: Erasure, route: str = "console:receipt") -> str:
    return reverse(route, args=[erasure.public_id, pass_for(erasure)])


def receipt_context(erasure: Erasure) -> dict[str, Any]:
    receipt = receipt_of(erasure)
    return {
        "erasure": erasure,
        "receipt": receipt,
        "removed": [(LABELS.get(name, name), count) for name, count in receipt["counts"].items() if count],
        "stores": len(receipt["counts"]),
        "file_url": receipt_url(erasure, "console:receipt-file"),
    }


class Erase(ConsoleView):
    section = SECTION

    def admit(self) -> None:
        self.caller.require(Right.ERASE)

    def get(self, request: HttpRequest) -> HttpResponse:
        return self._ask(EraseForm())

    def post(self, request: HttpRequest) -> HttpResponse:
        form = EraseForm(request.POST)
        erasure = submit(form, lambda confirmation: erase(self.caller))
        if erasure is None:
            return self._ask(form, status=400)
        auth.logout(request)
        return redirect(receipt_url(erasure))

    def _ask(self, form: EraseForm, status: int = 200) -> HttpResponse:
        context = {"form": form, "holdings": holdings_of(self.caller)}
        return self.page("erasure/erase.html", context, status=status)


class Receipt(View):
    def get(self, request: HttpRequest, id: str, secret: str) -> HttpResponse:
        erasure = access_by_pass(parse_id(Erasure.PREFIX, id), secret)
        response = render(request, "erasure/receipt.html", receipt_context(erasure))
        if erasure.status == Erasure.Status.RUNNING:
            response["Refresh"] = "3"
        return response


class ReceiptFile(View):
    def get(self, request: HttpRequest, id: str, secret: str) -> HttpResponse:
        erasure = access_by_pass(parse_id(Erasure.PREFIX, id), secret)
        headers = {"Content-Disposition": f'attachment; filename="{erasure.public_id}.json"'}
        return JsonResponse(receipt_of(erasure), json_dumps_params={"indent": 2}, headers=headers)


class Exporting(ConsoleView):
    section = SECTION

    def get(self, request: HttpRequest) -> HttpResponse:
        with owner_scope(self.caller.principal_id):
            export = visible_exports(self.caller).order_by("created_at").last()
        return self.page(
            "erasure/export.html", {"export": export, "until": export and export.created_at + LIFETIME}
        )

    def post(self, request: HttpRequest) -> HttpResponse:
        chosen = request.POST.get("format", Export.Format.JSON)
        if chosen not in Export.Format.values:
            raise Invalid
        request_export(self.caller, chosen)
        return self.go_to(reverse("console:export"))


class ExportFile(ConsoleView):
    def post(self, request: HttpRequest, id: str) -> FileResponse:
        file, name = open_export(self.caller, parse_id(Export.PREFIX, id))
        return FileResponse(file, as_attachment=True, filename=name)
