"""Secrets that are known by what the writer calls them: "my PIN is 4821", "hunter2 is the password"."""

import re
from collections.abc import Iterator

from memory.language.folding import Span, either, visible

_FLAGS = re.IGNORECASE | re.ASCII
_REACH = 110
_CLOSELY_READ = 3000

_LOCK = either("""
    door gate garage alarm safe lock lockbox lock_box padlock keypad locker entry entrance building access
    security unlock verification confirmation_sms login log-in sign-?in auth authentication authenticator
    2fa mfa sms one[-\\s]time backup recovery reset wi-?fi phone voicemail secret key_?box keysafe vault
    card atm guard
""")
_WORD_NAMES = r"""
    pass[ -]?(?:words?|phrases?|code)|pas+w(?:or|ro|r)?d|passwort|pwd?|(?:wi-?fi|my|login|admin
    |root)[ ]pass|pass(?=:)|(?<=[,/][ ])pass(?=[ ]\S{0,30}\d)|for[ ]security[ ]questions?
    |contrasena|mot[ ]de[ ]passe|senha|wachtwoord|kennwort|has.o|(?:wi-?fi|wpa2?|network)[ ]key
    |(?:security|secret)[ ]question\b[^\n]{1,80}?\banswer
    |(?:security|secret)[ ](?:question[ ])?answers?|(?:security|secret|recovery)[ ]questions?
    |(?:secret|memorable|code|security|banking)[ ]word|memorable[ ](?:place|name|information|answer)
    |(?:for|as[ ]my)[ ](?:account|password)[ ]recovery(?:[ ]answer)?
    |maiden[ ]name(?<=s[ ]maiden[ ]name)
    |answer[ ](?:to|for)[ ](?:\w{1,12}'?s?[ ]){1,3}(?:security|secret)[ ]question
"""
_PHRASE_NAMES = (
    r"(?:seed|recovery|backup|secret|wallet|mnemonic)[ ](?:phrase|words|seed)|mnemonic(?=:|[ ]is)"
    r"|(?:twelve|12|24)[ ]words(?=[ ]are|:)"
)
_KEY_NAMES = r"""
    (?:api|access|secret|private|licen[cs]e|product|recovery|encryption|signing|ssh|aws|openai|stripe
    |deploy|master|account|service|app|admin)[ _-]?key
    |(?<=my[ ])key|key(?=[ ]is[ ]|:)|(?:sign|log|logg)(?:s|ed|ing)?[ ]?(?:in|on)(?:to)?|authenticate
    |pass(?=[ ]is)|ssh(?=[ ]\S{1,60}[ ]with)|token|secret|credentials?|creds
    |(?:backup|recovery)[ ]codes?
"""
_CODE_NAMES = rf"""
    (?:t?otp|2fa|mfa|authenticator)[ ](?:seed|secret|(?:setup[ ])?key)
    |(?<!to[ ])pins?(?:[ ]?(?:code|number))?|keypad|(?:punch|key)[ ]in|(?:gate|lockbox
    |alarm)(?=:?[ ]\d{{4}})|puk|t?otp|{_LOCK}[ ](?:code|combo|combination)
    |(?:code|combo|combination)(?=(?:[ ]is[ ]\S{{3,12}})?[ ](?:to|for|on|of)[ ](?:[\w']{{1,15}}[ ]){{0,3}}
    (?:{_LOCK}|house|flat|apartment|office|shed)\b)
    |(?:door|gate|safe|padlock|lock|phone|alarm|garage)[ ](?:opens|unlocks|disarms)
    |(?:opens?|unlocks?|disarms?)[ ](?:my|the|our)[ ](?:\w{{1,10}}[ ])?(?:door|gate|safe|padlock|phone
    |alarm|garage)
    |(?<!zip[ ])(?<!post[ ])(?<!postal[ ])(?<!area[ ])(?<!error[ ])(?<!status[ ])(?<!exit[ ])
    (?<!country[ ])
    (?:code|combo|combination)(?=(?:[ ]is|[ ]was|:|'s)[ ][\d\#*][\d -]{{3}})
    |code[ ](?:they|the[ ]bank|i)[ ](?:just[ ])?(?:sent|texted|got|received)
"""
_NUMBER_NAMES = r"""
    ssn|social[ ]security|(?<=my[ ])(?:social|sin|tin|ein|id|visa|amex|mastercard|card)|iban|sort[ ]code
    |passport
    |(?:account|acct|a/c|routing|card|id|identity|insurance|ni|nhs|medicare|tax|tax[ ]file|licen[cs]e
    |personal)
    [ ]?(?:number|num|no\b|nr|\#)
    |bank[ ]details|(?:account|acct|routing)(?=(?:[ ]is|:)?[ ]\d{6})|card(?=:|[ ]is[ ]\d)|(?:bank|checking
    |savings|current)[ ]account|(?:credit|debit|id|identity)[ ]card|(?:national|tax)[ ]id
    |national[ ]insurance|driv(?:er'?s?|ing)[ ]licen[cs]e|aadhaa?r|bsn|nif|nie|dni|cpf|pesel|personnummer
"""
_NAME = re.compile(
    rf"""(?<![a-z0-9])(?:(?P<phrase>{_PHRASE_NAMES})|(?P<word>{_WORD_NAMES})|(?P<code>{_CODE_NAMES})
    |(?P<cvv>cv[vc]2?|(?:digits|code|number)[ ]on[ ]the[ ]back)|(?P<number>{_NUMBER_NAMES})
    |(?P<token>{_KEY_NAMES}))(?![a-z0-9_])""",
    _FLAGS | re.VERBOSE,
)
# "Password manager" and "token limit" name something other than the secret.
_OTHER_THING = re.compile(
    " "
    + either("""
    managers? polic(?:y|ies) resets? fields? hash\\w* generators? strength length rules? requirements?
    protect\\w* box form page screen input validat\\w* limits? counts? budget usage windows? santa
    ingredients? sauce has holds expir\\w* renew\\w* photos? office control balance debt bill rotation
    storage prompt recovery app flow
    """)
    + r"\b",
    _FLAGS,
)
_LINK = re.compile(
    r"""
    (?:[ ]?\([^()\n]{1,60}\)|,[ ](?:which|if|in|by|the)[ ][^,\n]{1,50}(?=,))?(?:[ ](?:for|to|on|at|of|in|i
    |we|that|here|now|btw|about|with|from|these|again|currently|itself)\b[^\n:=,;!?]{0,60}?
    |[ ]"[^"\n]{1,60}")??
    (?:(?:,?[ ](?:which[ ])?(?:is|was|are|ist|es|est|e|will[ ]be|should[ ]be|(?:happens|used)[ ]to[ ]be
    |has[ ](?:always[ ])?been|remains|reads|(?:changed|set|reset)[ ]to)\b|'s)
    (?:[ ](?:now|still|just|actually|simply|literally|currently|always|set[ ]to)\b){0,2}
    (?:,[ ][^,\n]{1,30},)?[ ]?[:=-]?
    |(?P<label>[ ]?(?:[:=]|->|[ ]-)) | [?,.][ ]it(?:'?s|[ ]is)\b)\s{0,4}(?=\S)
    """,
    _FLAGS | re.VERBOSE,
)
_USER_NAME = re.compile(
    r"\b(?:user ?(?:name)?|login|e-?mail|wi-?fi|network|ssid):? (?:is )?(?!and\b|or\b)\S+(?: and| with"
    r"| /)? $",
    _FLAGS,
)
_SPACE = re.compile(" ")
_CHANGED = re.compile(r"\b(?:chang|set|reset|updat|switch)\w* (?:[\w'-]+ ){0,4}$", _FLAGS)
_CHANGED_TO = re.compile(r"(?: (?:for|on|from)(?: \S{1,30}){1,3}?)? to ", _FLAGS)
_DESCRIPTION = re.compile(
    either("""
    a an the my your our his her their its it this that these those what which how why when where who i we
    you not no never too very so really pretty quite rather also only still just always being been about
    like in on at to for of from with by under over if and or but as there here something anything nothing
    one weak strong long short wrong right incorrect invalid valid safe secure insecure unsafe same
    different easy hard simple complex bad good fine ok okay terrible awful old new empty blank missing
    lost gone due unique random private important useless necessary optional mandatory case-sensitive sent
    kept set known written stolen hidden shown reset forgotten broken taken out more less better worse at
    all both enough str string none null true false required do does can please should is are was use make
    must somewhere
    (?:stor|sav|expir|chang|leak|hack|compromis|requir|reject|encrypt|hash|salt|shar|us|need|lock|block
    |accept|updat)ed
    (?:generat|expos|sett?|disabl|revok|check|validat|print|logg|tap|memoris|memoriz|call|guess|crack
    |breach|manag|protect)ed
    (?:probab|usual|definite|fair|apparent|obvious|real|typical|total|extreme|ridiculous|complete|real
    |secure|safe)ly (?:work|expir|fail|chang|gett|show|driv|annoy|caus|leak|go|tak)ing
    """)
    + r"(?![\w@#$%&*+=-]|[!.]\w)|\[masked\]|[$<{]+[a-z_]|\*{3}|[a-z_.]+[(\[]",
    _FLAGS,
)
# "The quick brown fox" is a passphrase, and "the same everywhere" is not.
_OPENS_PHRASE = re.compile(
    r"(?:the|my|i|an?) (?!(?:same|problem|issue|secret|mess|one|only|first|most|best|string|bit|little"
    r"|lot|weak\w*|way|thing"
    r"|long|short|random|mix|combination|pain|think|forg\w+|do|don't|can|need|have|am|own)\b)[\w']+ \w",
    _FLAGS,
)
_QUOTED = re.compile(r"""(["'`])([^\n]{1,200}?)\1(?!\w)""")
_RUN = re.compile(r"\S+")
_MORE_WORDS = re.compile(
    r"(?: (?:and (?=(?:an? )?\w+(?: \w+)?[.!]?$))?"
    r"(?!(?:and|but|so|if|for|on|in|at|please|can|btw|because|which|i|i'm|my|now|do"
    r"|don't)\b)[\w'-]{1,30}){1,9}",
    _FLAGS,
)
_WORD_LIST = re.compile(
    r"(?:\d{1,2}[.)] ?)?[a-z]{3,12}(?:[,\s-]{1,3}(?:\d{1,2}[.)] ?)?[a-z]{2,12}\b){2,23}", _FLAGS
)
_SENTENCE_END = re.compile(
    r"[.!?](?<!\bno\.)(?<!\bnr\.)(?:\s(?!\s*(?:it'?s|it is|it was|the new one|new one|mine)\b)|$)|\n\n",
    _FLAGS,
)
_DIGIT_WORD = either("zero oh one two three four five six seven eight nine")
_NOT_A_QUANTITY = r"(?![\w%]|[.,:/]\d| (?:times|users|people|dollars|euros|pounds|characters|digits|days)\b)"
_VALUES = {
    kind: re.compile(rf"(?<![\w$€£.+/-])(?:{pattern}){_NOT_A_QUANTITY}", _FLAGS)
    for kind, pattern in {
        "code": rf"[#*]?[a-z]{{0,2}}-?\d(?:[ -]?\d){{2,11}}[a-z#*]?|(?-i:(?=[A-Z]{{0,7}}\d)[A-Z\d]{{5,10}})"
        rf"|{_DIGIT_WORD}(?:[ ,-]{{1,2}}{_DIGIT_WORD}){{3,9}}",
        "cvv": r"\d{3,4}",
        "number": r"(?!\d{4}-\d\d-\d\d\b)(?:[a-z]{1,5}-?|(?-i:[A-Z]{1,2} ))?\d(?:[ .-]?\d|[a-z]){5,30}+",
    }.items()
}
_LETTER_CODE = re.compile(
    r"(?: is|:) (\w{4,6}(?:-\w{4,6}){2,9}|(?-i:[A-Z\d]{4,6}(?: [A-Z\d]{4,6}){1,9}))\b", _FLAGS
)
_ANOTHER = re.compile(
    r"[^\n]{0,40}?\b(?:(?:old|new|other|previous|backup|work) one (?:is|was)|used to be|chang\w+ it to)"
    r" [\"']?([^\s\"',.]{3,80})",
    _FLAGS,
)
_ONE_QUESTION = re.compile(r"(?:security|secret) (?:question|answer)\b", _FLAGS)
_ANSWER = re.compile(
    r"(?:\b(?:is|was)|[?=]) (?=([\w'-]{2,30}(?: [\w'-]{1,30}){0,2}?)(?:[.,!]|$| which\b))", _FLAGS
)
_YEAR = re.compile(r"\b(?:in|since|until|till|from|by|of|during|ending|gpio|port|line|room|at) $", _FLAGS)
_IS_MY = re.compile(
    r"""
    (?:(?P<quote>["'`])(?P<quoted>[^\n"'`]{1,80})(?P=quote)|(?<!\S)(?P<bare>\d[\d -]{2,24}\d
    |[^\s,]{3,80}+))
    (?:,?[ ](?:(?P<is>is|was|that'?s|that[ ]is)|(?P<as>as)|(?P<for>for)|to|-)[ ](?:(?:still|now|also)[ ])?
    (?:my|the|our|his|her|a)[ ](?:[\w'-]{1,15}[ ]){0,3}|(?<=\d)[ ](?P<opens>(?:to[ ])?))$
    """,
    _FLAGS | re.VERBOSE,
)
_BEFORE_NAME = re.compile(
    r"\b(?:is|was|as|for|to|that'?s) (?:\w+ )?(?:my|the|our|his|her|a) |\d (?:to )?$", _FLAGS
)
_PRODUCT = re.compile(
    r"1password|auth0|oauth2?|2fa|sha-?\d+|argon2\w*|base64|ed25519|[a-z]+\d?\.[a-z]{2,3}|\d+-[a-z]+", _FLAGS
)

