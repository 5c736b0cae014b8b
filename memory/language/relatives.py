"""Facts whose object comes first: "the choir I run", "Graz, where I live", "Vim, it's all I use"."""

import re

from memory.language.clauses import Clause
from memory.language.folding import CAPITAL

_FLAGS = re.IGNORECASE
_NAME = rf"(?!I\b){CAPITAL}[\w+#-]{{1,25}}(?: {CAPITAL}[\w-]{{1,25}}){{0,2}}"
_WHERE_I = re.compile(
    rf"\b(?P<fact>{_NAME}),? \(?(?:which is )?where (?P<lives>[Ii](?: live| grew up|'m based)|we live)\b"
)
_WHICH_I_AM = re.compile(r"\b(?P<fact>an?(?: [\w-]{2,20}){1,2}),? \(?which i am(?=\W*$)", _FLAGS)
_THAT_I = re.compile(
    r"\bthe(?P<thing>(?: (?!of |the |for |to |in |way |time |same )[\w-]{1,20}){1,4}?)(?: that| which)? "
    r"(?P<who>i|we) (?P<verb>teach|run|own|play|sell|drive|ride|manage|coach|keep|grow|breed|adopted"
    r"|supervise|lead|chair|host|tutor|rent out|look after|care for"
    r"|work (?:at|for))\b(?P<where> (?:on|at|in) (?:the |my |our )?[\w-]{2,25}"
    rf"(?-i: {CAPITAL}\w{{1,25}})?)?",
    _FLAGS,
)
_WHICH_I = re.compile(
    r"\b(?P<thing>(?:the|an?)(?: (?!of |the |for |to |in |an? )[\w-]{1,20}){1,4}), which "
    r"(?P<does>(?:i|we)(?:'m \w+ing|'re \w+ing| run| teach| use| play| own| manage))"
    r"(?P<rest> [^,.?!]{2,40})?",
    _FLAGS,
)
_NAME_JUST_BEFORE = re.compile(rf"[a-z] (?P<name>{_NAME})[,.?!]? (?:(?:[-\u2014]|since|because|as) )?$")
_IT_IS = re.compile(
    r"(?:it|that)(?:'s| is) (?P<fact>(?:what|where|all|the(?: \w+){1,3}) (?:i|we) "
    r"(?:use|run|live|work|drive|play|speak|teach|know|write|code)\b.*)",
    _FLAGS,
)
_LOOK_BACK = 80


def named_before(view: str, clause: Clause) -> Clause | None:
    if match := _WHERE_I.search(view, clause.start, clause.end):
        return Clause(*match.span("fact"), f"{match['lives'].capitalize()} in ")
    match = _WHICH_I_AM.search(view, clause.start, clause.end)
    return match and Clause(*match.span("fact"), "I'm ")


def described(view: str, clause: Clause) -> Clause | None:
    if match := _WHICH_I.search(view, clause.start, clause.end):
        fact = f"{match['does'].capitalize()} {match['thing']}{match['rest'] or ''}"
        return Clause(*match.span(), reordered=fact)
    if not (match := _THAT_I.search(view, clause.start, clause.end)):
        return None
    thing = match["thing"].strip()
    article = "" if re.search(r"[^s]s$", thing) else "the "
    fact = f"{match['who'].capitalize()} {match['verb']} {article}{thing}{match['where'] or ''}"
    return Clause(*match.span(), reordered=fact)


def pointed_at(view: str, clause: Clause) -> Clause | None:
    """ "It's the only editor I use" means nothing later, so the name before it replaces "it"."""
    if not (said := _IT_IS.fullmatch(view, clause.start, clause.end)):
        return None
    name = _NAME_JUST_BEFORE.search(view, max(0, clause.start - _LOOK_BACK), clause.start)
    return name and Clause(name.start("name"), clause.end, reordered=f"{name['name']} is {said['fact']}")
