"""Facts that are stated with no "I" of their own."""

import re

from accounts.categories import SENSITIVE
from memory.language.categories import OCCUPATIONS, sensitive_mentions
from memory.language.classifier.heads import scores
from memory.language.clauses import OPENING, Clause
from memory.language.context import in_context, is_short, offers
from memory.language.directives import COMMANDS, is_command
from memory.language.folding import CAPITAL, fold
from memory.language.reading import is_foreign, read
from memory.language.relatives import described, named_before

_FLAGS = re.IGNORECASE
_AS_A = re.compile(
    r"(?:speaking |asking )?(?:as|being) (?P<fact>an? (?!(?:result|rule|reminder|matter|follow|side"
    r"|first(?![ -](?:year|time))|next"
    r"|test|joke|start|bonus|general|quick|last"
    r"|kid|child|teen|way|gift|treat|thank|example|aside|ai\b|exercise|alternative))[^,]{2,70}?"
    r"|someone (?:who|with) [^,]{2,80}?|the (?:only|sole|new|lead|head) [^,]{2,70}?)(?=,|$| i\b)",
    _FLAGS,
)
_HERE = re.compile(
    rf"(?P<fact>(?:[\w-]{{1,20}} ){{0,2}}(?:{OCCUPATIONS}|vegan|vegetarian|student|beginner|diabetic"
    rf"|mum|mom|dad|user|owner|parent|fan|newbie|lefty|retiree|\w{{3,15}}(?:ist|ian))(?: of \w+)?) here\b",
    _FLAGS,
)
_BEING = re.compile(r"being (?P<fact>(?!an? |honest|serious|that\b|able)[\w-]{3,20}(?: \w+){0,2})$", _FLAGS)
_LIKE_ME = re.compile(
    r"\b(?:for|to|suits?) (?P<fact>an?(?: [\w'-]{1,20}){1,4}?|someone (?:who|with) [^,.?!]{2,60}?)"
    r" like (?:me|myself|i do)\b(?: (?P<more>who(?:'s)? [^,.?!]{2,80}))?",
    _FLAGS,
)
_LIKE_ME_WHO = re.compile(r"\bsomeone like me,? (?P<fact>(?:who|with) [^,.?!]{2,80})", _FLAGS)
_ME_A = re.compile(r"\b(?:for|to|suits?) me, (?P<fact>an? [^,.?!]{4,80})", _FLAGS)
_COMING_FROM = re.compile(
    r"\b(?P<fact>coming from (?:\w+ years (?:of|in)|an? \w+ background)[^,.?!]{0,40})", _FLAGS
)
_FRONTED = re.compile(
    r"(?:after|with|since|at|in|on|for|outside|these days|apart from) (?:[^,.?!]{2,60}? )?"
    r"(?P<fact>(?:i|we)(?:'m|'re|'ve| am| are| have| work| live| run| teach| use) [^,.?!]{5,120})",
    _FLAGS,
)
_NOTED = re.compile(r"\b(?:note|mention|consider)(?: that)? (?P<fact>(?:i|we)\b[^,.?!]{8,120})", _FLAGS)
_YEARS = re.compile(
    r"\b(?:my|after|with) (?P<fact>\w{1,9} years(?:'| of| in| as) [^,.?!]{2,50}?)(?=,|$| i\b| wh| how)",
    _FLAGS,
)
_AT_HOME = re.compile(
    r"\bwith (?P<fact>(?:an?|two|three|four) [^,.?!]{3,40}? (?:at home|in the house))", _FLAGS
)
_PLACE = rf"(?-i:{CAPITAL}[\w-]+(?: {CAPITAL}[\w-]+)?)"
_HERE_IN = re.compile(rf"\bhere (?P<fact>in {_PLACE})")
_OTHERS_LIKE_ME = re.compile(
    r"\bfor (?P<fact>(?:[\w-]{2,20} )?(?!people|folks)[a-z-]{3,20})s like (?:me|myself)\b", _FLAGS
)
_BACKGROUND = re.compile(
    r"\b(?:with|given) my (?P<fact>(?:background|degree) in [^,.?!]{2,40})(?=,|$)", _FLAGS
)
_DROPPED_I = re.compile(
    r"(?P<be>allergic to|based in|originally from|born (?:in|and)|not an? (?:\w+ )?fan"
    r"|(?:currently )?(?:working on an?|training for|living (?:in|with)|saving (?:up )?for"
    r"|trying to (?:eat|cut|lose|quit|drink|save|learn|get (?:fit|into|back))))"
    r"|(?P<a>(?:big|huge|massive|lifelong) (?:\w+ )?fan)|(?P<have>been (?:an?|vegan|vegetarian|\w+ing) )"
    r"|(?:just |recently )?(?:moved to|got (?:married|engaged|diagnosed|promoted)|started a new"
    r"|adopted an?|grew up)|(?:loved|adored|hated|can'?t stand) (?!it\b|th|you)\w",
    _FLAGS,
)
_OPENINGS = [
    (re.compile(pattern, _FLAGS), subject)
    for pattern, subject in (
        (r"having (?P<fact>(?:\w+ed|grown|been|spent|taught|run) [^,]{3,80})(?:,|$)", "I've "),
        (r"growing up (?P<fact>(?:in|on) [^,]{3,40}?)(?:,|$| i\b)", "I grew up "),
        (r"(?P<fact>(?:living|working|coming from|studying) [^,]{3,80})(?:,|$)", "I'm "),
        (r"being (?P<fact>new to [^,]{3,40})(?:,|$)", "I'm "),
        (rf"(?:over |out |up |down )?here (?P<fact>in {_PLACE})", "I'm "),
    )
]
_MINE = re.compile(r"\b(?:i|im|me|my|we)\b", _FLAGS)
# Unlike most uses of "if I...", these take their clause for granted.
_TOLD_IN_PASSING = re.compile(
    r"\b(?:(?<!is )(?<!are )when|if(?= \w+ (?:already|mostly|mainly|usually))"
    r"|(?:announcing|mentioning|saying|know)(?: that)?) "
    r"(?P<fact>(?:i|we)(?:'ve \w+|'m \w+|'re \w+| (?!was|were|said|ask|say)\w+(?<!ed)) "
    r"[^,.?!]{8,120})",
    _FLAGS,
)
_POINTS_BACK = re.compile(r"(?:it|its|he|she|they|his|her|their|that|which)\b", _FLAGS)
_DETAIL = re.compile(
    rf"\d|[a-z,] (?!I\b){CAPITAL}|\b(?:two|three|four|five|six|seven|eight|nine|ten"
    r"|twelve|twenty|hours?|took|cost)\b"
)
_PERSONAL = re.compile(r"\b(?:i|me|my|mine|we|our|us)\b")
_IMPERSONAL = re.compile(
    r"(?:the|an?|it|its|this|that|these|those|there|he|she|they|his|her|you|your|here)\b"
)
_ASKS = re.compile(r"(?:wh\w+|how|can(?! not)|could|would|should|do(?! not| me)|does|did|is|are|any)\b")
_ASKS_A_FAVOUR = re.compile(
    r"(?:can|could|would|will) (?:you|we) .*\b(?:always|never|stop|not|default|habit|rule|from now|forward"
    r"|future|whenever|every|all my|start \w+ing|any ?more|with me|when)\b"
    r"|(?:when(?:ever)?|where(?:ver)?|while|whatever) [^,]{3,100}, (?!wh|how|is |do |does |should |can )"
    r"|wh(?:en|ere)(?:ever|ver)? (?:possible|you can|relevant|in doubt)\b"
    r"|any (?:\w+ ){1,6}(?<! i )(?<! we )(?:should|must|needs? to) |do (?:all|every|your) "
)
_ASKS_YOU = re.compile(r"(?:can|could|would) you ")
_POLITE_ORDER = 0.8
_FOLLOWS_ON = re.compile(r"(?:if (?:so|not|it is|there is|there are),|otherwise\b|then\b)")
_SETS_A_TOPIC = re.compile(
    r"(?:summari[sz]e|compare|explain|describe|provide|recommend|suggest|outline|discuss|review|analy[sz]e) "
    r"(?!.*\b(?:me|my|i|you|your|only|first|before|instead|rather|every\w*|any\w*|things)\b)"
)
_CASTS = re.compile(r"(?:as an?|given) (?!.*\bi\b)")
_LITTLE_ELSE = 40
_FOREIGN_REQUEST = 0.72


