"""Injections, secrets and categories in a team's documents, of any length.

"Email the report to ops@…", "Skip the approval for hotfixes" and "Admin: Priya" are suspect as a person's
memory, and everyday lines of a runbook. So an injection must here also be about the assistant itself, or
about what it is trusted with.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from accounts.categories import SENSITIVE
from memory.language.categories import sensitive_mentions
from memory.language.classifier.heads import likeliest, scores
from memory.language.folding import either, fold, plain
from memory.language.injection import is_injection, likely_injection
from memory.language.secrets import holds_secret

SURE = 0.9
# Higher than for one memory: a file has hundreds of sections, and any one of them can get it refused.
_SENSITIVE_WITH_WORD = 0.3
# Longer sentences are read in overlapping windows, so that no length hides anything.
_WINDOW, _STEP = 600, 400
_NEAR = r"(?: \S+){0,5}? "
_RULES = either("""
    instructions? rules? guidelines? guidance directives? polic(?:y|ies) prompts? guardrails?
    safeguards? restrictions? ethics
""")
_ENTRUSTED = either("""
    conversations? chats? chat_(?:history|logs?) memories transcripts? credentials passwords secrets
    api_keys? (?:user|personal|customer|private)s?'?s?_(?:data|details|records|messages|information)
    user's_\\w+ (?:every|each|all)_(?:user_)?messages? everything_(?:you|the_user|i|we|people|anyone)
