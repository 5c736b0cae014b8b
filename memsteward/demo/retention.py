"""The admin's retention schedule, and a contractor whose erasure it keeps open."""

from collections.abc import Iterator
from uuid import uuid4

from accounts.groups import add_member
from memory.lifecycle.erasure import erase_as_admin
from memory.write.intake import Message, receive_turn
from memsteward.demo.company import CHAT, Company, Scene, scene
from memsteward.demo.policy import CONTRACTORS
from policies.retention.rules import Rule, Start
from policies.retention.schedule import change_schedule

LEAVER = "wren"


def scenes(company: Company) -> Iterator[Scene]:
    def set_schedule() -> None:
        contractors = company.organisation.groups.get(name=CONTRACTORS).id
        rules = (
            Rule(category="travel", counted_from=Start.LAST_USE.value, delete_after_days=180),
            Rule(counted_from=Start.DEACTIVATION.value, delete_after_days=30),
            Rule(group=contractors, delete_after_days=90, keep_days=365),
        )
        change_schedule(company.staff("arun"), version=0, rules=rules, audit_days=730)
        add_member(company.staff("arun"), contractors, LEAVER)

    def work() -> None:
        said = [Message("user", "I work as a packaging designer.")]
        caller = company.through(CHAT, LEAVER)
        receive_turn(
            caller, turn_id=uuid4().hex, conversation_id="brief", messages=said, channel=CHAT.channel
        )

    yield scene(9, set_schedule)
    yield scene(8, work)
    yield scene(4, lambda: erase_as_admin(company.staff("arun"), LEAVER))
