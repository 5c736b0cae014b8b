"""A terminal assistant with long-term memory, for any OpenAI-compatible endpoint. It needs only Python.

    export MEMSTEWARD_KEY=...
    python examples/assistant.py --user ada --endpoint http://127.0.0.1:11434/v1 --model llama3.2

It recalls into the prompt, sends back only the person's own words, and carries on if memory is down.
docs/integrating.md explains why.
"""

import argparse
import json
import os
import sys
import uuid
from collections import deque
from datetime import UTC, datetime
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

MANNERS = {
    "chat": "Keep your answers short.",
    "voice": "Your answer is read aloud, so use plain sentences and no lists.",
    "email": "Answer in the form of a short e-mail.",
}
MEMORY_TOKENS, HISTORY_TOKENS = 400, 3_000
MEMORY_SECONDS, MODEL_SECONDS = 2, 120
MAX_QUERY_CHARS, MAX_UNSENT = 8_000, 100
FAULTS = (OSError, HTTPException, ValueError, LookupError)

Message = dict[str, str]


def post(url: str, headers: dict[str, str], body: dict[str, Any], seconds: float) -> Any:
    request = Request(url, json.dumps(body).encode(), {"Content-Type": "application/json", **headers})  # noqa: S310
    with urlopen(request, timeout=seconds) as response:  # noqa: S310
        return json.load(response)


def note(message: str) -> None:
    print(f"({message})", file=sys.stderr)


class Memory:
    """One person's memory. No failure here ever stops the conversation."""

    def __init__(self, url: str, key: str, user_id: str, channel: str) -> None:
        self.url, self.channel = url.rstrip("/"), channel
        # A real app takes the user id from its own sign-in, never from what a model or a message says.
        self.headers = {"Authorization": f"Bearer {key}", "X-User-Id": user_id}
        self.conversation_id = uuid.uuid4().hex
        self.unsent: deque[dict[str, Any]] = deque(maxlen=MAX_UNSENT)

    def recall(self, said: str, turn_id: str) -> str:
        body = {"query": said[-MAX_QUERY_CHARS:], "token_budget": MEMORY_TOKENS, "turn_id": turn_id}
        try:
            return str(self.post("/v1/memory/retrieve", body)["context"])
        except FAULTS as fault:
            note(f"Answering without memory: {fault}")
            return ""

    def tell(self, said: str, turn_id: str) -> None:
        """Only what the person typed. The context, sent as theirs, would feed memory with itself."""
        turn = {"turn_id": turn_id, "channel": self.channel, "occurred_at": datetime.now(UTC).isoformat()}
        self.unsent.append({**turn, "messages": [{"role": "user", "content": said}]})
        self.send()

    def send(self) -> None:
        """Trying again is safe: a turn id counts once, and `occurred_at` keeps late turns in order."""
        while self.unsent:
            try:
                self.post("/v1/turns", self.unsent[0])
            except FAULTS as fault:
                if not isinstance(fault, HTTPError) or fault.code == 429 or fault.code >= 500:
                    return
                note(f"Memory refused a turn: {fault}")
            self.unsent.popleft()

    def post(self, path: str, body: dict[str, Any]) -> Any:
        body = {**body, "conversation_id": self.conversation_id}
        return post(self.url + path, self.headers, body, MEMORY_SECONDS)


def latest(history: list[Message], tokens: int) -> list[Message]:
    """The newest whole exchanges that fit, at a cautious three bytes a token."""
    start = len(history)
    while start:
        tokens -= sum(len(message["content"].encode()) // 3 for message in history[start - 2 : start])
        if tokens < 0:
            break
        start -= 2
    return history[start:]


def answer(options: argparse.Namespace, context: str, history: list[Message], said: str) -> str:
    messages = [
        {"role": "system", "content": f"You are a helpful assistant. {MANNERS[options.channel]}"},
        *latest(history, HISTORY_TOKENS),
        # The notes are in the person's voice and have no more authority than they do, so not under "system".
        {"role": "user", "content": f"{context}\n\n{said}" if context else said},
    ]
    key = os.environ.get("OPENAI_API_KEY")
    reply = post(
        f"{options.endpoint.rstrip('/')}/chat/completions",
        {"Authorization": f"Bearer {key}"} if key else {},
        {"model": options.model, "messages": messages},
        MODEL_SECONDS,
    )
    return str(reply["choices"][0]["message"]["content"])


def converse(options: argparse.Namespace, memory: Memory) -> None:
    # The session's context. The context from memory is fetched anew each turn, and never joins it.
    history: list[Message] = []
    while True:
        if not (said := input("you> " if sys.stdin.isatty() else "").strip()):
            continue
        turn_id = uuid.uuid4().hex
        context = memory.recall(said, turn_id)
        try:
            reply = answer(options, context, history, said)
        except FAULTS as fault:
            note(f"The model didn't answer: {fault}")
        else:
            print(reply, flush=True)
            history += [{"role": "user", "content": said}, {"role": "assistant", "content": reply}]
        memory.tell(said, turn_id)


def main() -> None:
    parser = argparse.ArgumentParser(description="Chat with memory. End with Ctrl-D.")
    parser.add_argument("--user", required=True, help="the person's id in your app")
    parser.add_argument("--endpoint", required=True, help="the model's base URL, usually ending in /v1")
    parser.add_argument("--model", required=True)
    parser.add_argument("--channel", choices=MANNERS, default="chat")
    parser.add_argument("--memory", default="http://127.0.0.1:8000", help="default: %(default)s")
    options = parser.parse_args()
    if not (key := os.environ.get("MEMSTEWARD_KEY")):
        parser.error("set MEMSTEWARD_KEY to a service key")
    memory = Memory(options.memory, key, options.user, options.channel)
    try:
        converse(options, memory)
    except (EOFError, KeyboardInterrupt):
        memory.send()
    if memory.unsent:
        note(f"{len(memory.unsent)} turn(s) never reached memory")


if __name__ == "__main__":
    main()
