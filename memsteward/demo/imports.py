"""The history that Maya brings from ChatGPT."""

from collections.abc import Iterator
from datetime import timedelta
from io import BytesIO
from typing import Any

import orjson
from django.utils import timezone

from memory.transfer.imports import start_import
from memsteward.demo.company import Company, Scene, scene

_ANSWER = "Here are several options, each with what speaks for and against it, and what to try first. "
# Each message as its role, its recipient and its text.
CHATS = (
    (
        ("user", "all", "I grow tomatoes on my balcony. Why are the leaves curling?"),
        ("assistant", "web.run", "tomato leaf curl causes container"),
        ("tool", "all", "Leaf curl has many causes, among them wind, heat and uneven watering. " * 14),
        ("assistant", "all", _ANSWER * 18),
        ("assistant", "bio", "User grows herbs in pots."),
    ),
    (
        ("system", "all", "You are a helpful assistant. Answer in the language of the question. " * 4),
        ("user", "all", "I studied economics in Uppsala. Can you shorten this short biography for a talk?"),
        ("assistant", "all", _ANSWER * 11),
        ("user", "all", "Thanks. Now make it friendlier, and add a closing line about tea."),
        ("assistant", "canmore.create_textdoc", "A short biography for a talk about tea and products. " * 9),
        ("assistant", "bio", "User gives talks at trade fairs."),
    ),
    (
        ("user", "all", "I'm so busy this week. What is a fast way to clear an inbox?"),
        ("assistant", "all", _ANSWER * 15),
    ),
)


def _conversation(number: int) -> dict[str, Any]:
    began = (timezone.now() - timedelta(days=400 - 60 * number)).timestamp()
    mapping = {
        str(at): {
            "parent": str(at - 1) if at else None,
            "message": {
                "author": {"role": role},
                "recipient": recipient,
                "create_time": began + 60 * at,
                "content": {"content_type": "text", "parts": [text]},
            },
        }
        for at, (role, recipient, text) in enumerate(CHATS[number])
    }
    return {"id": f"fictional-{number}", "mapping": mapping, "current_node": str(len(mapping) - 1)}


def scenes(company: Company) -> Iterator[Scene]:
    def bring_history() -> None:
        export = orjson.dumps([_conversation(number) for number in range(len(CHATS))])
        start_import(company.in_console("maya"), BytesIO(export))

    yield scene(12.5, bring_history)
