"""Cutting a file into sections that recall can rank, and fit in a budget, one by one."""

import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt

from memory.personas.paths import SUFFIX
from memory.recall.budget import count_tokens

# With its label, a section fits the third of a default budget that pins get, and the embedder reads it whole.
MAX_TOKENS, MAX_LABEL_TOKENS = 90, 36
# From the gentlest place to cut to the roughest.
_CUTS = tuple(
    re.compile(pattern)
    for pattern in (
        r"(?<=\n\n)",
        r"(?<=\n)(?=\s*(?:[-*+|]|\d+[.)]) )",
        r"(?<=[.!?;]\s)|(?<=[。！？])",
        r"(?<=\s)",
        "",
    )
)
_BLOCKS = MarkdownIt("commonmark").disable("inline")


def sections_of(path: str, body: str) -> list[str]:
    """Never none. Each says where it is from, since it is recalled alone."""
    sections = [
        f"{_label(path, headings)}: {piece.strip()}"
        for headings, text in _under_headings(body)
        for piece in _packed(text)
        if piece.strip()
    ]
    return list(dict.fromkeys(sections)) or [path]


def _under_headings(body: str) -> Iterator[tuple[list[str], str]]:
    lines, start = body.split("\n"), 0
    trail: dict[int, str] = {}
    for token, title in pairwise(_BLOCKS.parse(body)):
        if token.type == "heading_open" and token.level == 0 and token.map:
            level = int(token.tag[1])
            yield from _part(trail, lines[start : token.map[0]], continued=level > max(trail, default=0))
            trail = {above: text for above, text in trail.items() if above < level} | {level: title.content}
            start = token.map[1]
    yield from _part(trail, lines[start:], continued=False)


def _part(trail: dict[int, str], lines: list[str], *, continued: bool) -> Iterator[tuple[list[str], str]]:
    """A heading that no label will carry is a statement in itself."""
    headings, text = list(trail.values()), "\n".join(lines)
    if headings and (count_tokens(headings[-1]) > MAX_LABEL_TOKENS // 2 or not (continued or text.strip())):
        text = f"{headings.pop()}\n{text}"
    yield headings, text


def _label(path: str, headings: list[str]) -> str:
    """As much of the trail as fits, from its end."""
    name = path.removesuffix(SUFFIX)
    trail = [path, *(each for each in headings if each and each.casefold() != name.casefold())]
    while len(trail) > 1 and count_tokens(" > ".join(trail)) > MAX_LABEL_TOKENS:
        del trail[1 if len(trail) > 2 else 0]
    label = " > ".join(trail)
    while count_tokens(label) > MAX_LABEL_TOKENS:
        label = label[len(label) // 4 :]
    return label


def _packed(text: str, roughness: int = 0) -> Iterator[str]:
    piece, spent = "", 0
    for unit in _CUTS[roughness].split(text):
        cost = (
            count_tokens(" " + " ".join(unit.split())) if roughness < len(_CUTS) - 1 else count_tokens(unit)
        )
        if spent + cost > MAX_TOKENS:
            yield piece
            piece, spent = "", 0
        if cost > MAX_TOKENS:
            yield from _packed(unit, roughness + 1)
        else:
            piece, spent = piece + unit, spent + cost
    yield piece
