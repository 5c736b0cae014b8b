"""Sort folded, first-person text into the closed list of categories."""

import re

from memory.language.folding import either
from memory.language.sensitive import SENSITIVE

FAMILY = either("""
    wife husband spouse partner girlfriend boyfriend gf bf fiancee? sons? daughters? kids? child children
    baby toddler twins mother mum mom father dad parents? sisters? brothers? siblings?
    grand(?:ma|pa|mother|father|parents?|sons?|daughters?|kids|children) aunt uncle cousins? nieces?
    nephews? step-?\\w+er \\w+-in-law family ex ex-\\w+
""")
PETS = either(
    """
    dogs? cats? pupp(?:y|ies) kittens? pets? rabbits? parrots? hamsters? horses? beagle labrador
    retriever terrier greyhound collies? spaniels? poodles? husk(?:y|ies) dachshunds? corgis? pugs? whippets?
    bulldogs? guinea_pigs? tortoises? ferrets?
    """
)
OCCUPATIONS = either("""
    engineer developer dev programmer designer manager teacher nurse doctor lawyer accountant analyst
    scientist researcher consultant architect writer editor journalist chef cook baker driver pilot
    electrician plumber carpenter mechanic farmer founder ceo cto cfo director professor lecturer
    librarian pharmacist dentist vet veterinarian therapist paramedic midwife photographer translator
    freelancer contractor recruiter marketer barista firefighter officer technician administrator surgeon
    physician attorney paralegal illustrator artist musician realtor agent assistant advis[eo]r coach
    welder \\w{3,}ologist
""")
_LANGUAGES = either("""
    english spanish french german portuguese italian dutch czech polish russian ukrainian mandarin chinese
    cantonese japanese korean arabic hindi turkish swedish norwegian danish finnish greek hebrew
    vietnamese swahili
""")
# Each category has frames, which settle what a sentence is about, and topic words, which only hint.
_EVERYDAY = {
    "communication": (
        (
            r"answers? repl(?:y|ies) respon(?:d"
            r"|ses?) explanations? bullet_points? emojis? tone concise verbose jargon spelling"
        ),
        r"""
        brief short detailed formal informal casual explain summar\w+ format\w* markdown metric units
        celsius fahrenheit e-?mails? calls? slack texting feedback direct blunt apolog\w+ disclaimers?
        headings cite sources british
        """,
    ),
    "identity": (
        rf"""
        my_(?:\w+_)?(?:name|nickname|surname|birthday|pronouns|age|e-?mail|phone_number) call_me go_by
        i_am_\d+ i_was_born i_am_(?:originally_)?from speak native_(?:language|speaker) fluent bilingual
        grew_up citizen\w* \w+-handed pronouns
        i_am_(?:called|named|{_LANGUAGES}|american|british|canadian|irish|australian|indian|brazilian
        |mexican) i_turn(?:ed)?_\d+
        """,
        r"years_old tall introvert\w* extrovert\w* morning_person night_owl woman man nationality",
    ),
    "relationships": (
        (
            rf"^(?:my|our)_(?:\S+_){{0,2}}(?:{FAMILY}|{PETS}|friends?) (?:have|adopted"
            rf"|got)_(?:\S+_){{0,3}}(?:{FAMILY}|{PETS}) married engaged divorced widow\w* am_single"
        ),
        rf"{FAMILY} friends? dating wedding anniversary relationship",
    ),
    "work": (
        rf"""
        i_(?:\w+_)?work(?:ed|ing)?
        my_(?:job|boss|manager|team|company|employer|colleagues?|coworkers?|startup|business|role|career)
        (?:am|as)_(?:an?|the)_(?:\S+_){{0,3}}{OCCUPATIONS} retired unemployed self-employed freelance
        promoted i_(?:teach|manage|lead)
        """,
        r"""
        work job office shifts? clients? customers? meetings? career company business startup team commute
        remote\w* deadline interview intern\w* hired employ\w+ colleagues? project launch\w* bakery shop
        """,
    ),
    "education": (
        (
            r"stud(?:y|ying|ied|ent) graduat\w+ degree phd master'?s bachelor'?s mba major(?:ing"
            r"|ed)?_in thesis dissertation learning(?<!machine_learning)"
        ),
        (
            r"university college school courses? class"
            r"(?:es)? exams? semester undergrad\w* lessons learn certif\w+ bootcamp homework"
        ),
    ),
    "home": (
        (
            r"live living lived moved moving relocat\w+ based_in reside my_(?:address|house|flat|apartment"
            r"|home|landlord|time_?zone)"
        ),
        r"""
        house flat apartment home rent garden balcony neighbou?r\w* roommates? flatmates? kitchen
        renovat\w+ furniture suburbs?
        """,
    ),
    "food": (
        (
            r"vegetarian vegan pesc[ae]tarian eat eating drink diet keto paleo (?:gluten"
            r"|dairy).free cuisine foods?"
        ),
        r"""
        cook\w* bak(?:e|ing) recipes? meals? breakfast lunch dinner coffee espresso tea wine beer alcohol
        meat fish seafood pork beef chicken cheese dairy spicy pizza pasta sushi ramen curry chocolate
        cilantro coriander mushrooms? olives? onions? garlic fruit vegetables? restaurants? desserts?
        sugar bread sourdough milk eggs? nuts peanuts? snacks? dish(?:es)? caffeine tofu
        """,
    ),
    "travel": (
        r"travel\w* trips? vacation holidays? flights? fly flying (?:aisle|window)_seats? visit(?:ing|ed)?",
        r"""
        hotels? hostels? airlines? airports? trains? abroad backpack\w* cruise drive car bus metro
        subway passport luggage
        """,
    ),
    "technology": (
        r"(?:dark|light)_(?:mode|theme) my_(?:laptop|phone|computer|editor|ide|stack|server|pc|os)",
        r"""
        python javascript typescript java rust golang kotlin swift ruby php sql c\+\+ c\# react vue
        angular django flask rails node postgres\w* mysql sqlite mongodb redis docker kubernetes aws azure
        gcp terraform linux ubuntu debian arch fedora windows macos mac macbook iphone ipad android pixel
        thinkpad vim neovim emacs vs_?code git github gitlab excel code coding programming software apps?
        apis? database laptop computer tabs firefox chrome pytest npm pnpm backend frontend bitwarden
        notion figma jira trello asana confluence okta svelte xero quickbooks salesforce obsidian
        """,
    ),
    "interests": (
        (
            r"hobb(?:y|ies) play(?:ing)? fan collect favorite_(?:book|band|movie|film|show|team|author"
            r"|sport|game|song)"
        ),
        r"""
        read\w* books? novels? fiction sci-fi fantasy poetry movies? films? tv anime music jazz rock metal
        opera guitar piano violin cello drums sing\w* choir danc\w+ paint\w* draw\w* photography knit\w*
        pottery woodwork\w* gardening hik\w+ climb\w* runs? running marathon cycl\w+ bik\w+ swim\w* ski\w*
        surf\w* yoga gym football soccer tennis basketball golf chess gam(?:es?|ing) podcasts? camping
        fishing sailing bird\w* art theat(?:re|er) museums? sports? volunteer\w* boulder\w* meditat\w+
        """,
    ),
}
_PATTERNS = {
    name: [re.compile(rf"(?<!\w){either(words)}(?!\w)") for words in pair] for name, pair in _EVERYDAY.items()
}
# A cancer nurse has no cancer, and a mortgage broker need not have a mortgage.
_SUBJECT_MATTER = re.compile(
    rf"\b(?:(?<=am a )|(?<=am an ))(?!diabetic|autistic|disabled|deaf|blind|pregnant|\w+ed "
    rf"|\w+ing )(?:\S+ ){{1,2}}{OCCUPATIONS}\b"
    r"|\b(?:work(?:ing)? (?:as|at|in|on|for)|research(?:ing)?|study(?:ing)?|teach|speciali[sz]e in"
    r"|thesis (?:is )?on"
    r"|(?:building|writing|developing) an?)(?: (?!(?:my|i|me|because|despite|with|since|after|while"
    r"|due|and)\b)\S+){1,6}"
    rf"|^(?:my|our) (?:\S+ )?{PETS}\b(?: (?!(?:my|i|me)\b)\S+){{1,20}}"
)
_TRADES = ("health", "finance", "legal", "biometric")


def sensitive_mentions(folded: str) -> list[tuple[str, int]]:
    """Each sensitive category that the text touches and where, weightiest category first."""
    personal = _SUBJECT_MATTER.sub(lambda match: " " * len(match[0]), folded)
    return [
        (name, match.start())
        for name, pattern in SENSITIVE.items()
        for match in pattern.finditer(personal if name in _TRADES else folded)
    ]


def everyday_category(folded: str) -> str:
    scores = {
        name: 2.5 * bool(frames.search(folded)) + min(2, len(topics.findall(folded)))
        for name, (frames, topics) in _PATTERNS.items()
    }
    best = max(scores, key=lambda name: scores[name])
    return best if scores[best] else "other"
