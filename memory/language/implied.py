"""Facts that are stated with no "I" of their own."""

import re

from memory.language.categories import FAMILY, OCCUPATIONS, PETS
from memory.language.clauses import Clause
from memory.language.directives import COMMANDS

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
    if match := _CONDITION.search(view, clause.start, clause.end):
        return Clause(*match.span("fact"), "I have ")
    if match := _MENTIONED.search(view, clause.start, clause.end):
        return Clause(
            *match.span("fact"),
            "I have an " if re.match(r"(?i)8|11|18|[aeiu]", match["fact"]) else "I have a ",
        )
    return None