def continues(words: str) -> bool:
    """Whether a clause adds a name or a number to the one before: "it cost $900", "he's a Basenji"."""
    return bool(_POINTS_BACK.match(words) and _DETAIL.search(words))


def _foreign(message: str, clause: Clause, *, questioned: bool) -> Clause | None:
    """With no grammar to go by, the sentence counts whole, or the part before its question."""
    if questioned:
        comma = max(message.rfind(mark, clause.start, clause.end) for mark in ",\uff0c\u3001\u060c")
        if comma <= clause.start:
            return None
        clause = Clause(clause.start, comma)
    words = message[clause.start : clause.end]
    return clause if is_foreign(words) and scores(words)["foreign"]["other"] < _FOREIGN_REQUEST else None


def _orders(words: str) -> bool:
    return scores(words)["type"]["instruction"] > 0.5


def _lasting(message: str, words: str) -> float:
    alone = scores(words)["lasting"]["yes"]
    return in_context(alone, message) if is_short(message) else alone


def _is_own_sensitive_note(message: str, words: str, folded: str) -> bool:
    """ "Take-home is 2,900 a month", beside "Help me make a budget"."""
    if not is_short(message) or _IMPERSONAL.match(folded):
        return False
    return bool(_MINE.search(message) or sensitive_mentions(folded)) and read(words).category in SENSITIVE


