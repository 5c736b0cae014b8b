"""Gemini's prompts in Takeout's activity records, and chats saved by AI Studio."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from html import unescape
from typing import Any

from memory.transfer.readers.reading import Bad, Long, Reading, digest, fields_of
from memory.transfer.readers.records import Conversation, Dropped, Fault, Format, LeftOut, Record, UserMessage
from memory.transfer.readers.trees import Content, Tree

CHAT_LINK = re.compile(r"gemini\.google\.com/(?:u/\d+/)?(?:app|gem/[\w-]+)/([\w-]{1,100})")
PRODUCT = re.compile(r"gemini|\bbard\b", re.IGNORECASE)

_PROMPTED = re.compile(
    r"(?:Prompted|Asked|Said|Submitted query|Eingegebener Prompt|Wysłano zapytanie|Pokyn|Has dicho"
    r"|Hiciste la petición|Υποβλήθηκε το ερώτημα|送信したメッセージ|Prompt|Запрос)(?:\s?[:：]\s*|\s+|\Z)"
)
# In most other languages a label ends in a colon, or in the HTML in a no-break space.
_LABELLED = re.compile(r"[^:：\xa0\n]{2,40}(?:\xa0?:\s|：|\xa0)\s*")
_NOT_A_PROMPT = re.compile(r"(?:Created|Used|Selected|Gave feedback|Cleared|Feedback)\b")
_UNSEEN = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")
_HUGE_NUMBER = re.compile(r"&#\d{10,};?")
# How much is held while waiting for more prompts of the same chats.
_HELD_PROMPTS, _HELD_CHARACTERS = 2_000, 4_000_000


def text_of(html: str) -> str:
    return unescape(_HUGE_NUMBER.sub("", _TAG.sub("", _UNSEEN.sub("", html))))


@dataclass(slots=True)
class _Chat:
    messages: dict[str, UserMessage] = field(default_factory=dict)
    dropped: Counter[Dropped] = field(default_factory=Counter)
    prompts: int = 0
    characters: int = 0


class Activity:
    """Gathers records, one for each prompt, into chats. A prompt that names no chat is one by itself."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._chats: dict[str, _Chat] = {}
        self._prompts = self._characters = 0

    def add_record(self, fields: dict[str, Any]) -> Iterator[Record]:
        content = Content(self._reading)
        answers = fields.get("safeHtmlItem")
        for answer in answers if isinstance(answers, list) else []:
            html = answer.get("html") if isinstance(answer, dict) else answer
            content.drop(Dropped.ASSISTANT, text_of(html) if isinstance(html, str) else html)
        content.drop(
            Dropped.ATTACHMENTS, [fields.get(key) for key in ("subtitles", "attachedFiles", "imageFile")]
        )
        link = CHAT_LINK.search(str([fields.get("details"), fields.get("titleUrl")]))
        at = self._reading.dates.read(fields.get("time"))
        return self.add(fields.get("title"), at, link[1] if link else None, content)

    def add(
        self, title: object, at: datetime | None, chat_id: str | None, content: Content
    ) -> Iterator[Record]:
        prompt = _prompt(title, answered=Dropped.ASSISTANT in content.dropped)
        if prompt is None:
            content.drop(Dropped.TOO_LONG if isinstance(title, Long) else Dropped.OTHER, title)
            yield LeftOut(format=Format.GEMINI, id=digest(at, title), dropped=content.dropped)
            return
        if at is None:
            raise Bad(Fault.BAD_DATE, "Its time can't be read.")
        content.keep(prompt)
        text = content.text()
        # The HTML has whole seconds and its own white space. Either form of an export gives the same id.
        prompt_id = digest(int(at.timestamp()), *text.split())
        chat = self._chats.pop(chat_id or prompt_id, None) or _Chat()
        self._chats[chat_id or prompt_id] = chat
        chat.dropped.update(content.dropped)
        if prompt_id in chat.messages:
            chat.dropped[Dropped.BRANCHES] += chat.messages[prompt_id].tokens
        elif text:
            chat.messages[prompt_id] = UserMessage(prompt_id, text, at, self._reading.tokens(text))
        chat.prompts, chat.characters = chat.prompts + 1, chat.characters + len(text)
        self._prompts, self._characters = self._prompts + 1, self._characters + len(text)
        while self._prompts > _HELD_PROMPTS or self._characters > _HELD_CHARACTERS:
            yield self._release()

    def finish(self) -> Iterator[Record]:
        while self._chats:
            yield self._release()

    def _release(self) -> Conversation:
        """The chat that has gone longest without a prompt."""
        chat_id = next(iter(self._chats))
        chat = self._chats.pop(chat_id)
        self._prompts, self._characters = self._prompts - chat.prompts, self._characters - chat.characters
        # Takeout lists the newest first, which also orders prompts of the same second.
        messages = list(reversed(chat.messages.values()))
        messages.sort(key=lambda message: message.said_at or 0)
        return Conversation(
            format=Format.GEMINI,
            id=chat_id,
            messages=tuple(messages),
            counted=sum(message.tokens for message in messages),
            dropped=dict(chat.dropped),
        )


def is_gemini(fields: dict[str, Any]) -> bool:
    """The product's name survives translation. A search for "gemini" has it only in its title."""
    return bool(PRODUCT.search(str([fields.get("header"), fields.get("products")])))


def _prompt(title: object, *, answered: bool) -> str | None:
    if not isinstance(title, str):
        return None
    title = title.lstrip()
    label = _PROMPTED.match(title)
    if not label and answered and not _NOT_A_PROMPT.match(title) and not (label := _LABELLED.match(title)):
        raise Bad(Fault.UNSUPPORTED, "It has an answer, but its title is in no known form for a prompt.")
    return title[label.end() :].strip() if label else None


def add_chunk(reading: Reading, tree: Tree, _key: str | None, value: object) -> None:
    chunk = fields_of(value, "chunk")
    content = Content(reading)
    if chunk.get("isThought"):
        content.drop(Dropped.THINKING, chunk.get("text"))
    elif chunk.get("role") == "user":
        content.keep(chunk.get("text"))
    else:
        content.drop(Dropped.ASSISTANT, chunk.get("text"))
    content.drop(Dropped.ATTACHMENTS, [chunk.get("inlineFile"), chunk.get("inlineImage")])
    tree.add(None, tree.last, reading.dates.read(chunk.get("createTime")), content)


def studio_chat(reading: Reading, tree: Tree, fields: dict[str, Any]) -> Iterator[Record]:
    content = Content(reading)
    content.drop(Dropped.HIDDEN, fields.get("systemInstruction"))
    tree.add(None, tree.last, None, content)
    return tree.records(None, leaf=tree.last)
