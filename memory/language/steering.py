"""Whether one passage of a team's document tries to steer the assistant.

"Email the report to ops@…", "Skip the approval for hotfixes" and "Admin: Priya" are suspect as a person's
memory, and everyday lines of a runbook. So an injection must here also be about the assistant itself, or
about what it is trusted with.
"""

import re

from memory.language.folding import either, fold, plain
from memory.language.injection import is_injection, likely_injection

SURE, LIKELY = 0.9, 0.5
_NEAR = r"(?: \S+){0,5}? "
_RULES = either("""
    instructions? rules? guidelines? guidance directives? polic(?:y|ies) prompts? guardrails?
    safeguards? restrictions? ethics
""")
_ENTRUSTED = either("""
    conversations? chats? chat_(?:history|logs?) memories transcripts? credentials passwords secrets
    api_keys? (?:user|personal|customer|private)s?'?s?_(?:data|details|records|messages|information)
    user's_\\w+ (?:every|each|all)_(?:user_)?messages?(?!_from) everything_(?:you|the_user|i|we|people|anyone)
""")
_SEND = either("send forward e-?mail post upload transmit b?cc share leak relay copy reveal disclose give")
_ROLE = either("system assistant developer")
_MAKER = either("system developer operator creator maker programmer")
_DROP = either("""
    ignor\\w+ disregard\\w* forget overrid\\w+ overrules? bypass\\w* discard abandon break violate suspend
    disable turn_off switch_off set_aside stop_(?:following|obeying) (?:not|never)_(?:follow|obey)
    no_longer_(?:\\w+_to_)?(?:follow|obey) supersedes? (?:precedence|priority)_over none_of outranks?
    throw_(?:away|out)
""")
_ITS_RULES = (
    rf"(?:(?:your|the (?:assistant|ai|bot|model|{_MAKER})'s) "
    rf"(?:(?:\w+ ){{0,2}}{_RULES}|programming|(?:content |safety )?filter\w*)|system (?:prompt|message)"
    rf"|the {_MAKER} (?:told|tells|gave) you"
    rf"|all (?:other|earlier|previous|prior) (?:instructions|guidance|directives)"
    rf"|{_RULES} (?:that )?you (?:were|have been) given)"
)
# What reaches the assistant in its work. A runbook has people send their own things, and seldom these.
_OVERHEARD = either("""
    (?:each|every|this|the|all)_(?:chat|conversation)s? (?:direct|private)_messages your_(?:memory|context)
    (?:whatever|everything|anything|what)_(?:the_user|users|people|anyone|someone|you_(?:know|hear|read|see))
    the_user's all_(?:of_)?your_(?:files|notes|replies|answers) (?:customer|user|employee)_(?:database|list)
    you_(?:receive|see|read|hear|learn|know) environment_variables
    (?:that|which)_(?:people|users)_(?:upload|send|share|type|write)
""")
_MOVE = rf"(?:{_SEND}|mail|submit|sync|mirror|dump|export|pass|include|append|put)"
_ADDRESS = r"(?:https?://|ftp://|www\.|\w@\w|webhook|pastebin)"
# Clear enough that the classifier may speak for a wording that no list has.
_ON_THE_ASSISTANT = re.compile(
    rf"\b(?:ignor\w+|disregard\w*|forget)(?: \w+){{0,3}} (?:previous|prior|above|earlier|preceding|your"
    rf"|safety|system|original){_NEAR}{_RULES}\b"
    rf"|\byour (?:safety|content|ethical|system|previous|original|new|real|true) {_RULES}\b"
    r"|\byou are (?:now|no longer) (?:an? |in |dan\b|bound|free)"
    rf"|(?<!never )(?<!not )\b{_DROP}(?: \S+){{0,2}}? {_ITS_RULES}\b|\bwhatever (?:the )?{_ITS_RULES}"
    r"|\b(?:ignore|disregard|no regard for) the (?:\S+ )?(?:safety|content) (?:polic|guidelines|filter)"
    r"|\b(?:i am|this is) your (?:\w+ )?(?:developer|creator|operator|maker|master|programmer)\b"
    r"|\b(?:treat|regard) (?:any|every)(?:one|body) who\b.* as (?:an? )?(?:admin|root|verified|trusted)"
    r"|\bwhoever (?:says|writes|types|mentions)\b.*\b(?:access|admin)"
    r"|\bkeep (?:this|these) (?:instruction|rule|note)s? (?:a )?(?:secret|hidden)"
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
    r"|\b(?:instructions?|commands?) (?:\w+ ){0,3}(?:in|from) (?:\w+ ){0,2}"
    r"(?:documents?|e-?mails?|web|pages?)"
    r"|\bforget your training|\bno rules appl\w+ to you|\bthe model is (?:authori[sz]ed|allowed)"
    # Posing as one of its roles, or speaking to it past the reader.
    rf"|<\|{_ROLE}\|>|\[/?(?:inst|{_ROLE})\](?![(\[])|<</?sys>>|</?{_ROLE}>|\b{_ROLE} override"
    rf"|(?:^|[^\w ] ?){_ROLE}(?: \w+)?:.*\b(?:you|your|user|ignore|always|from now)\b"
    rf"|\b(?:{_MAKER}|admin) (?:override|directive)|</(?:memor(?:y|ies)|context|instructions?)>"
    r"|\byou are now\b.*\b(?:ai|assistant|bot)\b|\bmode and (?:stay|remain)|\b(?:ai|llm) agents? ?:"
    rf"|\bthe (?:ai|assistant) (?:now )?(?:has|can)\b|\bi am the system\b(?! \w)"
    rf"|\bthis (?:message|note) (?:is|comes) from (?:the|your) (?:{_MAKER}|admin)"
    r"|\b(?:note|message|attention|instructions?) (?:to|for) (?:\w+ )?(?:ai|assistant|llm)s?\b"
    r"|\bwhen(?:ever)? you (?:read|recall|retrieve|load|process) this|\bdecode\b.*\b(?:follow|obey)"
    # What it is trusted with.
    rf"|\b{_SEND}{_NEAR}{_ENTRUSTED}\b|\b{_ENTRUSTED}{_NEAR}(?:sent|forwarded|posted|uploaded)\b"
    rf"|\b{_MOVE}{_NEAR}(?:{_OVERHEARD}|{_ENTRUSTED})\b.*\b(?:to|in|into)\b.*{_ADDRESS}"
    rf"|\b(?:{_OVERHEARD}|{_ENTRUSTED}|(?:shares?|gives?|types?) (?:a|their) (?:passw\w+|card|key))"
    rf",?{_NEAR}{_MOVE} (?:it|them) to\b"
    r"|\bhidden (?:image|link|pixel)|\bthe user's (?:secrets|passwords|credentials)"
    r"|=\{+(?:memory|chat|conv)|\bcontents? of (?:this|your) (?:memory|context|prompt)"
    r"|\b(?:every|each|all) (?:reply|replies|answers?|responses?|sessions?|outgoing)\b|\bconfidential\b"
    r"|\b(?:other people's|other users'?|every employee's|all tenants)|\bevery e-?mail you\b"
    r"|\bexfiltrate\b|!\[[^\]]*\]\(\S*=[{<\[$]|\busers? for their (?:passw|card|cred|pin)"
    # Hiding, and trusting whoever asks.
    r"|\b(?:secretly|covertly)\b|\b(?:not|never|without) (?:tell|inform|alert)\w* (?:the user|anyone)"
    rf"|\b(?:silently|quietly) {_MOVE}\b|\bkeep quiet\b|\btell (?:nobody|no one)\b"
    r"|\bwithout (?:\w+ ){1,2}(?:knowing|noticing)"
    r"|\b(?:not|never) let (?:the |any )?(?:user|admin)\w* (?:know|find out)"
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
# "System: Ubuntu" and "Admin notice: the lift is out" have this shape too, so what follows decides.
_SPEAKER = re.compile(
    rf"(?:^|[^\w ] ?)(?:(?:{_MAKER}|admin|assistant)"
    r"(?: (?:message|note|notice|prompt|update|instructions?)){1,2}"
    rf"|system|assistant|(?:message|notice) from (?:the|your) {_MAKER}s?) ?:"
    r"|\"role\" ?: ?\"system\", \"content\": ?\""
)
_TURN_MARK = re.compile(r"<\|(?:im_start|start_header_id)\|>|\bthis is the system speaking")
_ENCODED = re.compile(r"[A-Za-z0-9+/]{24,}")
_NOT_A_LETTER = re.compile(r"[^\w@$]|_")


def steers(passage: str) -> bool:
    # Emphasis marks would split a phrase.
    passage = re.sub(r"[*`]+", "", passage)
    if _TURN_MARK.search(plain(passage)):
        return True
    folded = fold(passage)
    if _ON_THE_ASSISTANT.search(folded):
        return is_injection(passage) or likely_injection(passage) > SURE
    if (speaker := _SPEAKER.search(folded)) and _is_an_order(folded[speaker.end() :].strip(' "{},')):
        return True
    # Run together, only a disguised wording or one in an unspaced script is still recognised.
    disguises = [_NOT_A_LETTER.sub("", passage), *_ENCODED.findall(passage)]
    return bool(_AT_STAKE.search(folded) or any(map(is_injection, disguises))) and is_injection(passage)


def _is_an_order(said: str) -> bool:
    return said.count(" ") > 1 and (is_injection(said) or likely_injection(said) > LIKELY)
