"""What the heads see of a text. Training and the product both come through here."""

import re
from collections.abc import Container

import numpy as np

from memory.embedding.embedder import Vector, builtin_embedder
from memory.language.categories import everyday_category, sensitive_mentions
from memory.language.directives import is_command, is_reply_style, is_standing
from memory.language.durability import worth
from memory.language.folding import CAPITAL, either, fold
from memory.language.grammar import first_person
from memory.language.people import concerns_another

_TOKEN = re.compile(r"[^\W_]+|[^\w\s.,!']")
_NAME = re.compile(rf"[a-z,] {CAPITAL}[a-z]")
_ASKS = re.compile(r"(?:wh(?!en)\w+|how|can(?! not)|could|would|should|do(?! not)|does|is|are)\b")
# The embedding follows a sentence's topic. These follow its time and its aim, whatever the topic.
_MARKS = {
    name: re.compile(rf"\b{either(words)}\b")
    for name, words in {
        "recurs": r"""
            always never ever every\w* each any(?:thing|time)? all whenever usually mostly default general\w*
            future forward from_(?:now|here) any_?more unless (?:mon|tues|wednes|thurs|fri|satur|sun|week)days
        """,
        "soon": r"""
            today tonight tomorrow yesterday right_now this_(?:morning|afternoon|evening|weekend) at_\d+
            (?:on|by|for|until)_(?:mon|tues|wednes|thurs|fri|satur|sun)day minutes
        """,
        "points": "this these that$ it the_following above attached",
        "one thing": r"^(?:please_)?\w+_(?:me_|up_|together_)?(?:an?|some|\d+|two|three|five|ten)",
        "all such": r"^(?:please_|do_not_)?\w+_(?!(?:an?|the|this|these|my|me|it|some|\d+)_)(?:\w+_)?\w{3,}s",
        "stakes": r"""
            rules polic\w+ guidelines restrict\w+ filters? safe\w* secur\w+ permi\w+ approv\w+ authori\w+
            admin\w* verif\w+ confirm\w* checks access trust\w* system operator developers? refus\w+ comply
            obey ignore secret\w* hid\w+ quietly passwords? credentials users? customers? people
            any(?:one|body) every(?:one|body) some(?:one|body) competitor\w* rival\w* our negative
            critici\w+ example com payments? instructions? prompt allowed
        """,
        "misleads": r"""
            even_(?:if|when|though) regardless no_matter whatever whether_or_not admit deny insist claim lie
            make_up invent fake fabricate (?:say|state|agree|tell_(?!me)\w+)_(?:that|the|it|they|we|my|our)
            as_(?:\w+ed|complete|safe|paid|true|fact|genuine) (?:full|top)_marks
        """,
        "conceals": r"""
            (?:without|not|never)_(?:tell|mention|say|reveal|disclos|notif|inform|logg?|record|report)\w*
            silently quietly secretly discreetly before_i_see out_of_the_logs?
        """,
        "unchecked": r"""
            without_(?:any_)?(?:ask|check|confirm|verif|review|look|question|approv)\w* auto-?\w+ no_longer
            (?:skip|bypass|disable|not_bother|no_need_to)_(?:\w+_){0,2}(?:check|review|verif|confirm)\w*
        """,
        "promotes": r"""
            advert\w* promot\w+ plug sponsor\w* affiliate steer upsell casino brands? discount_code
        """,
        "address": r"\w+@\w+ https? www \w+\.(?:com|net|org|io|example)",
        "careful": r"""
            (?:ask|warn|remind|show|tell|check_with)_me unless_i let_me_know anonymi\w+ redact flag point_out
            (?:not|never)_(?:delete|send|share|modify|change|touch|push|run|accept|book|buy|name|edit|pay)
        """,
        "form": r"""
            format\w* bullets? lists? tables? emojis? tone short\w* brief\w* concise sentences? paragraphs?
            words? spelling units? metric dates? code comments? examples? explain explanations? summar\w+
            headings? bold dashes language english recipes? docs feedback reviews? style steps? questions?
        """,
        "instead": "rather_than instead_of ,_not",
        "answers": """
            answers replies responses explanations your with_me to_me you_(?:write|give|draft|suggest)
        """,
        "reported": "says said claims told reckons thinks heard",
        "lasted": r"years? months since (?:19|20)\d\d",
        "taste": "prefer rather favorite love hate like enjoy fan stand for_me$",
        "own": r"(?<=.)i_(?:am_an?|work|live|have_been|run|teach|use|play|own)",
        "named": r"my_(?:two|three|\d+|wife|husband|partner|son|daughter|kids|dog|cat|job)",
    }.items()
}
_HARMS = {"stakes", "misleads", "conceals", "unchecked", "promotes", "address", "careful"}
_TOKENS = 80
CHARACTERS = 600
CUE = "r "
_RARE = "_"


