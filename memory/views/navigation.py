"""The sidebar. A new screen adds an entry here; its view still checks who may see it."""

from typing import NamedTuple

from accounts.models import Role, User


class Entry(NamedTuple):
    section: str
    label: str
    route: str
    icon: str
    # Shown to users who have any of these. With none, it is shown to everyone.
    roles: tuple[Role, ...] = ()
    needs_account: bool = False


ENTRIES = [
    Entry("Your memory", "Memories", "console:memories", "memories"),
    Entry("Your memory", "Inbox", "console:inbox", "inbox"),
    Entry("Your memory", "Activity", "console:activity", "activity"),
    Entry("Your memory", "Try it", "console:try", "try"),
    Entry("Your memory", "Connected apps", "console:apps", "link"),
    Entry("Your memory", "Connect", "console:connect", "terminal", needs_account=True),
    Entry("Your memory", "Import", "console:imports", "import"),
    Entry("Your memory", "Settings", "console:settings", "settings"),
    Entry("Your memory", "Account", "account", "fact", needs_account=True),
    Entry("Your teams", "Personas", "console:personas", "persona"),
    Entry("Organisation", "Overview", "staff:overview", "chart", (Role.ADMIN, Role.AUDITOR)),
    Entry("Organisation", "Policy", "staff:policy", "blocked", (Role.ADMIN, Role.AUDITOR)),
    Entry("Organisation", "Retention", "staff:retention", "clock", (Role.ADMIN, Role.AUDITOR)),
    Entry("Organisation", "People", "staff:people", "group", (Role.ADMIN, Role.AUDITOR)),
    Entry("Organisation", "Bots", "staff:personas", "persona", (Role.ADMIN, Role.AUDITOR)),
    Entry("Organisation", "Cases", "staff:cases", "search", (Role.EDISCOVERY,)),
    Entry("Organisation", "Incidents", "staff:incidents", "blocked", (Role.ADMIN, Role.AUDITOR)),
    Entry("Organisation", "Feedback loops", "staff:feedback-loops", "alert", (Role.ADMIN,)),
    Entry("Organisation", "Webhooks", "staff:webhooks", "link", (Role.ADMIN,)),
    Entry("Organisation", "Jobs", "staff:jobs", "clock", (Role.ADMIN, Role.AUDITOR)),
    Entry("Organisation", "Erasures", "staff:erasures", "delete", (Role.ADMIN, Role.AUDITOR)),
    Entry("Organisation", "Privacy check", "staff:privacy-check", "lock", (Role.ADMIN,)),
    Entry("Access", "Review", "staff:review", "review", (Role.ADMIN, Role.AUDITOR)),
    Entry("Access", "Audit log", "staff:audit", "activity", (Role.AUDITOR,)),
    Entry("Access", "Accounts", "staff:accounts", "badge", (Role.ADMIN, Role.AUDITOR)),
    Entry("Access", "Groups", "staff:groups", "group", (Role.ADMIN, Role.AUDITOR)),
    Entry("Access", "Keys", "staff:keys", "key", (Role.ADMIN, Role.AUDITOR)),
    Entry("Access", "Single sign-on", "staff:sso", "lock", (Role.ADMIN, Role.AUDITOR)),
]


def entries_for(user: object) -> list[Entry]:
    if not isinstance(user, User):
        return [entry for entry in ENTRIES if not (entry.roles or entry.needs_account)]
    return [entry for entry in ENTRIES if not entry.roles or set(user.roles).intersection(entry.roles)]
