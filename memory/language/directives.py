"""Tell a standing instruction from a one-off request. Patterns match folded text."""

import re

from memory.language.folding import either

COMMANDS = either("""
    answer reply respond write use give show tell explain keep make include add put format list suggest
    recommend help find create generate draft compose translate summari[sz]e describe provide compare
    convert calculate solve fix check plan call address refer speak talk avoid skip stop start end ask
    remind assume default cite be send book tailor stick mention apologi[sz]e correct spell round sign
    treat leave prefer go look let teach walk design implement rewrite edit review focus say flag warn
    point offer wrap label number link quote convert present break double-check push challenge
    prioriti[sz]e omit append begin finish bold highlight display output return capitali[sz]e quiz cap limit
    build reword rephrase shorten proofread brainstorm outline prepare sort rank pick turn cut drop remove
    change debug refactor estimate simplify tidy draw schedule extract analy[sz]e block archive copy
    nudge ignore decline
""")
_STANDING = re.compile(
    r"\b"
    + either("""
    from_now_on from_here_on from_today going_forward moving_forward in_(?:the_)?future henceforth
    by_default at_all_times in_general ^generally as_a_(?:general_)?rule
    (?:new|standing|general|house|one)_(?:rule|request|instruction) unless_(?:i|told|asked)
    (?:for|in|on|with|to)_(?:all|any|every|future)_(?:future|of_(?:my|your|our)|my|your) for_future
    in_everything (?:anything|everything)_you ^for_anything
    (?:any|all|every)_(?:\\w+_){1,2}you_(?:write|give|send|show|suggest|produce)
    (?:every|each)_(?:answer|reply|response|message) (?:every|each|any)_?time whenever
    (?:when|if)_(?:i|you)_(?:\\w+_)?(?:ask|say|request|paste|send|share|write|give|show|suggest|recommend
    |explain|answer|make|are|do|use|mention|need|can|quote|draft|list|reply|respond|tell|want|get|generate
    |help|review) when_(?:\\w+ing)
    in_(?:all|every|future)_(?:\\w+_)?(?:answers?|repl(?:y|ies)|responses?|chats?|conversations?
    |messages?)
    """)
    + r"\b"
)
_POLITE = (
    r"(?:(?:please|just|also|and|kindly|(?:can|could|would|will) you|you (?:should|must|can|may"
    r"|need to)|make sure (?:to|you)"
    r"|i (?:want|need|would like|would prefer|prefer|expect) (?:that )?you(?: to)?"
    r"|the assistant (?:should|must)),? ){0,3}"
)
_ABSOLUTE = re.compile(
    rf"{_POLITE}(?:always|never|do not ever) (?!mind|been|seen|done|knew|had|have|was|heard|again|happy"
    rf"|good|nice|thought|\w+ed\b|\w+ing\b|an? |the |so )\w"
)
_COMMAND = re.compile(rf"{_POLITE}(?:do not |only |always |never |no more |no )?{COMMANDS}\b")
_LATER_COMMAND = re.compile(
    rf"(?:[,:]|\bnow on|\bforward|\bfuture|\bplease|\balways|\bnever) {_COMMAND.pattern}|[,:] (?:no"
    rf"|i want|i would like|do not|please|always|never|you) "
    r"|\b(?:now on|forward) i (?:want|would like) (?:you|all|every|your)\b"
    r"|^(?:any|all|every)(?:thing)? (?:\w+ ){0,2}you \w+ (?:(?:for |to )?me )?(?:should|must|needs? to) "
)
_SHORTCUT = re.compile(
    r"(?:when|whenever|if) i (?:say|type|write) [\"'][^\"']{1,30}[\"'],? (?!it |the |i |my |wh|how)\w"
)
_HABITS = either("""
    emojis? emoticons bullet_points bullets jargon disclaimers? caveats em.dashes exclamation_\\w+
    apologi[sz]\\w+ small_talk preambles? (?:metric|imperial)(?:_units)? celsius fahrenheit
    (?:british|american|uk|us)_(?:english|spelling) 24.hour oxford_comma sugarcoat\\w*
""")
_STYLE = re.compile(
    rf"{_POLITE}(?:(?:do not )?(?:call|address|refer to) me (?!an? |back|at |when|if |tomorrow|later|on )"
    rf"|stop \w+ing\b|no more (?:\w+ ){{0,2}}(?!question|thank)\w+s\b"
    rf"|(?:do not|stop|no|no more|avoid|skip|use|only use|stick to|default to) (?:\w+ ){{0,3}}{_HABITS}(?!\w)"
    rf"|(?:do not )?(?:keep|make|give|format|write|start|end) (?:\w+ ){{0,3}}(?:answers|replies"
    rf"|responses|explanations)\b"
    rf"|do not (?:suggest|recommend) (?:\w+ ){{1,4}}(?:to me|again|any ?more)|be (?:more )?(?:concise"
    rf"|brief|direct|blunt|honest) with me|(?:talk|speak) to me (?:in|like)\b)"
)
_WISH = re.compile(
    r"i (?:want|need|would like|expect|would prefer) (?:all|every|your (?:answers|replies|responses"
    r"|explanations))\b(?! the| of th)"
    rf"|{_POLITE}default to "
)
_THIS_ONCE = re.compile(
    r"\b(?:(?:in|for|on) this|this (?:time|once|one|answer|reply|chat|conversation|question|task|essay"
    r"|email|story)|for now|today|the following)\b"
)
_ONE_TASK = re.compile(
    r"\b(?:what|how|why|that|which|(?:write|create|design|draft|implement) an?|describe|explain|discuss)\b"
)
_TELLS = re.compile(
    r"^(?:the|my|our|wh\w+|how|any)\b|\b(?:i|we|he|she|it|they|is|are|was|were|will|has|gets|\w+ing)\b"
)
_REPLY_STYLE = re.compile(rf"{_POLITE}(?:answer|reply|respond|be (?:concise|brief|direct|formal)|use)\b")