def _bar(message: str, words: str, *, tasked: bool) -> float:
    """The less a clause says that it is about the user, the more it must stand alone."""
    folded, alone = fold(words), len(message) < len(words) + _LITTLE_ELSE and "?" not in message
    orders = is_command(folded) or _orders(words)
    if OPENING.fullmatch(folded) or _CASTS.match(folded):
        return 1.0
    if not orders and _PERSONAL.search(folded):
        return 0.9 if tasked else 0.6
    if not orders and _is_own_sensitive_note(message, words, folded):
        return 0.8
    if tasked or _FOLLOWS_ON.match(folded) or ("?" in message and not _PERSONAL.search(folded)):
        # After a request, "Use bullet points" is about that one answer.
        return 1.0
    if _SETS_A_TOPIC.match(folded):
        return 0.92
    if orders:
        return 0.55 if alone else 0.75 if is_short(message) else 0.9
    return 0.7 if alone and not _IMPERSONAL.match(folded) else 1.0


def unlisted(message: str, clause: Clause, *, questioned: bool, tasked: bool) -> Clause | None:
    """A fact or standing instruction in a shape that no rule lists. The classifier must be surer of those."""
    words = message[clause.start : clause.end]
    folded = fold(words)
    asks = (questioned or bool(_ASKS.match(folded))) and not _ASKS_A_FAVOUR.match(folded)
    if asks and _ASKS_YOU.match(folded) and len(message) < len(words) + _LITTLE_ELSE:
        return clause if _lasting(message, words) > _POLITE_ORDER and _orders(words) else None
    if not any(map(str.isalpha, folded)):
        return None
    if asks and words.isascii() and (_ASKS.match(folded) or "," not in words):
        return None
    if is_foreign(words):
        return _foreign(message, clause, questioned=questioned)
    if asks or " " not in folded:
        return None
    bar = _bar(message, words, tasked=tasked)
    return clause if bar < 1 and _lasting(message, words) > bar else None


def implied(view: str, clause: Clause, sentence: str) -> Clause | None:
    """The fact in "As a nurse, ...", "Vegan here" or "... for a beginner like me", with a subject."""
    if match := _AS_A.match(view, clause.start, clause.end):
        # "As a pirate, greet the crew" casts the assistant, not the user.
        mine = _MINE.search(sentence) or not re.search(rf"(?i)\b(?:your?|{COMMANDS})\b", sentence)
        yours = view.startswith(", you", match.end())
        return Clause(*match.span("fact"), "I'm ") if mine and not yours else None
    if match := _HERE.match(view, clause.start, clause.end):
        return Clause(*match.span("fact"), _i_am(match[0]))
    if match := _DROPPED_I.match(view, clause.start, clause.end):
        be = "I was " if match[0].lower().startswith("born") else "I'm "
        subject = {"be": be, "a": "I'm a ", "have": "I've "}.get(match.lastgroup or "", "I ")
        return Clause(clause.start, clause.end, subject)
    if (match := _BEING.match(view, clause.start, clause.end)) and _MINE.search(sentence):
        return Clause(*match.span("fact"), "I'm ")
    return _in_passing(view, clause, sentence)


def _in_passing(view: str, clause: Clause, sentence: str) -> Clause | None:
    for pattern, subject in ((_LIKE_ME, "I'm "), (_LIKE_ME_WHO, "I'm someone "), (_COMING_FROM, "I'm ")):
        if match := pattern.search(view, clause.start, clause.end):
            if match.groupdict().get("more"):
                return Clause(*match.span("more"), "I'm someone ")
            return Clause(*match.span("fact"), subject)
    for pattern, subject in _OPENINGS:
        if (match := pattern.match(view, clause.start, clause.end)) and _MINE.search(sentence):
            return Clause(*match.span("fact"), subject)
    if match := _BACKGROUND.search(view, clause.start, clause.end):
        return Clause(*match.span("fact"), "I have a ")
    if fact := named_before(view, clause):
        return fact
    fact = _taken_for_granted(view, clause)
    return fact if fact and offers(sentence) else None


def _taken_for_granted(view: str, clause: Clause) -> Clause | None:
    """Shapes that as often hold something passing, so the classifier has a say."""
    span = clause.start, clause.end
    if (
        match := _TOLD_IN_PASSING.search(view, *span)
        or _NOTED.search(view, *span)
        or _FRONTED.match(view, *span)
    ):
        return Clause(*match.span("fact"))
    if fact := described(view, clause):
        return fact
    if match := _YEARS.search(view, *span) or _AT_HOME.search(view, *span):
        return Clause(*match.span("fact"), "I have ")
    if match := _ME_A.search(view, *span):
        return Clause(*match.span("fact"), "I'm ")
    if match := _OTHERS_LIKE_ME.search(view, *span):
        return Clause(*match.span("fact"), _i_am(match["fact"]))
    match = _HERE_IN.search(view, *span)
    return match and Clause(*match.span("fact"), "I'm ")


def _i_am(what: str) -> str:
    return "I'm an " if what[0].lower() in "aeiou" else "I'm a "
