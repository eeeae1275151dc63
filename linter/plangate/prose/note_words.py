"""The words by which `notes.py` knows a harmless note. Endings such as -s and -ed are free.

No harmless word names a lesser way of checking (code, review, unit), another time (last, later) or
another person (developer). Add a word only if no reservation can be built on it.
"""

# Words that only join others.
SMALL = frozenset(
    """a about above across after afterwards again against all along also among an and any are
    around as at away back been before below beside between both by did does down during each every
    for from her here his in inside into is it its itself like near of on onto out over own past per
    see so than that the their them then there these they this through to under up upon via was were
    when where which whose with within""".split()
)
# What a system was seen to do, in these forms only: "logs" and "list" are more often things.
SEEN = frozenset(
    """accepted accepts activated activates adapts added adds advances agree agrees announced
    announces answered answers appear appeared appears appended appends applied applies arrived
    arrives assigned became becomes booked booted boots built came cancelled cascaded cascades
    changed changes charged cleared clears closed closes collapses comes compiled compiles completed
    completes computed contain contained contains converted converts copied counted created creates
    decreased decremented decrements deleted deletes delivered disappeared disappears dismissed
    dismisses displayed displays documented downloaded downloads drew echoed echoes embedded emits
    emitted emptied empties ended ends enforced equal equals exist exists exited exits expands
    expires exported fetched fetches filled fills filtered finds finished finishes fired fires fits
    flips followed follows gave generated gets gives goes gone got greeted greets grew grows handled
    handles has have held hidden hides highlighted hold holds imported included includes increased
    increases incremented increments inserted installed installs issued joined joins keeps kept
    landed lands launched launches listed lists loaded loads locks logged marked match matched
    matches merged moved moves narrowed narrows navigated navigates opened opens outputs overrides
    paid parsed parses persisted persists picks placed played plays points populated populates
    posted posts present preserved printed prints produced produces published raised reached reaches
    readable reads rebuilds recalculated recalculates received receives recorded recovers redirected
    redirects reduced reflected reflects refreshed refreshes remembered remembers removed removes
    renamed render rendered renders reordered replied replies reports resets resizes responded
    responds restored resumed resumes retained retains returned returns revoked rises rolled rose
    rotated rotates saved saves scaffolds scales scrolled scrolls selected sends sent served serves
    set sets show showed showing shown shows signed sorted sorts stacks started starts stayed stays
    stored stores streams submitted succeeded succeeds suggests survived survives switched switches
    synced syncs takes throttled ticks toggled toggles took triggered triggers turned turns
    unchanged unlocked unlocks untouched updated updates uploaded uploads validates visible went
    work worked working works wraps writes written wrote""".split()
)
# Words that say that the check was made, and came out well.
CONFIRMED = frozenset(
    """accurate attached behave behaved behaves captured checked clean cleanly comfortably complete
    confirm confirmed confirming confirms conforms consistently correct correctly covered
    demonstrated demonstrates evidence executed exercised fine fixed fulfilled fully good green
    healthy identical identically intact matching meet meets met observed ok okay pass passed passes
    passing promptly properly proved proven proves ran ready recorded reliably reproduced rerun
    resolved retested right safe satisfied satisfies screenshot screenshots seen smoothly sound
    succeed success successful successfully tested validated verified""".split()
)
# Everyday words for a product's parts and actions.
THINGS = frozenset(
    """accent acceptance access accessible accordion account accurate action activate active
    activity actor actual adapt add address admin advance agenda agree airplane album alert alias
    align allow alphabetical alt amount analytics analyze anchor animation announce anonymous answer
    api app append application appointment approval approve archive area argument aria array arrival
    arrow article artifact ascending ascii assertion asset assign atomic atomically attachment
    attribute audio audit auth authenticate authentication author authorization authorize
    autocomplete automatically available avatar average award axe axis back backend background
    backup badge balance bank banner bar base basic basket batch bearer begin behavior behaviour
    bell bill billing binary bio biometric blob blue blur board body bold book booking bookmark
    boolean boot border bottom bounce box branch brand breadcrumb breakpoint bring broadcast browser
    bubble bucket budget build bulk bundle button byte calculate calendar call camera campaign
    cancel canvas capacity caption capture card carousel carrier cart cascade case catalog catalogue
    category cell cent center centre certificate chain challenge change channel character charge
    chart chat check checkbox checklist checkout checksum child chip choose chunk city claim class
    cleanly cli click client clip clipboard clock cloud cluster cold collapse collection colon color
    colour column comma command comment commit company compare complete completion component compose
    compound compress compute concurrent confidence config configuration configure confirmation
    connect connection consistent console constant constraint contact container content context
    continue contrast control convention conversation conversion convert cookie coordinate copy cors
    cost count counter country coupon course cover create credential credit crisp criteria criterion
    cron crop cross crud css csv curl currency current cursor customer cycle daily dark dash
    dashboard data database date day db debit debounce decimal declare decode decrease decrypt deep
    default define definition delete delimiter delivery dependency deploy deployment deposit depth
    descendant descending description design destination detail device diagram dialog digest digit
    dimension direct direction directory discount disk dismiss dispatch display distinct divider
    docker docs document dollar dom domain dot download downstream draft drag drawer drive dropdown
    dump duration dynamic each echo edge edit editable editor effect eight either element eleven
    email embed emoji employee enable encode encrypt end endpoint engine english enrol enter entire
    entity entry enum env environment equal esc escape etag euro event everything exact exactly
    execution exist exit expand expire expiry explain explicit export express extension extract face
    fade favicon favorite favourite feature feed feedback fetch field fifth figma figure file
    filename fill filter final find finish fire first fit five fixture flag flash flex float flow
    flush focus fold folder follow font fonts footer foreground foreign form format formula forward
    found four fourth frame french fresh friend front frontend full function functionality fuzzy
    gallery gate gateway genuine german gesture get git give global glyph gmail go golden grand
    grant graph graphql gray green greet grey grid group grow guest hamburger handle handler
    handshake haptic har hash head header heading headless health height help hero hex hide high
    highest highlight hint history hit hmac hold home homepage hook horizontal host hour hover html
    http httponly https icon id idempotent identifier identity idle illustration image immediately
    import inactive inbox include incoming increase increment indent index indicator info
    information inherit initial inline inner input insensitive insert install instance instant
    instantly integer integral integration integrity interaction interface intro inventory inverse
    invitation invite invitee invoice ios iso isolation item job join journey jq json jwt keep key
    keyboard keychain keystroke keyword kilobyte label landing landscape language large latency
    launch layer layout lazy lead ledger legend length letter level library lifecycle light line
    link lint list listen listing live load local locale localhost location locator lock log logic
    logical login logo logout long longest lookup loop low lowercase lowest magic mail mailbox
    mailhog mailpit main make manage manager manifest map margin mark markdown marker market mask
    match maximum media member memory menu merge message meta metadata method metric middle
    migration millis millisecond minimum minute mirror modal mode model modify money monitor month
    monthly morning mount mouse move multiple mysql name native nav navbar navigate navigation nest
    nested network new newest next night nine node normal notice notification notify now null
    nullable number numeric oauth obey object objective offer offline oldest onboarding one online
    opacity open operation operator optimistic option order ordinal organisation organization origin
    original otp outbox outer outgoing outline output overall overlay overview overwrite own owner
    package pad padding page pagination pair palette pane panel paragraph parallel param parameter
    parent parse participant pass passcode password paste patch path pattern pause pay payload
    payment pdf peak per percent percentage performance period permanent permission persist
    persistence person phone photo pick picker picture pill pin pinch ping pipeline pixel place
    placement plain plan planner platform play playback player playwright plus png point poll pool
    popover populate popup port portal portrait position post postcode postgres postgresql
    precedence preference prefill prefix preflight preserve press preview price primary print
    priority privacy private process processor product production profile program progress project
    prompt proof propagate property protect protocol provider proxy psql public publish pull
    purchase purge push put qr quantity query queryset question queue quickly quit quota quote radio
    raise range rank rate rating ratio raw re reach reachable react read readable readback reader
    readme real rebuild receipt receiver recent recipe recipient record recover recovery red
    redirect redis reduce reference reflect refresh refund region register registration regular
    relation relative relaunch release relevant reload remember reminder remote remove rename render
    reopen reorder repeat reply repo report repository reproduce request require requirement reserve
    reset resize resolution resolve resource respect respond response responsive rest restart
    restore result resume retrieve return reveal reverse revert revoke right ring role rollback
    rollup room root rotate rotation round route row rule run runner running runtime sale same save
    scale scan scenario schedule schema scheme scope score screen screenshot script scroll
    scrollable sdk search seat second secret section secure security seed segment select selection
    send sender sentence separator sequence serial serve server service session set setting seven
    shadow shape share sheet shell shift ship shipping shop show shut side sidebar sign signal
    signature signin signup site six size sku slash slide slider slot slug small smooth smtp
    snackbar snap snapshot snippet socket soft sort sound space spacing speaker spec special
    specified speed splash split spreadsheet sql sqlstate square ssl sso stable stack stage stamp
    standard start startup state statement statistic status stay stderr stdout steady step stick
    sticky stock storage store straight stream strict strike string strip stripe strong structure
    student style subcommand subfolder subject submenu submission submit subscribe subscription
    subtotal succeed suffix suggest suggestion suite sum summary supplier support survey swatch
    swipe switch symbol symlink sync syntax system tab table tag tail take tally tap target task tax
    teammate tel temp template ten tenant term terminal test text textbox thank theme third thousand
    thread three threshold throttle thumbnail tick ticket tier tight tile time timeline timer
    timestamp timezone title tls toast todo together toggle token took toolbar tooltip top topic
    total totp touch trace track traffic trail transaction transcript transfer transition translate
    translation transparent trap trash tree trial trigger trim trip true tty tutorial twelve twenty
    two type typing ui unchanged undo unicode uninstall unique unlock unread unsubscribe update
    upgrade upload uppercase upsert upstream url usage use user username utc utf uuid valid
    validation value var variable variant vault vendor verification verify version vertical video
    view viewable viewer viewport violet visibility visit visitor visual voiceover volume vote
    voucher wait wake walk wallet warm watch wave wcag web webhook websocket week weekly weight
    welcome well whitespace whole wide widget width wifi window wipe wishlist wizard word work
    workbook worker workflow workspace wrap write writer xml yaml year you zero zip zone
    zoom""".split()
)
# Where a check may have been made. A pass that names only one of them is narrowed to it.
PLACES = frozenset(
    """android chrome chromium desktop emulator firefox ipad iphone linux macos mobile safari
    simulator tablet webkit windows""".split()
)

