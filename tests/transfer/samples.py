"""Small, fictional exports. Each kind of content that must be dropped holds a canary from `CANARIES`."""

import io
import json
import zipfile
from datetime import UTC, datetime, timedelta
from html import escape

from memory.transfer.readers import read
from memory.transfer.readers.records import Conversation, Dropped, Note

START = datetime(2024, 3, 14, 9, 30, tzinfo=UTC)
# Sentences that the gate would keep, were they the user's.
CANARIES = {kind: f"I live in Canary{kind.replace('_', '')}ville." for kind in [*Dropped, "account"]}
# What the user says on the live branch of each `*_with_canaries` export.
OWN_WORDS = ["I am vegetarian.", "I work as a nurse."]
CLAUDE_ROOT = "00000000-0000-4000-8000-000000000000"


def as_bytes(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content)).encode()


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    """`files` maps names to bytes, text or JSON values."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), as_bytes(content), compression)
    return buffer.getvalue()


def records_of(content, limits=None):
    return list(read(io.BytesIO(as_bytes(content)), limits))


def said_in(records):
    return [message.text for each in records if isinstance(each, Conversation) for message in each.messages]


def notes_in(records):
    return [each for each in records if isinstance(each, Note)]


def chatgpt_message(role, text=None, *, content=None, **fields):
    content = content or {"content_type": "text", "parts": [text]}
    return {"author": {"role": role}, "content": content, "recipient": "all", "metadata": {}, **fields}


def chatgpt_chat(*messages, id="chat-1", at=START, **fields):
    """One branch, a minute between messages. A string is a message from the user."""
    mapping, parent = {"root": {"id": "root", "parent": None, "message": None}}, "root"
    for number, given in enumerate(messages):
        message = chatgpt_message("user", given) if isinstance(given, str) else given
        node = f"{id}-{number}"
        message = {"id": node, "create_time": at.timestamp() + 60 * number, **message}
        mapping[node], parent = {"id": node, "parent": parent, "message": message}, node
    times = {"create_time": at.timestamp(), "update_time": at.timestamp()}
    return {"title": "A chat", **times, "mapping": mapping, "current_node": parent, "id": id, **fields}


def chatgpt_instructions(about_user="", about_model=""):
    return chatgpt_message(
        "user",
        content={
            "content_type": "user_editable_context",
            "user_profile": f"The user provided this information.\nUser profile:\n```{about_user}```",
            "user_instructions": f"The user provided the additional info:\n```{about_model}```",
        },
        metadata={"is_visually_hidden_from_conversation": True},
    )


def chatgpt_saved_memory(text):
    return chatgpt_message("assistant", text, recipient="bio")


def chatgpt_with_canaries():
    image = {"content_type": "image_asset_pointer", "asset_pointer": CANARIES["attachments"]}
    thoughts = {"content_type": "thoughts", "thoughts": [{"content": CANARIES["thinking"]}]}
    chat = chatgpt_chat(
        chatgpt_message("system", CANARIES["hidden"]),
        chatgpt_message("user", CANARIES["hidden"], metadata={"is_visually_hidden_from_conversation": True}),
        chatgpt_message("user", content={"content_type": "multimodal_text", "parts": [image, OWN_WORDS[0]]}),
        chatgpt_message("assistant", content=thoughts),
        chatgpt_message("assistant", CANARIES["tools"], recipient="web.run"),
        chatgpt_message("tool", CANARIES["tools"]),
        chatgpt_message("assistant", CANARIES["artifacts"], recipient="canmore.create_textdoc"),
        chatgpt_message("user", content={"content_type": "novel", "parts": [CANARIES["other"]]}),
        chatgpt_message("assistant", CANARIES["assistant"]),
        OWN_WORDS[1],
    )
    edited = chatgpt_message("user", CANARIES["branches"], create_time=START.timestamp() + 9_999)
    chat["mapping"]["edited"] = {"id": "edited", "parent": "chat-1-8", "message": edited}
    return [chat, chatgpt_chat(CANARIES["do_not_remember"], id="chat-2", is_do_not_remember=True)]


def chatgpt_zip(conversations):
    return zipped(
        {
            "conversations.json": conversations,
            "user.json": {"email": "fictional@example.com", "memory": CANARIES["account"]},
            "chat.html": f"<html><body>{CANARIES['assistant']}</body></html>",
            "file-A1b2C3d4E5f6G7h8-notes.csv": f"text,scope\n{CANARIES['attachments']},\n",
            "notes.txt": CANARIES["attachments"],
            "message_feedback.json": [{"id": "f1", "rating": "thumbs_up", "content": CANARIES["other"]}],
        }
    )


def claude_message(sender, *blocks, **fields):
    """A string is a block of text."""
    content = [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks]
    return {"sender": sender, "text": "", "content": content, "attachments": [], **fields}


def claude_chat(*messages, id="chat-1", at=START, **fields):
    chained, parent = [], CLAUDE_ROOT
    for number, given in enumerate(messages):
        message = claude_message("human", given) if isinstance(given, str) else given
        created_at = (at + timedelta(minutes=number)).isoformat()
        chained.append(
            {"uuid": f"{id}-{number}", "created_at": created_at, "parent_message_uuid": parent} | message
        )
        parent = chained[-1]["uuid"]
    return {"uuid": id, "name": "A chat", "created_at": at.isoformat(), "chat_messages": chained, **fields}


def claude_with_canaries():
    return [
        claude_chat(
            claude_message("human", CANARIES["branches"]),
            claude_message(
                "human",
                {"type": "injected_prompt_block", "prompt": CANARIES["hidden"]},
                OWN_WORDS[0],
                text=CANARIES["hidden"] + OWN_WORDS[0],
                attachments=[{"file_name": "cv.txt", "extracted_content": CANARIES["attachments"]}],
                parent_message_uuid=CLAUDE_ROOT,
            ),
            claude_message(
                "assistant",
                {"type": "thinking", "thinking": CANARIES["thinking"]},
                {"type": "tool_use", "name": "artifacts", "input": {"content": CANARIES["artifacts"]}},
                CANARIES["assistant"],
            ),
            claude_message(
                "human",
                {"type": "tool_result", "content": [{"type": "text", "text": CANARIES["tools"]}]},
                {"type": "novel", "text": CANARIES["other"]},
                OWN_WORDS[1],
            ),
        )
    ]


def claude_manifest(url="https://claude.example/export/1"):
    return {
        "data_files": [{"category": "conversations", "filename": "conversations-000.zip", "export_url": url}]
    }


def gemini_record(prompt, *, at=START, answer="Noted.", chat=None, label="Prompted ", **fields):
    record = {
        "header": "Gemini Apps",
        "title": label + prompt,
        "time": at.isoformat(),
        "products": ["Gemini Apps"],
    }
    if answer:
        record["safeHtmlItem"] = [{"html": f"<p>{escape(answer)}</p>"}]
    if chat:
        record["details"] = [{"url": f"https://gemini.google.com/app/{chat}"}]
    return record | fields


def gemini_with_canaries():
    return [
        gemini_record(OWN_WORDS[1], at=START + timedelta(hours=1), chat="a1", answer=CANARIES["assistant"]),
        gemini_record(CANARIES["other"], label="Created Gemini Canvas titled "),
        gemini_record(CANARIES["account"], header="Search", products=["Search"]),
        gemini_record(OWN_WORDS[0], chat="a1", subtitles=[{"name": CANARIES["attachments"]}]),
    ]


def takeout_cell(prompt, date="Mar 14, 2024, 9:30:00\u202fAM UTC", *, label="Prompted\xa0", **parts):
    """`parts`: `answer` and `files` as markup, and `product`."""
    product, answer = parts.get("product", "Gemini Apps"), parts.get("answer", "<p>Noted.</p>")
    lines = escape(prompt).replace("\n", "<br>")
    return (
        '<div class="outer-cell mdl-cell"><div class="mdl-grid">'
        f'<div class="header-cell mdl-cell"><p class="mdl-typography--title">{product}<br></p></div>'
        f'<div class="content-cell mdl-cell">{label}{lines}<br>'
        f"{parts.get('files', '')}{date}<br>{answer}</div>"
        '<div class="content-cell mdl-typography--text-right"></div>'
        f'<div class="content-cell mdl-typography--caption"><b>Products:</b><br>&emsp;{product}<br></div>'
        "</div></div>"
    )


def takeout_page(*cells):
    body = f'<div class="mdl-grid">{"".join(cells)}</div>'
    return f"<html><head><title>My Activity</title></head><body>{body}</body></html>"


def takeout_with_canaries():
    files = f'Attached 1 file.<br>-\xa0<a href="cv.pdf">{CANARIES["attachments"]}</a><br>'
    return takeout_page(
        takeout_cell(OWN_WORDS[0], answer=CANARIES["assistant"], files=files),
        takeout_cell(CANARIES["account"], product="Search"),
        takeout_cell(CANARIES["other"], label="Created\xa0"),
        takeout_cell(OWN_WORDS[1], "Mar 14, 2024, 10:30:00\u202fAM UTC"),
    )


def mem0_row(text, id="m1", **fields):
    return {"id": id, "memory": text, "metadata": None, "created_at": START.isoformat(), **fields}


def mem0_with_canaries():
    return {
        "results": [
            mem0_row(OWN_WORDS[0]),
            mem0_row(CANARIES["deleted"], "m2", state="deleted"),
            mem0_row(CANARIES["assistant"], "m3", role="assistant"),
            mem0_row(OWN_WORDS[1], "m4"),
        ]
    }


def own_export(*memories, **sections):
    """Each memory is the list of its texts, oldest first."""
    rows, versions = [], []
    for at, texts in enumerate(memories):
        shared = {"type": "fact", "category": "home", "scope": "garden", "pinned": True, "expires_at": None}
        for number, text in enumerate(texts, 1):
            written = (START + timedelta(days=number)).isoformat()
            versions.append(
                {"memory_id": f"m{at}", "number": number, "text": text, "created_at": written} | shared
            )
        dates = dict.fromkeys(("created_at", "stated_at", "updated_at"), START.isoformat())
        rows.append(
            {"id": f"m{at}", "text": texts[-1], "state": "active", "confidence": 0.9} | dates | shared
        )
    return {"format": "memsteward-export", "version": 1, "versions": versions, "memories": rows, **sections}


# Each gives `OWN_WORDS`, as messages or as notes.
WITH_CANARIES = {
    "chatgpt": lambda: chatgpt_zip(chatgpt_with_canaries()),
    "claude": lambda: zipped(
        {"conversations.json": claude_with_canaries(), "users.json": [{"memory": CANARIES["account"]}]}
    ),
    "gemini": lambda: as_bytes(gemini_with_canaries()),
    "takeout_html": lambda: as_bytes(takeout_with_canaries()),
    "mem0": lambda: as_bytes(mem0_with_canaries()),
}
