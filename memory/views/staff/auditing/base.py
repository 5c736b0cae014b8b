from accounts.models import Role
from memory.views.staff.base import StaffPage


class AuditorPage(StaffPage):
    """Not for admins: the log names who is in a legal case, and whose words met a block."""

    roles = (Role.AUDITOR,)
    section = "staff:audit"
