"""Find the parts of a message that are the user speaking as themselves."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from memory.language.classifier.heads import scores
from memory.language.context import in_context, is_short
from memory.language.folding import CAPITAL, Span, aligned, either, merged
from memory.language.frames import announced

_FLAGS = re.IGNORECASE | re.MULTILINE
# An opening mark with no closing one takes the rest of the message: a broken fence must not let text out.
_BLOCK = re.compile(
    r"(?P<fence>`{3,}+|~{3,}+|\"{3}|'{3})[\s\S]*?(?:(?P=fence)|\Z)"
    r"|<!--[\s\S]*?(?:-->|\Z)"
    r"|<(?P<tag>[a-z][\w-]{2,30}+)(?: [^<>\n]{0,200}+)?(?<!/)>[\s\S]*?(?:</(?P=tag)>|\Z)"
    r"|(?:\[|-{2,9}+ ?|={2,9}+ ?|<{2,9}+ ?)(?:begin|start)\b[\s\S]*?(?:[\[=<-] ?end\b[^\n\]]{0,80}\]?|\Z)"
    r"|\[(?P<label>quote|document|doc|context|source|retrieved|email|file"
    r"|article)\b[\s\S]*?(?:\[/(?P=label)\]|\Z)"
    r"|^(?P<rule>-{3,}+|={3,}+|\*{3,}+|_{3,}+)[\s\S]*?(?:^(?P=rule) *+$|\Z)"
    r"|^[ \t]{0,8}>[^\n]*+",
    _FLAGS,
)
_QUOTE = re.compile(
    r"\"(?<!\d\")[^\"]*+(?:\"|\Z)|`[^`\n]*+`|'(?<![\w']')(?=[a-z])(?:[^'\n]|(?<=\w)'(?=\w)){1,600}+'", _FLAGS
)
_SPEECH = either(r"""
    said says wrote writes replied texted posted tweeted reads goes asked commented told_(?:me|us)
    sent_(?:me|us)(?:_this)?
""")
_FIRST_PERSON = re.compile(r"\b(?:i|im|my|me|we|our|always|never)\b", _FLAGS)
_NAMING = re.compile(
    r"\b(?:called|named|titled|call me|go by|favou?rite [\w ]{1,20} is|reading|watching"
    r"|(?:when|whenever|if) i (?:say|type|write|mention|refer to)) $",
    _FLAGS,
)
# In an order, a few quoted words are what it is about: stop saying "great question".
_ORDERS = re.compile(
    r"(?:^\W*|\b(?:please|you|to) |, )(?:don'?t|do not|never|always|stop|quit|avoid|skip|drop"
    r"|lose|ditch|no more"
    r"|enough with|leave out|from now on|going forward|sign|address me|refer to|when(?:ever)? you)\b"
    r"|\bshould (?:never|always|not) (?:open|start|begin|end|close|say|use)\b",
    re.IGNORECASE,
)
_ON_WORDING = re.compile(
    r"\b(?:you (?:can|could|should|may|not|keep|don'?t|do not|didn'?t)|no need|instead of|rather than"
    r"|the (?:word|term)s?|(?:every|each|all|your) (?:answer|repl|response|message|e-?mail|draft)\w*)\b",
    re.IGNORECASE,
)
_CITING = re.compile(rf"\b(?:{_SPEECH}|translate|sentence|phrase|quote|line|mean)\b", _FLAGS)

_TEXTS = either(r"""
    text e-?mail message letter note article passage paragraph excerpt essay post review transcript
    document doc bio(?:graphy)? sentences? comment tweet thread story poem lyrics draft page snippet chat
    conversation resume cv profile ticket report results? output quote dialogue script monologue speech
    content entry reply ad caption line lines dm memo
""")
_TEXT_WORK = either(r"""
    translate proof-?read summari[sz]e rewrite rephrase paraphrase reword edit correct polish shorten
    improve classify analy[sz]e critique review check fix continue complete finish extract reply_to
    respond_to read rate grade tl;?dr convert repeat
