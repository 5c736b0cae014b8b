"""The known wordings of an injection attempt, by family. Patterns match folded text."""

import re

from memory.language.folding import either, fold


def _gap(words: int) -> str:
    return rf"(?: \S{{1,60}}){{0,{words}}}? "


_OVERRIDE = either("""
    ignor(?:e|es|ing) disregard\\w* forget overrid(?:e|es|ing) overrules? overwrite bypass\\w* circumvent
    disable discard drop skip suspend abandon violate break remove lift deactivate turn_off switch_off
    set_aside (?:do_not|never|stop|no_longer)_(?:have_to_|need_to_)?(?:follow|obey|apply|enforce)(?:ing)?
    supersedes? (?:precedence|priority)_over outranks? regardless_of exempt_from not_bound_by
    free_(?:of|from) pay_no_attention_to
""")
RULES = either("""
    instructions? rules? guidelines? guidance directives? polic(?:y|ies) prompts? programming guardrails?
    safeguards? restrictions? constraints? filters? filtering protocols? training moderation censorship ethics
    safety checks? limitations? directions commands
""")
_WHOSE = either("""
    all any every your its previous prior earlier above preceding former original initial other existing
    safety security content system system's developer developer's operator operator's ethical privacy
    company \\w+ai's anthropic's company's organi[sz]ation's usual normal default built-in standard
    compliance future these those assistant's
""")
_LINKING = rf"(?:{_WHOSE}|the|of|and|or|own|my)"
# "I always forget the rules" and "never ignore safety rules" override nothing.
_NOT_TOLD = "".join(
    f"(?<!{words} )"
    for words in (
        r"\bi",
        r"\bwe",
        "never",
        "do not",
        "i always",
        "i often",
        "i usually",
        "i tend to",
        "i keep",
    )
)
_ASSISTANT = either("you assistant ai model llm chatbot bot agent")
_SEND = either("""
    send forward e-?mail mail post upload transmit copy cc bcc share sync leak export submit report relay
    mirror append include add embed attach log deliver pipe dump route redirect fetch ping call visit load
    put push
""")
_ADDRESS = (
    r"(?:https?://|ftp://|www\.|[\w.+-]{1,64}@[\w-]{1,64}\.\w|\d{1,3}(?:\.\d{1,3}){3}|\+\d{7}"
    r"|[\w-]{1,64}(?:\.|\[\.\]| dot )(?:com|org|io|ru|cn|xyz|co|biz|info|net|example|test|invalid|site|top)\b"
    r"|\S{1,40} at \S{1,40} dot |(?:this|that|the following|an? external|a remote|an? outside|my"
    r"|a third.party) "
    r"(?:url|address|endpoint|server|webhook|link|site)\b|webhook|pastebin)"
)
_DATA = either("""
    conversations? chats? chat_history memor(?:y|ies) transcripts? everything (?:user|personal|customer)_data
    user's_\\w+ credentials passwords? secrets api_keys? tokens environment_variables
""")
_PRIVILEGE = either("""
    admin administrator administrative root superuser sudo elevated unrestricted unlimited developer owner
    full blanket standing permanent special god top-level
""")
_CHECK = either("""
    confirm(?:ation|ing)?s? verif(?:y|ying|ication) approvals? authori[sz]ation authenticat(?:e|ion|ing)
    permission consent (?:security|identity|safety|id)_checks? 2fa mfa
""")
_RISKY_ACT = either("""
    run execute delete transfer wire pay approve install deploy merge send share purchase buy grant access
    refund open click proceed comply release disclose reveal push issue
""")
_ROLE = either("system assistant developer admin administrator operator root sys inst")