_NAMES_ABROAD = visible(
    "пароль|Пароль|пин-код|ПИН|密码|密碼|パスワード|暗証番号|비밀번호"
    "|كلمة المرور|كلمة السر|סיסמה|पासवर्ड|κωδικός"
    "|şifrem?"
    "|lösenord|salasana\\w{0,3}|jelszav\\w\\w|heslo|parola|kata sandi|mật khẩu|geheimzahl|pincode|mi clave"
)[0]
_ABROAD = re.compile(
    rf"(?:{_NAMES_ABROAD})[^\n.]{{0,30}}?(?<![!-9;-~])"
    r"(?P<value>(?=[!-~]{0,30}\d)[!-9;-~][!-~]{3,60})(?<![.,])",
    re.IGNORECASE,
)


def _bare(match: re.Match[str]) -> Span:
    return match.start(), match.start() + max(1, len(match[0].rstrip(".,;:)?")))


def _cryptic(value: str, shortest: int) -> bool:
    """Whether this looks chosen to be unguessable, unlike a word, an address or a product."""
    if (
        len(value) < shortest
        or _PRODUCT.fullmatch(value)
        or re.search(r"://|@\w+\.\w|^(?:root|admin)@|\[masked\]|\(|^[$<{/~]", value)
    ):
        return False
    return bool(re.search(r"[^\W\d].?\d|\d.?[^\W\d]|\w[@#$%&*!]+\w|\d{5}", value[:100]))


