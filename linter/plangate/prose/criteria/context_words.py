"""English words around a soft one: those that add nothing, and those that make a check."""

from plangate.prose.criteria.vague_words import words

AUXILIARIES = words("""
    are be been being do does everything's has has-to have is it's must need-to needs-to remain
    remains seem seems shall should stay stays that's was were will
""")
DEGREES = words("""
    actually all also always both completely end-to-end entirely extremely fully generally highly
    just less materially more mostly much noticeably now overall quite really reasonably
    significantly somewhat substantially successfully super totally very visually
""")
DETERMINERS = words("the a an all every each any most its their our this these those")
PREPOSITIONS = words("""
    across against as at between by during for from in into of on through throughout to under with
    within
""")
JOINERS = words("and or & + ,")

# Openings that ask for a check without adding to it.
REQUESTS = words("verify ensure confirm check validate test make-sure make keep that manually")

# Nouns so broad that they point at nothing in particular.
BROAD = words("""
    acceptance accessibility accuracy animations api app appearance application approach
    architecture aspects backend basic behavior behaviour bug bugs business capabilities case cases
    change changes clarity cleanup code codebase coding common complexity component components
    concerns consistency conventions core corner coupling coverage criteria data degradation design
    detail details development different docs documentation duplication edge efficiency entire epic
    error errors everything expectations experience extension feature features feedback fix fixes
    flow flows formatting frontend functionality future general goal goals gui guidance handling
    hierarchy impact implementation information insights integration integrations interactions
    interface interfaces issue issues it key latency layout logic main maintainability major manner
    many memory message messages milestone module modules multiple navigation necessary needed new
    next objectives operations other output overhead page pages part patterns performance phase
    possible practices principles problem problems product program project quality readability
    refactor refactoring reliability required requirement requirements response result results
    scalability scenario scenarios security separation service services setup site situations
    software solution spacing speed sprint stability stage stakeholders standards step story
    structure structures stuff style styling supported system systems task them they thing things
    time times tool transitions typography ui usability usage user users ux various visual visuals
    website whole workflow workflows
""")

# Places so broad that naming them narrows nothing: "on all platforms".
SETTINGS = words("""
    browsers ci/cd codebases datasets deployment described desktop developers devices discussed
    environments everyone everywhere expected files heavy inputs large like load mobile modes normal
    platforms production projects real-world release review screen screens sizes small spec
    specification specified testing themes types typical variations
""")

# Verbs that mean "works" once an adverb follows: "renders correctly".
BEHAVES = words("""
    behave behaves behaving display displayed displaying displays execute executes executing
    function functions integrate integrates load loaded loads operate operates operating perform
    performing performs render rendered rendering renders respond responding responds run running
    runs scale scales
""")

# Verbs that say little without their object or adverb: "handles errors gracefully".
LIGHT_VERBS = words("""
    configured coordinate coordinates defined designed documented encapsulated ensures follow
    follows formatted give gives implements maintain maintains manage managed manages offer offers
    provide provides reflect reflects represent represented represents reviewed separated set-up
    structured styled tested typed use used uses validated written
""")

# Verbs that state a result.
RESULTS = words("""
    accepts allows appear appears applied applies assert asserts becomes builds calculates can
    cannot closes compiles computes confirm confirms contain containing contains converts counts
    cover covers creates deletes demonstrates describes detects disables emit emits enables equal
    equals exist exists exit exits explains extracts fail fails finds generates identifies include
    includes including keeps lints mark marked marks match matches merges opens parses pass passes
    passing persists preserves prevents print prints produce produces proves raise raises receives
    redirects reject rejects removes resolves return returned returns saves sees sends sets show
    showing shows stores succeed succeeds throw throws tracks triggers validates verifies verify
    writes yields
""")

# Openings that order a piece of work, whose result can be inspected.
ORDERS = words("""
    added created
""")

# Words that bring in a definite condition, means or consequence.
CONDITIONS = words("""
    after because before even how if instead never no not offline once only regardless so than that
    unless until using via what what's when whenever where whether which while without
""")

# "Still works" is a claim about the past, which a reviewer can compare with.
UNCHANGED = words("still continue existing unchanged previous")

# A subject that starts with one of these can be run: "npm install works".
COMMANDS = words("""
    bun cargo clippy curl docker docker-compose eslint git mypy npm npx pip pnpm pytest ruff tsc uv
    yarn
""")

# A subject that ends with one of these has a tool to judge it: "lint is clean".
CHECKABLE = words("""
    audit build ci compilation compile cookie cookies diff lint linter linting scan status suite
    test tests tree typecheck vet working-directory working-tree
""")

# Terms of the trade that only look soft.
TERMS = words("""
    as-well fail-fast fails-fast fast-forward fast-path fast-refresh friendly-name happy-path
    happy-paths integrated-into integrated-with minimal-api natural-key reduced-motion secure-cookie
    significant-bit significant-digits significant-figures smooth-scroll well-above well-before
    well-below well-formed well-known well-ordered well-typed well-under well-within
    working-directory
""")

# Broad as a modifier ("user experience"), but definite as a subject ("the user is verified").
THINGS = words("""
    animations component data error hierarchy interactions interface key layout message module
    navigation page response service services tool transitions user users
""")

# Nouns whose number is only a name: "Phase 2".
NUMBERED = words("phase step stage milestone sprint task story agent part wave epic criterion")

PHRASES = REQUESTS | AUXILIARIES | DEGREES | LIGHT_VERBS

# Common words of other languages in Latin script that English lacks.
FOREIGN = words("""
    al avec bir bleibt che com con da dan dans das de debe del della dem den der des deve di die
    doit du e een ein eine el en er es est esta et ett gli het il ist jest la las le les lo los mit
    muss ne nel nicht och og para por pour que qui reste se sein sind ska soll sono sont su sur um
    uma un una und une uno ve wird y yang zijn
""")
