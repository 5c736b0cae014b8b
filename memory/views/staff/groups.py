"""Groups and their members."""

from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts import groups
from accounts.models import Group
from memory.views.staff.access_base import AccessPage, AuditedPage
from memory.views.staff.access_forms import GroupForm, PersonForm
from memory.views.submitting import submit
from tenancy.ids import parse_id


class Groups(AuditedPage):
    section = "staff:groups"

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.show(GroupForm())

    def post(self, request: HttpRequest) -> HttpResponse:
        form = GroupForm(request.POST)
        group = submit(form, partial(groups.create_group, self.staff))
        return redirect("staff:group", group.public_id) if group else self.show(form)

    def show(self, form: GroupForm) -> HttpResponse:
        return self.render("groups", form, **self.paged(groups.groups_of(self.staff)))


class OneGroup(AuditedPage):
    section = "staff:groups"

    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        return self.show(groups.access_group(self.staff, parse_id(Group.PREFIX, id)), PersonForm())

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        group, form = groups.access_group(self.staff, parse_id(Group.PREFIX, id)), PersonForm(request.POST)
        if "remove" in request.POST:
            groups.remove_member(self.staff, group.id, request.POST["remove"])
            messages.success(request, "Removed from the group.")
        elif submit(form, partial(groups.add_member, self.staff, group.id)):
            messages.success(request, "Added to the group.")
        else:
            return self.show(group, form)
        return redirect("staff:group", id)

    def show(self, group: Group, form: PersonForm) -> HttpResponse:
        return self.render("group", form, group=group, **self.paged(groups.members_of(self.staff, group.id)))


class EditGroup(AccessPage):
    section = "staff:groups"

    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        group = groups.access_group(self.staff, parse_id(Group.PREFIX, id))
        return self.render("edit_group", GroupForm(initial={"name": group.name}), group=group)

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        group, form = groups.access_group(self.staff, parse_id(Group.PREFIX, id)), GroupForm(request.POST)
        if "delete" in request.POST:
            groups.delete_group(self.staff, group.id)
            messages.success(request, "The group is deleted.")
            return redirect("staff:groups")
        if submit(form, partial(groups.rename_group, self.staff, group.id)):
            return redirect("staff:group", id)
        return self.render("edit_group", form, group=group)