# Words that deny, concede, restrict or suppose. They always make a reservation.
HEDGES = frozenset(
    """albeit almost alone although apart apparently aside assume assumed assuming barely because
    besides but can cannot could despite else eventually except excluding few hardly however if
    instead just largely least less likely mainly may maybe merely might most mostly must nearly
    neither never no none nor not nothing occasionally once only otherwise ought partial partially
    partly perhaps possibly presumably probably provided rather roughly says seem seemed seemingly
    seems shall should since some sometimes somewhat still supposed though unless until usually
    whereas while will without would yet""".split()
)
# Faults, and lesser ways of checking. These are harmless only in a journey that is about them.
FAULTS = frozenset(
    """abort absent await bad behind blank block borderline broke broken bug bypass cached canned
    caveat conditional crash defect defer degrade delay differ difference different disable
    discrepancy drop dummy duplicate earlier empty error exception exclude fail failure fake
    fallback flaky forced forever freeze gap garbled glitch hack hand hang hardcoded ignore imagine
    incomplete incorrect infer inspect inspection intermittent invalid issue lack later leave left
    limit limitation lowered manual minor mismatch miss mock nan need off old older omit outstanding
    overflow overlap overridden pending placeholder plausible postpone pretend previous prior
    problem provisional regression remain retry review sample shortcut simulate skip slow source
    spinner spot stale stub stuck subset substitute suppose surrogate swap tbd temporary theory
    timeout tiny tomorrow truncate trust twice typo undefined unreachable warn warning workaround
    wrong yesterday""".split()
)