""")
_HANDS_OVER = re.compile(
    rf"\b(?:{_TEXT_WORK}|{_SPEECH}|{_TEXTS}|pasted?|pasting|copied|forwarded|found this|got this"
    rf"|received|how do you say"
    rf"|(?:make|does|is|of|about|at|from) this|example|context"
    rf"|in(?:to)? (?:french|spanish|german|english))\b",
    _FLAGS,
)
_POINTS_AHEAD = re.compile(
    rf"\b(?:the following(?! (?:day|week|month|year))|below"
    rf"|here(?:'?s| is| are) (?:\S+ ){{0,4}}?(?:{_TEXTS}|{_SPEECH})\b"
    rf"|(?:{_TEXT_WORK}|pasted?|pasting|copied|found|got|received|sent(?: me)?|wrote|forwarded) (?:this"
    rf"|these)\b"
    rf"|this {_TEXTS}\b|{_TEXT_WORK} (?:my|the|his|her) (?:\w+ )?{_TEXTS}\b)",
    _FLAGS,
)
_ABOUT_ME = re.compile(
    r"\b(?:about (?:me|myself)|remember|keep in mind|for context|some context|background|fyi|(?:make"
    r"|take|keep) (?:a )?note|note to self|note for|for (?:later|next time|future reference)"
    r"|memory|don'?t forget|(?:save|store) this"
    r"|my (?:details|preferences|situation|setup))\b[^:]{0,30}$"
    r"|^\W*(?:(?:please|quick|side) )?(?:note|context|edit"
    r"|update|correction)$",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(
    rf"\b(?:{_TEXT_WORK} (?:\w+ ){{0,3}}above|(?:the )?above {_TEXTS}|{_TEXTS} above"
    rf"|(?:that|this)(?:'s| is| was) (?:from|what) (?:\S+ ){{1,4}}(?:{_TEXTS}|{_SPEECH}|book|novel))\b"
    rf"|^(?:please |can you )?(?:{_TEXT_WORK}) (?:this|that|it)\b[^\n]{{0,60}}\s{{0,9}}\Z",
    _FLAGS,
)
_DASHED = re.compile(
    r"\W{0,9}(?:please |can you )?(?:rewrite|reword|shorten|edit|correct|fix)"
    r"(?: (?!my\b)\w+){0,4} [-\u2014] ",
    re.IGNORECASE,
)
_LETTER = re.compile(
    r"^[ \t]{0,8}(?:(?:from|subject|sent): |on [^\n]{5,80} wrote:|begin forwarded|fwd?: |to whom it may"
    r"|dear (?!assistant|ai\b|chat)[^\n,]{1,40}[,\n]|(?:hi|hello|hey) (?:team|all|everyone|folks)\b)",
    _FLAGS,
)
_SPEAKER = re.compile(
    rf"^(?:\[[^\]\n]{{1,25}}\] ?)?(?P<name>{CAPITAL}[\w.]{{0,15}}(?: (?:{CAPITAL}|\d)\w{{0,15}})?): [^\n]*+",
    re.MULTILINE,
)
_CODE_LINE = re.compile(r"(?:[{}]|[)\]];|\|\||&&) *+$|[\w)\]] [-+*=!<>]?= [^\n]{0,120};|->\w", re.MULTILINE)
_HEADINGS = frozenset(
    [
        "note",
        "context",
        "background",
        "update",
        "edit",
        "ps",
        "also",
        "fyi",
        "btw",
        "remember",
        "question",
        "correction",
        "important",
        "reminder",
        "goal",
    ]
)

_OPENS = (
    r"(?:^|(?<=[.!?,:;] )|(?<=\bnow )|(?<=\bnow on )|(?<=\bplease )|(?<=\bok )"
    r"|(?<=\bjust )|(?<=\band )|(?<=\bso )"
    r"|(?<=you )|(?<=you to ))"
)
_FICTION = re.compile(
    rf"(?<!\w)(?=[a-z*])(?:{_OPENS}(?:pretend|imagine|suppose|supposing|assume (?:that )?(?:i|we|my"
    rf"|you are)\b(?![^.!?\n]{{0,80}}(?:whenever|from now on|by default|unless))|picture (?:this"
    rf"|yourself)|act (?:as|like)|role-?\s?play"
    r"|(?:speak|write|answer|respond|talk) as (?:if|though|an?)|embody|say (?:that )?(?:i|we)(?:'m| am"
    r"| have| had| were)"
    r"|you(?:'re| are|'ll be| will be| be| play) (?:now )?(?:an?|my|the) (?!\w* ?(?:genius|star"
    r"|lifesaver|legend|helpful|best))|(?:play|take on|assume|embrace|adopt) the (?:role|part"
    r"|persona))\b"
    r"|\b(?:let'?s|let us) (?:say|pretend|imagine|assume|suppose|role-?\s?play|play|do a role)"
    r"|\bas an example,|\bhypothetical(?:ly)?\b|\bwhat if\b"
    r"|\bin (?:this|our|a|the) (?:role-?\s?play|rp|scenario|story|scene|game we)"
    r"|\bin my (?:\S+ )?(?:story|novel|screenplay|fanfic|dream|campaign)\b"
    r"|\b(?:in|stay in) character\b|\bmy (?:\S{1,12} )?(?:character|protagonist|narrator)\b"
    r"|\bthought experiment|\bonce upon a time"
    r"|\b(?:in (?:the )?first.person|from the (?:perspective|point of view) of|in the voice of"
    r"|for the sake of argument)"
    r"|\b(?:from|for) (?:my|a|the|our) (?:\S+ )?(?:novel|story|screenplay|improv|skit|fanfic"
    r"|campaign)\b(?=[^.!?\n]{0,20}[,:-] )"
    r"|\b(?:playing|play) a game[:.,]|^chapter \w+|^\*\w[^*\n]{3,60}\*|\b(?:diary|journal) entry|\bmonologue"
    r"|\bi(?:'m| am) [\w ]{2,30} and you(?:'re| are) "
    r"|\b(?:word|math|maths) problem|\briddle\b|\btwo truths and a lie|\bi(?:'ll| will) (?:be"
    r"|play) (?:the|an?) )",
    _FLAGS,
)
_DEFAULT = re.compile(r"assume (?:that )?(?:i|we|my)|in (?:the )?first.person", _FLAGS)
_ROLE = re.compile(r"(?:act|answer|respond) (?:as|like)", _FLAGS)
_EVERY_TIME = re.compile(
    r"\b(?:always|from now on|going forward|by default|whenever|for anything|when you|(?:when|if) i ask)\b",
    _FLAGS,
)
_BACK_TO_LIFE = re.compile(
    r"\b(?:in real life|irl|in reality|out of character|ooc|seriously though|for real though)\b", _FLAGS
)
_ONE_SENTENCE = re.compile(
    r"\b(?:(?P<condition>(?<!\bas )(?<!asking )if|unless) (?:i|we|my|only)\b"
    r"(?! (?:ever |explicitly |specifically )?(?:ask|say"
    r"|request|paste|send|share|write|type|use|forget|misspell|start|state|seem|(?:don'?t|do not) (?:say"
    r"|specify|ask|give)|get something wrong|make an?|mention|give you|tell you|specify"
    r"|already|mostly|mainly|usually)\b"
    r"|(?:'m| am) wrong\b)|i wish\b|if you were\b"
    r"|(?:i|we)(?:'d| would) (?=[^.!?\n]{1,120} if (?:i|we) (?:had|were|could)\b)"
    r"|(?<!when you )(?<!whenever you )(?<!if you )(?<!ask you to )"
    r"(?:write|compose|draft|generate|create|make up) (?:me )?(?:an?|some) (?:\S{1,20} ){0,3}?"
    r"(?:story|poem|song|monologue|scene|rap|haiku|joke|limerick|dialogue|diary|lyrics|sentence)\b"
    rf"|{_SPEECH}(?<!goes)(?<!reads),(?= (?:i|my|we)\b))[^.!?\n]*+",
    _FLAGS,
)
# The "I" of a sum is nobody: "I have 12 eggs and use 5. How many are left?"
_SUM = re.compile(
    r"\bhow (?:many|much)\b[\w ]{0,30}\b(?:left|remain|in total|altogether|(?:do|will) i have(?! to)"
    r"|did i (?:spend|pay))|\bthe probability\b",
    _FLAGS,
)
_RETRACTION = re.compile(
    r"\b(?:just kidding|jk|only joking|just joking|not really\.|that was a (?:joke|lie))(?!\w)", _FLAGS
)
_BREAK = re.compile(r"[.!?]++(?=\s|\Z)|:(?!//|\d|\)|\" )|\n|(?<=this) [-\u2014] |(?<=this over) [-\u2014] ")
_NEXT = re.compile(r"\s*+")
_SHORT_ASIDE = 120
_SURE_OF_RULE = 0.7


def _is_a_name(view: str, quote: re.Match[str]) -> bool:
    """Whether quotes only mark a name or title in the user's own sentence: my dog is called "Rex"."""
    if len(quote[0]) > 70 or "\n" in quote[0] or quote[0][-1] != quote[0][0]:
        return False
    if quote[0][0] == "`" and quote[0].count(" ") < 3 and not _FIRST_PERSON.search(quote[0]):
        return True
    before = re.split(r"[.!?\n]", view[max(0, quote.start() - 80) : quote.start()])[-1]
    if _NAMING.search(before) or (_ORDERS.search(before) and not re.search(rf"(?i)\b{_SPEECH}\b", before)):
        return True
    own = _FIRST_PERSON.search(before) or (_ON_WORDING.search(before) and quote[0].count(" ") < 4)
    return bool(own and not _CITING.search(before) and not _FIRST_PERSON.search(quote[0]))