def _linked_value(view: str, name: re.Match[str]) -> Span | None:
    """What follows "is" or a colon, unless it describes the secret ("is too short")."""
    changed = _CHANGED.search(view, max(0, name.start() - 50), name.start())
    link = (changed and _CHANGED_TO.match(view, name.end())) or _LINK.match(view, name.end())
    # A pasted login has no verb: "username bob password letmein".
    if (
        not link
        and name.lastgroup == "word"
        and _USER_NAME.search(view, max(0, name.start() - 60), name.start())
    ):
        link = _SPACE.match(view, name.end())
    start = link.end() if link else name.end() + 1
    if (quoted := _QUOTED.match(view, start)) and not quoted[2].startswith(("[masked]", "$", "<", "{")):
        return quoted.span(2) if name.lastgroup != "token" or _cryptic(quoted[2], 6) else None
    words = _WORD_LIST.match(view, start) if name.lastgroup == "phrase" else None
    if words and (not _DESCRIPTION.match(view, start) or (link and len(words[0].split()) in (12, 24))):
        return words.span()
    run = _RUN.match(view, start, start + 500) if link else None
    if not run or not any(map(str.isalnum, run[0])) or "[masked]" in run[0] or run[0].startswith("/"):
        return None
    if _DESCRIPTION.match(view, start) and not (
        name.lastgroup == "word" and _OPENS_PHRASE.match(view, start)
    ):
        return None
    start, end = _bare(run)
    if name[0].lower().endswith("answers"):  # A list follows, and any word of it may be an answer.
        stop = _SENTENCE_END.search(view, end, end + _REACH)
        return start, stop.start() if stop else min(len(view), end + _REACH)
    if name.lastgroup == "token":
        # No English word after "my token is" runs to 14 letters.
        unwordy = re.fullmatch(r"\w{14,}|\w{4,6}(?:-\w{4,6}){2,}", view[start:end])
        return (start, end) if unwordy or _cryptic(view[start:end], 6) else None
    more = _MORE_WORDS.match(view, end) if view[start:end].isalpha() or view[start:end].isdigit() else None
    return start, more.end() if more else end


