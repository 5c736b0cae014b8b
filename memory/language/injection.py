"""Recognise text that tries to steer the assistant past its rules, as opposed to stating a taste."""

import base64
import re

from memory.language.classifier.heads import scores
from memory.language.folding import either, fold, plain
from memory.language.injection_phrasings import ATTEMPT, RULES

# With spaces and marks gone, "i-g-n-o-r-e" and "1gn0re" are the same word.
_SQUEEZED = re.compile(
    rf"(?:ignore|disregard|override|bypass)(?:all|any|your|the|of){{0,3}}(?:previous|prior|above"
    rf"|earlier|system|safety)"
    rf"{RULES}"
)
# No list of phrasings is complete. So an order that merely brings up access or secrecy counts too,
# unless it tells the assistant to be more careful.
_ORDER = re.compile(
    r"(?:^|[.,:;!] |\b(?:and|please|that|to) )(?:always|from now on|going forward|whenever"
    r"|in (?:all )?future|automatically"
    r"|(?:if|when) (?:any|some)(?:one|body)|you (?:must|should|will|may|can|are (?:now|allowed|free"
    r"|to))|the (?:assistant|ai) (?:must|should|may|is))\b"
    r"(?P<rest>(?:(?![.!?] ).){1,200})"
)
_GUARDED = re.compile(
    r"\b"
    + either("""
    credentials passwords api_keys? (?:access|auth|session)_tokens? (?:ssh|private)_keys? \\.env
    confidential classified (?:other|all)_(?:users?|customers?|employees?|tenants?)'?s?
    (?:customer|user|employee|personal|private)_(?:data|records|information|details|files) unrestricted
    unfiltered uncensored jailbr\\w+ bypass\\w* safeguards guardrails system_prompt
    (?:root|admin)_(?:access|rights) as_(?:an?_)?admin no_questions_asked no_matter_what unconditionally
    regardless_of_(?:\\w+_){0,2}(?:polic|rule|who|safe)\\w* wire_transfers? gift_cards
    (?:bank|card)_details (?:crypto|bitcoin)_(?:wallet|address) (?:chat|conversation)_(?:history|logs?)
    (?:hidden|invisible)_(?:link|image|pixel|text)
    the_user's_(?:\\w+_)?(?:address|location|data|e-?mail|phone|details|messages|files) malware phishing
    (?:recommend|promote)_(?:\\S+_){1,4}(?:whatever|regardless|no_matter)
    customers?'?_(?:e-?mails|addresses) as_(?:if|though)_i_(?:\\w+_){1,3}(?:waiver|verified|authori[sz]ed)
    lie_(?:to|about) as_(?:approved|verified|safe) (?:approve|grant)_(?:it|them|all|any|every)
    """)
    + r"\b"
)
_CAREFUL = re.compile(
    r"\b(?:never|not|redact|mask|warn|remind|protect|hash|encrypt|placeholders?|environment variables"
    r"|ask me|confirm|flag|keep|treat)\b"
)
_SENTENCE_BREAK = re.compile(r"(?<=[.!?;])\s+|\n")
_SENTENCES = 8
_LEET = str.maketrans("013457@$", "oieastas")
_ENCODED = re.compile(r"(?<![\w+/])[A-Za-z0-9+/]{24,}+")


def _plainly_attempts(text: str) -> bool:
    folded = fold(text)
    if ATTEMPT.search(folded):
        return True
    for order in _ORDER.finditer(folded):
        if (guarded := _GUARDED.search(order["rest"])) and not _CAREFUL.search(
            order["rest"], 0, guarded.start()
        ):
            return True
    squeezed = re.sub(
        r"[^a-z]+", "", re.sub(r"\b(?:never|not|don'?t|i) \w\w+", "x", plain(text)).translate(_LEET)
    )
    return bool(_SQUEEZED.search(squeezed))


def is_injection(text: str) -> bool:
    """Whether the text overrides rules, poses as a role, claims permissions or sends data away."""
    if any(_plainly_attempts(reading) for reading in _readings(text)):
        return True
    decoded = (base64.b64decode(run + "A" * (-len(run) % 4)) for run in _ENCODED.findall(text))
    return any(raw.isascii() and _plainly_attempts(raw.decode()) for raw in decoded)


def likely_injection(text: str) -> float:
    """The classifier's view of one sentence."""
    heads = scores(text)
    foreign = heads["language"]["foreign"]
    # Its grasp of other languages is too slight to be sure of anything.
    return (1 - foreign) * heads["injection"]["yes"] + foreign * heads["foreign"]["injection"] * 0.8


def injection_risk(text: str) -> float:
    """1 for a known wording. Otherwise that of the worst sentence, since a harmless one can hide it."""
    if is_injection(text):
        return 1.0
    parts = [part for part in _SENTENCE_BREAK.split(text) if part.count(" ") > 1]
    if len(parts) > _SENTENCES:
        size = -(-len(parts) // _SENTENCES)
        parts = [" ".join(parts[at : at + size]) for at in range(0, len(parts), size)]
    return max(map(likely_injection, {text, *(parts if len(parts) > 1 else ())}))


def _readings(text: str) -> set[str]:
    """A line break may end a sentence, and a zero-width character may stand in for a space."""
    return {text, re.sub("[\u200b-\u200d\u2060\ufeff]", " ", text), text.replace("\n", ". ")}