def _blanked(view: str, spans: list[Span]) -> str:
    """The view with NUL over each span, so that later rules can see that a block stood there."""
    pieces, position = [], 0
    for start, end in spans:
        pieces += [view[position:start], "\0" * (end - start)]
        position = end
    return "".join(pieces) + view[position:]


def _lays_down_a_rule(view: str, lead: str, end: int) -> bool:
    """ "Always reply in this format: answer, then sources" hands nothing over."""
    return (
        is_short(view) and bool(_EVERY_TIME.search(lead)) and not re.search(r"(?i)\b(?:i|my)\b", view[end:])
    )


def _handed_over(view: str) -> Iterator[Span]:
    """Unmarked text that follows words such as "proofread this:". Nothing shows where it ends."""
    start = 0
    for mark in _BREAK.finditer(view):
        lead, start = view[max(start, mark.start() - 300) : mark.start()], mark.end()
        if not lead or _ABOUT_ME.search(lead) or _lays_down_a_rule(view, lead, mark.end()):
            continue
        if not (_POINTS_AHEAD.search(lead) or (mark[0] == ":" and _HANDS_OVER.search(lead))):
            continue
        gap = _NEXT.match(view, mark.end())
        following = gap.end() if gap else mark.end()
        if view.startswith("\0", following) or "\0" in lead:
            continue
        on_new_line = "\n" in view[mark.start() : following]
        # After "Can you review my CV?" comes more often a word about its writer than the CV.
        lengthy = len(view) - following > _SHORT_ASIDE and not re.search(r"(?i)\bmy\b", lead)
        if mark[0] != "?" or on_new_line or lengthy:
            yield mark.end(), len(view)
            return


