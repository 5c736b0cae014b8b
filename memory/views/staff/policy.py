from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.categories import SENSITIVE, Category
from accounts.groups import groups_of
from accounts.models import Role
from memory.api.policy import group_id_of
from memory.paging import page_of
from memory.views.staff.base import StaffPage
from memory.views.staff.policy_form import PolicyForm, carried_over, state_of
from memory.views.staff.policy_words import lines_between
from policies.rules import GROUP_DEFAULTS
from policies.versions import (
    RuleSet,
    before_and_after,
    change_policy,
    history,
    read_policy,
    rules_at,
    rules_of_groups,
)
from tenancy.errors import Stale

PAGE_SIZE = 25


class PolicyPage(StaffPage):
    section = "staff:policy"
    roles = (Role.ADMIN, Role.AUDITOR)


class EditPolicy(PolicyPage):
    """The organisation's rules, or with an id a group's."""

    def get(self, request: HttpRequest, id: str | None = None) -> HttpResponse:
        policy = read_policy(self.staff, group_id_of(id))
        return self.show(policy, PolicyForm.showing(policy.rules, policy.version))

    def post(self, request: HttpRequest, id: str | None = None) -> HttpResponse:
        self.staff.require(Role.ADMIN)
        group_id, form = group_id_of(id), PolicyForm(request.POST)
        policy = read_policy(self.staff, group_id)
        if not form.is_valid():
            return self.show(policy, form, status=422)
        version = form.cleaned_data["version"]
        seen = rules_at(self.staff, group_id, min(version, policy.version))
        if (wanted := form.wanted(seen)) is None:
            return self.show(policy, form, status=422)
        try:
            saved = change_policy(self.staff, group_id, version=version, **wanted.as_json())
        except Stale:
            policy = read_policy(self.staff, group_id)
            merged = carried_over(seen, wanted, policy.rules)
            return self.show(
                policy,
                PolicyForm.showing(merged, policy.version),
                status=409,
                stale=True,
                theirs=lines_between(seen, policy.rules, of_group=bool(group_id)),
                yours=lines_between(policy.rules, merged, of_group=bool(group_id)),
            )
        if wanted == seen:
            messages.info(request, "Nothing changed, so there is no new version.")
        else:
            messages.success(request, f"Saved as version {saved.version}. It is in force now.")
        return redirect(request.path)

    def show(self, policy: RuleSet, form: PolicyForm, *, status: int = 200, **context: Any) -> HttpResponse:
        above = read_policy(self.staff).rules if policy.group else GROUP_DEFAULTS
        categories = [
            {"field": form[value], "sensitive": value in SENSITIVE, "above": state_of(above, value)}
            for value in Category.values
        ]
        shown = {
            "policy": policy,
            "form": form,
            "above": above,
            "categories": categories,
            "may_change": Role.ADMIN in self.staff.roles,
            "tab": "groups" if policy.group else "organisation",
        }
        return self.page("staff/policy/edit.html", shown | context, status=status)


class GroupPolicies(PolicyPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        cursor, rules = request.GET.get("cursor"), rules_of_groups(self.staff)
        page = page_of(groups_of(self.staff), size=PAGE_SIZE, cursor=cursor)
        rows = [
            (group, lines_between(GROUP_DEFAULTS, rules.get(group.id, GROUP_DEFAULTS), of_group=True))
            for group in page.items
        ]
        return self.page(
            "staff/policy/groups.html", {"page": page, "cursor": cursor, "rows": rows, "tab": "groups"}
        )


class PolicyHistory(PolicyPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        cursor = request.GET.get("cursor")
        page = page_of(history(self.staff), size=PAGE_SIZE, cursor=cursor)
        rows = [
            (entry, lines_between(*before_and_after(entry), of_group=bool(entry.group_id)))
            for entry in page.items
        ]
        return self.page(
            "staff/policy/history.html", {"page": page, "cursor": cursor, "rows": rows, "tab": "history"}
        )
