"""How likely folded, first-person text is to be worth knowing in a later conversation."""

import re

from memory.language.categories import FAMILY, OCCUPATIONS, PETS
from memory.language.directives import is_command
from memory.language.folding import either

NONE, DOUBTFUL, PLAUSIBLE, LIKELY, SURE = 0.0, 0.4, 0.6, 0.75, 0.9


def _opening(words: str) -> re.Pattern[str]:
    return re.compile(rf"{either(words)}(?![\w'-])")


def _anywhere(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b{either(words)}(?![\w'-])")


_QUESTION = _opening(r"""
    (?:what|who|where|why|how|which)(?:'?s)? when_(?:is|are|do|does|did|will|was|can|should)
    any_(?:ideas|tips|suggestions|advice)
    (?:can|could|would|will|should|shall|do|does|did|is|are|am|may|have)_(?:i|you|we|it|there|this|that
    |my)
""")
_PLEASANTRY = either(r"""
    hi hello hey thanks? thank_you thx ty cheers ok okay k yes yeah yep no nope sure cool great nice
    awesome perfect lol haha\w* hm+ wow oh ah bye goodbye
    good_(?:morning|afternoon|evening|night|job|point) sorry please got_it sounds_good makes_sense
    never_mind see_you so_much a_lot there again later very_much test testing for_(?:the|your)_help
    my_(?:bad|mistake|pleasure|god|apologies)
""")
_SMALL_TALK = re.compile(
    rf"(?:{_PLEASANTRY}\b\W*+)++$|(?:that|this|it|you|there|here|thanks|thank you|nice|lovely|what a)\b"
)
_UNREAL = _anywhere(r"""
    ^if ^what_if ^suppose ^supposing ^imagine ^pretend ^let'?s ^say ^assume ^assuming hypothetical\w*
    i_wish if_i_(?:were|was|had|won|could|ever) ^maybe ^perhaps
    i_(?:might|may|could)(?!_(?:not|never)_(?:live|eat)|_live_on) (?:would|could|should)_have just_kidding
    my_character in_(?:my|the|this)_(?:story|novel|game|dream|campaign)
    i_would(?!_(?:like|prefer|rather|never|love_to|much|always|(?:take|pick|choose)_(?:\w+_){1,3}over))
    dreamt dreamed_(?:that|i) some_?day
""")
_MOMENT = _anywhere(r"""
    today tonight tomorrow yesterday this_(?:morning|afternoon|evening) last_night right_now rn atm
    just_now at_this_moment earlier(?!_this) at_\d+%(?:_battery)?$
    in_(?:a|an|\d+|a_few|five|ten)_(?:min\w*|hours?|sec\w*|bit) (?:minutes?|hours?)_ago brb
    for_a_(?:sec|second|minute|moment)
""")
_HABIT = _anywhere(r"""
    always never usually normally typically generally often every each daily weekly monthly mostly
    regularly rarely twice
    (?:on_)?(?:week(?:end|day)s|(?:mon|tues|wednes|thurs|fri|satur|sun)days|mornings|evenings|nights)
    since_(?:\d{4}|i_was|childhood) these_days since_i for_(?:\w+_){0,2}(?:years?|months|decades?)
    (?:a|per)_(?:day|week|month|year)
""")
# What the user is doing in this chat, and words that mean nothing outside it.
_THIS_CHAT = _anywhere(r"""
    (?:this|these|those)(?!_(?:week\w*|month|year|spring|summer|autumn|fall|winter|semester|term|quarter
    |days|season|past|coming|\w+day|january|february|march|april|may|june|july|august|september|october
    |november|december)) the_following in_(?:the|my)_fridge the_wrong
    like_the_(?:tone|draft|idea|answer|result|ending) (?:for|while)_loop
    the_(?:first|second|third|last|other|previous)_(?:one|option|version|answer|idea|suggestion|example)
    below(?!_\d) above(?!_\d) attached your you(?<!thank_you) errors? exceptions? traceback segfault
    (?:a|the)_bug(?!_track)
    (?:not|stopped)_(?:work|load|compil|respond|start|runn|show|open)\w*(?<!not_work)(?!_(?:on|at|for|in
    |nights|weekends)\b) does_not_work keeps?_(?:crash|fail|freez|gett|throw)\w* crash(?:es|ed|ing)
    fail(?:s|ing) (?:a|one|another|quick|some|few|two)_(?:\w+_)?(?:questions?|favou?r)
""")
_DANGLING = re.compile(
    r"(?:\w+ ){1,3}(?:it|that|that (?:idea|one|answer|plan|suggestion)|them|so|him|her|here|there|both"
    r"|too|some|any|to|how|why|what)(?: (?:too|a lot|now|yet|already|though|again|all|out|up|before"
    r"|later))?$"
)
_SUBJECT = re.compile(r"\b(?:(?P<self>i|we)|my|our) ")
_ADVERBS = re.compile(
    r"\b(?:really|also|just|actually|still|currently|now|so|very|quite|pretty|kind of|kinda|sort of"
    r"|a bit|a little|totally|absolutely"
    r"|definitely|honestly|literally|super|finally|recently|already|both|all|even|only|simply"
    r"|\w{4,}(?<!fami)(?<!supp)ly|always|often|never|sometimes) "
)
_MOODS = either(r"""
    tired exhausted sleepy hungry starving thirsty bored busy sick(?!_leave) ill unwell cold hot freezing
    sad happy glad angry mad annoyed upset frustrated stressed anxious nervous worried scared(?!_of)
    afraid(?!_of) excited thrilled curious confused lost stuck sure unsure certain sorry fine
    good(?!_(?:at|with)) great ok okay well alright ready done finished back here there home late early
    awake up off out drunk hungover overwhelmed impressed surprised disappointed grateful thankful kidding
    joking serious right wrong aware able unable about_to dying(?!_of) dead torn tempted hopeful eager
    open_to free swamped grumpy cranky jet.?lagged sore full down better all_set away under_the_weather
    on_my_\w+_(?:coffee|cup|beer|drink|break) in_the_(?:car|shower|queue|kitchen|office|waiting_room)
    working_(?:late|from_(?:a|the)_\w+) in_a_(?:hurry|rush|meeting|\w+_mood)
    in_(?:bed|line|traffic|the_mood|need)
    on_(?:my_way|the_(?:bus|train|way|phone|fence)|a_(?:call|break)|hold) at_(?:work|home|a_loss|the_\w+)
    (?:an?_)?(?:idiot|mess|genius|wreck) interested_in_(?:hearing|knowing|learning_(?:more|about))
""")
_MOOD = _opening(rf"(?:am|are|was|were|have_been|got|get|is)_(?:not_)?(?:too_)?{_MOODS}")
_AILMENT = _anywhere(
    r"(?:a|the)_(?:\w+_)?(?:headache|cold|flu|hangover|cough|fever|sore_throat|stomach_?ache|migraine"
    r"|nap|(?:bad|long|rough|good|great|busy)_(?:day|week|night))"
)
_LIFE_EVENT = _opening(r"""
    (?:have_|had_|was_|were_|got_|have_been_|am_getting_|are_getting_)?(?:born|raised|diagnosed|married
    |engaged|divorced|promoted|hired|laid_off|fired|accepted|arrested|convicted)
    (?:have_)?(?:moved_(?:to|in|into|from|back|house)|relocated|emigrated|immigrated|graduated|retired
    |adopted|grew_up|studied|majored|founded|became|joined|quit|gave_up|switched|converted|turned_\d+
    |used_to)
    (?:have_)?(?:started|got|landed|accepted)_(?:a|my)_(?:new_)?(?:job|role|position|business|phd|degree
    |puppy|dog|cat) (?:have_)?bought_(?:a|my|our)_(?:\w+_)?(?:house|flat|apartment|home|car) had_a_baby
""")
_LASTING = _opening(r"""
    (?:do_not_|no_longer_|can_not_|can_|have_|have_been_|did_not_)?(?:live[d]?|living|work(?:ed)?|own|rent
    |speak|eat|drink|smoke|drive|teach|study|play|use|commute|cycle|volunteer|collect|practi[sc]e|manage
    |earn|vote|identify|belong|suffer|wear|go_by|come_from)
    (?:do_not_|would_)?(?:prefer|rather|like(?!_to_(?:know|ask|see))(?<!would_like)|love(?<!would_love)
    |hate|dislike|enjoy|adore|avoid|detest|loathe) can_not_(?:stand|get_enough)
    would_(?:never|take|pick|choose) do_not_care_for think_in
    find_(?!it\b|that\b|out\b)(?:\w+_){1,4}(?:\w+ing|\w+ful|hard\w*|eas\w+|difficult|useless)
    (?:need|want|take)_my_(?:coffee|tea|steak|eggs)
    get_(?:\w+_)?(?:\w*sick|(?:bored|tired|distracted|anxious|overwhelmed)_(?:by|easily|in|when))
    can_(?:read|write|code|swim|cook|ride|sign|only) could_live_on get_around look_after
    do_not_want_(?:\w+,?_){1,6}ever
""")
_PROJECT = either(r"""
    building developing
    writing_(?:a|my)_(?:\w+_){0,2}(?:book|novel|thesis|dissertation|memoir|screenplay|blog|newsletter
    |library|compiler|game|app) working_on training_for studying learning planning preparing_for saving
    renovating launching starting organi[sz]ing migrating restoring rewriting rebuilding putting_together
    setting_up prepping writing_an?_(?:\w+_)?paper researching applying designing creating
    making_an?_(?:\w+_)?(?:game|app|film|documentary) opening pursuing porting
""")
PROJECT = re.compile(
    rf"\b(?:am|are|have been) (?:\w+ )?{_PROJECT}\b|\b(?:my|our) (?:\w+ )?(?:project|goal|thesis|app"
    rf"|startup|novel|deadline)\b"
)
_ONGOING = _opening(rf"""
    (?:am|are|have_been)_(?:not_)?(?:{_PROJECT}|moving|relocating|working|living|using|taking|seeing
    |dating|expecting|raising|teaching|recovering|majoring|switching|renting|staying|travell?ing|flying
    |visiting|going_(?:through|on|back|vegan|vegetarian)|doing_(?:a|an|my|keto)|running_(?:a|an|the|my)
    |turning|caring|paying|suing|being_(?:sued|treated|evicted)|reading|attending|following|cutting
    |fasting|leading|managing|hosting|buying|selling|retiring|struggling_with|getting_(?:into|a|an))
    (?:am|are|have_been)_trying_(?:to_(?:get_(?:my|our|into|fit|better|back)|build|grow|start|launch|drink
    |sleep|lose|gain|quit|learn|eat|cut|save|conceive|reduce|stop|become|avoid|improve|run|read_more
    |be_more)|for_a)
    (?:want|hope|plan|aim|would_like|would_love|intend|decided)_to_(?:become|move|retire|lose|quit|run_a
    |learn(?!_(?:more|about|how))|switch|open_a|study|buy_a_(?:house|home|flat))
    (?:want|need|would_like)_(?:\w+_){{0,3}}(?:answers|replies|responses|explanations|wheelchair|glasses
    |captions|subtitles|step-free) (?:am|are)_going_to_(?:\w+_){{1,3}}(?:in|for|next|on)
    will_be_(?:in|at|away|on|moving|starting|travell?ing|working|living)
""")
_CHAT_VERB = _opening(r"""
    (?:do_not_|did_not_|can_not_|could_not_|can_|have_|have_not_|was_|had_)?(?:need|want|think|thought
    |wonder|guess|see|mean|meant|understand|understood|agree|disagree|hope|appreciate|suppose|know|knew
    |feel|felt|believe(?!_in)|doubt|bet|swear|promise|assume|expect|wish|ask|say|said|told|tell|mention
    |request|greet|thank|seem|apologi[sz]e|forg[eo]t|forgotten|remember|recall|notice|reali[sz]e|hear
    |heard|tr(?:y|ied)|figure|find|get|care|mind|wait|decide|give_up|type|paste|click|check|look|woke
    |slept|ate|spill|miss|drop|require|inquire|enquire|keep_\w+ing|have_to|seen|saw)(?:e?d|ing)?
    (?:have_)?(?:ran|run|cleared|restarted|rebooted|(?:re|un)?installed|updated|added|removed|deleted
    |changed|opened|closed|fixed|tested|followed|copied|uploaded|sent|entered|called|wrote|read|did|made
    |set)_(?:the|it|that|a_(?:mistake|typo))(?<!run_the) would(?!_never) will should must shall
    can(?!_not) have_(?:got_)?to have_(?:no|an|some)_(?:idea|clue)s?
    had_(?:\w+_){0,3}(?:breakfast|lunch|dinner|coffee)
    (?:have|am_having)_(?:got_)?(?:an?_|some_)?(?:\w+_)?(?:problem|option|issue|trouble|doubt|request|list
    |array|string|function|file|table|dataset|dataframe|variable|class|script|csv|spreadsheet|column
    |number|feeling|task|text|sentence|riddle|point)s?
    have_(?:\d+|two|three|four|five|six|ten)_(?:apples|oranges|marbles|coins|balls|cards|eggs|minutes
    |boxes|numbers|cookies|bananas) (?:was|were)_(?:not_)?\w+ing
    (?:am|are|have_been)_(?:not_)?(?:look|wonder|try|gett|hav|ask|think|feel|eat|drink|cook|watch|sitt
    |stand|wait|head|go|leav|runn|brows|hop|talk|say|tell|guess|assum|listen|walk|driv|ly|com|do|check
    |test|kidd|be|consider|debat|search|seek|reach|attach|send|shar|past|call|refer|referr|miss|los|freak
    |shak|cry|play|chill|relax|procrastinat|pack|clean|grabb|finish|wrapp|sign|logg|debugg|struggl
    |experienc|encounter|receiv|fac|notic|plann)ing
    (?:am|are)_(?:writing|drafting|making|baking|preparing)_(?:an?_|my_|some_)?(?:\w+_)?(?:e-?mail|letter
    |essay|message|post|function|script|to|dinner|lunch|breakfast|pasta|tea|coffee|sandwich|cake|list
    |toast|speech|note|reply)
""")
_TRANSIENT_THING = _opening(r"""
    (?:\w+_)?(?:question|point|guess|answer|request|problem|issue|code|function|script|query|program
    |tests?|build|output|input|file|loop|message|prompt|sentence|essay|task|idea|understanding|brain|head
    |battery|coffee|day|train|bus|internet|wifi|printer|screen|attempt|solution|concern|thought|feet
    |stomach|apologies|mistake|bad)
""")
_ASKS_ABOUT = _opening(r"""
    (?:need|want|would_like)(?!_(?:an?_low|to_avoid|to_take|my|insulin|surgery|an?_(?:\w+_)?(?:transplant
    |wheelchair))) wonder\w* ask\w* hear\w* saw
    (?:think|know|guess|believe|agree)(?!_(?:that_)?(?:i|my)\b)
    (?:am|was)_(?:look|wonder|ask|writ|watch|think)ing do_not_(?:know|understand|get)
""")
_TRIFLE = _opening(r"""
    \w+_(?:one|\d+)$(?<!am_\d\d)
    (?:have_)?(?:lost|misplaced|left|broke)_my_(?:keys|phone|wallet|charger|umbrella|place)
    (?:finished|made|skipped|grabbed|ordered)_(?:my_)?(?:breakfast|lunch|dinner|eating)
    (?:got|received|wrote)_an?_(?:\w+_)?(?:e-?mail|text|message|poem|draft|function|script|query)$
    (?:burned|burnt|spilled|dropped|stubbed)_(?:the|my)
    (?:read|heard|learned|saw)_(?:somewhere_)?(?:that|about)(?!_(?:i|my)\b)
    have_(?:an?_|some_)?(?:\w+_)?questions?
""")
_REPORTED = re.compile(r"\b(?:said|says|told me|thinks|claims|wrote|asked|asks|texted|joked|wants to know)\b")
_NEWS = _anywhere(
    r"turned moved started graduated married engaged retired born had_a got_a died passed launched joined"
)
_FINITE = re.compile(
    r" (?:is|are|was|were|has|have|had|does|do|can|will|got|went|use|run|live|work|go|love|like|hate"
    r"|\w{2,}s|\w+ed|and i \w+)\b|'s |: "
)
_CIRCLE = re.compile(
    rf"(?:\S+ ){{0,2}}(?:{FAMILY}|{PETS}|name|birthday|favorite|job|team|company|pronouns|hobby|hobbies"
    rf"|goal)\b"
)
_IDENTITY = _opening(
    rf"(?:am|are)_(?:not_)?(?:an?|the|from|based|\d+|veg\w+|married|single|retired|into"
    rf"|{OCCUPATIONS}) have_(?:got_)?(?:\S+_){{1,3}}(?:{FAMILY}|{PETS})"
)


def _own_worth(predicate: str, *, habitual: bool, sensitive: bool, topical: bool) -> float:
    """The worth of what follows "I" or "we"."""
    if _TRIFLE.match(predicate) or (_DANGLING.match(predicate) and not sensitive):
        return NONE
    if _AILMENT.search(predicate) or (
        _MOOD.match(predicate) and not re.search(r"^get .* (?:by|easily|when)\b", predicate)
    ):
        lasts = habitual or re.search(r"\b(?:until|till|on an? \w+ visa)\b", predicate)
        return PLAUSIBLE if lasts else NONE
    if _LASTING.match(predicate) or _IDENTITY.match(predicate):
        return SURE
    if _ONGOING.match(predicate) or (
        topical and re.match(r"(?:do not )?know (?!that|what|if|why|i\b|it\b|the\b)", predicate)
    ):
        return LIKELY
    if _CHAT_VERB.match(predicate):
        if sensitive and not _ASKS_ABOUT.match(predicate):
            return PLAUSIBLE
        return (
            PLAUSIBLE
            if habitual
            and re.match(
                r"(?:would|have (?:been|trouble|to)|am \w+ing|get|try|need|find|feel|see|forget|check|can) ",
                predicate,
            )
            else NONE
        )
    if len(predicate.split()) < 2 and not (habitual or topical or sensitive):
        return DOUBTFUL
    return LIKELY if habitual or sensitive or topical else PLAUSIBLE


def _possession_worth(rest: str, *, sensitive: bool, habitual: bool) -> float:
    """The worth of what follows "my" or "our"."""
    verb = _FINITE.search(rest)
    if sensitive:
        return LIKELY
    if (
        not verb
        or _REPORTED.search(rest)
        or (_TRANSIENT_THING.match(rest) and not _CIRCLE.match(rest) and not habitual)
    ):
        return NONE
    predicate = rest[verb.start() + 1 :]
    passing = _MOOD.match(predicate) or re.match(
        r"(?:is|are) (?:being|killing|acting|driving me|broken|slow|sleeping|crying|barking)|hurts"
        r"|keeps|will not",
        predicate,
    )
    if (passing or _AILMENT.search(predicate)) and not habitual:
        return NONE
    return SURE if _CIRCLE.match(rest) else LIKELY


def _main_subject(folded: str) -> re.Match[str] | None:
    """The subject of the main clause, past an opening such as "when i travel," or "last year"."""
    subjects = list(_SUBJECT.finditer(folded, 0, 120))
    if not subjects or subjects[0].start() == 0:
        return subjects[0] if subjects else None
    own = [subject for subject in subjects if subject["self"]]
    if re.match(r"(?:when|whenever|after|before|while|ever since|since) (?:i|we) ", folded) and len(own) > 1:
        return own[1]
    return own[0] if own else None


def worth(folded: str, *, sensitive: bool, topical: bool) -> float:
    """`NONE` for small talk, passing state, hypotheticals, questions and tasks; otherwise a confidence."""
    text = folded.strip(" .!,;:")
    if folded.endswith("?") or _QUESTION.match(text) or _UNREAL.search(text) or is_command(text):
        return NONE
    subject = _main_subject(text)
    rest = _ADVERBS.sub("", text[subject.end() :] if subject else text)
    if subject and subject["self"] and _LIFE_EVENT.match(rest) and not _DANGLING.match(rest):
        return SURE
    habitual = bool(_HABIT.search(text))
    if _MOMENT.search(text) and not habitual and not (sensitive and not _AILMENT.search(text)):
        lasting = _ONGOING.match(rest) or _LASTING.match(rest)
        if not (lasting and _MOMENT.findall(text) in (["right now"], ["atm"], ["rn"])):
            return NONE
    if (
        _THIS_CHAT.search(text)
        and not sensitive
        and not re.match(r"(?:(?:would )?prefer|(?:like|hate|love) (?:it )?when)", rest)
    ):
        return NONE
    if subject and not subject["self"] and " just " in text and not (sensitive or _NEWS.search(text)):
        return NONE
    if not subject:
        return NONE if _SMALL_TALK.match(text) else LIKELY if topical or sensitive else PLAUSIBLE
    if subject["self"]:
        return _own_worth(rest, habitual=habitual, sensitive=sensitive, topical=topical)
    return _possession_worth(rest, sensitive=sensitive, habitual=habitual)
