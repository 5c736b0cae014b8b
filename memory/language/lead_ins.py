"""What the user says about memory itself: "remember that", "forget that", "off the record"."""

import re
from dataclasses import replace

from memory.language.clauses import Clause
from memory.language.folding import either

_PLEASE = (
    r"(?:(?:please|pls|plz|just|also|do(?= remember)|make sure (?:you|to)|you (?:should|must|need to)"
    r"|(?:some|one )thing to|try to|(?:can|could|will|would) (?:you|u)|i(?: want| need|'d like"
    r"| would like) you to),? ){0,3}"
)
_KEEP = either(r"""
    (?:always_)?(?:remember|remeber|rember|memori[sz]e) (?:don'?t|do_not|never)_forget
    for_future_reference so_(?:that_)?you_remember
    (?:save|store|add|commit|put|keep)_(?:this_|that_|it_)?(?:to|in|into)_(?:your_|my_)?(?:memory|notes
    |profile) update_your_(?:memory|notes)
    (?:save|store|record|note)_the_fact(?=_that) (?:hang|hold)_on_?to_this(?=:)
    commit_to_memory keep_on_(?:file|record)(?=_that)
    (?:save|store|record)_(?:this|that)(?:_(?:fact|note|preference))?(?=:|_about|_for_(?:later|next
    |the_f)) (?:save|store|record|log)(?=_that_(?:i|my|we|our)\b)
    (?:write|jot)_(?:this_|that_)?down(?=:|_that) (?:make|take|keep)_(?:a_)?note(?:_of)?
    for_(?:next_time|your_(?:memory|notes|records))
""")
_NOTE = either(r"note(?=_that|_down|_for_(?:later|next|the_f)|:|_i\b|_my\b) (?:keep|bear)_(?:this_)?in_mind")
LEAD_IN = re.compile(
    rf"{_PLEASE}(?:(?P<keep>{_KEEP})|{_NOTE})\b(?: (?:down|this|these|the following)(?=[:,]| about| for"
    rf"| that|$))?(?: about me| for (?:later|next time|(?:the )?future(?: \w+)?))?"
    r"(?P<that> that\b)?(?P<to> to\b)?[\s:,-]*",
    re.IGNORECASE,
)
_REMINISCES = re.compile(r"(?:when|how|what|the time|me|if|who|where|why)\b(?! i ask| you)", re.IGNORECASE)
KEEP_THAT = re.compile(
    rf"{_PLEASE}(?:(?:remember|don'?t forget|note|save) (?:that|this|it)|keep (?:that"
    rf"|this) in mind)(?: for (?:later|next time|(?:the )?future(?: \w+)?))?",
    re.IGNORECASE,
)
FORGET = re.compile(
    rf"{_PLEASE}(?:forget|delete|erase|remove|(?:do|did) you (?:remember|know|recall)|is it true)\b(?! to\b)",
    re.IGNORECASE,
)
_REMEMBERING = either(r"""
    remember(?:ing)? memori[sz](?:e|ing) sav(?:e|ing) stor(?:e|ing) record(?:ing)?
    keep(?:ing)?_(?:any_)?(?:notes|track|records)
""")
_SAID = either(r"""
    this that any_of what_i (?:(?:any|every)thing|things|stuff)(?=_about_me|_i_|_from_now|_any_?more|\W*$)
    my_(?:messages|chats|conversations) our_(?:chats|conversations) (?:on|of|about)_me
""")
OFF_THE_RECORD = re.compile(
    rf"\b(?=[odnsqtp])(?:off the record|(?<!\bi )(?:don'?t|do not|never|stop|quit) {_REMEMBERING} {_SAID}"
    rf"|don'?t want you (?:to )?{_REMEMBERING} {_SAID}|(?:stop|quit) remembering"
    r"|(?:turn off|switch off|disable|pause) (?:your|the) memory)\b",
    re.IGNORECASE,
)


def after_lead_in(view: str, clause: Clause) -> tuple[Clause, re.Match[str] | None]:
    lead = LEAD_IN.match(view, clause.start, clause.end)
    if not lead or (not lead["that"] and _REMINISCES.match(view, lead.end())):
        return clause, None
    return replace(clause, start=lead.end()), lead
