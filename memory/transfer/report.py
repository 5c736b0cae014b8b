"""An import's report in a person's words, for the console and the command line."""

from memory.models import Import
from memory.transfer.readers.records import Dropped, Format

_SOURCES: dict[str, str] = {
    Format.CHATGPT: "ChatGPT",
    Format.CLAUDE: "Claude",
    Format.GEMINI: "Gemini",
    Format.MEM0: "mem0",
    Format.MEMSTEWARD: "Memsteward export",
    Format.CSV: "Spreadsheet",
    Format.LIST: "List of memories",
}
_DROPPED: dict[str, str] = {
    Dropped.ASSISTANT: "The assistant’s answers",
    Dropped.THINKING: "The assistant’s thinking",
    Dropped.TOOLS: "Tool calls and results",
    Dropped.ARTIFACTS: "Artifacts",
    Dropped.ATTACHMENTS: "Attachments",
    Dropped.HIDDEN: "Hidden context",
    Dropped.BRANCHES: "Edited-away branches",
    Dropped.DO_NOT_REMEMBER: "Chats marked not to remember",
    Dropped.DELETED: "Deleted or archived entries",
    Dropped.TOO_LONG: "Very long messages",
}
_RESULTS = {
    "memories": "Remembered",
    "proposals": "Held for you to confirm",
    "duplicates": "Already remembered",
    "retracted": "Taken back in a later chat",
    "repeated": "Messages and entries imported before",
    "versions_left_out": "Earlier wordings that didn’t pass the checks",
}


def source_of(imported: Import) -> str:
    return _SOURCES.get(imported.format, "A file")


def progress_line(imported: Import) -> str:
    if imported.undo_asked_at:
        return "Undoing"
    if imported.status == Import.Status.QUEUED:
        return "Waiting for its turn"
    if imported.items is None:
        return f"Reading the file: {imported.progress}%"
    return f"{imported.items_done:,} of {imported.items:,} messages and entries: {imported.progress}%"


def funnel(imported: Import) -> list[tuple[str, int]]:
    return [
        ("In the file", imported.tokens_received),
        ("Read as your own", imported.tokens_counted),
        ("Kept", imported.tokens_kept),
    ]


def dropped(imported: Import) -> list[tuple[str, int]]:
    largest_first = sorted(imported.dropped.items(), key=lambda pair: -pair[1])
    return [(_DROPPED.get(kind, "Other content"), tokens) for kind, tokens in largest_first]


def results(imported: Import) -> list[tuple[str, int]]:
    counts = [(label, imported.results.get(name, 0)) for name, label in _RESULTS.items()]
    return [pair for pair in (*counts, ("Refused", sum(imported.refused.values()))) if pair[1]]
