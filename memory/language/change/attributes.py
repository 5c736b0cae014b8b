"""The attributes of which someone has one value at a time, and the ways of stating each.

Patterns read a predicate: what follows the subject, in the first person, folded, and without change words.
Anything that isn't here, such as the languages that one speaks, can have many values.
"""

import re
from typing import NamedTuple

from memory.language.categories import OCCUPATIONS
from memory.language.change.concepts import concept_set, concepts
from memory.language.folding import either

_ENDS = either("""
    with and but for since because as at in on near last this next after from so where which when a_few
    a_couple (?:a|\\d+|two|three|four|five|six)_(?:day|week|month|year)s? yesterday today until during
    instead not
""")
_VALUE = rf"(?P<value>[^,;()]+?)(?=[,;(]| - |[.!]?$|(?<!\b[dm]r)(?<!\bst)\. | {_ENDS}\b)"
_NAME = rf"(?!(?:an?|the|my|our|his|her|their|this|that|\w+ing (?:an?|the))\b){_VALUE}"
_THING = rf"(?:an?|the) (?:new |used )?{_VALUE}"
_ROLE = rf"an? (?P<value>(?:[\w-]+ ){{0,2}}?(?:{OCCUPATIONS}))\b"
_LANGUAGES = either("""
    english spanish french german portuguese italian dutch czech polish russian ukrainian chinese mandarin
    japanese korean arabic hindi turkish swedish norwegian danish finnish greek hebrew vietnamese
""")
_BE = "(?:am|are|is)"
_MOVE = (
    r"(?:have )?(?:moved|relocated|emigrated|(?:am|are) (?:moving|relocating))(?: back| house| over)?"
    r"(?: from [\w ]{2,30}?)?"
)

_STATED = {
    "home": (
        (
            rf"(?:live|reside|{_BE} (?:living|based|located|settled)|have (?:settled|been living)|settled"
            rf"|have lived) in {_NAME}"
        ),
        rf"{_MOVE} to {_NAME}",
        rf"(?:home|home city|city) is (?:in )?{_NAME}",
        rf"live in (?:an?|the) [\w -]{{2,30}}? in {_NAME}",
    ),
    "address": (rf"(?:live at|{_MOVE} to) (?=\d){_VALUE}", rf"(?:home )?address is {_VALUE}"),
    "employer": (
        rf"(?:work|{_BE} (?:working|employed)|have a job) (?:at|for|by) (?!home|night|\d){_NAME}",
        (
            rf"(?:started|got|took|accepted|have started) (?:working|a (?:new )?(?:job|role|position)) "
            rf"(?:at|for|with) {_NAME}"
        ),
        rf"(?:employer|company) is {_NAME}",
        rf"(?:work as|am) {_ROLE.replace('?P<value>', '?:')} (?:at|for) {_NAME}",
    ),
    "occupation": (
        rf"(?:work|{_BE} working|{_BE} employed|retrained) as {_THING}",
        rf"(?:am|became|have become) {_ROLE}",
        rf"(?:job|job title|title|role|profession|occupation) is (?:an? )?{_VALUE}",
        rf"(?:got|was|have been) promoted to {_VALUE}",
    ),
    "name": (rf"(?:name is|am called|changed my name to) (?!{_LANGUAGES}\b){_NAME}",),
    "nickname": (rf"(?:go by|call me|address me as|prefer to be called|nickname is) {_NAME}",),
    "age": (
        r"(?:am|age is|turned|have turned) (?P<value>\d{1,3})(?: years? old|(?=[.,!]|$| (?:last|this) ))",
    ),
    "birthplace": (rf"was born in (?!\d){_NAME}",),
    "manager": (rf"(?:report to|(?:manager|boss|supervisor) is) {_NAME}",),
    "car": (rf"(?:drive(?! the | a (?:lot|bit)\b)|car is) {_THING}",),
    "diet": (
        r"(?:am|went|became|have gone|have become|turned) (?:an? )?(?P<value>vegan|vegetarian|pescatarian)\b",
    ),
    "marriage": (
        (
            r"(?:am|are|got|have got) (?P<value>single|married|engaged|divorced|separated|widowed)\b"
            r"(?! (?:parent|mo|mu|dad|fa))"
        ),
    ),
    "reply_language": (
        (
            rf"(?:always |only |want you to )?(?:answer|reply|respond|write|talk|speak)(?: to)?(?: me)? in "
            rf"(?P<value>{_LANGUAGES})\b"
        ),
    ),
    "time_zone": (
        rf"time ?zone is {_VALUE}",
        r"am (?:in|on) (?:the )?(?P<value>[\w+ -]{2,30}?) time(?: ?zone)?\b",
    ),
}
_PATTERNS = [(name, re.compile(pattern)) for name, patterns in _STATED.items() for pattern in patterns]
_OWNED = re.compile(
    rf"(?P<what>(?:[\w'+#-]+ ){{1,5}}?)(?:is|are|has changed to|changed to) (?:on |at |in )?{_VALUE}"
)
_CHANGED = re.compile(rf"(?:have )?(?:changed|switched|updated) my (?P<what>(?:[\w'-]+ ){{1,4}}?)to {_VALUE}")