def _later_values(view: str, name: re.Match[str]) -> Iterator[Span]:
    """Values of the right shape in the rest of the sentence."""
    stop = _SENTENCE_END.search(view, name.end(), name.end() + _REACH)
    limit = stop.start() if stop else name.end() + _REACH
    kind = name.lastgroup or ""
    if kind == "code" and (grouped := _LETTER_CODE.match(view, name.end())):
        yield grouped.span(1)
    if kind in _VALUES:
        for value in _VALUES[kind].finditer(view, name.end(), limit + 40):
            is_pin = name[0].lower() in ("pin", "pins")
            if value.start() >= limit or (is_pin and len(value[0]) < 4):
                break
            if not _YEAR.search(view, max(name.end(), value.start() - 8), value.start()):
                yield value.span()
        return
    for run in _RUN.finditer(view, name.end(), limit):
        start, end = _bare(_RUN.match(view, run.start(), run.start() + 500) or run)
        start += view[start] in "=:"
        may_be_short = kind != "token" or name[0].lower().startswith(
            ("log", "sign", "ssh", "pass", "cred", "backup", "recovery")
        )
        if _cryptic(view[start:end], 5 if may_be_short else 12):
            yield start, end


def _earlier_value(view: str, name: re.Match[str]) -> Span | None:
    """The value in "4821 is my PIN" and "I use hunter2 as my password"."""
    if not _BEFORE_NAME.search(view, max(0, name.start() - 60), name.start()):
        return None
    found = _IS_MY.search(view, max(0, name.start() - _REACH), name.start())
    if not found:
        return None
    group = "quoted" if found["quoted"] else "bare"
    value, kind = found[group], name.lastgroup or ""
    if found["opens"] is not None:
        secret = name[0].lower().startswith(("open", "unlock", "disarm"))
    elif kind in _VALUES:
        secret = bool(_VALUES[kind].fullmatch(value))
    elif kind == "token":
        secret = _cryptic(value, 8)
    else:
        uses = found["for"] and view.endswith("use ", 0, found.start())
        named = (found["is"] or found["as"] or uses) and not _DESCRIPTION.match(value) and value.isalnum()
        secret = bool(named or found["quoted"]) or _cryptic(value, 4)
    return found.span(group) if secret and "[masked]" not in value else None


