"""Reading and setting the YAML at the top of a topic file. Only `pinned` means anything to us."""

import re
from typing import Any, NamedTuple

import yaml

from tenancy.errors import Invalid

MAX_CHARS, MAX_DEPTH = 4_000, 8
_OPENING = re.compile(r"---[ \t]*\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)


class Document(NamedTuple):
    # None if the file has no front matter.
    header: str | None
    body: str
    pinned: bool


def _broken(why: str, mark: Any = None) -> Invalid:
    message = f"Front matter{f', line {mark.line + 2}' if mark else ''}: {why}"
    return Invalid(message, code="bad_front_matter", fields={"text": [message]})


def with_plain_ends(text: str) -> str:
    """No byte order mark and one kind of line end, so that an editor's habits make no new version."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def parse(text: str) -> Document:
    opening = _OPENING.match(text)
    if opening is None:
        return Document(None, text, False)
    closing = _CLOSING.search(text, opening.end())
    if closing is None:
        raise _broken("it opens with --- and is never closed. End it with another line of ---.")
    header = text[opening.end() : closing.start()]
    pinned = _fields(header).get("pinned", False)
    if not isinstance(pinned, bool):
        raise _broken("pinned must be true or false, without quotes.")
    return Document(header, text[closing.end() :], pinned)


def _fields(header: str) -> dict[Any, Any]:
    if len(header) > MAX_CHARS:
        raise _broken(f"it can have at most {MAX_CHARS:,} characters.")
    try:
        _refuse_tricks(header)
        fields = yaml.safe_load(header)
    except (yaml.YAMLError, ValueError) as error:
        # The parser's own message quotes the text.
        why = "this is not valid YAML. Put quotes round a value that holds a colon, and indent with spaces."
        raise _broken(why, getattr(error, "problem_mark", None)) from None
    if fields is not None and not isinstance(fields, dict):
        raise _broken("it must be lines of 'name: value'.")
    seen = set()
    for key, _ in _entries(header):
        if key.value in seen:
            raise _broken("a name is given twice.", key.start_mark)
        if key.value != "pinned" and key.value.lower().partition(":")[0] == "pinned":
            raise _broken("write it as 'pinned: true' or 'pinned: false'.", key.start_mark)
        seen.add(key.value)
    return fields or {}


def _refuse_tricks(header: str) -> None:
    """Before anything is built: a few aliases can stand for gigabytes, and deep nesting ends the stack."""
    depth = 0
    for event in yaml.parse(header, yaml.SafeLoader):
        if getattr(event, "anchor", None) or getattr(event, "tag", None):
            raise _broken("YAML anchors, aliases and tags are not allowed.", event.start_mark)
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise _broken(f"it can nest at most {MAX_DEPTH} deep.", event.start_mark)


def _entries(header: str) -> list[tuple[yaml.Node, yaml.Node]]:
    root = yaml.compose(header, yaml.SafeLoader)
    return root.value if isinstance(root, yaml.MappingNode) else []


def with_pin(text: str, pinned: bool) -> str:
    """The file with its front matter saying so. Comments and other fields stay as they were written."""
    header, body, was_pinned = parse(text)
    if pinned == was_pinned:
        return text
    header, word = header or "", str(pinned).lower()
    if value := next((value for key, value in _entries(header) if key.value == "pinned"), None):
        header = header[: value.start_mark.index] + word + header[value.end_mark.index :]
    elif isinstance(root := yaml.compose(header, yaml.SafeLoader), yaml.MappingNode) and root.flow_style:
        inside = root.start_mark.index + 1
        header = f"{header[:inside]}pinned: {word}, {header[inside:]}"
    else:
        indent = root.start_mark.column if isinstance(root, yaml.MappingNode) else 0
        header += f"{' ' * indent}pinned: {word}\n"
    return f"---\n{header}---\n{body}"