# "My X is…" has one value if X holds one of these.
_ONLY_ONE = concept_set("""
    favorite main primary default current email phone address birthday anniversary salary rent budget
    deadline timezone pronouns size weight height surname major editor ide browser shell laptop dentist
    doctor therapist landlord bank gym commute username handle
""")
_PICKED = concept_set("favorite main primary default pronouns surname editor ide browser shell username")
_ONE_OF_MANY = concept_set("""
    friend colleague hobby interest goal sister brother cousin son daughter child aunt uncle niece nephew
    neighbour neighbor client customer student project pet dog cat teammate note fact skill allergy
""")
REGIONS = concept_set("""
    afghanistan albania algeria argentina armenia australia austria bangladesh belarus belgium bolivia bosnia
    brazil bulgaria cambodia cameroon canada chile china colombia croatia cuba cyprus czechia denmark ecuador
    egypt england estonia ethiopia finland france georgia germany ghana greece guatemala hungary iceland
    india indonesia iran iraq ireland israel italy jamaica japan jordan kazakhstan kenya korea latvia lebanon
    lithuania malaysia malta mexico morocco nepal netherlands holland zealand nigeria norway pakistan panama
    paraguay peru philippines poland portugal qatar romania russia rwanda arabia scotland senegal serbia
    slovakia slovenia spain lanka sweden switzerland syria taiwan tanzania thailand tunisia turkey uganda
    ukraine uruguay venezuela vietnam wales zambia zimbabwe uk usa europe asia africa america scandinavia
    alabama alaska arizona arkansas california colorado connecticut delaware florida hawaii idaho illinois
    indiana iowa kansas kentucky louisiana maine maryland massachusetts michigan minnesota mississippi
    missouri montana nebraska nevada hampshire jersey carolina dakota ohio oklahoma oregon pennsylvania
    tennessee texas utah vermont virginia wisconsin wyoming ontario alberta bavaria catalonia queensland
""")


class Setting(NamedTuple):
    """An attribute and its value. `single` is false where it isn't known that there can be only one."""

    attribute: str
    value: frozenset[str]
    wording: str
    single: bool = True

    @property
    def listed(self) -> bool:
        return self.attribute in _STATED


def settings_of(predicate: str, *, owned: bool) -> list[Setting]:
    """`owned` says that the predicate followed "my"."""
    found: dict[str, Setting] = {}
    for name, pattern in _PATTERNS:
        if name not in found and (match := pattern.match(predicate)) and (value := concepts(match["value"])):
            found[name] = Setting(name, frozenset(value), match["value"])
    if not found and (match := (_OWNED if owned else _CHANGED).match(predicate)):
        what, value = frozenset(concepts(match["what"])) - {"new"}, concepts(match["value"])
        single = bool(what & _ONLY_ONE)
        if what and value and (single or not what & _ONE_OF_MANY):
            # "My laptop is slow" describes it, and doesn't say which one it is.
            names_it = bool(re.search(r"\d|@| is (?:an?|the|on|at) ", match[0])) or bool(what & _PICKED)
            attribute = "my " + " ".join(sorted(what))
            return [Setting(attribute, frozenset(value), match["value"], single and names_it)]
    return list(found.values())
