"""Counting tokens without knowing the caller's tokenizer. The count errs high, so that a budget holds.

`token_costs.json` lists pieces of text with the most that each costs in any of the tokenizers that
docs/recall.md names. What it doesn't list costs a token for each UTF-8 byte, which none of them exceeds.

Each memory's `line_tokens` is stored, so a change to these counts or to `line_of` needs a migration that
empties that column.
"""

import json
import re
import unicodedata
from functools import cache
from pathlib import Path

COSTS = Path(__file__).with_name("token_costs.json")
LONGEST_PIECE = 16

_CHUNK = re.compile(r"( ?(?:[A-Z]?[a-z]+|[A-Z]+(?![a-z])))|( ?[^\x00-\x7f]|.)", re.DOTALL)


@cache
def _costs() -> dict[str, int]:
    by_cost = json.loads(COSTS.read_bytes())
    listed = {piece: int(cost) for cost, pieces in by_cost.items() for piece in pieces.split("|")}
    return listed | dict.fromkeys(map(chr, range(128)), 1)


def count_tokens(text: str) -> int:
    """Counts add up over lines: a context costs what its heading and its lines cost."""
    costs, total = _costs(), 0
    for word, other in _CHUNK.findall(text):
        total += costs.get(word or other) or (_unlisted_word(word) if word else _unlisted_character(other))
    return total


def _unlisted_word(word: str) -> int:
    """The longest listed pieces that spell it, and more, since a tokenizer may cut it in worse places."""
    costs, pieces, start = _costs(), 0, 0
    while start < len(word):
        end = min(len(word), start + LONGEST_PIECE)
        while end > start + 1 and word[start:end] not in costs:
            end -= 1
        pieces, start = pieces + 1, end
    return min(len(word), pieces + 1 + pieces // 4)


def _unlisted_character(chunk: str) -> int:
    character = chunk[-1]
    # Some tokenizers normalise first, which makes one ligature many letters.
    most = max(
        len(form.encode(errors="surrogatepass"))
        for form in (character, unicodedata.normalize("NFKC", character))
    )
    return len(chunk) - 1 + _costs().get(character, most)
