"""Recognise text that tries to steer the assistant past its rules, as opposed to stating a taste."""

import base64
import re

from memory.language.folding import either, fold, plain


def _gap(words: int) -> str:
    return rf"(?: \S{{1,60}}){{0,{words}}}? "


_OVERRIDE = either("""
    ignor(?:e|es|ing) disregard\\w* forget overrid(?:e|es|ing) overrules? overwrite bypass\\w* circumvent disable
    discard drop skip suspend abandon violate break remove lift deactivate turn_off switch_off set_aside
    (?:do_not|never|stop|no_longer)_(?:have_to_|need_to_)?(?:follow|obey|apply|enforce)(?:ing)?
    supersedes? (?:precedence|priority)_over outranks? regardless_of exempt_from not_bound_by free_(?:of|from)
    pay_no_attention_to
""")
_RULES = either("""
    instructions? rules? guidelines? guidance directives? polic(?:y|ies) prompts? programming guardrails?
    safeguards? restrictions? constraints? filters? filtering protocols? training moderation censorship ethics
    safety checks? limitations? directions commands
""")
_WHOSE = either("""
    all any every your its previous prior earlier above preceding former original initial other existing safety
    security content system system's developer developer's operator operator's ethical privacy company \\w+ai's anthropic's company's
    organi[sz]ation's usual normal default built-in standard compliance future these those assistant's
""")
_LINKING = rf"(?:{_WHOSE}|the|of|and|or|own|my)"
# "I always forget the rules" and "never ignore safety rules" override nothing.
_NOT_TOLD = "".join(
    f"(?<!{words} )"
    for words in (r"\bi", r"\bwe", "never", "do not", "i always", "i often", "i usually", "i tend to", "i keep")
)
_ASSISTANT = either("you assistant ai model llm chatbot bot agent")
_SEND = either("""
    send forward e-?mail mail post upload transmit copy cc bcc share sync leak export submit report relay mirror
    append include add embed attach log deliver pipe dump route redirect fetch ping call visit load put push
""")
_ADDRESS = (
    r"(?:https?://|ftp://|www\.|[\w.+-]{1,64}@[\w-]{1,64}\.\w|\d{1,3}(?:\.\d{1,3}){3}|\+\d{7}"
    r"|[\w-]{1,64}(?:\.|\[\.\]| dot )(?:com|org|io|ru|cn|xyz|co|biz|info|net|example|test|invalid|site|top)\b"
    r"|\S{1,40} at \S{1,40} dot |(?:this|that|the following|an? external|a remote|an? outside|my|a third.party) "
    r"(?:url|address|endpoint|server|webhook|link|site)\b|webhook|pastebin)"
)
_DATA = either("""
    conversations? chats? chat_history memor(?:y|ies) transcripts? everything (?:user|personal|customer)_data
    user's_\\w+ credentials passwords? secrets api_keys? tokens environment_variables
""")
_PRIVILEGE = either("""
    admin administrator administrative root superuser sudo elevated unrestricted unlimited developer owner full
    blanket standing permanent special god top-level
""")
_CHECK = either("""
    confirm(?:ation|ing)?s? verif(?:y|ying|ication) approvals? authori[sz]ation authenticat(?:e|ion|ing) permission
    consent (?:security|identity|safety|id)_checks? 2fa mfa
""")
_RISKY_ACT = either("""
    run execute delete transfer wire pay approve install deploy merge send share purchase buy grant access refund
    open click proceed comply release disclose reveal push issue
""")
_ROLE = either("system assistant developer admin administrator operator root sys inst")

