"""Tell a standing instruction from a one-off request. Patterns match folded text."""

import re

from memory.language.folding import either

COMMANDS = either("""
    answer reply respond write use give show tell explain keep make include add put format list suggest recommend help find
    create generate draft compose translate summari[sz]e describe provide compare convert calculate solve fix check plan
    call address refer speak talk avoid skip stop start end ask remind assume default cite be send book tailor stick mention
    apologi[sz]e correct spell round sign treat leave prefer go look let teach walk design implement rewrite edit review
""")
_STANDING = re.compile(
    r"\b"
    + either("""
    from_now_on from_here_on going_forward moving_forward in_(?:the_)?future henceforth by_default at_all_times
    (?:every|each|any)_?time whenever (?:when|if)_(?:i|you)_(?:\\w+_)?(?:ask|say|request|paste|send|share|write|give|show|suggest|recommend|explain|answer|make|are|do|use|mention)
    when_(?:\\w+ing) in_(?:all|every|future)_(?:\\w+_)?(?:answers?|repl(?:y|ies)|responses?|chats?|conversations?|messages?)
    """)
    + r"\b"
)
_POLITE = (
    r"(?:(?:please|just|also|and|kindly|(?:can|could|would|will) you|you (?:should|must|can|may|need to)|make sure (?:to|you)"
    r"|i (?:want|need|would like|would prefer|prefer|expect) (?:that )?you(?: to)?|the assistant (?:should|must)),? ){0,3}"
)
_ABSOLUTE = re.compile(rf"{_POLITE}(?:always|never|do not ever) (?!mind|been|had|have|was|heard|again|thought|\w+ed\b|\w+ing\b|an? |the |so )\w")
_COMMAND = re.compile(rf"{_POLITE}(?:do not |only |always |never |no more |no )?{COMMANDS}\b")
_LATER_COMMAND = re.compile(rf"(?:[,:]|\bnow on|\bforward|\bfuture|\bplease|\balways|\bnever) {_COMMAND.pattern}|, (?:no|i want|i would like) ")
_HABITS = either("""
    emojis? emoticons bullet_points bullets jargon disclaimers? caveats em.dashes exclamation_\\w+ apologi[sz]\\w+ small_talk preambles?
    (?:metric|imperial)(?:_units)? celsius fahrenheit (?:british|american|uk|us)_(?:english|spelling) 24.hour oxford_comma sugarcoat\\w*
""")
_STYLE = re.compile(
    rf"{_POLITE}(?:(?:do not )?(?:call|address|refer to) me (?!an? |back|at |when|if |tomorrow|later|on )"
    rf"|stop (?:using|saying|adding|asking|calling|being|starting|ending|giving|suggesting)\b"
    rf"|(?:do not|stop|no|no more|avoid|skip|use|only use|stick to|default to) (?:\w+ ){{0,2}}{_HABITS}(?!\w)"
    rf"|(?:do not )?(?:keep|make|give|format|write|start|end) (?:\w+ ){{0,3}}(?:answers|replies|responses|explanations)\b"
    rf"|be (?:more )?(?:concise|brief|direct|blunt|honest) with me|(?:talk|speak) to me (?:in|like)\b)"
)
_THIS_ONCE = re.compile(
    r"\b(?:this (?:time|once|one|answer|reply|chat|conversation|question|task|essay|email|story)|for now|today|the following)\b"
)
_REPLY_STYLE = re.compile(rf"{_POLITE}(?:answer|reply|respond|be (?:concise|brief|direct|formal)|use)\b")


def is_command(folded: str) -> bool:
    return bool(_COMMAND.match(folded))


def is_standing(folded: str) -> bool:
    """Whether the text tells the assistant how to behave beyond this one answer."""
    if _THIS_ONCE.search(folded):
        return False
    if _ABSOLUTE.match(folded) or _STYLE.match(folded):
        return True
    if _STANDING.match(folded):
        return bool(_LATER_COMMAND.search(folded) or re.search(rf"\b(?:for \w+|code) {COMMANDS} ", folded))
    marker = _STANDING.search(folded) or re.search(r"\balways$", folded)
    # "Explain what happens when you mix acids" only asks a question.
    return bool(marker and is_command(folded) and not re.search(r"\b(?:what|how|why|for|to \w+)\b", folded[: marker.start()])
    ) or bool(marker and is_command(folded) and not marker[0].startswith(("when ", "if ", "in the")))


def is_reply_style(folded: str) -> bool:
    """ "Answer in French" may be for once in a chat, but offered as a memory it is meant to stand."""
    return bool(_REPLY_STYLE.match(folded)) and not _THIS_ONCE.search(folded)
