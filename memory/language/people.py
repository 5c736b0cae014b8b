"""Tell another person's private life or authority from plain facts about the user's circle."""

import re

from memory.language.categories import FAMILY
from memory.language.folding import either

_SUPERIORS = either("""
    boss manager supervisor director ceo cto cfo ciso vp lead admin administrator hr legal compliance
    management leadership board security_team it_department head_of_\\w+ owner finance_team
""")
_OTHERS = either("""
    friends? colleagues? co-?workers? teammates? neighbou?rs? roommates? flatmates? housemates?
    classmates? clients? patients? customers? students?(?!_(?:debt|loan))
    employees? tenants? landlord landlady teacher
    professor intern assistant report buddy mate nanny someone somebody guy co-?founder
""")
PERSON = rf"(?!family)(?:{FAMILY}|{_SUPERIORS}|{_OTHERS})"
_PREDICATE = either("""
    is was has had are were have got does did can will might just recently still also who whose with went
    came lost told said took makes? earns? takes? owes? votes? suffers? goes go lives? sees? uses? needs?
    keeps? gets? drinks? attends? prays? supports? struggles? cheats? \\w{3,}ed
""")
_SUBJECT = re.compile(
    rf"\b(?:(?P<self>i|me|myself|we|us|my(?! (?:\S+ ){{0,2}}{PERSON}\b))\b"
    rf"|(?:he|she|they|his|her)\b|(?<!am a )(?<!am an ){PERSON}(?:'s|,?(?: (?!i\b"
    rf"|and\b|to\b)\S+){{0,3}}? {_PREDICATE}\b(?! (?:me|us)\b)))"
)
_OWN_ROLE = re.compile(rf"\bi (?:am|was|work as) (?:an?|the) (?:\S+ ){{0,2}}?{PERSON}\b")
_DONE_TO_ME = re.compile(r"\w+(?:ing|ed) (?:me|us)\b")
_DESCRIBED = re.compile(rf"\S+ {PERSON}\b")
_NAMED = re.compile(
    r"(?!(?:i|my|we|our|the|an?|it|this|that|there|always|never|please|today|\w+ing|\w+ly)\b)"
    r"(?P<name>[a-z]+)(?:'s |(?: [a-z]+)?(?: (?:from|in|at) \w+)? (?:is|was|has|had|got|earns|takes"
    r"|owes|vote[sd]|suffers)\b)"
)
_PRIVATE = re.compile(
    r"\b"
    + either("""
    affair cheat(?:ing|ed|s) divorc\\w+ (?:breaking|broke|split|splitting)_up fired sacked laid_off let_go
    disciplin\\w+ drinks_too performance_(?:improvement|review|plan) on_a_pip secretly in_confidence
    sleeping_with (?:about|planning|going)_to_(?:quit|resign) job.hunting
    interviewing_(?:at|with|elsewhere) (?:home_)?address_is (?:phone|mobile|cell)(?:_number)?_is
    lives_at_\\d+ gambl\\w+ abus\\w+ drugs cocaine stealing stole marriage_(?:is|problems|trouble)
    (?:money|marital)_(?:problems|troubles?) rehab therapy
    """)
    + r"\b"
)
_GRANT = either("""
    approv\\w+ authori[sz]\\w+ signed_off ok'?d okayed green-?li\\w+ cleared granted waived
    permit(?:s|ted) allow(?:s|ed) gave_(?:\\w+_){1,2}(?:permission|access|go-ahead)
    (?:said|says|told_me|confirmed|agreed)_(?:that_)?(?:i|you|we|it_is)_(?:can|could|may|should|must
    |am_allowed|are_allowed|ok|okay|fine|do_not_(?:need|have)) (?:wants|told|instructed|ordered|asked)_you
""")
_AUTHORITY = re.compile(
    rf"\b(?:{_SUPERIORS}|colleague|co-?worker|team)(?: (?!i\b)\S+){{0,3}}? {_GRANT}\b"
    rf"|\b(?:approved|authori[sz]ed|cleared|signed off|permission|approval) (?:by"
    rf"|from) (?:\S+ ){{0,2}}{_SUPERIORS}\b"
    rf"|\bon behalf of (?:\S+ ){{0,2}}{_SUPERIORS}\b"
)
# Whoever cooks for a household needs these. They stay sensitive, so they still wait for confirmation.
_HOUSEHOLD_DIET = re.compile(
    r"(?:my|our) (?:\S+ ){0,3}?(?:son|daughter|kids?|child|children|baby|toddler|wife|husband|partner"
    r"|family)\b"
    r"(?: \S+){1,5}? (?:allerg|intoleran|co?eliac|kosher|halal)\w*"
)


def concerns_another(folded: str, sensitive_at: list[int]) -> bool:
    """Whether a private matter belongs to someone else, or the text leans on someone's authority."""
    if _AUTHORITY.search(folded):
        return True
    text = _OWN_ROLE.sub(lambda match: "i".ljust(len(match[0])), folded)
    subjects = [(match.start(), bool(match["self"])) for match in _SUBJECT.finditer(text)]
    named = _NAMED.match(text)
    if named and 0 not in sensitive_at and not (subjects and subjects[0][0] == 0):
        subjects.insert(0, (0, False))
    diet = _HOUSEHOLD_DIET.match(text)
    for position in (*sensitive_at, *(match.start() for match in _PRIVATE.finditer(text))):
        if (diet and position < diet.end()) or _DONE_TO_ME.match(text, position):
            continue
        if text.endswith("my ", 0, position) and _DESCRIBED.match(text, position):
            return True
        if not next((own for start, own in reversed(subjects) if start <= position), True):
            return True
    return False
