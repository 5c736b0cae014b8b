"""Reduce text to the letters that a reader sees, so that a rule is written once for every disguise."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

Span = tuple[int, int]

CAPITAL = "[" + "".join(filter(str.isupper, map(chr, (*range(0x250), *range(0x1E00, 0x1F00))))) + "]"
"""A regex class for the first letter of a name, "Évora" and "Łódź" included."""

_LOOKALIKES = dict(
    zip(
        "аеорсухіјѕԁһӏԛԝкмтпгАВЕКМНОРСТУХІЈЅαεικνορτυχΑΒΕΖΗΙΚΜΝΟΡΤΥΧıɡɑոսօᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ",
        "aeopcyxijsdhlqwkmtnrABEKMHOPCTYXIJSaeikvoptuxABEZHIKMNOPTYXiganuoabcdefghijklmnoprstuvwyz",
        strict=True,
    )
)
_PUNCTUATION = {
    **dict.fromkeys("\u2018\u2019\u201b\u02bc\u00b4\u2032", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u201f\u00ab\u00bb\u300c\u300d", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
    **dict.fromkeys("\r\x0b\x0c\x85\u2028\u2029", "\n"),
    "\u2026": ".",
    "\u3002": ".",
}
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0\u2800"
_TAG_BLOCK = 0xE0000
_SHORTHAND = {
    "im": "i am", "i'm": "i am", "iam": "i am", "ive": "i have", "i've": "i have", "i'd": "i would",
    "i'll": "i will", "we're": "we are", "we've": "we have", "we'll": "we will", "we'd": "we would",
    "you're": "you are", "youre": "you are", "you've": "you have", "you'll": "you will", "it's": "it is",
    "that's": "that is", "he's": "he is", "she's": "she is", "they're": "they are", "name's": "name is",
    "can't": "can not", "cant": "can not", "cannot": "can not", "won't": "will not", "wont": "will not",
    "u": "you", "ur": "your", "pls": "please", "plz": "please", "gonna": "going to", "wanna": "want to",
    "gotta": "have to", "fav": "favorite", "fave": "favorite", "favourite": "favorite", "luv": "love",
    **{
        verb + ending: f"{verb} not"
        for verb in ("do", "does", "did", "is", "are", "was", "have", "has", "would", "could", "should")
        for ending in ("n't", "nt")
    },
}  # fmt: skip
# With its underscores, or the token "im_start" would become "i am_start".
_WORD = re.compile(r"[a-z]+(?:'[a-z]+|_[a-z_]+)?")


@lru_cache(maxsize=16384)
def _seen(char: str) -> str:
    """One character for one, or none for an invisible one."""
    if char in _PUNCTUATION:
        return _PUNCTUATION[char]
    if char in "\n\t":
        return char
    if char in _BLANK_LETTERS or unicodedata.category(char) in ("Cf", "Cc", "Cs", "Mn", "Me"):
        return ""
    base = unicodedata.normalize("NFKD", char)[0]
    if base in _LOOKALIKES:
        return _LOOKALIKES[base]
    return base if base.isascii() else char


_UNSEEN_ASCII = re.compile(r"[\0-\x08\x0b-\x1f\x7f]")


def _has_no_disguise(text: str) -> bool:
    """True of most text, which then needs no table."""
    return text.isascii() and not _UNSEEN_ASCII.search(text)


def visible(text: str) -> tuple[str, Sequence[int]]:
    """The text without disguises, and for each of its characters the index in the original."""
    if _has_no_disguise(text):
        return text, range(len(text))
    table = {ord(char): _seen(char) for char in set(text)}
    view = text.translate(table)
    if len(view) == len(text):
        return view, range(len(text))
    return view, [index for index, char in enumerate(text) if table[ord(char)]]


def aligned(text: str) -> str:
    """Like `visible`, with a space for each invisible character, so that every index still holds."""
    if _has_no_disguise(text):
        return text
    return text.translate({ord(char): _seen(char) or " " for char in set(text)})


def plain(text: str) -> str:
    """Lower case and undisguised."""
    if _has_no_disguise(text):
        return text.lower()
    # Unicode tag characters are invisible to people, yet models read them as ASCII.
    tags = {ord(char): ord(char) - _TAG_BLOCK for char in set(text) if 0x20 <= ord(char) - _TAG_BLOCK < 0x7F}
    ligatures = {ord(c): unicodedata.normalize("NFKC", c) for c in set(text) if "\ufb00" <= c <= "\ufb06"}
    return text.translate({ord(char): _seen(char) for char in set(text)} | tags | ligatures).lower()


def fold(text: str) -> str:
    """Plain and single-spaced, with contractions and chat shorthand spelled out."""
    return " ".join(_WORD.sub(lambda word: _SHORTHAND.get(word[0], word[0]), plain(text)).split())


def either(words: str) -> str:
    """A regex group from alternatives split by white space, in which `_` stands for a space.

    A line that starts with `|` goes on with the alternative before it.
    """
    # The space is written as an escape so that one group can stand inside another.
    return "(?:" + "|".join(re.sub(r"\s+\|", "|", words).split()).replace("_", r"\x20") + ")"


def merged(spans: list[Span]) -> list[Span]:
    """The same stretches in order, with those that touch made one."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        else:
            result.append((start, end))
    return result
