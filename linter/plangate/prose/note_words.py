"""The words by which `notes.py` knows a harmless note. Endings such as -s and -ed are free.

No harmless word names a lesser way of checking (code, review, unit), another time (last, later) or
another person (developer). Add a word only if no reservation can be built on it.
"""

# They join the others, and say nothing alone.
SMALL = frozenset(
    """a across after again against all along also among an and are around as at away back been
    between both by did does during each every for from her here his in inside into is it its itself
    of on onto out own per see so than that the their them then there these they this through to
    under up upon via was were where which whose with within""".split()
)
# What a system was seen to do, in these forms only: "logs" and "list" are more often things.
SEEN = frozenset(
    """accepted accepts added adds answered answers appear appeared appears applied applies arrived
    arrives assigned became becomes booked booted boots built came cancelled changed changes charged
    cleared clears closed closes comes completed completes contain contained contains copied created
    creates deleted deletes delivered disappeared disappears displayed displays downloaded downloads
    echoed echoes emits emitted ended ends enforced equal equals exited exits expires exported
    filled filtered finished finishes fired fires followed follows gave generated gives goes got
    greeted greets has have highlighted held hold holds imported included includes incremented
    increments inserted issued joined joins keeps kept landed lands launched launches listed lists
    loaded loads logged marked match matched matches moved moves navigated navigates opened opens
    paid persisted persists placed played plays posted posts present preserved printed prints
    produced produces published reached reaches reads recalculated received recorded redirected
    redirects reflected reflects refreshed removed removes renamed render rendered renders replied
    replies resets responded responds restored retained returned returns revoked rises rose saved
    saves scrolled scrolls selected sent set show showed showing shown shows signed sorted started
    starts stayed stays stored submitted succeeded succeeds survived survives switched synced
    throttled toggled triggered triggers turned turns updated updates uploaded visible went work
    worked working works writes written wrote""".split()
)
# That the check was made, and came out well.
CONFIRMED = frozenset(
    """attached behave behaved behaves captured checked clean cleanly comfortably complete confirm
    confirmed confirming confirms conforms consistently correct correctly covered demonstrated
    demonstrates evidence executed exercised fine fixed fulfilled fully good green healthy identical
    intact matching meet meets met observed ok okay pass passed passes passing promptly properly
    proved proven proves ran ready recorded reliably reproduced rerun resolved retested right
    satisfied satisfies screenshot screenshots seen smoothly succeed success successful successfully
    tested validated verified""".split()
)
THINGS = frozenset(
    """acceptance access accessible accordion account accurate action activate active activity
    actual address admin agenda agree album alert align allow alphabetical amount analytics android
    animation announce answer api app append application appointment approval approve archive area
    argument array arrow article artifact ascending ascii assertion assign attachment audio audit
    auth authenticate authentication author authorize autocomplete automatically available avatar
    average award backend background backup badge balance bank banner bar basket batch bearer
    behavior behaviour bell bill billing binary blob blue board body bold book booking bookmark
    boolean boot border bottom bounce box branch brand breadcrumb browser bucket budget build bulk
    bundle button byte calculate calendar call camera campaign cancel canvas capacity caption
    capture card carousel carrier cart cascade case catalog catalogue category cell cent center
    centre certificate change channel character charge chart chat check checkbox checklist checkout
    checksum child choose chrome chromium city class cli click client clipboard clock cloud cluster
    collapse collection color colour column comma command comment commit company compare complete
    compose compress compute confidence config configuration configure confirmation connect
    connection consistent console constraint contact container content contrast control conversation
    conversion convert cookie coordinate copy cost count counter country coupon course cover
    credential credit criteria criterion csv curl currency current cursor customer cycle daily dark
    dashboard data database date day db debit decimal decode decrease decrypt definition delivery
    dependency deploy deployment deposit descending description desktop destination detail device
    dialog digest digit dimension directory discount disk dismiss docker document dollar dom domain
    dot download drag drawer dropdown duration dynamic edge edit editor eight element email employee
    emulator enable encode encrypt end endpoint enrol enter entire entity entry enum environment
    euro event everything exact exactly execution exist expand expire expiry export extension
    extract favicon favorite favourite feature feed feedback fetch field figure file filename fill
    filter final find finish firefox fit five flash float flow flush focus folder font footer
    foreground foreign form format formula forward found four frame fresh friend front frontend full
    function functionality gallery gateway genuine gesture get give global gmail go grand graph gray
    green greet grey grid group guest handle handler handshake har hash header heading headless
    health height help hero hide high highlight hint history hit home homepage hook horizontal host
    hour hover html http httponly https icon id identifier identity image immediately import inbox
    increase increment index indicator info information inline input insert install instance instant
    instantly integer integration integrity interaction interface inventory invitation invite
    invitee invoice ios ipad iphone item job join journey json jwt key keyboard keystroke kilobyte
    label landing landscape language latency launch layer layout lead legend length letter level
    library lifecycle light line link list listing live load local locale localhost location lock
    log login logo logout lookup loop magic mail mailbox main make manage manager manifest map
    margin mark markdown marker market mask media member menu merge message meta metadata method
    metric middle migration millisecond minute mobile modal mode model modify money monitor month
    monthly morning mount mouse move multiple name native nav navbar navigation nest network new
    newest next nine node normal notice notification notify now number numeric object objective
    offer offline onboarding one online open operation operator option order organisation
    organization origin original outbox outline output overall overlay overview owner package page
    pagination pane panel paragraph param parameter parent parse participant passcode password patch
    path pattern pay payload payment pdf percent percentage performance period permission
    persistence person phone photo pick picker picture pill pin ping pipeline pixel place platform
    play playback player playwright png poll pool popover populate popup port portal portrait
    position post postcode postgres preference preserve press preview price primary print privacy
    private process processor product production profile program project prompt proof property
    protect protocol provider proxy public publish pull purchase push put qr quantity query question
    queue quickly quota quote radio range rank rate rating ratio raw readable readback reader real
    receipt receiver recipient record recover recovery red redirect reflect refresh refund region
    register registration relation relaunch release reload remember reminder remote rename render
    reopen reorder repeat reply report request require requirement reset resize resolution resolve
    resource response responsive restart restore result resume retrieve revoke role rollback room
    root rotate round route row rule run runner running safari same save scenario schedule schema
    scheme score screen screenshot script scroll sdk search seat second secret section secure
    security seed segment select selection send sender sequence server service session setting seven
    share sheet ship shipping shop side sidebar sign signal signature signin signup simulator site
    six size slide slider slot slug smtp snackbar snapshot socket sort sound space spec specified
    speed splash split spreadsheet sql stable stack stage stamp standard start startup state
    statement statistic status stay stderr stdout step stock storage store straight stream string
    stripe structure student style subject submission submit subscribe subscription subtotal
    suggestion suite sum summary supplier support survey swipe switch symbol sync system tab table
    tablet tag take tap target task tax teammate template ten tenant term terminal test text theme
    thread three threshold throttle thumbnail ticket tile time timeline timer timestamp timezone
    title toast todo toggle token took toolbar tooltip top topic total touch trace track traffic
    transaction transcript transfer transition translate translation tree trial trigger trip true
    twelve two type typing ui unchanged undo unique unlock unread unsubscribe update upgrade upload
    url usage use user username uuid valid validation value variable variant vendor verification
    verify version vertical video view viewer viewport visibility visit visitor volume vote voucher
    wallet watch web webhook webkit websocket week weight welcome well whole widget width window
    wishlist wizard word workbook worker workflow workspace write xml yaml year zero zip zone
    zoom""".split()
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
    empty error exception fail failure fake flaky forced forever freeze gap garbled glitch hack hand
    hang hardcoded ignore imagine incomplete incorrect infer inspect inspection intermittent invalid
    issue lack later limit limitation minor mismatch miss mock nan need off old older omit
    outstanding overflow overlap overridden pending placeholder pretend previous prior problem
    provisional regression remain retry review sample shortcut simulate skip slow source spinner
    spot stale stub stuck subset substitute suppose surrogate swap tbd temporary theory timeout
    truncate trust twice typo undefined warn warning workaround wrong""".split()
)
