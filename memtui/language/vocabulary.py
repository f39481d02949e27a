"""Open-class English words, grouped by what their meaning implies."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These describe how things are, so their past tense reports no happening.
STATE_VERBS = words(
    """like love hate dislike enjoy prefer adore fear live reside stay work study own have need want know
    believe understand speak use cost weigh contain belong depend mean matter"""
)
# Common as verbs, though the dictionary also lists them as nouns.
SELDOM_NOUNS = words("like love hate live work use need want run eat drink speak play lead cost take")
# Who likes cats likes any cat, but who owns cats owns only some.
VERBS_OF_SOME = words(
    """have own keep use see know meet buy sell make build write read teach manage run grow collect want work
    need"""
)
# One has many objects of these at once, so a new one says nothing against the others.
VERBS_OF_MANY = words("like love hate dislike enjoy adore fear have own know need speak eat drink play")
TASTE_VERBS = words("like love hate dislike enjoy adore prefer want need")
INFINITIVE_VERBS = TASTE_VERBS | words("plan hope intend try decide promise agree refuse forget learn have")
MOTION_VERBS = words(
    "go come move travel journey walk run hurry rush head return drive fly ride climb step wander get crawl"
)
PLACING_VERBS = words("put place move leave bring take carry set drop hide park store lay hang throw")
GIVING_VERBS = words("give send hand pass lend sell show tell offer bring teach owe pay email write")
RESCHEDULING_VERBS = words("move postpone reschedule shift push change delay")
VERBS_OF_AMOUNT = words("increase decrease rise fall drop grow raise lower reduce cut double")
# These report words or thoughts, which are not the speaker's own claims.
REPORTING_VERBS = words("say think claim suppose imagine pretend wonder doubt wish dream assume seem let")
PARTICLES = words("up down out off away back")

COLOURS = words(
    """red orange yellow green blue purple violet pink brown black white grey gray silver gold golden beige
    turquoise teal navy maroon crimson cyan magenta indigo amber aqua aquamarine auburn azure blond blonde
    bronze burgundy cerise cerulean charcoal chartreuse cobalt copper coral cream ebony emerald fuchsia
    hazel ivory jade khaki lavender lemon lilac lime mauve mint mustard ochre olive peach plum ruby russet
    rust saffron salmon sapphire scarlet sepia slate tan taupe tawny umber vermilion"""
)
NUMBERS = {
    word: number
    for number, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
    )
} | {"fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "hundred": 100}

WOMEN = words(
    """woman girl lady mother mum mom sister daughter wife aunt niece grandmother grandma granddaughter
    girlfriend actress waitress queen mrs ms miss"""
)
MEN = words(
    """man boy gentleman father dad brother son husband uncle nephew grandfather grandpa grandson boyfriend
    waiter king mr"""
)
JOBS = words(
    """nurse doctor dentist vet surgeon teacher student professor engineer developer programmer designer
    manager director analyst scientist researcher lawyer accountant consultant architect pilot driver chef
    cook baker farmer writer editor journalist artist musician actor actress waiter waitress mechanic plumber
    electrician carpenter intern librarian therapist hairdresser barber soldier clerk cashier translator"""
)
# Whoever has one of these may well have another.
COMPANIONS = words(
    """friend colleague coworker neighbour neighbor cousin child kid sibling parent roommate flatmate client
    customer teammate sister brother son daughter aunt uncle niece nephew grandmother grandfather"""
)
PEOPLE = (WOMEN | MEN | JOBS | COMPANIONS | words("person boss partner spouse baby landlord")) - {"editor"}
PETS = words("cat dog kitten puppy horse rabbit hamster parrot pet")
SEVERAL_AT_ONCE = COMPANIONS | PETS | words("hobby goal interest project task skill language allergy")
OCCASIONS = words(
    """meeting party appointment call interview wedding concert class lesson flight dinner lunch conference
    exam fair game match review workshop talk standup launch"""
)
# Being in or on one of these does not keep one from being somewhere else.
NOT_PLACES = words(
    """team list board committee band club group phone way mood news process habit middle budget plan agenda
    army choir family project schedule dark right wrong love trouble debt pain charge control danger
    holiday vacation leave duty call time risk fire sale"""
)
# What holds in one of these does not hold.
FICTIONS = words("dream novel story game film movie book play theory imagination fantasy head mind joke")
# Each has one value, which a change replaces.
LABELS = words("name number address email password code username handle title status colour color")
# A number of these is one amount, and not so many things.
UNITS = words(
    """dollar euro pound cent krone yen franc percent degree metre meter kilometre kilometer mile foot inch
    kilo kilogram gram litre liter second minute hour day week month year"""
)
BARE_PLACES = words("home work school bed hospital prison town church college")
# In a name, these show that it is of neither a town nor an employer.
GROUPS = words(
    """team club society association union party church choir band gym league committee board sales marketing
    engineering finance support operations product design research legal hr qa"""
)
# What is said to be one of these is not done by it.
PURSUITS = words("hobby passion pastime goal aim plan ambition")
# One moves to these to live there.
REGIONS = words("city country countryside coast suburb north south east west")


def _pairs(text: str) -> dict[str, frozenset[str]]:
    pairs = [pair.split("/") for pair in text.split()]
    both_ways = [*pairs, *(pair[::-1] for pair in pairs)]
    return {word: frozenset(b for a, b in both_ways if a == word) for word, _ in both_ways}


# Nothing is both at once.
CONTRARIES = _pairs(
    """open/closed open/shut locked/unlocked full/empty alive/dead awake/asleep married/single
    married/divorced hot/cold warm/cold wet/dry clean/dirty big/small large/small tall/short long/short
    old/young old/new fast/slow quick/slow heavy/light rich/poor happy/sad good/bad easy/hard easy/difficult
    cheap/expensive strong/weak wide/narrow thick/thin high/low deep/shallow loud/quiet early/late near/far
    on/off up/down busy/free sick/fine ill/fine ill/well sick/better
    sick/well sick/healthy drunk/sober true/false right/wrong legal/illegal safe/dangerous
    public/private online/offline enabled/disabled male/female present/absent like/dislike like/hate
    love/hate"""
)
# The two ends of one exchange or scale, which an embedder takes for the same thing.
COUNTERPARTS = _pairs(
    """buy/sell buyer/seller lend/borrow loan/borrow tenant/landlord teach/learn teacher/student give/take
    send/receive push/pull win/lose winner/loser start/stop begin/end rise/fall add/remove accept/reject
    allow/forbid arrive/depart attack/defend ask/answer question/answer feminine/masculine several/few
    many/few latitude/longitude horizontal/vertical positive/negative credit/debit profit/loss
    success/failure succeed/fail pass/fail plaintiff/defendant host/guest predator/prey supply/demand
    major/minor senior/junior superior/inferior analog/digital acid/alkali embassy/consulate odd/even
    sunrise/sunset dawn/dusk breakfast/lunch lunch/dinner breakfast/dinner left/right top/bottom front/back
    concave/convex optimist/pessimist optimistic/pessimistic ancestor/descendant birth/death"""
)
