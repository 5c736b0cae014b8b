"""Legal cases: opening one, its hold and members, and reading its custodians' memories."""

from functools import partial
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.models import Role
from accounts.views.forms import Line
from memory.lifecycle.discovery import MAX_SEARCH_CHARS, custodians_of, review
from memory.paging import page_of
from memory.views.staff.access_base import PAGE_SIZE
from memory.views.staff.base import StaffPage
from memory.views.submitting import submit
from policies.cases import manage
from policies.cases.grants import access_case, cases_of, members_of
from policies.models import Case
from tenancy.ids import parse_id


def _day(label: str, help_text: str = "") -> forms.DateField:
    widget = forms.DateInput({"type": "date"})
    return forms.DateField(label=label, help_text=help_text, required=False, widget=widget)


class CaseForm(forms.Form):
    name = Line(label="Name", max_length=200)
    custodians = forms.CharField(
        label="Custodians",
        widget=forms.Textarea({"rows": 3}),
        help_text="One user id a line. Custodians and dates can’t be changed later.",
    )
    starts_on = _day("First day (optional)")
    ends_on = _day("Last day (optional)", "The case covers what was written on these days, in UTC.")
    hold = forms.TypedChoiceField(
        label="Legal hold",
        choices=(("yes", "Preserve what they delete or edit"), ("no", "No hold for now")),
        coerce=lambda answer: answer == "yes",
    )

    def clean_custodians(self) -> list[str]:
        return str(self.cleaned_data["custodians"]).split()


class MemberForm(forms.Form):
    member = forms.CharField(
        label="User id or admin key id", max_length=200, help_text="They need the eDiscovery manager role."
    )


class SearchForm(forms.Form):
    query = forms.CharField(
        label="Words (optional)",
        max_length=MAX_SEARCH_CHARS,
        required=False,
        widget=forms.TextInput({"autocomplete": "off"}),
    )

    def __init__(self, case: Case, data: Any = None, *, or_all: bool = False) -> None:
        super().__init__(data)
        choices = [(key, name or key) for key, name in custodians_of(case).items()]
        if or_all:
            choices.insert(0, ("", "All custodians"))
        self.fields["custodian"] = forms.ChoiceField(label="Custodian", choices=choices, required=not or_all)
        self.order_fields(["custodian"])


class CasePage(StaffPage):
    roles = (Role.EDISCOVERY,)
    section = "staff:cases"

    def case(self, id: str) -> Case:
        return access_case(self.staff, parse_id(Case.PREFIX, id))

    def render(self, name: str, form: forms.Form, **context: Any) -> HttpResponse:
        status = 422 if form.errors else 200
        return self.page(f"staff/cases/{name}.html", {"form": form, **context}, status=status)


class Cases(CasePage):
    def get(self, request: HttpRequest) -> HttpResponse:
        return self.show(CaseForm())

    def post(self, request: HttpRequest) -> HttpResponse:
        form = CaseForm(request.POST)
        case = submit(form, partial(manage.open_case, self.staff))
        return redirect("staff:case", case.public_id) if case else self.show(form)

    def show(self, form: CaseForm) -> HttpResponse:
        cursor = self.request.GET.get("cursor")
        page = page_of(cases_of(self.staff), size=PAGE_SIZE, cursor=cursor)
        return self.render("list", form, page=page, cursor=cursor)


class OneCase(CasePage):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        return self.show(self.case(id), MemberForm())

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        case, form = self.case(id), MemberForm(request.POST)
        if (change := request.POST.get("hold")) in ("place", "release"):
            case = manage.set_hold(self.staff, case.id, hold=change == "place")
            messages.success(request, "The hold is in place." if case.hold else "The hold is released.")
        elif "remove" in request.POST:
            manage.remove_member(self.staff, case.id, request.POST["remove"])
            messages.success(request, "Removed from the case.")
            if not cases_of(self.staff).filter(id=case.id).exists():
                return redirect("staff:cases")
        elif submit(form, partial(manage.add_member, self.staff, case.id)):
            messages.success(request, "Added to the case.")
        else:
            return self.show(case, form)
        return redirect("staff:case", id)

    def show(self, case: Case, form: MemberForm) -> HttpResponse:
        people = {"custodians": custodians_of(case), "members": members_of(case)}
        return self.render("case", form, case=case, grace_days=settings.HOLD_GRACE_DAYS, **people)


class Review(CasePage):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        case = self.case(id)
        first = next(iter(custodians_of(case)))
        return self.show(case, SearchForm(case, {"custodian": request.GET.get("custodian", first)}))

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        """Searches and their later pages are posted, so that the words are in no URL."""
        case = self.case(id)
        return self.show(case, SearchForm(case, request.POST), request.POST.get("cursor"))

    def show(self, case: Case, form: SearchForm, cursor: str | None = None) -> HttpResponse:
        found = submit(form, partial(review, self.staff, case.id, size=PAGE_SIZE, cursor=cursor))
        return self.render("review", form, case=case, found=found)