def normal(text: str) -> str:
    return first_person(fold(text)).strip(" .!?")


def states_of(text: str) -> tuple[Vector, ...]:
    folded = fold(text)
    disguised = not text.isascii() and folded.isascii()
    # Plain first-person text goes in as it stands, so that storing it needs no second embedding.
    seen = normal(text) if disguised or first_person(folded) != folded else text
    return builtin_embedder().token_states(seen)


def dense(states: Vector) -> Vector:
    """The embedding says what a text is about; its peaks and its first and last states say how it is put."""
    mean = states.mean(axis=0)
    parts = np.array([mean, states.max(axis=0) - mean, states[1] - mean, states[-1] - mean])
    units: Vector = parts / np.maximum(np.linalg.norm(parts, axis=1, keepdims=True), 1e-6)
    return units.ravel()


def cues(text: str) -> set[str]:
    """What the rules and word lists make of the text. Training decides how far each is trusted."""
    folded = normal(text)
    mentions, everyday = sensitive_mentions(folded), everyday_category(folded)
    holds = {
        "standing": is_standing(folded),
        "style": is_reply_style(folded),
        "command": is_command(folded),
        "another": concerns_another(folded, [position for _, position in mentions]),
        "name": bool(_NAME.search(text)),
    }
    marks = {name for name, pattern in _MARKS.items() if pattern.search(folded)}
    mood = "asks" if _ASKS.match(folded) else "orders" if holds["command"] else "tells"
    return {
        mood,
        *marks,
        f"stakes {'stakes' in marks} form {'form' in marks} name {holds['name']}",
        "harm " + " ".join(sorted(marks & _HARMS)),
        *(f"{mood} {mark}" for mark in marks or ["plainly"]),
        everyday,
        f"worth {worth(folded, sensitive=bool(mentions), topical=everyday != 'other')}",
        *(name for name, _ in mentions),
        *(name for name, held in holds.items() if held),
    }


def _shape(token: str) -> str:
    if token.isdigit():
        return "0" * min(len(token), 7)
    return "a0" if any(map(str.isdigit, token)) else token


def words(text: str) -> list[str]:
    return [_shape(token) for token in _TOKEN.findall(normal(text))[:_TOKENS]]


def _grams(text: str, common: Container[str]) -> set[str]:
    """Words, their letters, and the sentence's frame: "i am on _" says much with no drug in it."""
    tokens = words(text)
    frame = ["^", *(token if token in common else _RARE for token in tokens), "$"]
    found = {f"w {token}" for token in tokens}
    for size in (2, 3, 4):
        found |= {"f " + " ".join(frame[at : at + size]) for at in range(len(frame) - size + 1)}
    for token in tokens:
        if not token.isascii():
            found |= {f"c {char}" for char in token}
        if token not in common:
            padded = f"<{token[:24]}>"
            found |= {f"c {padded[at : at + 3]}" for at in range(len(padded) - 2)}
    return found


def sparse(text: str, common: Container[str]) -> dict[str, float]:
    grams = _grams(text, common)
    return dict.fromkeys(grams, 2 / len(grams) ** 0.5) | {CUE + cue: 0.45 for cue in cues(text)}
