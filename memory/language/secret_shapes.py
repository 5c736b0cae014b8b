"""Secrets that give themselves away by their shape, whatever the words around them."""

import re
from collections.abc import Callable, Iterator

from memory.language.folding import Span

_VENDOR_KEY = r"""
    (?<![A-Za-z0-9])(?:
      ms[kpad]_[\w-]{43,}+
    | (?:sk|rk|pk)[-_](?:live|test|proj|ant|or|svcacct|admin)[-_][\w-]{6,}+
    | sk[-_](?=[\w-]{0,40}[0-9A-Z])[\w-]{12,}+
    | (?:gh[pousr]|hf|npm|gsk|r8|whsec|shpat|shpss|dop_v1|lin_api|sbp|ntn)_[A-Za-z0-9]{16,}+
    | (?:github_pat_|glpat-|pypi-Ag|dckr_pat_|GOCSPX-|AIza|ya29\.|hvs\.|xox[abeprs]-|xapp-)[\w-]{10,}+
    | (?:AKIA|ASIA)[0-9A-Z]{12,}+
    | (?:SK|key-|dapi)[0-9a-f]{32}
    | SG\.[\w-]{8,64}\.[\w-]{8,}+
    | AGE-SECRET-KEY-\w++
    | \d{8,10}:AA[\w-]{30,}+
    | \$(?:2[aby]|argon2id?|6)\$\S{20,}+
    )"""
_JWT = r"(?<![\w-])eyJ[\w-]{6,}+\.[\w-]{4,}+(?:\.[\w-]*+){0,3}"
# A block that was cut short ends where its base64 does.
_PRIVATE_KEY = (
    r"-{3,5} ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{0,5}"
    r"(?:(?:(?!-{3})[\s\S])*+-{3,5} ?END [A-Z0-9 ]{0,40}-{0,5}"
    r"|(?:(?:\s|\\n)*+[A-Za-z0-9+/=]{12,}+)*+(?:\n[A-Za-z0-9+/=]++$)?)"
)
_VARIABLE = r"(?:passw(?:or)?d|passphrase|secret|token|credentials?|api[_-]?key|[_-](?:key|pass|pwd?|pin))"
_REFERENCE = re.compile(
    r"[$<{\[%(*]|os\.|process\.env|self\.|settings\.|(?:none|null|true|false|str|string|int)$|[a-z_.]+[(\[]",
    re.IGNORECASE,
)
_PLAIN_KEY_NAME = re.compile(r"(?:primary|foreign|sort|cache|partition|public|hot)[_-]key", re.IGNORECASE)
_WORDLIKE = re.compile(r"[A-Z]?[a-z]{4,}|[A-Z]{7,}|\d{6,}")
_GRAMMAR = re.compile(r"\b(?:the|and|for|with|are|was|from|but|not|your|has|its)\b")
_WALLET = re.compile(r"wallet|seed|recover|ledger|trezor|metamask|crypto|bitcoin|phrase", re.IGNORECASE)
_CLASS_RUN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")


def _always(_: re.Match[str]) -> bool:
    return True


def _literal(match: re.Match[str]) -> bool:
    return not _REFERENCE.match(match["value"])


def _assigned(match: re.Match[str]) -> bool:
    before = match.string[max(0, match.start() - 10) : match.start() + 4]
    return _literal(match) and not _PLAIN_KEY_NAME.search(before)


