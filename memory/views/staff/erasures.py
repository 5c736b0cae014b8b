from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.callers import check_user_id
from accounts.models import Role
from memory.lifecycle.erasure import access_erasure_as_staff, erase_as_admin, erasures_of, find_person
from memory.models import Erasure
from memory.paging import page_of
from memory.views.erasure import EraseForm, receipt_context, receipt_url
from memory.views.staff.access_forms import USER_ID
from memory.views.staff.base import StaffPage
from memory.views.submitting import submit
from tenancy.errors import Invalid
from tenancy.ids import parse_id

PAGE_SIZE = 50


class PersonForm(forms.Form):
    user_id = forms.CharField(label="User id", widget=USER_ID)

    def clean_user_id(self) -> str:
        try:
            return check_user_id(self.cleaned_data["user_id"])
        except Invalid:
            raise forms.ValidationError("Give one person’s id: 1 to 200 visible ASCII characters.") from None


class Erasures(StaffPage):
    section = "staff:erasures"
    roles = (Role.ADMIN, Role.AUDITOR)

    def get(self, request: HttpRequest) -> HttpResponse:
        return self._list(PersonForm())

    def post(self, request: HttpRequest) -> HttpResponse:
        """Both steps are posted, so that the user id is in no URL."""
        self.staff.require(Role.ADMIN)
        who = PersonForm(request.POST)
        if not who.is_valid():
            return self._list(who, status=400)
        user_id = who.cleaned_data["user_id"]
        form = EraseForm(request.POST if "confirmation" in request.POST else None)
        person = find_person(self.staff, user_id)
        oneself = person is not None and person.id == self.caller.principal_id
        if erasure := submit(form, lambda confirmation: erase_as_admin(self.staff, user_id)):
            return redirect(receipt_url(erasure)) if oneself else redirect("staff:erasure", erasure.public_id)
        context = {"form": form, "user_id": user_id, "person": person, "oneself": oneself}
        return self.page("staff/erase.html", context, status=400 if form.is_bound else 200)

    def _list(self, form: PersonForm, status: int = 200) -> HttpResponse:
        cursor = self.request.GET.get("cursor")
        context = {
            "form": form if Role.ADMIN in self.staff.roles else None,
            "page": page_of(erasures_of(self.staff), size=PAGE_SIZE, cursor=cursor),
            "cursor": cursor,
        }
        return self.page("staff/erasures.html", context, status=status)


class OneErasure(StaffPage):
    section = "staff:erasures"
    roles = (Role.ADMIN, Role.AUDITOR)

    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        erasure = access_erasure_as_staff(self.staff, parse_id(Erasure.PREFIX, id))
        context = {**receipt_context(erasure), "link": request.build_absolute_uri(receipt_url(erasure))}
        return self.page("staff/erasure.html", context)
