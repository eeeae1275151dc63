"""The words by which `notes.py` knows a harmless note. Endings such as -s and -ed are free.

No harmless word names a lesser way of checking (code, review, unit), another time (last, later) or
another person (developer). Add a word only if no reservation can be built on it.
"""

# They join the others, and say nothing alone.
SMALL = frozenset(
    """a across after again against all also an and are as at back been both by did does during each
    every for from her here his in inside into is it its of on onto out own per see so than that the
    their them then there these they this through to up upon via was were where which with
    within""".split()
)
# What a system was seen to do, in these forms only: "logs" and "list" are more often things.
SEEN = frozenset(
    """accepted accepts added adds answered answers appear appeared appears applied applies arrived
    arrives came changed changes cleared clears closed closes comes completed completes contain
    contained contains created creates deleted deletes delivered disappeared disappears displayed
    displays downloaded downloads echoed echoes equal equals exited exits exported filtered finished
    finishes generated gives goes got greeted greets has have hold holds imported included includes
    incremented increments inserted issued keeps kept landed lands launched launches listed lists
    loaded loads logged match matched matches navigated navigates opened opens persisted persists
    placed present printed prints produced produces reached reaches reads recalculated received
    redirected redirects removed removes render rendered renders replied replies responded responds
    restored returned returns saved saves sent set show showed showing shown shows signed sorted
    stayed stays stored submitted succeeded succeeds survived survives updated updates uploaded
    visible went work worked working works written""".split()
)
# That the check was made, and came out well.
CONFIRMED = frozenset(
    """attached behaved behaves captured checked clean cleanly complete confirm confirmed confirming
    confirms correct correctly covered demonstrated evidence executed exercised fine fixed fulfilled
    fully good green healthy identical intact matching meet meets met observed ok okay pass passed
    passes passing properly proven ran ready recorded rerun resolved retested right satisfied
    screenshot screenshots seen smoothly success successful successfully tested validated
    verified""".split()
)
THINGS = frozenset(
    """acceptance access accessible account action active actual address admin agree alert
    alphabetical amount analytics android answer api app application archive array arrow article
    ascending assertion attachment audio auth authenticate authentication author authorize
    automatically avatar backend badge balance banner bar basket bearer behavior behaviour billing
    blue body book booking bottom box breadcrumb browser build button byte calculate calendar call
    cancel canvas card cart case catalog category cell change channel character charge chart chat
    check checkbox checkout checksum choose chrome chromium city cli click client clipboard
    collection color colour column command comment confidence config confirmation connect connection
    consistent console constraint contact content contrast control cookie copy count counter country
    coupon credential credit criteria criterion csv curl currency current cursor customer dark
    dashboard data database date db decrease delivery deploy descending description desktop
    destination detail device dialog directory discount disk document dom drag drawer dropdown edit
    element email end endpoint enter entire entry environment event everything exact exactly
    execution exist expiry export feature feed fetch field file filename fill filter find firefox
    five flow focus folder footer foreign form format found four fresh frontend full functionality
    get give go grand graph greet grid group guest header heading headless health high history home
    homepage host html http httponly https icon id image immediately import inbox increase increment
    index input insert install instance instant instantly integer interface inventory invite invoice
    ios ipad iphone item job journey json jwt key keyboard label landing language layout lead length
    level line link list live load local localhost location log login logo logout mail mailbox main
    make manifest map member menu merge message meta metadata method migration mobile modal mode
    month move name nav navigation network new newest next notification now number object objective
    offer one operation option order output overall owner page pagination pane panel param parameter
    parse password patch path pay payload payment pdf permission phone photo picture pixel platform
    player playwright png popup port position post postgres preference press preview price primary
    product production profile project prompt proof public publish push put quantity query queue
    range rate ratio real receipt recipient record redirect reflect refresh region register
    registration release reload render reply report request require requirement reset resource
    response restart result role round route row run running safari same save scenario schema score
    screen scroll search second section secure seed select selection send server service session
    setting share sheet ship shipping shop side sidebar sign signin signup simulator six size slide
    slug snapshot sort spec specified sql stable stack stage start state status stay stdout step
    stock storage stream string stripe subject submit subscribe subscription subtotal suite sum
    summary support switch symbol sync system tab table tag take tap target task tax template term
    terminal test text theme three thumbnail ticket time timestamp title toast todo toggle token
    took top total trace track transaction transfer trip true two type ui unchanged unique update
    upload url usage use user username valid validation value variant verification version video
    view viewport visit web webhook webkit welcome well whole widget width window word workflow
    workspace write year zip""".split()
)

# English has few words to deny, concede, restrict or suppose with. They always make a reservation.
HEDGES = frozenset(
    """albeit almost alone although apart apparently aside assume assumed assuming barely besides
    but can cannot could despite else eventually except excluding few hardly however if instead just
    largely least less likely mainly may maybe merely might mostly must nearly neither never no none
    nor not nothing occasionally once only otherwise ought partial partially partly perhaps possibly
    presumably probably provided rather roughly seem seemed seemingly seems shall should some
    sometimes somewhat still though unless until usually whereas while will without would
    yet""".split()
)
# Faults, and lesser ways of checking. These are harmless only in a journey that is about them.
FAULTS = frozenset(
    """absent bad blank block broke broken bug bypass cached canned caveat conditional crash defect
    defer degrade delay differ difference different disable discrepancy drop dummy duplicate earlier
    empty error exception fail failure fake flaky follow forced forever freeze gap garbled glitch
    hack hand hang hardcoded ignore imagine incomplete incorrect infer inspect inspection
    intermittent invalid issue lack later limit limitation minor mismatch miss mock nan need off old
    older omit outstanding overlap overridden pending placeholder pretend previous prior problem
    provisional regression remain retry review sample shortcut simulate skip slow source spinner
    spot stale stub stuck subset substitute suppose surrogate swap tbd temporary theory timeout
    truncate trust twice typo undefined warn warning workaround wrong""".split()
)