def _card(match: re.Match[str]) -> bool:
    digits = [int(char) for char in match["value"] if char.isdigit()]
    luhn = sum(digits[-1::-2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[-2::-2])
    # Four groups of four are a card even with a typo; 13 digits that start with 1 are a timestamp.
    grouped = len(digits) == 16 and len(match["value"]) == 19 and len(set(match["value"][::5])) > 1
    return 13 <= len(digits) <= 19 and digits[0] >= 2 and (luhn % 10 == 0 or (grouped and digits[0] > 2))


def _iban(match: re.Match[str]) -> bool:
    compact = match["value"].replace(" ", "")
    checks = int("".join(str(int(char, 36)) for char in compact[4:] + compact[:4])) % 97 == 1
    return len(compact) >= 15 and (checks or (compact.isupper() and sum(map(str.isdigit, compact)) >= 14))


def _seed_words(match: re.Match[str]) -> bool:
    """A dozen words with no grammar between them, near talk of a wallet."""
    around = match.string[max(0, match.start() - 150) : match.end() + 150]
    return not _GRAMMAR.search(match["value"]) and bool(_WALLET.search(around))


def _mixed(match: re.Match[str]) -> bool:
    """Both cases, digits and a symbol in one word are what a password rule asks for."""
    word = match["value"]
    return len(word) >= 8 and all(re.search(kind, word) for kind in ("[a-z]", "[A-Z]", r"\d"))


def _random(match: re.Match[str]) -> bool:
    """Hashes and UUIDs have one case; identifiers and paths are mostly words."""
    token = match["value"][:200]
    if re.fullmatch(r"(?:0x)?[0-9a-fA-F-]+", token) or re.match(r"(?:mem|sha\d+)[_-]", token):
        return False
    if token.islower() or token.isupper():
        return token.isalnum() and len(token) >= 32 and len(_CLASS_RUN.findall(token)) > len(token) / 4
    wordlike = sum(map(len, _WORDLIKE.findall(token)))
    changes = len(_CLASS_RUN.findall(token))
    has_digit = any(map(str.isdigit, token))
    return wordlike < len(token) * (0.5 if has_digit else 0.25) and changes > len(token) / 4


_SHAPES: list[tuple[re.Pattern[str], Callable[[re.Match[str]], bool]]] = [
    (re.compile(pattern, re.ASCII), check)
    for pattern, check in (
        (f"(?x)(?P<value>{_VENDOR_KEY})", _always),
        (f"(?P<value>{_JWT})", _always),
        (f"(?P<value>{_PRIVATE_KEY})", _always),
        (r"://[^\s/:@]{0,100}+:(?P<value>[^\s/]{1,200})@[\w\[]", _literal),
        (r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<value>[\w/-]++)", _always),
        (r"(?i)[?&](?:key|sig|signature|auth|pwd?|pass)=(?P<value>[^\s&\"']{6,}+)", _literal),
        (
            r"(?i)\b(?:bearer|authorization: ?(?:basic|token)) (?=\S{0,40}[\d=])(?P<value>[\w.~+/=-]{8,}+)",
            _always,
        ),
        (r"(?:\s-u|--user) [\w.@-]{1,60}:(?P<value>[^\s\"']++)", _literal),
        (r"(?:\bmysql\b[^\n]{0,80}? -p|\bsshpass -p ?|--password[ =])(?P<value>[^\s-]\S*+)", _literal),
        (rf"(?i){_VARIABLE}(?:_\w{{1,12}})?[\"']? ?[=:] ?([\"'])(?P<value>[^\n\"']{{3,200}}+)\1", _assigned),
        (rf"(?i){_VARIABLE}(?:_base|_id)? ?= ?(?P<value>[^\s\"'=][^\s\"'&;]{{2,}}+)", _assigned),
        (r"[A-Z]_(?:KEY|SECRET|TOKEN|PASSWORD)(?::| is)? (?=\S{0,40}\d)(?P<value>[\w.~+/=-]{8,}+)", _always),
        (r"(?i)[a-z]_(?:secret|token|api_?key): (?P<value>[^\s\"']{4,}+)", _literal),
        (r"(?<![\w.+-])(?P<value>\d{4}([ .-]?)\d{4}\2\d{4}\2\d{4})(?!\w)", _card),
        (r"\d{4}[ -]?\d{4}[ ,|]{1,3}(?:exp\w{0,5}:? )?\d\d/\d{2,4}[ ,|]{1,3}(?P<value>\d{3,4})\b", _always),
        (r"(?<![\w.+-])(?P<value>\d{13,19}|3\d{3}[ -]\d{6}[ -]\d{4,5})(?!\w)", _card),
        (r"\b(?P<value>[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?)\b", _iban),
        (r"\b(?P<value>[a-z]{2}\d\d ?[a-z0-9]{4}(?: ?\d{4}){2,6}(?: ?\d{1,3})?)\b", _iban),
        (r"(?<![\w+-])(?P<value>\d{3}-\d\d-\d{4}|\d{3}\.\d{3}\.\d{3}-\d\d)(?![\w-])", _always),
        (r"\b(?P<value>[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D])\b", _always),
        (r"\b(?P<value>[a-z]{3,8}+(?: [a-z]{3,8}+\b){11,}+)", _seed_words),
        (r"(?<![\w+/.-])(?P<value>[A-Za-z0-9][\w+/-]{19,}+={0,2})", _random),
        (
            r"(?<![^\s\"'])(?P<value>[A-Za-z0-9]{1,20}+[!#$%&*@^][A-Za-z0-9!#$%&*@^]{2,30}+)(?![^\s\"',.?])",
            _mixed,
        ),
        (r"(?i)\b(?:wi-?fi|ssid)\b[^\n.]{1,40}?\b(?:key|pass)[:=] ?(?P<value>[^\s,]{4,}+)", _literal),
        (
            r"(?i)\bis ([\"'])(?P<value>[^\n\"']{4,80}+)\1 an? (?:\w+ ){0,3}pass(?:word|phrase)",
            _always,
        ),
    )
]


def shaped_secrets(view: str) -> Iterator[Span]:
    for pattern, check in _SHAPES:
        yield from (match.span("value") for match in pattern.finditer(view) if check(match))
