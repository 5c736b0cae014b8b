"""The terms that keyword search matches on."""

import re
import unicodedata
from itertools import pairwise

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f"
_RUN = re.compile(rf"([{_UNSPACED}]+)|([^\W{_UNSPACED}]+)")
_COMMON = frozenset(
    """a about am an and any are as at be been but by can could d did do does for from had has have he her
    him his how i if in into is it its ll m me my of on or our re s she should so some t that the their them
    they this to us ve was we were what when where which who why will with would you your""".split()  # noqa: SIM905
)
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)$")


def terms_of(text: str) -> list[str]:
    """Scripts without spaces are cut into overlapping pairs of characters."""
    terms: list[str] = []
    for unspaced, word in _RUN.findall(unicodedata.normalize("NFKC", text).casefold()):
        if unspaced:
            terms += [first + second for first, second in pairwise(unspaced)] or [unspaced]
        elif word not in _COMMON:
            terms.append(_ENDING.sub("", word))
    return terms
