"""Counting tokens without knowing the caller's tokenizer. The count errs high, so that a budget holds."""

import re

_PIECE = re.compile(r"[A-Z]?[a-z]{1,4}|[^ ]| {2}")


def count_tokens(text: str) -> int:
    """Up to four lower-case letters make a token. Anything else costs one for each of its UTF-8 bytes."""
    return len(_PIECE.findall(text)) + len(text.encode()) - len(text)
