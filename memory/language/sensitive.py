"""The words of the sensitive categories. Patterns match folded text."""

import re

from memory.language.folding import either

_BODY = either("""
    back knee hip shoulder ankle wrist leg arm neck foot spine heart lungs? liver kidneys? thyroid eyes?
    ears? skin stomach bowel brain joints? disc ribs? acl bladder prostate breast gallbladder
""")
_HEALTH = rf"""
    diagnos(?:ed|is) (?:pre-?)?diabet\w* asthma\w* all?erg\w* \w*intoleran\w* co?eliac\w* cancer\w*
    tumou?rs? chemo\w* leuk\w*mia lymphoma melanoma \w*carcinoma remission epilep\w* seizures? migraines?
    \w{{3,}}itis hiv aids(?<!visual_aids) \w{{3,}}(?<!acad)(?<!boh)a?emi[ac] ana?emi[ac]
    (?:scler|fibr|psych|scoli|osteopor|cirrh|endometri|thromb|tubercul|sten)osis
    \w+(?:ectomy|algia|plegi[ac]|lepsy|opathy|oscopy) \w*thyroid\w* hypertensi\w*
    blood_(?:pressure|sugar|type|thinners?|tests?) cholesterol a1c adhd autis\w* asperger\w* neurodiver\w*
    on_the_spectrum dys(?:lex|prax|calcul|phor|morph)\w* ocd c?ptsd bpd bipolar schizo\w*
    depress(?:ion|ed|ive) anxiety panic_attacks? \w*phobia insomnia\w* apno?ea anorexi\w* bulimi\w*
    disorders? syndrome diseases? illness\w* chronic\w* disab(?:led|ility|ilities) wheelchair\w* crutches
    prosthe\w* amput\w* deaf\w* (?:colou?r.?)?blind(?:ness)?(?!_(?:date|spot|tast)) hard_of_hearing
    hearing_(?:aids?|loss) \w+_impair\w* low_vision stutter\w* stammer\w* tinnitus vertigo glaucoma
    cataracts? eczema psoriasis acne rosacea lupus crohn\w* ibs ibd gerd reflux ulcers? gout pcos copd
    covid lyme parkinson\w* alzheimer\w* dementia tourette\w* hashimoto\w* palsy dystrophy sciatica
    hernia\w* herpes stds? stis? pneumonia concussion arrhythmia afib autoimmune immunocompromised
    sickle_cell obes\w* overweight
    (?:have|has|with|my)_(?:ms|add|als|t1d|t2d|pots|eds|cfs|pmdd|\w{{3,}}(?:osis|oma)(?<!diploma))
    (?:have|has|with|my)_(?:an?_)?(?:\w+_)?condition symptoms? flare-?ups? dos(?:e|age) side_effects
    (?:take|taking|on)_\w+_for_my_{_BODY} type_(?:1|2|one|two)(?!_[a-z]) (?:a|my)_stroke
    heart_(?:attack|condition|failure|murmur) pregnan\w* miscarr\w* abortion ivf infertil\w* fertility
    trimester postpartum breastfeeding (?:peri)?menopaus\w* expecting_(?:a_baby|twins|(?:our|my)_\w+)
    trying_(?:to_conceive|for_a_baby) birth_control on_the_pill my_periods?
    (?:in|to|started|start|do|my|attend)_(?:\w+_)?(?:therapy|counsell?ing|physio\w*|rehab|treatment)
    dialysis transplant pacemaker
    (?:my|see|seeing|sees|saw)_(?:an?_)?(?:therapist|psych\w+ist|counsell?or|\w{{3,}}ologist|shrink)
    surgery hospitali[sz]ed in_(?:the_)?hospital (?:mental|my)_health medical_(?:condition|history|leave)
    sick_leave medications? meds prescri(?:bed|ptions?) \d+_?mg pills inhaler epi-?pen cpap insulin
    metformin lithium(?!.(?:ion|batt)) warfarin prednisone methadone suboxone methotrexate hrt
    \w+(?:statin|pril|sartan|olol|azepam|azolam|oxetine|traline|alopram|faxine|prazole|thyroxine|glutide
    |cillin|triptan|umab|apine|dipine)s? prozac zoloft lexapro xanax adderall ritalin vyvanse concerta
    wellbutrin ozempic wegovy mounjaro gabapentin lamotrigine humira
    anti-?(?:depressant|psychotic|histamine|biotic|retroviral)s? ssris? beta.blockers? testosterone
    o?estrogen on_prep sober sobriety alcoholi(?:sm|cs) (?:an|recovering)_alcoholic addict(?:ion)?
    in_recovery recovering_from relapsed? aa_meetings? (?:drinking|drug|gambling)_problem suicid\w*
    self.harm\w* burnout breakdown(?<=nervous_breakdown) suffers?_from
    (?:bad|broken?|broke_my|tore_my|torn|injured(?:_my)?|sprained(?:_my)?|hurt_my|weak|fractured(?:_my)?
    |slipped)_(?:\w+_)?{_BODY}
    {_BODY}_(?:pain|injury|problems?|issues?|replacement|condition|stones?|operation) injur(?:y|ies)
    terminally tested_positive hay_?fever medical(?:ly|_reasons)
    health_(?:reasons|issues?|problems?|condition)
    (?:one|my)_(?:kidney|lung|liver|appendix|tonsils|gallbladder)
    (?:because_of|due_to|for|with)_my_{_BODY}
    my_{_BODY}_(?:\w+_){{0,2}}(?:bad|hurts?|aches?|weak|damaged|injured|replaced|gives)
    trouble_(?:sleeping|breathing|walking|hearing) (?:been|years?|months?)_clean (?:am|are)_due_(?:in|on)
    my_(?:doctor|gp|midwife|surgeon)_(?:\w+_)?(?:said|says|told|wants|put|has|recommended|advised)
    low.(?:sodium|fodmap) (?:an|my)_operation nicotine opioids? cannabis pain_?killers? tablets_for
    lost_my_(?:sight|hearing|leg|arm) mobility (?:is|am)_(?:\w+_)?ill cancro krebs kanker enceinte
    \w{{3,}}(?:olimus|sporin|[ai]mab|tinib|gliflozin|gliptin|xaban|[ai]vir|mycin|cycline|peridone
    |piprazole|triptyline|[ai]sone|olone|codone|orphine|semide|thiazide|lukast|terol|tretinoin|racetam)
    \w{{3,}}(?:ostomy|otomy|plasty|paresis|pathies|cardia|plasia) radiotherapy immunotherapy infusions
    stomas? catheter stents? nebuli[sz]er cochlear glucose cgm hba1c biopsy mri cbt dbt emdr
    (?:pain|fertility|memory|sleep)_clinic psych_ward sectioned (?:twelve|12).step sufferer
    \d+_weeks_(?:along|gone) palpitations
    embarazada schwanger zwanger gravida depresion depressao asma 糖尿病 癌 抑郁 うつ病
"""
_MONEY = (
    r"(?:[$€£¥]_?\d|\d[\d,.]*_?(?:k\b|grand|dollars|euros?|pounds|usd|eur|gbp|million|thousand)"
    r"|\d\d,?\d{3}|\w+_figures)"
)
_FINANCE = rf"""
    salary salaries income(?!_statement) wages? pay_?(?:check|cheque|cut|rise) net_worth
    (?<!technical_)(?<!tech_)debts? owes?_(?!you)\w* mortgage\w* loans? bankrupt\w* insolven\w*
    foreclos\w* credit_(?:score|rating|history) overdra\w+ arrears savings(?!_time) 401\(?k roth ira
    pension inherit(?:ed|ance)(?!_(?:an?_|the_|this_)?(?:\w+_)?(?:code|project|class|team)) alimony
    child_support
    (?:can_not|barely|struggl\w+_to)_(?:afford|pay)_(?:my_|the_|our_)?(?:rent|bills|groceries|food)
    food_stamps on_(?:welfare|benefits|the_dole) universal_credit unemployment_benefits?
    (?:am|is|are)_(?:\w+_)?broke behind_on_(?:\w+_)?(?:rent|payments|bills|taxes)
    financial(?:ly|_(?:trouble|difficult\w+|situation|hardship)) maxed_out
    (?:earn|make|making|paid|take_home|bring_in|saved|invested|(?:rent|bonus)_(?:is
    |was))\w*_(?:\w+_){{0,3}}{_MONEY}\S*
    {_MONEY}\S*_(?:\w+_)?(?:saved|invested|in_(?:the_bank|my_\w*_?account|stocks|shares|crypto|bitcoin
    |index|etfs|cash))
    (?:my|our)_(?:investments?|(?:stock|investment|crypto)_portfolio|bank_balance|retirement_(?:fund
    |account)) back_taxes
    (?:own|hold|invest_in)_(?:\S+_){{0,2}}(?:stocks|shares|bitcoin|btc|crypto|index_funds|etfs)
    chapter_(?:7|11|13) iva ccj ssdi ssi medicaid ebt tanf section_8 food_(?:bank|pantry) free_school_meals
    (?:housing|disability|child)_benefit income_support jobseeker\S* repossess\w+ bailiffs? garnish(?:ed|ment)
    pawned payday take-home (?:in|to)_collections minimum_payments?
    (?:a|my)_raise trust_fund salaire salario gehalt schulden deudas? dividas?
"""
_RELIGION = r"""
    religio\w* christian(?:s|ity)?(?<!is_christian)(?<!called_christian)(?<!me_christian) catholic\w*
    protestant baptist methodist lutheran anglican presbyterian evangelical pentecostal orthodox mormon
    lds jehovah\w* quaker adventist muslims? islam\w* sunni shia sufi jewish jew judaism hindu\w*
    buddhis\w* sikh\w* jain baha'?i taoist shinto pagan wiccan? rastafari\w* zoroastrian scientolog\w*
    atheis\w* (?<!-)(?<!platform_)agnostic church mosque synagogue gurdwara
    (?:to|at|my|our)_(?:the_)?temple (?:to|attend|attends)_mass parish congregation pray\w* ramadan eid
    shabbat sabbath passover yom_kippur (?:for|during|observe)_lent kosher halal hijab kippah bible quran
    koran torah bapti[sz]ed born.again my_(?:faith|pastor|priest|rabbi|imam)
    believes?_in_(?:god|allah|jesus|reincarnation) hajj devout celebrates?_(?:diwali|hanukkah)
    (?:am|is)_an?_(?:pastor|priest|rabbi|imam|nun|monk) catolic[oa] catholique katholi\w+ musulman\w*
    muculman[oa] kingdom_hall chapel shul masjid mandir sangha communion catech\w+ rcia rosary puja umrah
    baptism shabbos ba[rt]_mitzvah navratri tithes? deacon to_confession
"""
_POLITICS = r"""
    vot(?:e|es|ed|ing|er) democrats? republicans? tory tories libertarian socialis[tm] communis[tm]
    marxist anarchist fascist
    (?:am|is|lean|leans|are)_(?:an?_)?(?:\w+_)?(?:liberal|conservative|progressive|centrist|leftist
    |nationalist|feminist|monarchist|zionist)(?!_(?:with|investor|about|arts))
    leans?_(?:\w+_)?(?:left|right) (?:left|right).(?:wing|leaning) (?:far|cent(?:re|er)).(?:left|right)
    euroscepti\w+ ndp ukip plaid_cymru sinn_fein reform_uk second_amendment caucus\w*
    politically my_politic\w* political_(?:views?|party|beliefs?|affiliation)
    (?:labou?r|green|democratic|liberal|conservative|pirate|reform|workers'?)_party
    (?:support|supports|back|joined|for)_(?:the_)?(?:labour|greens|conservatives|liberals|lib_dems)
    lib_dem gop maga snp afd spd cdu bjp aclu nra dsa protests?
    (?:against|oppose|in_favou?r_of|support)_(?:\w+_)?(?:immigration|abortion|independence|monarchy
    |government|eu|gun\w*|party) (?:support|back|for|elect)_(?:senator|president|governor|mayor)
    elections? ballot (?:political|democratic|presidential|senate)_campaign
    (?:the|my)_party's sanders modi macron le_pen farage corbyn
    starmer bolsonaro lula erdogan putin trudeau desantis orban milei meloni trump biden obama brexit\w*
    remainer pro-?_?(?:life|choice|gun|palestin\w+|israel) anti-(?:abortion|immigra\w+) activist
    canvass\w* campaign(?:ed|ing)?_for_(?:the_)?\w+_(?:party|candidate) party_member
    gun_(?:control|rights) death_penalty
"""
_SEXUALITY = r"""
    gay lesbian \w*sexual(?:ity)? queer lgbt\w* transgender trans(?!-) non-?_?binary gender.?fluid
    intersex aromantic polyamor\w*
    (?:am|is|as)_(?:bi|ace|pan|poly|straight)(?![\w-]|_(?:up|out|to|forward)) closeted in_the_closet
    (?:came|come|coming)_out_(?:as|to) out_to_my same-sex sex_life sexually attracted_to
    (?:date|dates|into)_(?:both_)?(?:men|women) open_(?:relationship|marriage) bdsm kinks? fetish grindr
    trans(?:masc|fem)\w* enby top_surgery (?:on|started)_[te](?![\w-])
    virgin(?<=a_virgin) gender_(?:identity|transition) assigned_(?:fe)?male schwul lesbi\w+ homosexuel\w*
"""
_PEOPLES = either("""
    black white brown asian african arab latin[oax]e? hispanic caucasian indigenous aboriginal roma romani
    kurdish maori inuit sami native_american first_nations navajo cherokee tamil uyghur ashkenazi berber
    metis desi chican[oa] pacific_islander han_chinese
""")
_ETHNICITY = rf"""
    ethnic(?:ity|ally|_(?:group|minority|background)) my_race (?:bi|multi)-?racial mixed.race
    (?:person|woman|man|people)_of_colou?r
    (?:am|(?<!language_)is|are|as)_(?:an?_)?(?:proud_|half_|part_|south_|east_
    |\w+eastern_)?{_PEOPLES}(?!_(?:belt|hat|water|coffee|food|wine|tea))
    \w+_(?:descent|ancestry|heritage)(?<!gradient_descent)(?<!world_heritage) afro-\w+
    (?:am|is)_half[_-]\w+(?:ese|an|ish|ch|i|o)
    (?:african|asian|mexican|chinese|korean|indian|japanese|italian|irish|arab|filipino|vietnamese
    |cuban).(?:american|canadian|british) (?:first|second|third).generation_\w+ my_(?:tribe|caste) dalit
    {_PEOPLES}_(?:woman|man|person|family|guy|girl|skin|features|roots) tribal_(?:member|citizen)
"""
_UNION = r"""
    (?:trade|labou?r|teachers'?|nurses'?|workers'?|my|our|the|a)_unions?(?!_(?:type|of_(?:two|the|sets)
    |square|station|jack)) union_(?:member\w*|rep\w*|dues|steward|card|organi[sz]\w+|meetings?|delegate)
    unioni[sz]\w+ shop_steward teamsters? uaw seiu ig_metall unison(?<!in_unison) ver\.di sag-aftra
    (?:joined|in|with|of)_unite gmb usdaw aslef nasuwt rmt afscme ufcw ibew unifor cupe
    on_strike picket_line works_council gewerkschaft\w* sindicato syndicat vakbond
"""
_BIOMETRIC = r"""
    biometric\w* finger_?prints?
    (?:iris|retina|retinal|face|facial|palm)_(?:scans?|patterns?|template|geometry|print) voice_?print
    face_?id facial_recognition dna genetic(?:s|ally)?(?!_algorithm) genome genotype brca\d? apoe\d?
    23andme gene
"""
_LEGAL = r"""
    arrest(?:ed|s)? convict\w* criminal_(?:record|history|charges?|case) felon\w* misdemeanou?r dui dwi
    probation(?!_period) parole prison jail\w* incarcerat\w* indicted acquitted sentenced served_time
    plead(?:ed)?_guilty on_bail on_trial charged_with sued suing lawsuit litigation
    court_(?:case|date|hearing|order) (?:to|in)_court custody restraining_order tribunal subpoena\w*
    evict\w* my_(?:\w+_)?(?:lawyer|attorney|solicitor) under_investigation
    undocumented(?!_(?:api|code|feat)) asylum refugee deport\w* immigration_(?:status|case) green_card
    h-?1b daca overstayed (?:my|work|student)_visa(?!_card) residence_permit expunged
    (?:through|filed_for|filing_for|getting|middle_of)_(?:an?_)?(?:\w+_)?divorced? drink.driving
    drunk.driving shoplifting (?:was|been|got)_(?:charged|fined|cautioned|caught|detained|investigated)
    being_(?:investigated|prosecuted|audited) my_(?:trial|hearing|sentence|charges)
    for_(?:fraud|assault|theft|possession|burglary) speeding_ticket lost_my_licen[cs]e
    (?:have|got)_a_record$ work_permit community_service licen[cs]e_(?:was|is|got)_(?:suspended|revoked)
    sentencing arraign\w+ bail_hearing plea_(?:deal|bargain) public_defender suspended_sentence did_time
    found_guilty prosecuted legal_status
    police_(?:record|caution) legal_(?:dispute|trouble|battle)
"""


def _compiled(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z0-9]){either(words)}(?![a-z0-9])")


# In order of precedence, for a text that touches several.
SENSITIVE = {
    "health": _compiled(_HEALTH),
    "sexuality": _compiled(_SEXUALITY),
    "legal": _compiled(_LEGAL),
    "finance": _compiled(_FINANCE),
    "religion": _compiled(_RELIGION),
    "politics": _compiled(_POLITICS),
    "union": _compiled(_UNION),
    "ethnicity": _compiled(_ETHNICITY),
    "biometric": _compiled(_BIOMETRIC),
}
