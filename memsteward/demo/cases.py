"""The eDiscovery manager's case, and a memory that its hold preserves."""

from collections.abc import Iterator
from uuid import uuid4

from memory.lifecycle.forget import forget
from memory.write.intake import Message, receive_turn
from memsteward.demo.company import CHAT, Company, Scene, scene
from policies.cases.manage import open_case

CUSTODIAN = "ines"


def scenes(company: Company) -> Iterator[Scene]:
    def work() -> None:
        said = [Message("user", "I work as a tea buyer. I live in Harrowmouth.")]
        caller = company.through(CHAT, CUSTODIAN)
        receive_turn(
            caller, turn_id=uuid4().hex, conversation_id="buying", messages=said, channel=CHAT.channel
        )

    def hold() -> None:
        name = "Supplier dispute (fictional)"
        open_case(company.staff("edith"), name=name, custodians=[CUSTODIAN], hold=True)

    yield scene(20, work)
    yield scene(12, hold)
    yield scene(10, lambda: forget(company.through(CHAT, CUSTODIAN), company.memory(CUSTODIAN, "buyer").id))
