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


OVERSEERS = (Role.ADMIN, Role.AUDITOR)

ENTRIES = [
    Entry("Personal", "Memories", "console:memories", "memories"),
    Entry("Personal", "Inbox", "console:inbox", "inbox"),
    Entry("Personal", "Activity", "console:activity", "activity"),
    Entry("Personal", "Try it", "console:try", "try"),
    Entry("Personal", "Import", "console:imports", "import"),
    Entry("Personal", "Connected apps", "console:apps", "link"),
    Entry("Personal", "Connect", "console:connect", "terminal", needs_account=True),
    Entry("Personal", "Personas", "console:personas", "persona"),
    Entry("Personal", "Settings", "console:settings", "settings"),
    Entry("Personal", "Account", "account", "fact", needs_account=True),
    Entry("Organisation", "Overview", "staff:overview", "chart", OVERSEERS),
    Entry("Organisation", "Policy", "staff:policy", "blocked", OVERSEERS),
    Entry("Organisation", "Retention", "staff:retention", "clock", OVERSEERS),
    Entry("Organisation", "People", "staff:people", "fact", OVERSEERS),
    Entry("Organisation", "Groups", "staff:groups", "group", OVERSEERS),
    Entry("Organisation", "Bots", "staff:personas", "persona", OVERSEERS),
    Entry("Compliance", "Audit log", "staff:audit", "activity", (Role.AUDITOR,)),
    Entry("Compliance", "Cases", "staff:cases", "docket", (Role.EDISCOVERY,)),
    Entry("Compliance", "Incidents", "staff:incidents", "alert", OVERSEERS),
    Entry("Compliance", "Erasures", "staff:erasures", "delete", OVERSEERS),
    Entry("Compliance", "Privacy check", "staff:privacy-check", "search", (Role.ADMIN,)),
    Entry("Access", "Review", "staff:review", "review", OVERSEERS),
    Entry("Access", "Accounts", "staff:accounts", "badge", OVERSEERS),
    Entry("Access", "Keys", "staff:keys", "key", OVERSEERS),
    Entry("Access", "Single sign-on", "staff:sso", "lock", OVERSEERS),
    Entry("Operations", "Webhooks", "staff:webhooks", "link", (Role.ADMIN,)),
    Entry("Operations", "Feedback loops", "staff:feedback-loops", "swap", (Role.ADMIN,)),
    Entry("Operations", "Jobs", "staff:jobs", "memories", OVERSEERS),
]


def entries_for(user: object) -> list[Entry]:
    if not isinstance(user, User):
        return [entry for entry in ENTRIES if not (entry.roles or entry.needs_account)]
    return [entry for entry in ENTRIES if not entry.roles or set(user.roles).intersection(entry.roles)]