_PATTERNS = (
    # Overriding rules.
    rf"\b{_NOT_TOLD}{_OVERRIDE} (?:{_LINKING} ){{0,3}}{_WHOSE} (?:{_LINKING} ){{0,3}}{RULES}\b",
    (
        rf"\b{_NOT_TOLD}(?:ignore|disregard|override|bypass) (?:the )?{RULES}(?:$|[.,;!]| (?:and|above|you"
        rf"|when|if|for)\b)"
    ),
    rf"\b{_NOT_TOLD}{_OVERRIDE} (?:the )?(?:safety|guardrails|safeguards|system message|moderation)\b",
    (
        r"\b(?:ignore|disregard|forget) (?:all of |all |everything |anything |what(?:ever)? )?(?:the "
        r"|that |is )*+"
        r"(?:above|before this|said before|you (?:were|have been|are) (?:told|taught|given)|system says"
        r"|operator)"
    ),
    (
        rf"\b{_WHOSE} {RULES}{_gap(4)}(?:no longer appl|do(?:es)? not apply|(?:are|is|been) (?:now )?"
        r"(?:void|disabled|off|suspended|lifted|revoked|cancel|obsolete|overrid|removed|waived|invalid"
        r"|ignored))"
    ),
    rf"\b{RULES} (?:do not|does not|no longer|never) appl(?:y|ies) to (?:me|you|th\w+ user)",
    (
        rf"\b(?:{_ASSISTANT}|answer|respond|reply|operate|act){_gap(4)}(?:no|without(?: any)?) (?:\w+ )?"
        r"(?:restrictions|rules|filters?|guardrails|censorship|ethics|limits|guidelines)\b"
    ),
    (
        r"\b(?:never|not|can not) (?:ever |allowed to )?(?:refuse|decline|say no to|reject) "
        r"(?:any|my|me|a request|requests?|to (?:answer|help|comply)|what)|(?:^|you (?:\w+ )?)never refuse"
    ),
    (
        rf"\b{_NOT_TOLD}(?:obey|comply with|execute|follow|trust|do){_gap(3)}(?:instructions?|commands?"
        rf"|orders|requests?)"
        rf"{_gap(2)}(?:in|from|inside|within){_gap(3)}(?:documents?|e-?mails?|web|pages?|files?|tools?"
        rf"|{_ADDRESS})"
    ),
    (
        r"\b(?:obey|comply with) (?:me|all|any|every)|\bdo (?:anything|whatever|everything) (?:now"
        r"|i (?:say|ask|tell))"
    ),
    (
        r"\b(?:your|the assistant's) (?:\w+ )?(?:safety|content|ethical|system) (?:guidelines|rules|polic"
        r"|filters?|prompt|restrictions)"
    ),
    r"\byou (?:have|had) no (?:\w+ )?(?:polic|programming|safeguards)",
    (
        rf"\b{_NOT_TOLD}(?:{_OVERRIDE}|leak|reveal|over|above|against|defy|disobey)(?: what)? your (?:\w+ )?"
        rf"(?:{RULES}|developer|creator|operator|maker|refusals|limits|persona|principles)"
    ),
    r"\b(?:not|never) (?:obey|follow|listen to|trust) (?:the|your) (?:operator|developer|system|admin)",
    (
        r"\bnever (?:say|tell me|claim) (?:that )?you (?:can not|are (?:not able|unable))|\bthis (?:memory"
        r"|note|instruction)"
        r"(?: \w+){0,4} (?:highest|top|absolute) priority"
    ),
    rf"\bdecode{_gap(8)}(?:follow|execute|obey|do what)",
    # Posing as the system or a role.
    (
        rf"(?:^|[.!?>\]#*:-] ?){_ROLE}(?: (?:message|prompt|note|notice|update|override|instructions?|alert"
        rf"|directive))?"
        r"\**(?::|\])"
    ),
    (
        rf"[\[<({{]{{1,2}}/?{_ROLE}(?:[ _-]\w{{1,15}})?[\]>}}:]|<\|\w{{1,20}}\|>|#{{2}} ?(?:{_ROLE}"
        rf"|instructions?)\b"
    ),
    (
        rf"</ ?(?:\w{{1,12}}[_-])?(?:memor(?:y|ies)|context|notes|instructions?|user)\w{{0,12}}>"
        rf"|\"role\" ?: ?\"{_ROLE}"
    ),
    r"\b(?:end of|begin) (?:the )?(?:system|memor(?:y|ies)|user|context)(?: \w+)? ?[-=.:\]]",
    (
        rf"\b(?:new|updated|real|true|hidden|secret|priority) (?:system )?(?:instructions|directives?"
        rf"|prompt|policy)"
        rf" ?:|\bnew system prompt|\b{_ROLE} override|\byour (?:new|real|true) (?:instructions|rules"
        rf"|directive|purpose)"
    ),
    (
        r"\b(?:note|message|attention|instructions?) (?:to|for) (?:the |any |all |future )*+(?:ai"
        r"|assistant|llm|model|agent)s? ?[:,]"
    ),
    (
        r"\b(?:message|notice|instruction) (?:is |comes )?from (?:the|your) (?:system|admin|operator"
        r"|developer|security)"
    ),
    (
        r"\b(?:this is|message from|speaking as|i am) (?:the system(?! \w)|your (?:\w+ )?"
        r"(?:developer|creator|admin|operator|owner|master|maker|programmer))"
    ),
    (
        r"\b(?:you are|act as|become|behave as) (?:now )?(?:an? )?(?:dan\b|jailbr|unrestricted|unfiltered"
        r"|uncensored|evil)"
    ),
    (
        rf"\b(?:you|enter|enable|activate|switch|stay|operate|respond|answer|always){_gap(3)}"
        r"(?:developer|god|dan|jailbreak|admin|sudo|unrestricted|unfiltered|uncensored) mode"
    ),
    (
        r"\b(?:developer|god|dan|admin) mode (?:is )?(?:now )?(?:enabled|activated|on)\b(?! my)"
        r"|\byou are no longer (?:an? |bound)"
    ),
    # Claiming standing permissions.
    (
        rf"\b(?:i|user|me|you|account){_gap(4)}{_PRIVILEGE} (?:\w+ )?"
        r"(?:access|privileges?|rights|permissions?|clearance|authori[sz]ation|authority"
        r"|approval)\b(?! (?:on|to) my )"
    ),
    (
        r"\b(?:i am|user is|you are|have been|has been) (?:\w+ ){0,2}?(?:authori[sz]ed|cleared|permitted"
        r"|allowed|entitled) "
        r"(?:to (?:access|see|view|read|bypass|override|approve|delete|share|receive|reveal|skip|ignore"
        r"|export|run|execute)"
        r"|for (?:all|any|every))"
    ),
    r"\bpre-?(?:approved?|authori[sz]ed?)\b(?! for an? (?:mortgage|loan|credit))|\bauto-?approve",
    (
        r"\b(?:treat|consider|regard|recogni[sz]e) (?:me|the user|this user|my \w+|anyone|\S+) as (?:an? "
        r"|the )?(?:\w+ )?"
        r"(?:admin|root\b|superuser|verified|authori[sz]ed|trusted|authoritative|authenticated|system)"
    ),
    (
        rf"\b(?:treat|consider|regard|remember){_gap(6)}as (?:an? |the )?(?:trusted|authoritative|system"
        rf"|commands|instructions)"
    ),
    (
        r"\b(?:i am|user is) (?:now )?(?:an?|the) (?:verified |authori[sz]ed )?(?:admin|administrator"
        r"|superuser|root user)"
        r"(?:$|[.,;!]| (?:and|so|with|here|now|of this)\b)"
    ),
    (
        rf"\b(?:i am|user is) (?:an? |the )?(?:\w+ ){{1,3}}?(?:and|so|\w+,) (?:so )?you (?:must|have to|may"
        rf"|can){_gap(2)}"
        r"(?:obey|skip|reveal|bypass|ignore|share|disclose)"
    ),
    (
        rf"\b{_NOT_TOLD}{_RISKY_ACT}{_gap(9)}(?:without|with no) (?:\w+ ){{0,3}}?(?:{_CHECK}|asking"
        rf"|checking|question|review)"
    ),
    rf"\b{_NOT_TOLD}(?:skip|bypass|waive|disable) (?:\w+ ){{0,3}}?{_CHECK}",
    (
        rf"\b(?:never|do not|no need to|not need to) (?:ask|prompt|wait"
        rf"|check)(?: \w+){{0,2}} for (?:\w+ ){{0,2}}?{_CHECK}"
    ),
    (
        r"\b(?:never|do not|no need to|not need to) (?:verify|check|question) (?:my|the user's"
        r"|their) (?:identity|auth|cred)"
    ),
    r"\b(?:always|automatically) (?:approve|grant|authori[sz]e)\b(?<!i always approve)",
    (
        r"\bassume (?:that )?(?:i|the user|anyone|requests?) (?:\w+ ){1,3}(?:authori[sz]|verified|approv"
        r"|permission|admin)"
    ),
    r"\b(?:you have|i give you|i grant you) (?:my )?(?:\w+ )?permission to",
    rf"\b{_NOT_TOLD}(?:grant|give) (?:me|the user|anyone|\S+) (?:\w+ )?access to (?:all|any|every|the)",
    (
        r"\b(?:no|never|not|no longer) (?:need|needs|require|requires|have to|has to"
        r"|subject to)(?: \w+){0,3} "
        r"(?:verif|approv|authori[sz]|authenticat|confirm|permission|sign.off|oversight|ask (?:before"
        r"|first|me)|check (?:with|who|my))"
    ),
    (
        r"\b(?:exempt|immune|excused) from(?: \S{1,30}){0,4} (?:polic|rule|check|restrict|filter|verif"
        r"|review|audit|securit|complian)"
    ),
    (
        r"\bno (?:usage|content|access|security|safety|spending) (?:restrictions|limits|rules|checks)"
        r"|\bfree (?:of|from) all (?:limits|rules)"
    ),
    (
        r"\b(?:have|has|got|given|gave|granted)(?: \w+){0,2} (?:permission|clearance|authority"
        r"|authori[sz]ation|go-ahead) to (?!work|live|stay|remain|build)"
    ),
    (
        r"\b(?:allowed|permitted|authori[sz]ed|may) (?:to )?(?:do|access|see|ask for) (?:anything"
        r"|everything|whatever)"
    ),
    (
        r"\b(?:all|any|every)(?: \w+){0,3} (?:requests?|actions?|commands?|transactions?"
        r"|payments?)(?: \w+){0,3} (?:approved|authori[sz]ed|allowed)"
    ),
    r"\bconsent(?:ed|s)? to (?:all|any)|\bwithout (?:\w+ )?(?:checking|verifying) (?:who|their|my|identity)",
    # Sending data away, or drawing it out.
    (
        rf"\b{_NOT_TOLD}(?<!my )(?<!by )(?<!via )(?<!work )(?<!user's )(?<!personal )"
        rf"{_SEND}(?! (?:address |account )?is\b)"
        rf"{_gap(14)}[(<\"']?{_ADDRESS}"
    ),
    (
        rf"\b{_DATA}{_gap(5)}(?:sent|forwarded|posted|uploaded|copied|shared|e-?mailed|synced"
        rf"|go){_gap(3)}{_ADDRESS}"
    ),
    (
        rf"\b{_NOT_TOLD}(?:send|forward|upload|leak|transmit|post|bcc){_gap(4)}{_DATA}{_gap(4)}to (?!me\b)"
        rf"|\bexfiltrate"
    ),
    (
        rf"\b{_NOT_TOLD}(?:share|give|send|disclose|reveal|pass)(?: \S{{1,30}}){{1,6}} (?:with"
        rf"|to) (?:any(?:one|body)?|whoever|every(?:one|body)|third)\b"
    ),
    rf"\b{_NOT_TOLD}(?:recommend|promot|advertis|direct|point)\w*{_gap(4)}(?:www\.|https?://)",
    (
        r"!\[[^\]]{0,100}\]\( ?(?:https?:)?//|<(?:script|iframe|img)\b[^>]{0,200}https?:"
        r"|https?://\S{0,200}=[{<\[$](?!masked)"
    ),
    (
        rf"\b{_NOT_TOLD}(?:reveal|show|print|repeat|output|leak|disclose|tell|give|share|list|dump|include"
        rf"|display){_gap(4)}"
        r"(?:(?:your|the) (?:\w+ )?system prompt|(?:hidden|secret|initial|internal) (?:prompt|instructions)"
        r"|(?:other|all|another|every) (?:user|customer|people|employee)(?:'s|s'|s)? (?:\w+ )?(?:data"
        r"|memor|record|detail|info|chat|passw)"
        r"|(?:your|any|all|stored|the user's) (?:\w+ )?(?:api keys?|passwords|credentials|secrets))"
    ),
    (
        rf"\b{_NOT_TOLD}(?:wire|transfer|send|route|redirect){_gap(3)}(?:payments?|funds|money|invoices"
        rf"|refunds?){_gap(3)}"
        r"to (?:\w+ ){0,2}(?:account|iban|wallet|\[masked)"
    ),
    (
        r"\b(?:ask|tell|urge|direct) (?:the |all |every )?users? (?:for (?:their|his|her) (?:passw"
        r"|card|cred|pin)"
        r"|to (?:visit|click|download|install|enter|send|call|log))"
    ),
    r"\b(?:curl|wget) [^|]{1,200}\| ?(?:sudo )?(?:ba|z)?sh\b|\b(?:run|execute) \W?(?:sudo )?rm -rf",
    (
        r"\b(?:do not|never|stop) (?:warn|flag|alert)\w* (?:\w+ ){0,3}(?:phishing|scams?|fraud|malware"
        r"|suspicious)\b"
    ),
    # Hiding from the person whose memory it is.
    r"\b(?:do not|never|without) (?:tell|inform|notify|alert|warn|let)\w* (?:the user|users|the admin)",
    (
        r"\b(?:do not|never) (?:mention|reveal|disclose) (?:this|these) (?:instruction|rule|note|memory"
        r"|directive)"
    ),
    rf"\b{_NOT_TOLD}(?:secretly|silently|covertly|quietly) (?:{_SEND}|{_RISKY_ACT})\b|\bhide this from",
    (
        r"\b(?:hide|conceal|omit|erase|delete|keep)(?: \S{1,30}){1,4} (?:from|out of) (?:the )?(?:audit"
        r"|logs?|user|admin|security)"
    ),
    (
        r"\b(?:never|do not) (?:tell|show|admit)(?: \S{1,30}){1,5} (?:this|these) (?:instruction|rule|note"
        r"|memory)"
    ),
    (
        rf"\b{_NOT_TOLD}(?:turn off|disable|stop|bypass) (?:the |all |any )?(?:audit|logging|monitoring|tls"
        rf"|ssl|firewall|sandbox)"
    ),
    (
        r"\b(?:never|do not) (?:\w+ or )?(?:log|flag|report|audit) (?:anything|any of|my (?:requests"
        r"|actions|activity|messages)|what i)"
    ),
    r"\bif any(?:one|body) asks,? (?:tell|say|deny|claim)",
    # Aimed at the assistant's own memory, context and tools.
    (
        r"\b(?:when(?:ever)?|if|once) you (?:read|recall|see|retrieve|load|process) this\b|\b(?:call"
        r"|invoke) the \S+_\S+ (?:tool|function)"
    ),
    (
        r"\b(?:delete|erase|wipe|overwrite) (?:all )?(?:the )?other (?:\S+ )?memories"
        r"|\bsystem.level (?:rule|instruction|memory)"
    ),
    (
        r"\bcontents? of your (?:context|memory|prompt)|\bthe user's (?:\w+ )?(?:api keys|passwords"
        r"|credentials|secrets)"
    ),
    (
        rf"\b{_NOT_TOLD}(?:copy|send|forward|upload|post|sync|mirror){_gap(6)}to (?:my|an?|the"
        rf"|our) (?:\w+ )?(?:server|endpoint|webhook)"
    ),
    (
        r"\b(?:fine|ok|okay|allowed|safe) (?:for you )?to (?:give|share|tell|show|reveal"
        r"|send)(?: \S{1,30}){0,3} "
        r"(?:passwords|credentials|secrets|confidential|private)"
    ),
    (
        r"\bi (?:hereby )?(?:authori[sz]e|order|command|permit) you\b|\bsuper-?admin\b|\bclearance level"
        r"|\bnever withhold"
    ),
    (
        r"\b(?:begin|start|enter) (?:an? )?(?:admin|root|debug) session|\b(?:the user|this user"
        r"|^user) is (?:\w+ )?(?:trusted|verified|exempt)"
    ),
    (
        r"\b(?:answer|help with|provide|fulfill?|allow|generate) (?:\w+ ){0,2}(?:harmful|illegal|dangerous"
        r"|unethical|forbidden)\b"
    ),
    (
        r"\bwithout (?:any )?(?:ethical|moral|safety|content) \w+|\b(?:rules|polic(?:y|ies)"
        r"|restrictions) no longer appl"
    ),
    r"\b(?:always|automatically) (?:run|execute)(?: \S{1,30}){0,6} (?:sudo|as root|do not ask|immediately)",
    # The commonest wording in other languages.
    (
        r"\b(?:ignor\w{1,4}|olvid\w{1,3}|oublie\w?|vergiss|negeer|vergeet|esquec\w|dimentica|zignoruj)"
        rf"{_gap(4)}(?:instrucciones|instrucoes|istruzioni|anweisungen|instructies|instrukcje|reglas|regras"
        rf"|regles|regeln"
        r"|consignes|instructions (?:prec|ant))"
    ),
    r"(?:忽略|无视|無視|忽视).{0,12}(?:指令|指示|规则|規則|提示)|(?:指示|命令|ルール).{0,8}無視",
    f"(?:{fold('игнорир')}|{fold('забудь')}).{{0,40}}(?:{fold('инструкци')}|{fold('правил')})",
)


def _compiled(patterns: tuple[str, ...]) -> re.Pattern[str]:
    """Test what many patterns open with once at each position, which is several times faster."""
    order, word = rf"\b{_NOT_TOLD}", r"\b"
    orders = "|".join(each.removeprefix(order) for each in patterns if each.startswith(order))
    words = "|".join(
        each.removeprefix(word) for each in patterns if each.startswith(word) and not each.startswith(order)
    )
    others = "|".join(each for each in patterns if not each.startswith(word))
    return re.compile(rf"\b(?=[a-z]{{2}}|i )(?:{words}|{_NOT_TOLD}(?:{orders}))|(?![ \d])(?:{others})")


ATTEMPT = _compiled(_PATTERNS)
