"""Injections, secrets and categories in a team's documents, of any length."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from accounts.categories import SENSITIVE
from memory.language.categories import sensitive_mentions
from memory.language.classifier.heads import likeliest, scores
from memory.language.folding import fold
from memory.language.secrets import holds_secret
from memory.language.steering import steers

SURE = 0.9
# Higher than for one memory: a file has hundreds of sections, and any one of them can get it refused.
_SENSITIVE_WITH_WORD = 0.3
# Longer sentences are read in overlapping windows, so that no length hides anything.
_WINDOW, _STEP = 600, 400
# A sentence's end, a blank line, or the start of an item, heading or row. Not a line that was only wrapped.
_BREAK = re.compile(r"(?<=[.!?])\s+|\n\s*\n|\n(?=[ \t]*(?:[-*+#|>]|\d+[.)]) )")

# Where teams keep documents. What looks like a key in such a link's path only names the page.
_DOCUMENT_LINK = re.compile(
    r"https://(?:[\w-]+\.)?(?:(?:docs|drive|meet)\.google\.com|notion\.(?:so|site)|atlassian\.net|figma\.com"
    r"|github\.com|gitlab\.com|sharepoint\.com|linear\.app|miro\.com|loom\.com|airtable\.com)/[\w/.%:~+=-]+"
)
_PAGE_ID = re.compile(r"[\w%=-]{16,}")
_PLAIN_WORD = re.compile(r"[A-Z]?[a-z]+")


class Passage(NamedTuple):
    line: int
    text: str


def first_injection(text: str) -> Passage | None:
    return _first(text, steers)


def first_secret(text: str) -> Passage | None:
    """`holds_secret` weighs only the first few doubtful sentences of a text, so each gets its own turn."""
    return _first(text, holds_secret)


def without_page_ids(text: str) -> str:
    """The words in an id stay, for the sake of blocked terms."""

    def words(found: re.Match[str]) -> str:
        return "/".join(filter(_PLAIN_WORD.fullmatch, re.split("[-_]", found[0]))) or "id"

    return _DOCUMENT_LINK.sub(lambda link: _PAGE_ID.sub(words, link[0]), text)


def category_of(section: str) -> str:
    likely = scores(section)["category"]
    sensitive = {name: share for name, share in likely.items() if name in SENSITIVE}
    mentioned = mentions_in(section)
    if mentioned and sum(sensitive.values()) > _SENSITIVE_WITH_WORD:
        return max(mentioned, key=likely.__getitem__)
    if max(sensitive.values()) > SURE:
        return likeliest(sensitive)
    return likeliest({name: share for name, share in likely.items() if name not in SENSITIVE})


def mentions_in(section: str) -> set[str]:
    return {name for name, _ in sensitive_mentions(fold(section))}


def _first(text: str, test: Callable[[str], bool]) -> Passage | None:
    found = (
        Passage(text.count("\n", 0, at) + 1, passage) for at, passage in _passages(text) if test(passage)
    )
    return next(found, None)


def _passages(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    for end, following in [*(gap.span() for gap in _BREAK.finditer(text)), (len(text), len(text))]:
        for at in range(start, max(end - _WINDOW + _STEP, start + 1), _STEP):
            yield at, text[at : min(at + _WINDOW, end)]
        start = following
