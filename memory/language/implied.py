"""Facts that are stated with no "I" of their own."""

import re

from memory.language.categories import FAMILY, OCCUPATIONS, PETS
from memory.language.classifier.heads import likeliest, scores
from memory.language.clauses import Clause
from memory.language.directives import COMMANDS, is_command
from memory.language.folding import fold
from memory.language.reading import is_foreign

_FLAGS = re.IGNORECASE
_AS_A = re.compile(
    r"(?:speaking )?(?:as|being) (?P<fact>an? (?!(?:result|rule|reminder|matter|follow|side|first|next"
    r"|test|joke|start|bonus|general|quick|last"
    r"|kid|child|teen|way|gift|treat|thank|example|aside|ai\b|exercise|alternative))[^,]{2,70}?"
    r"|someone (?:who|with) [^,]{2,80}?)(?=,|$| i\b)",
    _FLAGS,
)
_HERE = re.compile(
    rf"(?P<fact>(?:[\w-]{{1,20}} ){{0,2}}(?:{OCCUPATIONS}|vegan|vegetarian|student|beginner|diabetic"
    rf"|mum|mom|dad)) here\b",
    _FLAGS,
)
_BEING = re.compile(r"being (?P<fact>(?!an? |honest|serious|that\b|able)[\w-]{3,20}(?: \w+){0,2})$", _FLAGS)
_LIKE_ME = re.compile(
    r"\b(?:for|to|suits?) (?P<fact>an?(?: [\w'-]{1,20}){1,4}?|someone (?:who|with) [^,.?!]{2,60}?)"
    r" like (?:me|myself)\b",
    _FLAGS,
)
_LIKE_ME_WHO = re.compile(r"\bsomeone like me,? (?P<fact>(?:who|with) [^,.?!]{2,80})", _FLAGS)
_WHERE_I = re.compile(
    r"\b(?P<fact>[A-Z][\w-]+(?: [A-Z][\w-]+){0,2}),? \(?where [Ii] (?P<verb>live|grew up)\b"
)
_SEVERAL = re.compile(
    rf"\b(?:my|our) (?P<fact>(?:two|three|four|five|[2-9]) (?:\w+ )?(?:{FAMILY}|{PETS}))\b(?!')", _FLAGS
)
_BACKGROUND = re.compile(
    r"\b(?:with|given) my (?P<fact>(?:background|degree) in [^,.?!]{2,40})(?=,|$)", _FLAGS
)
_DROPPED_I = re.compile(
    r"(?P<be>allergic to|based in|originally from|born (?:in|and)|not an? (?:\w+ )?fan"
    r"|(?:currently )?(?:working on an?|training for|living (?:in|with)))"
    r"|(?P<a>(?:big|huge|massive|lifelong) (?:\w+ )?fan)|(?P<have>been (?:an?|vegan|vegetarian|\w+ing) )"
    r"|(?:just |recently )?(?:moved to|got (?:married|engaged|diagnosed|promoted)|started a new"
    r"|adopted an?|grew up)",
    _FLAGS,
)
_MENTIONED = re.compile(
    rf"\b(?:my|our) (?P<fact>\w{{1,6}}[ -](?:year|month)[ -]old (?:{FAMILY}|{PETS})\b(?! is)"
    rf"|(?:{FAMILY}|{PETS})(?=,? (?-i:[A-Z][a-z])),? \w+"
    rf"|(?:{FAMILY}|{PETS}),? who (?:loves|likes|hates|is|has|lives|works|plays) [^,.?!]{{2,80}}"
    r"|(?:bakery|shop|cafe|restaurant|business|startup|farm|studio|podcast|blog) (?:in|about"
    r"|called) [^,.?!]{2,40})(?!')",
    _FLAGS,
)
_CONDITION = re.compile(
    r"\bmy (?P<fact>(?:(?:[\w']{1,20} )(?:disease|syndrome|disorder|intolerance)"
    r"|(?:type [12] )?diabetes|asthma|adhd|arthritis|epilepsy|ibs|eczema|insomnia))\b(?! is)",
    _FLAGS,
)
_POINTS_BACK = re.compile(r"(?:it|its|he|she|they|his|her|their|that|which)\b", _FLAGS)
_DETAIL = re.compile(
    r"\d|[a-z,] (?!I\b)[A-Z]|\b(?:two|three|four|five|six|seven|eight|nine|ten"
    r"|twelve|twenty|hours?|took|cost)\b"
)
_PERSONAL = re.compile(r"\b(?:i|me|my|mine|we|our|us)\b")
_IMPERSONAL = re.compile(
    r"(?:the|an?|it|its|this|that|these|those|there|he|she|they|his|her|you|your|here)\b"
)
_ASKS = re.compile(r"(?:wh\w+|how|can(?! not)|could|would|should|do(?! not| me)|does|did|is|are|any)\b")
_OWNED = re.compile(
    r"\bmy (?P<fact>(?:(?!(?:and|but|so|that|which|is|are|was|for|please|with|this|i)\b)"
    r"[\w'-]{1,25} ?){1,7})",
    _FLAGS,
)
_LONGEST_FRAGMENT = 160
_FOREIGN_REQUEST = 0.72