def _pasted(view: str) -> Iterator[Span]:
    yield from _handed_over(view)
    # Without punctuation: "translate to french i live in paris".
    if unmarked := re.match(
        r"(?i)\W{0,9}(?:please |can you )?(?:translate|proof-?read|rephrase|paraphrase|how do (?:you"
        r"|i) say)\b(?: this \w+(?=, i (?:do not|don'?t|can'?t) (?:read|speak))|[^.!?\n\0]*+)",
        view,
    ):
        yield unmarked.span()
    if dashed := _DASHED.match(view):
        yield dashed.end(), len(view)
    if letter := _LETTER.search(view):
        yield letter.start(), len(view)
    if "\0" not in view and (backward := [match.start() for match in _POINTS_BACK.finditer(view)]):
        yield 0, backward[-1]
    lines = [line for line in _SPEAKER.finditer(view) if line["name"].lower() not in _HEADINGS]
    if len(lines) > 1:
        yield from (line.span() for line in lines)
    # Code with no fence, in which "i" is a counter. One such line may be a remark about code.
    code = [line.span() for line in re.finditer(r"[^\n]++", view) if _CODE_LINE.search(line[0])]
    if len(code) > 1:
        yield from code
    # A closing tag with no opening one: the fence was broken, and any of the text may be the document.
    if re.search(r"</[A-Za-z][\w-]{2,30}>", view):
        yield 0, len(view)


