"""The context that an app puts in its prompt: notes in the user's voice, one a line."""

from collections.abc import Sequence

HEADING = "Things I've mentioned before:"


def line_of(text: str) -> str:
    """On one line behind a dash, no text can end the list or start a line as a role."""
    return "\n- " + " ".join(text.split())


def render(texts: Sequence[str]) -> str:
    return HEADING + "".join(map(line_of, texts)) if texts else ""
