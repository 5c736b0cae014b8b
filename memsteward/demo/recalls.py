"""The questions for which the assistants fetched memories."""

from collections.abc import Iterator
from itertools import cycle
from uuid import uuid4

from memory.recall.retrieve import retrieve
from memsteward.demo.chats import LAUNCH, conversation_id
from memsteward.demo.company import CHAT, SLACK, App, Company, Scene, scene

QUESTIONS = (
    ("maya", CHAT, "What should I cook for dinner tonight?", None),
    ("tomas", SLACK, "How should I format this backend code?", None),
    ("maya", SLACK, "When should I schedule the planning meeting?", None),
    ("ravi", CHAT, "Draft a note about the Fennhollow contract", None),
    ("maya", CHAT, "What is there to do near where I live?", None),
    ("elin", SLACK, "Help me prepare the packaging mockups", LAUNCH),
    ("maya", SLACK, "Write this week's launch update", LAUNCH),
    ("maya", CHAT, "Plan a weekend trip with my dog", None),
)
# Use grows over the months.
DAYS_AGO = (*range(100, 40, -4), *range(40, 10, -2), *range(10, 0, -1))


def scenes(company: Company) -> Iterator[Scene]:
    def ask(days_ago: int, person: str, app: App, query: str, project: str | None) -> None:
        retrieve(
            company.through(app, person),
            query,
            conversation_id=conversation_id(app, days_ago),
            turn_id=uuid4().hex,
            scope=project,
        )

    for days_ago, question in zip(DAYS_AGO, cycle(QUESTIONS)):
        yield scene(days_ago - 0.2, ask, days_ago, *question)
