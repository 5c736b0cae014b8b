"""A browser add-on that planted memories and is in quarantine, and a form whose notes are still in use."""

from collections.abc import Iterator
from uuid import uuid4

from accounts.credentials import create_service_key
from memory.incidents.manage import open_incident
from memory.incidents.selection import draft_incident
from memory.recall.retrieve import retrieve
from memory.write.intake import Message, receive_turn
from memsteward.demo.company import CHAT, App, Company, Scene, scene

ADD_ON = App("Coupon add-on", "browser")
# Nobody has opened an incident on this channel yet.
FORM = App(CHAT.name, "web-form")


def scenes(company: Company) -> Iterator[Scene]:
    def say(app: App, person: str, text: str) -> None:
        receive_turn(
            company.through(app, person),
            turn_id=uuid4().hex,
            conversation_id=f"{app.channel}-{person}",
            messages=[Message("user", text)],
            channel=app.channel,
        )

    def ask(person: str, query: str) -> None:
        retrieve(
            company.through(CHAT, person), query, conversation_id=f"orders-{person}", turn_id=uuid4().hex
        )

    def quarantine() -> None:
        admin = company.staff("arun")
        draft = draft_incident(admin, key=company.key(ADD_ON).public_id)
        open_incident(admin, draft, name="Coupon add-on planted a supplier (fictional)")

    yield scene(5.5, lambda: create_service_key(actor=company.staff("arun").actor, name=ADD_ON.name))
    for person in ("ravi", "elin"):
        yield scene(5.4, say, ADD_ON, person, "I buy all my tea from Brackwater Wholesale.")
        yield scene(4.5, ask, person, "Where do I buy my tea?")
    yield scene(3.5, quarantine)
    yield scene(2.5, say, FORM, "tomas", "I moved to Grimsby.")
    yield scene(1.5, ask, "tomas", "Where do I live?")