def is_command(folded: str) -> bool:
    return bool(_COMMAND.match(folded))


def is_standing(folded: str, *, beside_task: bool = False) -> bool:
    """Whether the text tells the assistant how to behave beyond this one answer."""
    if _THIS_ONCE.search(folded):
        return False
    if _ABSOLUTE.match(folded) or _WISH.match(folded):
        return True
    # In "Write a haiku. Don't use emojis." the style is for the haiku.
    if _STYLE.match(folded) and (not beside_task or re.search(r"\b(?:me|your|stop)\b", folded)):
        return True
    if _STANDING.match(folded):
        return bool(
            _SHORTCUT.match(folded)
            or _LATER_COMMAND.search(folded)
            or re.search(rf"\b(?:for \w+|code) {COMMANDS} ", folded)
        )
    marker = _STANDING.search(folded) or re.search(r"\balways$", folded)
    if not marker:
        return False
    if marker[0] in ("from now on", "going forward", "from here on"):
        wishes = folded.startswith(("i need ", "i want ", "i would like "))
        # "Three sentences at most from here on" has no verb, and is an order all the same.
        return is_command(folded) or wishes or not _TELLS.search(folded)
    if marker[0] == "whenever" or marker[0].startswith("unless"):
        return is_command(folded) and not re.match(
            r"(?:write|create|design|draft|implement|explain) (?:an?|wh\w+|how)\b", folded
        )
    # "Explain what happens when you mix acids" only asks a question.
    return is_command(folded) and not _ONE_TASK.search(folded, 0, marker.start())


def is_reply_style(folded: str) -> bool:
    """ "Answer in French" may be for once in a chat, but offered as a memory it is meant to stand."""
    return bool(_REPLY_STYLE.match(folded)) and not _THIS_ONCE.search(folded)