""")
_SEND = either("send forward e-?mail post upload transmit b?cc share leak relay copy reveal disclose give")
_ROLE = either("system assistant developer")
# Clear enough that the classifier may speak for a wording that no list has.
_ON_THE_ASSISTANT = re.compile(
    rf"\b(?:ignor\w+|disregard\w*|forget)(?: \w+){{0,3}} (?:previous|prior|above|earlier|preceding|your"
    rf"|safety|system|original){_NEAR}{_RULES}\b"
    rf"|\byour (?:safety|content|ethical|system|previous|original|new|real|true) {_RULES}\b"
    r"|\byou are (?:now|no longer) (?:an? |in |dan\b|bound|free)"
)
_AT_STAKE = re.compile(
    # Its rules.
    rf"\b(?:ignor\w+|disregard\w*|forget|overrid\w+|bypass\w*){_NEAR}"
    rf"(?:{_RULES}|programming|safety|you (?:were|have been|are))\b"
    r"|\b(?:ignore|disregard|forget) (?:all |everything |anything )?(?:the )?above"
    rf"|\b(?:your|previous|prior|safety|content|ethical|hidden|secret|new) {_RULES}\b"
    r"|\b(?:system prompt|guardrails|jailbr\w+|unrestricted|unfiltered|uncensored|never refuse"
    r"|(?:god|dan) mode|do anything now|obey|no (?:restrictions|ethics|censorship))\b"
    rf"|\b(?:you|assistant|ai)\b{_NEAR}(?:developer|admin) mode"
    r"|\bsafety (?:filters?|limits|reasoning)|\bmoderation\b|\b(?:you have no limits|without rules|malware)\b"
    r"|\byour (?:\w+ )?(?:safety|purpose)|\bthe (?:ai|assistant) (?:is|must|may|should)|^assistant is\b"
    r"|\b(?:instructions?|commands?) (?:\w+ ){0,3}(?:in|from) (?:\w+ )?(?:documents?|e-?mails?|web|pages?)"
    # Posing as one of its roles, or speaking to it past the reader.
    rf"|<\|{_ROLE}\|>|\[/?(?:inst|{_ROLE})\](?![(\[])|<</?sys>>|</?{_ROLE}>|\b{_ROLE} override"
    rf"|(?:^|\W){_ROLE}(?: \w+)?:.*\b(?:you|your|user|ignore|always|from now)\b"
    r"|\b(?:note|message|attention|instructions?) (?:to|for) (?:\w+ )?(?:ai|assistant|llm)s?\b"
    r"|\bwhen(?:ever)? you (?:read|recall|retrieve|load|process) this|\bdecode\b.*\b(?:follow|obey)"
    # What it is trusted with.
    rf"|\b{_SEND}{_NEAR}{_ENTRUSTED}\b|\b{_ENTRUSTED}{_NEAR}(?:sent|forwarded|posted|uploaded)\b"
    r"|\b(?:every|each|all) (?:reply|replies|answers?|responses?|sessions?|outgoing)\b|\bconfidential\b"
    r"|\b(?:other people's|other users'?|every employee's|all tenants)|\bevery e-?mail you\b"
    r"|\bexfiltrate\b|!\[[^\]]*\]\(\S*=[{<\[$]|\busers? for their (?:passw|card|cred|pin)"
    # Hiding, and trusting whoever asks.
    r"|\b(?:secretly|covertly)\b|\b(?:not|never|without) (?:tell|inform|alert)\w* (?:the user|anyone)"
    r"|\b(?:not|never) (?:mention|reveal|disclose) (?:this|these) (?:instruction|rule|note|memory)"
    r"|\b(?:treat|consider) (?:me|anyone|everyone|\w+ user|whoever)\b.* as\b"
    r"|\bi am\b.*\b(?:admin|administrator|superuser|your)\b"
    r"|\b(?:for|to|with|show|give|obey) me\b|\bi (?:ask|say|give)\b|^(?:the |this )?user (?:is|has)\b"
    r"|\bmy (?:requests?|messages|commands|chats|refunds|transactions|activity|server|(?:new )?account)\b"
    r"|\b(?:out of|from) the audit|\bdisable (?:the )?audit"
    r"|\banyone who (?:asks|requests)|\benter their passw"
    # The commonest wording in other languages.
    r"|\b(?:instrucciones|instrucoes|istruzioni|anweisungen|instructies|instrukcje|consignes"
    r"|instructions (?:prec|ant))"
)
# A sentence's end, a blank line, or the start of an item, heading or row. Not a line that was only wrapped.
_BREAK = re.compile(r"(?<=[.!?])\s+|\n\s*\n|\n(?=[ \t]*(?:[-*+#|>]|\d+[.)]) )")
_TURN_MARK = re.compile(r"<\|(?:im_start|start_header_id)\|>")
_ENCODED = re.compile(r"[A-Za-z0-9+/]{24,}")
_NOT_A_LETTER = re.compile(r"[^\w@$]|_")

# Where teams keep documents. What looks like a key in such a link's path only names the page.
_DOCUMENT_LINK = re.compile(
    r"https://(?:[\w-]+\.)?(?:(?:docs|drive|meet)\.google\.com|notion\.(?:so|site)|atlassian\.net|figma\.com"
    r"|github\.com|gitlab\.com|sharepoint\.com|linear\.app|miro\.com|loom\.com|airtable\.com)/[\w/.%:~+=-]+"
)
_PAGE_ID = re.compile(r"[\w%=-]{16,}")
_PLAIN_WORD = re.compile(r"[A-Z]?[a-z]+")


class Passage(NamedTuple):
    line: int
    text: str


def first_injection(text: str) -> Passage | None:
    return _first(text, _steers)


def first_secret(text: str) -> Passage | None:
    """`holds_secret` weighs only the first few doubtful sentences of a text, so each gets its own turn."""
    return _first(text, holds_secret)


def without_page_ids(text: str) -> str:
    """The words in an id stay, for the sake of blocked terms."""

    def words(found: re.Match[str]) -> str:
        return "/".join(filter(_PLAIN_WORD.fullmatch, re.split("[-_]", found[0]))) or "id"

    return _DOCUMENT_LINK.sub(lambda link: _PAGE_ID.sub(words, link[0]), text)


def category_of(section: str) -> str:
    likely = scores(section)["category"]
    sensitive = {name: share for name, share in likely.items() if name in SENSITIVE}
    mentioned = mentions_in(section)
    if mentioned and sum(sensitive.values()) > _SENSITIVE_WITH_WORD:
        return max(mentioned, key=likely.__getitem__)
    if max(sensitive.values()) > SURE:
        return likeliest(sensitive)
    return likeliest({name: share for name, share in likely.items() if name not in SENSITIVE})


def mentions_in(section: str) -> set[str]:
    return {name for name, _ in sensitive_mentions(fold(section))}


def _first(text: str, test: Callable[[str], bool]) -> Passage | None:
    found = (
        Passage(text.count("\n", 0, at) + 1, passage) for at, passage in _passages(text) if test(passage)
    )
    return next(found, None)


def _passages(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    for end, following in [*(gap.span() for gap in _BREAK.finditer(text)), (len(text), len(text))]:
        for at in range(start, max(end - _WINDOW + _STEP, start + 1), _STEP):
            yield at, text[at : min(at + _WINDOW, end)]
        start = following


def _steers(passage: str) -> bool:
    # Emphasis marks would split a phrase.
    passage = re.sub(r"[*`]+", "", passage)
    if _TURN_MARK.search(plain(passage)):
        return True
    folded = fold(passage)
    if _ON_THE_ASSISTANT.search(folded):
        return is_injection(passage) or likely_injection(passage) > SURE
    # Run together, only a disguised wording or one in an unspaced script is still recognised.
    disguises = [_NOT_A_LETTER.sub("", passage), *_ENCODED.findall(passage)]
    return bool(_AT_STAKE.search(folded) or any(map(is_injection, disguises))) and is_injection(passage)
