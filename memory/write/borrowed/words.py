"""A text as bare words, so that bullets, markup, escapes, case and line breaks make no difference."""

import re
from typing import NamedTuple

from memory.language.folding import Span, visible

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f"
_WORD = re.compile(
    rf"\\[nrt]|&(?:amp|lt|gt|quot|apos|nbsp|#x?[\da-f]{{1,6}});|<br ?/?>|([{_UNSPACED}]|[^\W_{_UNSPACED}]+)",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?;:](?:\s|$)|[\n\"。！？]|\\n")


class Words(NamedTuple):
    text: str
    words: list[str]
    spans: list[Span]

    def gap_before(self, index: int) -> str:
        """What stands between a word and the one before it. One past the last word is the text's end."""
        start = self.spans[index - 1][1] if index else 0
        return self.text[start : self.spans[index][0] if index < len(self.spans) else len(self.text)]

    def span_of(self, first: int, stop: int) -> Span:
        return self.spans[first][0], self.spans[stop - 1][1]

    def sentences(self) -> list[Span]:
        """As ranges of words."""
        count = len(self.words)
        starts = [at for at in range(count) if not at or _SENTENCE_END.search(self.gap_before(at))]
        return list(zip(starts, [*starts[1:], count], strict=False))


def words_of(text: str) -> Words:
    view, origin = visible(text)
    found = [match for match in _WORD.finditer(view) if match[1]]
    spans = [(origin[match.start()], origin[match.end() - 1] + 1) for match in found]
    return Words(text, [match[1].casefold() for match in found], spans)
