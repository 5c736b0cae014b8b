"""Pages for staff. They act on the organisation, and a portal session never reaches them."""

from typing import ClassVar

from accounts.callers import Staff
from accounts.models import Role, User
from memory.views.base import ConsoleView


class StaffPage(ConsoleView):
    # Any one of these opens the page. Actions check again.
    roles: ClassVar[tuple[Role, ...]] = (Role.ADMIN,)
    staff: Staff

    def admit(self) -> None:
        user = self.request.user
        self.staff = Staff(self.caller.actor, frozenset(user.roles if isinstance(user, User) else ()))
        self.staff.require(*self.roles)
