"""The English words around a soft word (see `vague_words`). Some add nothing; some make a check."""

from plangate.prose.criteria.vague_words import words

CLASSES = {
    "auxiliary": words("""
        are be been being do does everything's has have is it's must need-to needs-to remain remains
        seem seems shall should stay stays that's was were will
    """),
    "degree": words("""
        actually all also always both completely end-to-end entirely extremely fully generally
        highly just less materially more mostly much noticeably now overall quite really reasonably
        significantly somewhat substantially successfully super totally very visually
    """),
    "determiner": words("a an any each every its most our the their these this those"),
    "preposition": words("""
        across against as at between by during for from in into of on through throughout to under
        with within
    """),
    "joiner": words("& + , and or"),
    # Words that bring in a definite condition, means or consequence.
    "condition": words("""
        after because before even how if instead never no not offline once only regardless so than
        unless until using via what what's when whenever where whether which while without
    """),
    # Openings that ask for a check without adding to it.
    "request": words("check confirm ensure keep make make-sure manually that test validate verify"),
    # A subject that starts with one of these can be run: "npm install works".
    "program": words("""
        bun cargo clippy curl docker docker-compose eslint git mypy npm npx pip pnpm pytest ruff tsc
        uv yarn
    """),
    # A tool judges these: "lint is clean".
    "checkable": words("""
        audit build ci compilation compile console cookie cookies diff lint linter linting logs scan
        status suite tests tree type-check typecheck vet working-directory working-tree
    """),
    # Verbs that state a result.
    "result": words("""
        accepts allows appear appears applied applies assert asserts becomes builds calculates can
        cannot closes compiles computes confirms contain containing contains converts counts cover
        covers creates deletes demonstrates describes detects disables emit emits enables equal
        equals exist exists exit exits explains extracts fail fails finds generates identifies
        include includes including keeps lints mark marked marks match matches merges opens parses
        pass passes passing persists preserves prevents print prints produce produces proves raise
        raises receives redirects reject rejects removes resolves return returned returns saves sees
        sends sets show showing shows stores succeed succeeds throw throws tracks triggers validates
        verifies writes yields
    """),
    # Verbs that mean "works" once an adverb follows: "renders correctly".
    "behaves": words("""
        behave behaves behaving display displayed displaying displays execute executes executing
        function functions integrate integrates load loaded loads operate operates operating perform
        performing performs render rendered rendering renders respond responding responds run
        running runs scale scales
    """),
    # Verbs that say little without their object or adverb: "uses best practices".
    "light": words("""
        configured coordinate coordinates defined designed documented encapsulated ensures follow
        follows formatted give gives implements maintain maintains manage managed manages offer
        offers provide provides reflect reflects represent represented represents reviewed separated
        set-up structured styled tested typed use used uses validated written
    """),
    # Openings that order a piece of work, whose result can be inspected.
    "order": words("""
        add added configure create created define document extract implement move register remove
        rename replace set update updated wire write
    """),
    # "Still works" is a claim about the past, which a reviewer can compare with.
    "unchanged": words("continue continues existing previous still unchanged"),
    # Nouns so broad that they point at nothing in particular.
    "broad": words("""
        acceptance accessibility accuracy animations api app appearance application approach
        architecture aspects backend basic behavior behaviour bug bugs business capabilities case
        cases change changes clarity cleanup code codebase coding common complexity component
        components concerns consistency conventions core corner coupling coverage criteria data
        degradation design detail details development different docs documentation duplication edge
        efficiency entire epic error errors everything expectations experience extension feature
        features feedback fix fixes flow flows formatting frontend functionality future general goal
        goals gui guidance handling hierarchy impact implementation information insights integration
        integrations interactions interface interfaces issue issues it key latency layout logic main
        maintainability major manner many memory message messages milestone module modules multiple
        navigation necessary needed new next objectives operations other output overhead page pages
        part patterns performance phase possible practices principles problem problems product
        program project quality readability refactor refactoring reliability required requirement
        requirements response result results scalability scenario scenarios security separation
        service services setup site situations software solution spacing speed sprint stability
        stage stakeholders standards step story structure structures stuff style styling supported
        system systems task them they thing things time times tool transitions typography ui
        usability usage user users ux various visual visuals website whole workflow workflows
    """),
    # Places so broad that naming them narrows nothing: "on all platforms".
    "setting": words("""
        big browsers ci/cd codebases datasets deployment described desktop developers devices
        discussed environments everyone everywhere expected files heavy inputs large like mobile
        modes normal people per platforms production projects real-world release review screen
        screens sizes small spec specification specified testing themes together types typical
        variations
    """),
    # Terms of the trade that only look soft. They count as any unlisted word does.
    "other": words("""
        as-well fail-fast fails-fast fast-forward fast-path fast-refresh friendly-name
        graceful-shutdown happy-path happy-paths integrated-into integrated-with look-up looks-like
        looks-up minimal-api natural-key natural-language natural-sort quick-start reduced-motion
        safe-area safe-mode significant-bit significant-digits significant-figures smooth-scroll
        well-above well-before well-below well-formed well-known well-ordered well-typed well-under
        well-within
    """),
}

# Broad as a modifier ("user experience"), but definite as a subject ("the user is verified").
THINGS = words("data error key message page response service services task user users")

# The number after one of these measures nothing: "Phase 2", "all 8".
NUMBERED = words("all phase step stage milestone sprint task story part epic")

# Common words of other languages in Latin script that English lacks.
FOREIGN = words("""
    al avec bir bleibt che com con da dan dans das de debe del della dem den der des deve di die
    doit du e een ein eine el en er es est esta et ett gli het il ist jest la las le les lo los mit
    muss ne nel nicht och og para por pour que qui reste se sein sind ska soll sono sont su sur um
    uma un una und une uno ve wird y yang zijn
""")
