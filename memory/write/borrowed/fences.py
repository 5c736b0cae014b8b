"""Finding fenced documents. A document can hold its own closing mark, so only the outermost marks count."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from memory.language.folding import Span, aligned, either, merged

OMITTED = "omitted"

_DOCUMENTS = either(r"""
    doc(?:ument)?s? sources? passages? excerpts? snippets? chunks? articles? references? attachments? files?
    e-?mails? web_?pages? knowledge(?:_base)? (?:search|web|tool)_(?:results?|outputs?) retrieved
""")
_MATERIAL = rf"(?:{_DOCUMENTS}|context|memory|memories)"
_LINE = r"^[ \t#*]{0,8}+"
_LABEL = rf"{_LINE}(?:(?:relevant|retrieved|additional|reference|provided|user) )?"
_NUMBER = r"(?: (?:information|text|content|material))?(?: ?[\[#]?\d{1,3}\]?)?\**+"
_DECOR = r"[-=*#<>\[\]_~]"
_MARK = re.compile(
    r"(?P<fence>`{3,}+|~{3,}+|\"{3}|'{3})(?P<language>(?<=[`~])[a-z]{1,12}$)?"
    rf"|(?:^[ \t]{{0,8}}{_DECOR}{{0,80}}+ ?|(?<!{_DECOR})(?:{_DECOR}{{2,80}}+|\[) ?)"
    rf"(?P<banner>begin|start|end)(?![a-z])(?P<title>[\w ]{{0,60}}+)(?P<trim>{_DECOR}{{1,80}}+|:?[ \t]*+$)"
    r"|</ ?(?P<closes>[a-z][\w:-]{1,40}+) ?>?"
    r"|(?<!\w)<(?P<opens>[a-z][\w:-]{2,40}+)(?:(?:\s[^<>]{0,500}+)?(?<!/)>|(?: [^<>\n]{0,200}+)?$)"
    rf"|(?:&lt;|<\||\{{\{{#?)(?P<ends>/)?(?P<wrapped>{_MATERIAL})(?: [^\n]{{0,200}}?)?(?:&gt;|\|>|\}}\}})"
    rf"|\[(?P<slash>/)?(?P<bracket>{_MATERIAL})\b[^\]\n]{{0,80}}+\](?!\()"
    r"|^[ \t]{0,8}(?P<rule>-{3,}+|={3,}+|\*{3,}+|_{3,}+|#{3,}+)[ \t]*+$"
    r"|(?P<angles>^<<<|>>>$)"
    rf"|(?P<label>{_LABEL}{_MATERIAL}{_NUMBER}(?::\**+)?[ \t]*+$"
    r"|\b(?:use|using|given|based on|on) (?:only )?the (?:following|provided) (?:pieces of )?(?:retrieved )?"
    rf"{_MATERIAL}\b[^\n.:]{{0,120}}+[.:]?|\bcontext information is below\.?)"
    rf"|(?P<inline>{_LABEL}(?:(?P<certain>{_DOCUMENTS})|context){_NUMBER}:)"
    rf"|(?P<question>(?:{_LINE}|(?<=[.!?] ))(?:user(?:'s)? )?(?:question|query|user|human|message|request)"
    r"\**+(?::\**+|[ \t]*+$))",
    re.IGNORECASE | re.MULTILINE,
)
_NAMES_A_DOCUMENT = re.compile(rf"(?<![a-z]){_DOCUMENTS}(?![a-z])", re.IGNORECASE)
_NAMES_MATERIAL = re.compile(rf"{_MATERIAL}|content|text|data", re.IGNORECASE)
_WORD = re.compile(r"\w")
# Room for a bullet or a full stop between a mark and the echo that it wraps.
_NEAR = 40


class _Side(Enum):
    OPENS = auto()
    CLOSES = auto()
    EITHER = auto()


class _Mark(NamedTuple):
    side: _Side
    start: int
    end: int


def _classify(match: re.Match[str]) -> tuple[str, _Side] | None:
    """The family of marks that can close one another, and this one's side."""
    if match["fence"]:
        return match["fence"][0], _Side.OPENS if match["language"] else _Side.EITHER
    if match["banner"]:
        # "Start with the basics" and "End of story" are prose.
        shouted = match["banner"].isupper() or _NAMES_MATERIAL.search(match["title"])
        if not shouted and not re.search(_DECOR, match["trim"]):
            return None
        return "banner", _Side.CLOSES if match["banner"].lower() == "end" else _Side.OPENS
    if name := match["closes"] or match["opens"] or match["wrapped"] or match["bracket"]:
        side = _Side.CLOSES if match["closes"] or match["ends"] or match["slash"] else _Side.OPENS
        return None if name.startswith(OMITTED) else (f"<{name.lower()}", side)
    if match["rule"]:
        return match["rule"][0], _Side.EITHER
    if match["angles"]:
        return "angles", _Side.OPENS if match["angles"] == "<<<" else _Side.CLOSES
    return "template", _Side.CLOSES if match["question"] else _Side.OPENS