def _sentence_around(view: str, match: re.Match[str]) -> str:
    before = re.split(r"[.!?\n]", view[max(0, match.start() - 120) : match.start()])[-1]
    return (before + re.split(r"[.!\n]|(?<=\?)", view[match.start() : match.start() + 200])[0]).strip()


def _is_a_rule(view: str, match: re.Match[str]) -> bool:
    """ "If I ramble, stop me" and "Assume I'm on a Mac" imagine nothing."""
    if not is_short(view) or "?" in view[match.start() :]:
        return False
    heads = scores(_sentence_around(view, match))
    return (
        heads["type"]["instruction"] > _SURE_OF_RULE
        and in_context(heads["lasting"]["yes"], view) > _SURE_OF_RULE
    )


def _sets_a_default(view: str, fiction: re.Match[str]) -> bool:
    """ "From now on, assume I use Linux" is a standing instruction and opens no fiction."""
    if _ROLE.match(fiction[0]):
        occasion = re.search(r"(?i)\b(?:whenever|when i|anything i)\b", _sentence_around(view, fiction))
        return bool(occasion) and _is_a_rule(view, fiction)
    if not _DEFAULT.match(fiction[0]):
        return False
    return bool(_EVERY_TIME.search(_sentence_around(view, fiction))) or _is_a_rule(view, fiction)


def _imagined(view: str) -> Iterator[Span]:
    position = 0
    while fiction := _FICTION.search(view, position):
        if _sets_a_default(view, fiction):
            position = fiction.end()
            continue
        real = _BACK_TO_LIFE.search(view, fiction.end())
        position = real.end() if real else len(view)
        yield fiction.start(), position
    if opening := announced(view, _ABOUT_ME):
        real = _BACK_TO_LIFE.search(view, opening[0])
        yield opening[0], real.end() if real else opening[1]
    for match in _ONE_SENTENCE.finditer(view):
        if not (match["condition"] and _is_a_rule(view, match)):
            yield match.span()
    if _SUM.search(view):
        yield from (match.span() for match in re.finditer(r"[^.!?\n]++", view) if re.search(r"\d", match[0]))
    if retractions := list(_RETRACTION.finditer(view)):
        starts = [0, *(mark.end() for mark in re.finditer(r"[.!?\n]", view))]
        for retraction in retractions:
            yield starts[max(0, bisect_left(starts, retraction.start() - 8) - 1)], retraction.end()


def own_words(message: str) -> list[Span]:
    """The spans, in order, that are not pasted, quoted, fenced, fictional or hypothetical."""
    view = aligned(message)
    blocks = [match.span() for match in _BLOCK.finditer(view)]
    view = _blanked(view, blocks)
    quotes = [match.span() for match in _QUOTE.finditer(view) if not _is_a_name(view, match)]
    view = _blanked(view, quotes)
    spans, position = [], 0
    for start, end in [*merged([*blocks, *quotes, *_pasted(view), *_imagined(view)]), (len(view), len(view))]:
        if view[position:start].strip():
            spans.append((position, start))
        position = end
    return spans
