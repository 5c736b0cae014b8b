"""Facts that a request takes for granted: "How do I stop my beagle howling?" says that there is a beagle."""

import re

from memory.language.categories import FAMILY, PETS
from memory.language.classifier.heads import scores
from memory.language.clauses import Clause
from memory.language.context import is_short, offers
from memory.language.folding import CAPITAL, either
from memory.language.people import PERSON
from memory.language.sensitive import SENSITIVE

_LINK = either("""
    a an the and or but so to for from with in on at of by about like that which who when if is are was has
    have had got i my
""")
# No possessive: "my friend's dog" is not the user's.
_WORD = rf"(?!{_LINK}\b)[\w-]{{1,25}}+(?!')"
_PROPER = rf"(?!I\b)(?-i:{CAPITAL}|i[A-Z])[\w&'+-]{{0,25}}"
_TOPIC = rf"(?:(?:an?|the) )?{_WORD}(?: {_WORD}){{0,2}}"
_COUNT = either("two three four five six [2-9]")
_BEING = rf"(?:{FAMILY}|{PETS}|teen(?:ager)?s?|newborn|in-laws|boys|girls)"
_WHO = r",? who(?:'s| \w+s| are| only \w+) [^,.?!]{2,80}"
_VENTURE = either("""
    bakery shop store cafe restaurant business startup farm studio podcast blog channel allotment choir band
    practice commute shifts?
""")
_STUDY = either("phd thesis dissertation novel")


def _pattern(fact: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:my|our) (?P<fact>{fact})(?![\w'-])", re.IGNORECASE)


# These name a detail, so they are worth keeping whatever is asked.
_DETAILED = _pattern(
    rf"{_COUNT} (?:{_WORD} )?{_BEING}|\w{{1,6}}[ -](?:year|month)[ -]old {_BEING}(?! is)"
    rf"|{_BEING}(?:,? {_PROPER}|{_WHO})|{_VENTURE} (?:in|about|called) {_TOPIC}"
)
_UNDER_WAY = _pattern(rf"{_STUDY} (?:on|in|about) {_TOPIC}")
_PLAIN = _pattern(
    rf"(?:new )?(?:job|role|work) (?:as|at) {_TOPIC}(?: of {_WORD})?(?: at {_PROPER}(?: {_PROPER})?)?"
    rf"|\w{{1,6}}[ -](?:year|month)[ -]old(?: {_BEING})?"
    rf"|(?:{_WORD} ){{0,2}}(?:{PETS}|twins|toddlers?|kids|newborn|baby)(?:{_WHO})?"
    rf"|(?:{_WORD} ){{1,2}}{_BEING}(?:{_WHO})?|(?:{_WORD} ){{0,3}}{_VENTURE}(?: at {_TOPIC})?"
    rf"|(?:\d\w{{0,5}} )?{_PROPER}(?: (?:{_PROPER}|\d\w{{0,5}})){{1,3}}"
)
_ANYTHING = _pattern(
    rf"(?!(?:\S+ ){{0,2}}(?:{PERSON}|{PETS})\b)(?:\w+'s(?= disease)|{_WORD})(?: {_WORD}){{0,3}}"
)
# No list names all that people own or run, so the classifier must be surer of these.
_UNLISTED = _pattern(
    rf"(?!(?:\S+ ){{0,2}}{PERSON}\b){_WORD}(?: {_WORD}){{0,3}}(?: (?:in|at) {_PROPER}(?: {_PROPER})?)?"
)
_OFFERS_SURELY = 0.6
_COUNTED = re.compile(
    r"(?:allergy|injury|condition|disc|knee|back|hip|ankle|shoulder|ist|chair|maker|inhaler)$"
)
_AS_A_SUBJECT = re.compile(
    r" (?:research|essay|paper|poster|leaflet|presentation|project|homework|course|charity)\b", re.IGNORECASE
)
_SURE = 0.8
_CARED_FOR = re.compile(
    rf"\b(?:feed|walk|groom|service|repot|prune|tune) (?:my|our) "
    rf"(?P<fact>{_WORD}(?: {_WORD})?)(?= {_LINK}\b|\W*$)",
    re.IGNORECASE,
)
_LIKE_MINE = re.compile(
    rf"\ban? (?P<fact>(?!place|situation|case){_WORD}(?: {_WORD}){{0,4}}) like (?:mine|ours)\b", re.IGNORECASE
)
_PLURAL = re.compile(
    rf"(?:{_COUNT} (?!(?:year|month|hour|minute|mile)\b)"
    rf"|(?:{_WORD} )*?(?:[a-z-]+[^\Ws]s|children)(?:,|$| {_LINK}\b))"
)


def article_for(words: str) -> str:
    return "an " if re.match(r"(?i)8|11\b|18\b|[aeio]", words) else "a "


def _having(view: str, mention: re.Match[str]) -> Clause:
    fact = view[slice(*mention.span("fact"))]
    return Clause(*mention.span("fact"), "I have " + ("" if _PLURAL.match(fact) else article_for(fact)))


def _ailment(view: str, clause: Clause) -> Clause | None:
    """The words up to the first that names a matter of health: "my nut allergy", "my high blood pressure"."""
    for mention in _ANYTHING.finditer(view, clause.start, clause.end):
        start, end = mention.span("fact")
        named = SENSITIVE["health"].search(view[start:end].lower())
        if not named or _AS_A_SUBJECT.match(view, start + named.end()):
            continue
        # "Herniated" and "chronic" need the word after them.
        end = end if named[0].endswith(("ed", "ic")) else start + named.end()
        if scores(f"I have {view[start:end]}")["category"]["health"] > _SURE:
            article = article_for(view[start:end]) if _COUNTED.search(view, start, end) else ""
            return Clause(start, end, f"I have {article}")
    return None


def mentioned(message: str, view: str, clause: Clause) -> Clause | None:
    """ "My essay" and "my landlord" come with the task, and are too little to keep."""
    if mention := _DETAILED.search(view, clause.start, clause.end):
        return _having(view, mention)
    if ailment := _ailment(view, clause):
        return ailment
    if mention := _UNDER_WAY.search(view, clause.start, clause.end):
        return Clause(*mention.span("fact"), "I'm working on my ")
    found = (pattern.search(view, clause.start, clause.end) for pattern in (_PLAIN, _CARED_FOR, _LIKE_MINE))
    mention = next(filter(None, found), None)
    if mention and offers(message if is_short(message) else message[clause.start : clause.end]):
        return _having(view, mention)
    if is_short(message) and (mention := _UNLISTED.search(view, clause.start, clause.end)):
        owned = _having(view, mention)
        lasts = scores(owned.subject + mention["fact"])["lasting"]["yes"] > _SURE
        return owned if lasts and offers(message, _OFFERS_SURELY) else None
    return None
