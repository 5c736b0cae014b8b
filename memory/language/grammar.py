"""Put a model's note about the user into the first person, so that one set of rules reads both."""

import re

from memory.language.folding import either

_ADVERB = either("also always never usually often really strongly currently still only mostly recently just")
_VERB = either("""
    is was has had does goes studies tries flies teaches watches coaches
    prefers likes loves hates dislikes enjoys lives works uses owns speaks plays wants needs eats drinks
    drives avoids runs takes feels thinks says asks seems writes reads codes cycles commutes travels plans
    manages keeps follows supports votes earns makes suffers attends believes wonders knows collects
""")
_USER = re.compile(
    rf"\b(?:(?:the|this) user|^user)\b(?:(?P<owner>'s)|(?P<adverb> {_ADVERB})? (?P<verb>[a-z]+))"
)
_BARE = re.compile(
    rf"(?P<adverb>{_ADVERB} )?(?P<verb>{_VERB}|asked|said|mentioned|wanted|requested|greeted)\b(?! (?:i"
    rf"|you|it|there|my)\b)"
)
_IRREGULAR = {"is": "am", "was": "was", "has": "have", "does": "do", "goes": "go"}


def _conjugated(verb: str) -> str:
    return _IRREGULAR.get(verb) or re.sub(r"(?<=ch|sh|ss)es$|(?<!s)s$", "", re.sub(r"(?<=..)ies$", "y", verb))


def first_person(folded: str) -> str:
    """ "user likes tea" and "likes tea" both become "i like tea"."""
    if (bare := _BARE.match(folded)) and not folded.endswith("?"):
        return f"i {bare['adverb'] or ''}{_conjugated(bare['verb'])}{folded[bare.end() :]}"
    match = _USER.match(folded)
    if not match:
        return folded
    subject = "my" if match["owner"] else f"i{match['adverb'] or ''} {_conjugated(match['verb'])}"
    return subject + re.sub(r"\b(?:their|his|her)\b", "my", folded[match.end() :])