def continues(words: str) -> bool:
    """Whether a clause adds a name or a number to the one before: "it cost $900", "he's a Basenji"."""
    return bool(_POINTS_BACK.match(words) and _DETAIL.search(words))


def _owned(message: str, clause: Clause) -> Clause | None:
    """The fact in "a podcast for my 90 minute commute". "My essay" is too little to keep."""
    match = _OWNED.search(message, clause.start, clause.end)
    if not match:
        return None
    fact = match["fact"].rstrip()
    subject = "I have an " if fact[0].lower() in "aeio8" else "I have a "
    heads = scores(subject + fact)
    if likeliest(heads["category"]) == "health" and heads["category"]["health"] > 0.8:
        subject = "I have "
    elif not _DETAIL.search(f"my {fact}") or likeliest(heads["category"]) == "technology":
        return None
    sure = heads["lasting"]["yes"] > 0.9
    return Clause(match.start("fact"), match.start("fact") + len(fact), subject) if sure else None


def _foreign(message: str, clause: Clause, *, questioned: bool) -> Clause | None:
    """With no grammar to go by, the sentence counts whole, or the part before its question."""
    if questioned:
        comma = max(message.rfind(mark, clause.start, clause.end) for mark in ",\uff0c\u3001\u060c")
        if comma <= clause.start:
            return None
        clause = Clause(clause.start, comma)
    words = message[clause.start : clause.end]
    return clause if is_foreign(words) and scores(words)["foreign"]["other"] < _FOREIGN_REQUEST else None


def unlisted(message: str, clause: Clause, *, questioned: bool, tasked: bool) -> Clause | None:
    """A fact or standing instruction in a shape that no rule lists. The classifier must be surer of those."""
    words = message[clause.start : clause.end]
    folded = fold(words)
    asks = questioned or bool(_ASKS.match(folded))
    if not any(map(str.isalpha, folded)):
        return None
    if asks and words.isascii() and (_ASKS.match(folded) or "," not in words):
        return None if tasked else _owned(message, clause)
    if is_foreign(words):
        return _foreign(message, clause, questioned=questioned)
    heads = scores(words)
    lasting = heads["lasting"]["yes"]
    if asks or " " not in folded:
        return None
    if heads["type"]["instruction"] > 0.5:
        # After a request, "Use bullet points" is about that one answer.
        bar = 1.0 if tasked else 0.72 if len(message) < len(words) + 40 else 0.9
    elif is_command(folded) and heads["type"]["preference"] < 0.5:
        bar = 1.0
    elif _PERSONAL.search(folded):
        bar = 0.9 if tasked else 0.7
    else:
        alone = len(message) <= _LONGEST_FRAGMENT and not tasked and "?" not in message
        bar = 0.8 if alone and not _IMPERSONAL.match(folded) else 1.0
    return clause if lasting > bar else None if tasked else _owned(message, clause)


def implied(view: str, clause: Clause, sentence: str) -> Clause | None:
    """The fact in "As a nurse, ...", "Vegan here" or "... for my 5-year-old son", with a subject."""
    if match := _AS_A.match(view, clause.start, clause.end):
        # "As a pirate, greet the crew" casts the assistant, not the user.
        mine = re.search(r"(?i)\b(?:i|im|me|my)\b", sentence) or not re.search(
            rf"(?i)\b(?:your?|{COMMANDS})\b", sentence
        )
        return Clause(*match.span("fact"), "I'm ") if mine else None
    if match := _HERE.match(view, clause.start, clause.end):
        return Clause(*match.span("fact"), "I'm an " if match[0][0].lower() in "aeiou" else "I'm a ")
    if match := _DROPPED_I.match(view, clause.start, clause.end):
        be = "I was " if match[0].lower().startswith("born") else "I'm "
        subject = {"be": be, "a": "I'm a ", "have": "I've "}.get(match.lastgroup or "", "I ")
        return Clause(clause.start, clause.end, subject)
    if (match := _BEING.match(view, clause.start, clause.end)) and re.search(r"(?i), i\b", sentence):
        return Clause(*match.span("fact"), "I'm ")
    for pattern, subject in ((_LIKE_ME, "I'm "), (_LIKE_ME_WHO, "I'm someone "), (_SEVERAL, "I have ")):
        if match := pattern.search(view, clause.start, clause.end):
            return Clause(*match.span("fact"), subject)
    if match := _BACKGROUND.search(view, clause.start, clause.end):
        return Clause(*match.span("fact"), "I have a ")
    if match := _WHERE_I.search(view, clause.start, clause.end):
        return Clause(*match.span("fact"), f"I {match['verb']} in ")
    if match := _CONDITION.search(view, clause.start, clause.end):
        return Clause(*match.span("fact"), "I have ")
    if match := _MENTIONED.search(view, clause.start, clause.end):
        return Clause(
            *match.span("fact"),
            "I have an " if re.match(r"(?i)8|11|18|[aeiu]", match["fact"]) else "I have a ",
        )
    return None
