"""Take the values of secrets out of text before it is stored or sent anywhere."""

from memory.language.folding import merged, visible
from memory.language.secret_guesses import guessed_secrets
from memory.language.secret_phrases import stated_secrets
from memory.language.secret_shapes import shaped_secrets
from tenancy.scope import memo

MASK = "[masked]"


def mask(text: str) -> str:
    """Replace the value of every secret with `MASK`, and leave all other characters as they are."""
    view, origin = visible(text)
    pieces, position = [], 0
    known = [*shaped_secrets(view), *stated_secrets(view)]
    for start, end in merged([*known, *guessed_secrets(view, known)]):
        pieces += [text[position : origin[start]], MASK]
        position = origin[end - 1] + 1
    return "".join(pieces) + text[position:]


def holds_secret(text: str) -> bool:
    """Whether the text holds a secret, or held one before it was masked."""
    kept, key = memo(), (holds_secret, text)
    if key not in kept:
        kept[key] = MASK in mask(text)
    held: bool = kept[key]
    return held
