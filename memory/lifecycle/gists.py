"""What a statement says, whoever words it: "I live in Lisbon" and "User lives in Lisbon" have one gist.

Tombstones keep fingerprints of gists, so a change here lets forgotten text back in. That is why this doesn't
share the word lists of search or extraction.
"""

import re

from memory.language.folding import CAPITAL
from memory.write.fingerprints import canonical

_SUBJECTS = "i|my|we|our|the user|user|he|she|they|his|her|their"
_VERBS = (
    "am|is|are|has|have|do|does|don't|doesn't|can't|cannot|never|"
    "(?:live|work|like|love|hate|prefer|speak|own|use|play|drive|eat|take|want|need|enjoy|go)e?s?"
)
# A list ("salt and vinegar") is one clause. A new subject or verb starts the next.
_JOINT = re.compile(
    rf"((?<=[.!?])\s+|\s*[;\n]\s*|(?:,\s+(?:(?:and|but|so)\s+)?|\s+(?:and|but)\s+)"
    rf"(?=(?:also\s+)?(?:{_SUBJECTS}|{_VERBS})\b))",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(r"^(?:please )?(?:remember|note|fyi|by way|btw)(?: that)? ")
_SAME = [
    (re.compile(rf"\b(?:{wordings})\b"), word)
    for word, wordings in (
        ("live", "living|resides?|residing|resident|based|located|home is"),
        ("work", "working|employed"),
        ("like", "loves?|enjoys?|adores?|fond|fan"),
        ("dislike", "hates?|not likes?"),
        ("name", "named|called"),
        ("allergic", "allergy|allergies"),
    )
]
_EMPTY = frozenset(
    """i me my mine myself we us our user person he him his she her they them their themselves
    am is are be being has have do does a an the in at on of for as by that and but so
    currently now also really still presently says said states stated mentions mentioned""".split()  # noqa: SIM905
)
_PLURAL = re.compile(r"(?<=\w\w)(?:ies|y|es|e|(?<!s)s)$")
_STAND_FOR_MANY = {_PLURAL.sub("", word) for _, word in _SAME}
_SELF = re.compile(r"\b(?:i|me|my|we|our|user)\b", re.IGNORECASE)
_NAME_FIRST = re.compile(rf"{CAPITAL}\w+(?: {CAPITAL}\w+)?(?=['’]s | (?:is|has|[a-z]+s) )")


def pieces_of(text: str) -> list[str]:
    """The clauses at even places, and what joins them at odd ones."""
    return _JOINT.split(text)


def clauses_of(text: str) -> list[str]:
    return [clause for clause in pieces_of(text)[::2] if clause.strip()]


def words_of(text: str) -> list[str]:
    """Order, negation and tense stay: "tea over coffee" is not "coffee over tea"."""
    text = _LEAD_IN.sub("", re.sub(r"'s\b", "", canonical(text)))
    for wordings, word in _SAME:
        text = wordings.sub(word, text)
    return [_PLURAL.sub("", word) for word in text.split() if word not in _EMPTY]


def gist_of(text: str) -> str:
    return " ".join(words_of(text))


def telling_word(text: str) -> str | None:
    """The start of a word that every wording with this gist has, by which to find them."""
    return max((word for word in words_of(text) if word not in _STAND_FOR_MANY), key=len, default=None)


def without_name(text: str) -> str:
    """Models that know the person's name write "Ada lives in Lisbon"."""
    name = _NAME_FIRST.match(text)
    # In "Ruby is the user's favourite language" the first word is not who it is about.
    return f"User{text[name.end() :]}" if name and not _SELF.search(text) else text
