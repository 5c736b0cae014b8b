"""Pages for staff. They act on the organisation, and a portal session never reaches them."""

from typing import Any, ClassVar

from django.db import transaction
from django.http import HttpRequest, HttpResponseBase

from accounts.callers import Staff
from accounts.events import AccountEvent
from accounts.models import Role, User
from audit import log as audit
from memory.views.base import ConsoleView
from tenancy.errors import Forbidden


class StaffPage(ConsoleView):
    # Any one of these opens the page. Actions check again.
    roles: ClassVar[tuple[Role, ...]] = (Role.ADMIN,)
    staff: Staff

    def admit(self) -> None:
        user = self.request.user
        self.staff = Staff(self.caller.actor, frozenset(user.roles if isinstance(user, User) else ()))
        self.staff.require(*self.roles)

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            return super().dispatch(request, *args, **kwargs)
        except Forbidden:
            assert request.resolver_match is not None
            with transaction.atomic():
                route = request.resolver_match.view_name
                audit.record(AccountEvent.ACCESS_DENIED, actor=self.caller.actor, route=route)
            raise