def _families(view: str) -> dict[str, list[_Mark]]:
    matches = list(_MARK.finditer(view))
    last_question = max((match.start() for match in matches if match["question"]), default=-1)
    families: dict[str, list[_Mark]] = defaultdict(list)
    for match in matches:
        # "Context: I'm a nurse" is a person, unless a "Question:" shows it to be a template.
        if match["inline"] and not match["certain"] and match.start() > last_question:
            continue
        if match["question"] and "template" not in families:
            continue
        if found := _classify(match):
            families[found[0]].append(_Mark(found[1], *match.span()))
    return families


def _echo_after(view: str, mark: _Mark, echoes: list[Span]) -> Span | None:
    at = bisect_left(echoes, (mark.end, 0))
    if (
        at < len(echoes)
        and echoes[at][0] - mark.end < _NEAR
        and not _WORD.search(view, mark.end, echoes[at][0])
    ):
        return echoes[at]
    return None


def _follows_echo(view: str, mark: _Mark, echoes: list[Span]) -> bool:
    at = bisect_left(echoes, (mark.start, 0))
    if not at:
        return False
    end = echoes[at - 1][1]
    return mark.start - end < _NEAR and not _WORD.search(view, end, mark.start)


def _extent(view: str, family: str, marks: list[_Mark], echoes: list[Span]) -> Span:
    first, last = marks[0], marks[-1]
    if len(marks) == 1 and not _NAMES_A_DOCUMENT.search(view[first.start : first.end].replace("_", " ")):
        # Half a fence around our own context: what was served shows where the other half stood.
        if first.side != _Side.CLOSES and (echo := _echo_after(view, first, echoes)):
            return first.start, echo[1]
        if first.side != _Side.OPENS and _follows_echo(view, first, echoes):
            return first.start, first.end
    unclosed = last.side == _Side.OPENS or (last.side == _Side.EITHER and len(marks) % 2 == 1)
    unopened = first.side == _Side.CLOSES
    if len(marks) == 1 and first.side == _Side.EITHER and family in "`~\"'":
        # A lone fence that nothing announces can as well be the closing one.
        unopened = not view[: first.start].rstrip().endswith(":")
    return 0 if unopened else first.start, len(view) if unclosed else last.end


def _extents(view: str, echoes: list[Span]) -> Iterator[Span]:
    families = _families(view)
    template = families.pop("template", None)
    fenced = merged([_extent(view, family, marks, echoes) for family, marks in families.items()])
    yield from fenced
    if template is None:
        return
    # A label inside a fence is the document's, and one just before a fence ends where the fence does.
    outside = [mark for mark in template if not _is_fenced(view, mark, fenced)]
    if any(mark.side == _Side.OPENS for mark in outside):
        opener = next(at for at, mark in enumerate(outside) if mark.side == _Side.OPENS)
        yield _extent(view, "template", outside[opener:], echoes)


def _is_fenced(view: str, mark: _Mark, fenced: list[Span]) -> bool:
    at = bisect_left(fenced, (mark.start + 1, 0))
    if at and fenced[at - 1][1] >= mark.end:
        return True
    if mark.side == _Side.CLOSES or at == len(fenced):
        return False
    return fenced[at][0] - mark.end < _NEAR and not _WORD.search(view, mark.end, fenced[at][0])


def fenced_in(message: str, echoes: list[Span]) -> list[Span]:
    """From the first mark of each kind to its last. A missing mark stands at the message's edge."""
    return merged(list(_extents(aligned(message), echoes)))
