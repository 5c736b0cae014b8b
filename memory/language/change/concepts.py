"""Reduce a statement to its concepts, so that two wordings of one fact come out alike."""

import re

from memory.language.folding import either

# Each line is one concept, named by its first word. `_` joins the words of a phrase.
_SYNONYMS = """
like love enjoy adore fan_of fan fond_of keen_on am_into am_really_into passionate_about passion lover \
    avid supporter enthusiast hate dislike detest loathe stand despise hobby
prefer like_best like_most preference rather favor favour favorite go-to of_choice
live reside based resident home_is located
child kid children
mother mom mum mommy mummy
father dad daddy
grandmother grandma granny nan
grandfather grandpa grandad
manager boss supervisor report_to
colleague coworker co-worker
doctor physician gp
lawyer attorney solicitor
developer programmer engineer dev coder software_engineer software_developer
teach teacher
apartment flat
bike bicycle cycle cycling biking
car vehicle
film movie cinema
football soccer
holiday vacation
university uni college
phone mobile smartphone cellphone cell_phone mobile_phone
email e-mail mail email_address
allergy allergic allergies
intolerant intolerance
diabetes diabetic
asthma asthmatic
celiac coeliac
afraid scared fear frightened terrified phobia
answer reply response respond explanation
short brief concise succinct terse to_the_point brevity
long detailed thorough in-depth lengthy elaborate verbose in_depth in_detail detail
casual informal relaxed
bullet bullet_point bullet_points bulleted_list bulleted_lists bullet_list bullet_lists
remote remotely from_home wfh
learn study picking_up teaching_myself
read reader
write writer
work employee employer employed
speak speaker fluent fluently fluent_in
native mother_tongue first_language native_language native_speaker
every each per
daily every_day each_day everyday every_single_day
weekend weekends
run jog runner
hike hiker trek
swim swimmer
smoke smoker cigarette
alcohol booze alcoholic
guitar guitarist
piano pianist
drum drummer
bass bassist
violin violinist
analyst analysis
accountant accounting
meditate meditation
dyslexia dyslexic
spicy hot_and_spicy
cilantro coriander
aubergine eggplant
color colour
colorblind colourblind color_blind colour_blind color-blind colour-blind
lefthanded left-handed left_handed lefty left_hand
righthanded right-handed right_handed right_hand
scifi sci-fi science_fiction
postgres postgresql
javascript js
kubernetes k8s
vscode vs_code visual_studio_code
macos mac_os osx
nyc new_york_city new_york
uk united_kingdom britain
usa united_states
timezone time_zone
raised grew_up brought_up hometown
train prepare preparing
buy bought purchase
big large
small little tiny
wake get_up wake_up
begin start
book novel
fly flight plane
vegetarian veggie
spouse married_to
born birth
avoid stay_away_from steer_clear_of stay_off
exercise work_out workout
over than
primary main
photo photograph photography photographer picture
vegan plant-based
hypertension high_blood_pressure
medicine medical
pet pets
"""
# They say nothing that the other words don't.
_EMPTY = """
a an the i me my mine myself we us our ours you your it its this that these those there he she his her him
they their them am is are was were be been being do does did have has had having got get of in on at to for
as by with and or so very really quite pretty absolutely totally truly definitely just currently now
nowadays still also too always usually generally normally typically mostly mainly regularly please can would
should called named name call go goes use using used keep make give provide what who which when where
whenever not no never nor any anymore longer ever all actually personally lot much huge strictly completely
kind type person one's own old aged profession trade occupation living job suffer follow recently again
these some something thing things way well sure fully entirely extremely primarily largely professionally
presently definitely genuinely simply often frequently upcoming up out more most tend try there's stuff
"""
_NUMBERS = {
    word: str(value)
    for value, words in enumerate(
        """zero one,once two,twice,couple three four five six seven eight nine ten eleven twelve thirteen
        fourteen fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
    )
    for word in words.split(",")
}
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_NUMBERS |= {word: str(20 + 10 * place) for place, word in enumerate(_TENS)}
_NUMBERS |= {
    f"{tens}-{unit}": str(20 + 10 * place + int(value))
    for place, tens in enumerate(_TENS)
    for unit, value in list(_NUMBERS.items())
    if len(value) == 1
}
_NUMBERS |= {"first": "1", "second": "2", "third": "3", "fourth": "4", "fifth": "5"}

# Each line holds choices of which one normally rules out the others. `/` joins words for the same choice.
_CHOICES = """
short long
formal/professional casual/friendly
bullet prose/paragraph
metric/celsius/kilometer/kilometre/km/kilogram/gram imperial/fahrenheit/mile/pound/cup
tabs spaces
dark light
window aisle
morning/early evening/night/late afternoon
single married/wife/husband/spouse/wedding engaged/fiance/fiancee divorced/separated widowed \
    dating/girlfriend/boyfriend/relationship
vegan vegetarian pescatarian/fish keto paleo meat/steak/chicken/omnivore
remote office/onsite/on-site hybrid
full-time part-time freelance/freelancer/self-employed retired unemployed
student graduated
rent buy/mortgage/homeowner
apartment/studio/condo house/cottage/farm dorm
alone roommate/flatmate/housemate parents partner/girlfriend/boyfriend
iphone/ios android/pixel/samsung/galaxy
macos/mac/macbook windows linux/ubuntu/fedora/arch/debian
vscode vim neovim emacs intellij pycharm sublime zed cursor
chrome firefox safari
aws azure gcp
bike drive/car bus subway/metro/tram walk
beginner/novice/new intermediate advanced/expert
junior senior lead
lefthanded righthanded
black milk/latte/cream
british american
monday tuesday wednesday thursday friday saturday sunday
january february march april june july august september october november december
daily weekly/week monthly/month
"""
# Signs stay: they tell -5 from 5, B from B-, and C from C++.
_TOKEN = re.compile(
    r"(?:(?<!\S)-(?=\d))?[^\W_]+(?:[-.@:/'_,][^\W_]+)*(?:[+#%]+|(?<=\b\w)-(?!\S))?"
    r"|[^\w\s.,;:!?'\"()\[\]/&—-]"
)
_COUNTED = re.compile(rf"\b(\d+|{'|'.join(_NUMBERS)})-(?=(?:day|week|month|year|hour|minute|bed|person))")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|ed)$|(?<=[a-z]{2}[^sui])s$")
_MERIDIEM = re.compile(r"(?<=\d)(?::00)? ?([ap])\.?m\b\.?")


def _stem(word: str) -> str:
    if not word.isalpha():
        return word
    stem = _ENDING.sub("", re.sub(r"(?<=..)ie[sd]$", "y", word))
    stem = re.sub(r"(?<=...)e$", "", stem)
    return re.sub(r"(?<=..)([a-z])\1$", r"\1", stem)


_LINES = [line.split() for line in _SYNONYMS.strip().splitlines()]
_PHRASES = {word.replace("_", " "): line[0] for line in _LINES for word in line if "_" in word}
_PHRASE = re.compile(rf"\b(?:{'|'.join(sorted(_PHRASES, key=len, reverse=True))})\b")
_CONCEPTS = {_stem(word): _stem(line[0]) for line in _LINES for word in line}
_EMPTY_WORDS = frozenset(_EMPTY.split())
_PADDING = re.compile(
    r"\b"
    + either(r"""
    years?[\x20-]old years_of_age for_a_living (?:work|working|employed)_as these_days from_now_on
    going_forward at_the_moment right_now (?:big|great)(?=_fan) suffer_from want_you_to of_all_time
    (?<=\w)-free non(?=-) (?<=birth_)year
    """)
    + r"\b"
)


# Set phrases whose words say nothing of what they mean.
_IDIOMS = [
    (re.compile(rf"\b(?:{pattern})(?=[.!]?$)"), meaning)
    for pattern, meaning in (
        (r"(?:do not|never) eat (?:any )?meat(?: or fish)?", "am vegetarian"),
        (r"(?:do not|never) (?:eat|consume) (?:any )?animal products", "am vegan"),
        (r"am (?:a )?teetotal(?:l?er)?|(?:do not|never) drink", "do not drink alcohol"),
        (r"live (?:by myself|on my own)", "live alone"),
        (r"can not (?:digest|tolerate) (lactose|gluten)", r"am \1 intolerant"),
        (r"coffee with(?:out| no) (?:milk|cream)(?: or sugar)?", "coffee black"),
        (r"\b, not (\w+)", r" over \1"),
        (r"work for myself", "am self-employed"),
        (r"am an only child", "have no siblings"),
        (r"am an early (?:riser|bird)", "wake up early"),
        (r"am a night owl", "stay up late"),
        (r"am a homeowner|own (?:my|our) (?:own )?(?:house|home)", "am a homeowner"),
    )
]


def plainly(folded: str) -> str:
    for pattern, meaning in _IDIOMS:
        folded = pattern.sub(meaning, folded)
    return folded


def concept(word: str) -> str:
    word = word.removesuffix("'s")
    word = _NUMBERS.get(word) or re.sub(r"(?<=\d)(?:st|nd|rd|th|-year-old)$|(?<=\d),(?=\d{3})", "", word)
    stem = _stem(word)
    return _CONCEPTS.get(stem, stem)


def concepts(folded: str) -> dict[str, str]:
    """Each concept in order, with the word that stood for it."""
    text = _PADDING.sub(" ", _COUNTED.sub(r"\1 ", _MERIDIEM.sub(r" \1.m", folded)))
    words = _TOKEN.findall(_PHRASE.sub(lambda phrase: _PHRASES[phrase[0]], text))
    return {concept(word): word for word in words if word.removesuffix("'s") not in _EMPTY_WORDS}


def concept_set(words: str) -> frozenset[str]:
    return frozenset(map(concept, words.split()))


# A rewording adds and drops these freely: verbs that their object implies, and names for a kind of thing.
LIGHT = concept_set("""
    like prefer eat drink take play work practice practise wear hold ride drive write read watch listen speak
    put include format show pick choose run code program develop build stick follow stay come from consume
    avoid without over better best primary every time day regular owner user player worker student people
    food dish meal cuisine diet music genre band language system unit measurement mode theme app editor
    operating tool sport activity instrument city town home place year money degree pet dog cat car phone
    laptop computer answer explain style tone list text message commute travel fly trip reaction condition
    diagnosed parent mother father free spare big fan favorite team company career
    field professional live country originally routine part habit fiction book film version size sit see
""")
_GROUPS = [
    [concept_set(choice.replace("/", " ")) for choice in line.split()]
    for line in _CHOICES.strip().splitlines()
]
CHOICE_WORDS = frozenset(word for group in _GROUPS for choice in group for word in choice)


def choice_group(word: str) -> int | None:
    return next((number for number, group in enumerate(_GROUPS) if any(word in each for each in group)), None)


def rival_choices(first: frozenset[str], second: frozenset[str]) -> frozenset[str]:
    """The concepts by which two statements pick differently from one set of choices."""
    rivals: set[str] = set()
    if first & CHOICE_WORDS and second & CHOICE_WORDS:
        for group in _GROUPS:
            one, other = ({choice for choice in group if choice & words} for words in (first, second))
            if one and other and one != other:
                rivals.update(*(choice & (first | second) for choice in one ^ other))
    return frozenset(rivals)