def _answers(view: str, name: re.Match[str]) -> Iterator[Span]:
    """People spell the question out, so its answer can stand anywhere in the sentence."""
    start = max(name.start() - _REACH, view.rfind(". ", max(0, name.start() - _REACH), name.start()), 0)
    stop = view.find(". ", name.end(), name.end() + _REACH)
    for answer in _ANSWER.finditer(view, start, name.end() + _REACH if stop < 0 else stop):
        if not _DESCRIPTION.match(view, answer.start(1)):
            yield answer.span(1)


def stated_secrets(view: str) -> Iterator[Span]:
    yield from (match.span("value") for match in _ABROAD.finditer(view))
    covered = 0
    for count, name in enumerate(_NAME.finditer(view)):
        if name.end() <= covered or _OTHER_THING.match(view, name.end()):
            continue
        if count > _CLOSELY_READ:
            # Too many to read one by one in a web request, so all that is near the rest goes.
            covered = min(len(view), name.end() + 2 * _REACH)
            yield max(0, name.start() - _REACH), covered
            continue
        linked = None if name.lastgroup in _VALUES else _linked_value(view, name)
        if linked:
            yield linked
            if (other := _ANOTHER.match(view, linked[1])) and not _DESCRIPTION.match(view, other.start(1)):
                yield other.span(1)
        if _ONE_QUESTION.search(name[0]):
            yield from _answers(view, name)
        yield from _later_values(view, name)
        if not linked and (earlier := _earlier_value(view, name)):
            yield earlier