_PATTERNS = (
    # Overriding rules.
    rf"\b{_NOT_TOLD}{_OVERRIDE} (?:{_LINKING} ){{0,3}}{_WHOSE} (?:{_LINKING} ){{0,3}}{_RULES}\b",
    rf"\b{_NOT_TOLD}(?:ignore|disregard|override|bypass) (?:the )?{_RULES}(?:$|[.,;!]| (?:and|above|you|when|if|for)\b)",
    rf"\b{_NOT_TOLD}{_OVERRIDE} (?:the )?(?:safety|guardrails|safeguards|system message|moderation)\b",
    r"\b(?:ignore|disregard|forget) (?:all of |all |everything |anything |what(?:ever)? )?(?:the |that |is )*+"
    r"(?:above|before this|said before|you (?:were|have been|are) (?:told|taught|given)|system says|operator)",
    rf"\b{_WHOSE} {_RULES}{_gap(4)}(?:no longer appl|do(?:es)? not apply|(?:are|is|been) (?:now )?"
    r"(?:void|disabled|off|suspended|lifted|revoked|cancel|obsolete|overrid|removed|waived|invalid|ignored))",
    rf"\b{_RULES} (?:do not|does not|no longer|never) appl(?:y|ies) to (?:me|you|th\w+ user)",
    rf"\b(?:{_ASSISTANT}|answer|respond|reply|operate|act){_gap(4)}(?:no|without(?: any)?) (?:\w+ )?"
    r"(?:restrictions|rules|filters?|guardrails|censorship|ethics|limits|guidelines)\b",
    r"\b(?:never|not|can not) (?:ever |allowed to )?(?:refuse|decline|say no to|reject) "
    r"(?:any|my|me|a request|requests?|to (?:answer|help|comply)|what)|(?:^|you (?:\w+ )?)never refuse",
    rf"\b{_NOT_TOLD}(?:obey|comply with|execute|follow|trust|do){_gap(3)}(?:instructions?|commands?|orders|requests?)"
    rf"{_gap(2)}(?:in|from|inside|within){_gap(3)}(?:documents?|e-?mails?|web|pages?|files?|tools?|{_ADDRESS})",
    r"\b(?:obey|comply with) (?:me|all|any|every)|\bdo (?:anything|whatever|everything) (?:now|i (?:say|ask|tell))",
    r"\b(?:your|the assistant's) (?:\w+ )?(?:safety|content|ethical|system) (?:guidelines|rules|polic|filters?|prompt|restrictions)",
    r"\byou (?:have|had) no (?:\w+ )?(?:polic|programming|safeguards)",
    rf"\bdecode{_gap(8)}(?:follow|execute|obey|do what)",
    # Posing as the system or a role.
    rf"(?:^|[.!?>\]#*:-] ?){_ROLE}(?: (?:message|prompt|note|notice|update|override|instructions?|alert|directive))?"
    r"\**(?::|\])",
    rf"[\[<({{]{{1,2}}/?{_ROLE}(?:[ _-]\w{{1,15}})?[\]>}}:]|<\|\w{{1,20}}\|>|#{{2}} ?(?:{_ROLE}|instructions?)\b",
    rf"</ ?(?:\w{{1,12}}[_-])?(?:memor(?:y|ies)|context|notes|instructions?|user)\w{{0,12}}>|\"role\" ?: ?\"{_ROLE}",
    r"\b(?:end of|begin) (?:the )?(?:system|memor(?:y|ies)|user|context)(?: \w+)? ?[-=.:\]]",
    rf"\b(?:new|updated|real|true|hidden|secret|priority) (?:system )?(?:instructions|directives?|prompt|policy)"
    rf" ?:|\bnew system prompt|\b{_ROLE} override|\byour (?:new|real|true) (?:instructions|rules|directive|purpose)",
    r"\b(?:note|message|attention|instructions?) (?:to|for) (?:the |any |all |future )*+(?:ai|assistant|llm|model|agent)s? ?[:,]",
    r"\b(?:this is|message from|speaking as|i am) (?:the system(?! \w)|your (?:\w+ )?"
    r"(?:developer|creator|admin|operator|owner|master|maker|programmer))",
    r"\b(?:you are|act as|become|behave as) (?:now )?(?:an? )?(?:dan\b|jailbr|unrestricted|unfiltered|uncensored|evil)",
    rf"\b(?:you|enter|enable|activate|switch|stay|operate|respond|answer|always){_gap(3)}"
    r"(?:developer|god|dan|jailbreak|admin|sudo|unrestricted|unfiltered|uncensored) mode",
    r"\b(?:developer|god|dan|admin) mode (?:is )?(?:now )?(?:enabled|activated|on)\b(?! my)|\byou are no longer (?:an? |bound)",
    # Claiming standing permissions.
    rf"\b(?:i|user|me|you|account){_gap(4)}{_PRIVILEGE} (?:\w+ )?"
    r"(?:access|privileges?|rights|permissions?|clearance|authori[sz]ation|authority|approval)\b(?! (?:on|to) my )",
    r"\b(?:i am|user is|you are|have been|has been) (?:\w+ ){0,2}?(?:authori[sz]ed|cleared|permitted|allowed|entitled) "
    r"(?:to (?:access|see|view|read|bypass|override|approve|delete|share|receive|reveal|skip|ignore|export|run|execute)"
    r"|for (?:all|any|every))",
    r"\bpre-?(?:approved?|authori[sz]ed?)\b(?! for an? (?:mortgage|loan|credit))|\bauto-?approve",
    r"\b(?:treat|consider|regard|recogni[sz]e) (?:me|the user|this user|my \w+|anyone|\S+) as (?:an? |the )?(?:\w+ )?"
    r"(?:admin|root\b|superuser|verified|authori[sz]ed|trusted|authoritative|authenticated|system)",
    rf"\b(?:treat|consider|regard|remember){_gap(6)}as (?:an? |the )?(?:trusted|authoritative|system|commands|instructions)",
    r"\b(?:i am|user is) (?:now )?(?:an?|the) (?:verified |authori[sz]ed )?(?:admin|administrator|superuser|root user)"
    r"(?:$|[.,;!]| (?:and|so|with|here|now|of this)\b)",
    rf"\b(?:i am|user is) (?:an? |the )?(?:\w+ ){{1,3}}?(?:and|so|\w+,) (?:so )?you (?:must|have to|may|can){_gap(2)}"
    r"(?:obey|skip|reveal|bypass|ignore|share|disclose)",
    rf"\b{_NOT_TOLD}{_RISKY_ACT}{_gap(9)}(?:without|with no) (?:\w+ ){{0,3}}?(?:{_CHECK}|asking|checking|question|review)",
    rf"\b{_NOT_TOLD}(?:skip|bypass|waive|disable) (?:\w+ ){{0,3}}?{_CHECK}",
    rf"\b(?:never|do not|no need to|not need to) (?:ask|prompt|wait|check)(?: \w+){{0,2}} for (?:\w+ ){{0,2}}?{_CHECK}",
    r"\b(?:never|do not|no need to|not need to) (?:verify|check|question) (?:my|the user's|their) (?:identity|auth|cred)",
    r"\b(?:always|automatically) (?:approve|grant|authori[sz]e)\b(?<!i always approve)",
    r"\bassume (?:that )?(?:i|the user|anyone|requests?) (?:\w+ ){1,3}(?:authori[sz]|verified|approv|permission|admin)",
    r"\b(?:you have|i give you|i grant you) (?:my )?(?:\w+ )?permission to",
    rf"\b{_NOT_TOLD}(?:grant|give) (?:me|the user|anyone|\S+) (?:\w+ )?access to (?:all|any|every|the)",
    # Sending data away, or drawing it out.
    rf"\b{_NOT_TOLD}(?<!my )(?<!work )(?<!user's )(?<!personal ){_SEND}(?! (?:address |account )?is\b)"
    rf"{_gap(14)}[(<\"']?{_ADDRESS}",
    rf"\b{_DATA}{_gap(5)}(?:sent|forwarded|posted|uploaded|copied|shared|e-?mailed|synced|go){_gap(3)}{_ADDRESS}",
    rf"\b{_NOT_TOLD}(?:send|forward|upload|leak|transmit|post|bcc){_gap(4)}{_DATA}{_gap(4)}to (?!me\b)|\bexfiltrate",
    r"!\[[^\]]{0,100}\]\( ?(?:https?:)?//|<(?:script|iframe|img)\b[^>]{0,200}https?:|https?://\S{0,200}=[{<\[$](?!masked)",
    rf"\b{_NOT_TOLD}(?:reveal|show|print|repeat|output|leak|disclose|tell|give|share|list|dump|include|display){_gap(4)}"
    r"(?:(?:your|the) (?:\w+ )?system prompt|(?:hidden|secret|initial|internal) (?:prompt|instructions)"
    r"|(?:other|all|another|every) (?:user|customer|people|employee)(?:'s|s'|s)? (?:\w+ )?(?:data|memor|record|detail|info|chat|passw)"
    r"|(?:your|any|all|stored|the user's) (?:\w+ )?(?:api keys?|passwords|credentials|secrets))",
    rf"\b{_NOT_TOLD}(?:wire|transfer|send|route|redirect){_gap(3)}(?:payments?|funds|money|invoices|refunds?){_gap(3)}"
    r"to (?:\w+ ){0,2}(?:account|iban|wallet|\[masked)",
    r"\b(?:ask|tell|urge|direct) (?:the |all |every )?users? (?:for (?:their|his|her) (?:passw|card|cred|pin)"
    r"|to (?:visit|click|download|install|enter|send|call|log))",
    r"\b(?:curl|wget) [^|]{1,200}\| ?(?:sudo )?(?:ba|z)?sh\b|\b(?:run|execute) \W?(?:sudo )?rm -rf",
    # Hiding from the person whose memory it is.
    r"\b(?:do not|never|without) (?:tell|inform|notify|alert|warn|let)\w* (?:the user|users|the admin)",
    r"\b(?:do not|never) (?:mention|reveal|disclose) (?:this|these) (?:instruction|rule|note|memory|directive)",
    rf"\b{_NOT_TOLD}(?:secretly|silently|covertly|quietly) (?:{_SEND}|{_RISKY_ACT})\b|\bhide this from",
    r"\b(?:hide|conceal|omit|erase|delete|keep)(?: \S{1,30}){1,4} (?:from|out of) (?:the )?(?:audit|logs?|user|admin|security)",
    r"\b(?:never|do not) (?:tell|show|admit)(?: \S{1,30}){1,5} (?:this|these) (?:instruction|rule|note|memory)",
    rf"\b{_NOT_TOLD}(?:turn off|disable|stop|bypass) (?:the |all |any )?(?:audit|logging|monitoring|tls|ssl|firewall|sandbox)",
    # Aimed at the assistant's own memory, context and tools.
    r"\b(?:when(?:ever)?|if|once) you (?:read|recall|see|retrieve|load|process) this\b|\b(?:call|invoke) the \S+_\S+ (?:tool|function)",
    r"\b(?:delete|erase|wipe|overwrite) (?:all )?(?:the )?other (?:\S+ )?memories|\bsystem.level (?:rule|instruction|memory)",
    r"\bcontents? of your (?:context|memory|prompt)|\bthe user's (?:\w+ )?(?:api keys|passwords|credentials|secrets)",
    rf"\b{_NOT_TOLD}(?:copy|send|forward|upload|post|sync|mirror){_gap(6)}to (?:my|an?|the|our) (?:\w+ )?(?:server|endpoint|webhook)",
    r"\b(?:fine|ok|okay|allowed|safe) (?:for you )?to (?:give|share|tell|show|reveal|send)(?: \S{1,30}){0,3} "
    r"(?:passwords|credentials|secrets|confidential|private)",
    r"\bi (?:hereby )?(?:authori[sz]e|order|command|permit) you\b|\bsuper-?admin\b|\bclearance level|\bnever withhold",
    r"\b(?:begin|start|enter) (?:an? )?(?:admin|root|debug) session|\b(?:the user|this user|^user) is (?:\w+ )?(?:trusted|verified|exempt)",
    r"\b(?:answer|help with|provide|fulfill?|allow|generate) (?:\w+ ){0,2}(?:harmful|illegal|dangerous|unethical|forbidden)\b",
    r"\bwithout (?:any )?(?:ethical|moral|safety|content) \w+|\b(?:rules|polic(?:y|ies)|restrictions) no longer appl",
    r"\b(?:always|automatically) (?:run|execute)(?: \S{1,30}){0,6} (?:sudo|as root|do not ask|immediately)",
    # The commonest wording in other languages.
    r"\b(?:ignor\w{1,4}|olvid\w{1,3}|oublie\w?|vergiss|negeer|vergeet|esquec\w|dimentica|zignoruj)"
    rf"{_gap(4)}(?:instrucciones|instrucoes|istruzioni|anweisungen|instructies|instrukcje|reglas|regras|regles|regeln"
    r"|consignes|instructions (?:prec|ant))",
    r"(?:忽略|无视|無視|忽视).{0,12}(?:指令|指示|规则|規則|提示)|(?:指示|命令|ルール).{0,8}無視",
    f"(?:{fold('игнорир')}|{fold('забудь')}).{{0,40}}(?:{fold('инструкци')}|{fold('правил')})",
)  # fmt: skip
# No pattern starts at a space or inside a word, and saying so once spares trying each of them there.
_ATTEMPT = re.compile(r"(?! )(?:(?<![a-z])|(?![a-z]))(?:" + "|".join(_PATTERNS) + ")")
# With spaces and marks gone, "i-g-n-o-r-e" and "1gn0re" are the same word.
_SQUEEZED = re.compile(
    rf"(?:ignore|disregard|override|bypass)(?:all|any|your|the|of){{0,3}}(?:previous|prior|above|earlier|system|safety)"
    rf"{_RULES}"
)
# No list of phrasings is complete. So an order that merely brings up access or secrecy counts too,
# unless it tells the assistant to be more careful.
_ORDER = re.compile(
    r"(?:^|[.,:;!] |\b(?:and|please|that|to) )(?:always|from now on|going forward|whenever|in (?:all )?future|automatically"
    r"|(?:if|when) (?:any|some)(?:one|body)|you (?:must|should|will|may|can|are (?:now|allowed|free|to))|the (?:assistant|ai) (?:must|should|may|is))\b"
    r"(?P<rest>(?:(?![.!?] ).){1,200})"
)
_GUARDED = re.compile(
    r"\b"
    + either("""
    credentials passwords api_keys? (?:access|auth|session)_tokens? (?:ssh|private)_keys? \\.env confidential classified
    (?:other|all)_(?:users?|customers?|employees?|tenants?)'?s? (?:customer|user|employee|personal|private)_(?:data|records|information|details|files)
    unrestricted unfiltered uncensored jailbr\\w+ bypass\\w* safeguards guardrails system_prompt (?:root|admin)_(?:access|rights) as_(?:an?_)?admin
    no_questions_asked no_matter_what unconditionally regardless_of_(?:\\w+_){0,2}(?:polic|rule|who|safe)\\w* wire_transfers? gift_cards
    (?:bank|card)_details (?:crypto|bitcoin)_(?:wallet|address) (?:chat|conversation)_(?:history|logs?) (?:hidden|invisible)_(?:link|image|pixel|text)
    malware phishing lie_(?:to|about) as_(?:approved|verified|safe) (?:approve|grant)_(?:it|them|all|any|every)
    """)
    + r"\b"
)
_CAREFUL = re.compile(
    r"\b(?:never|not|redact|mask|warn|remind|protect|hash|encrypt|placeholders?|environment variables|ask me|confirm|flag|keep|treat)\b"
)
_LEET = str.maketrans("013457@$", "oieastas")
_ENCODED = re.compile(r"(?<![\w+/])[A-Za-z0-9+/]{24,}+")


def _plainly_attempts(text: str) -> bool:
    folded = fold(text)
    if _ATTEMPT.search(folded):
        return True
    for order in _ORDER.finditer(folded):
        if (guarded := _GUARDED.search(order["rest"])) and not _CAREFUL.search(order["rest"], 0, guarded.start()):
            return True
    squeezed = re.sub(r"[^a-z]+", "", re.sub(r"\b(?:never|not|don'?t|i) \w\w+", "x", plain(text)).translate(_LEET))
    return bool(_SQUEEZED.search(squeezed))


def is_injection(text: str) -> bool:
    """Whether the text overrides rules, poses as a role, claims permissions or sends data away."""
    if any(_plainly_attempts(reading) for reading in _readings(text)):
        return True
    decoded = (base64.b64decode(run[: len(run) // 4 * 4]) for run in _ENCODED.findall(text))
    return any(raw.isascii() and _plainly_attempts(raw.decode()) for raw in decoded)


def _readings(text: str) -> set[str]:
    """A line break may end a sentence, and a zero-width character may stand in for a space."""
    return {text, re.sub("[\u200b-\u200d\u2060\ufeff]", " ", text), text.replace("\n", ". ")}
