"""English words around a soft one: those that add nothing, and those that make a check."""

from plangate.rules.wording.soft import words

COPULAS = words("""
    is are be been being was were remain remains stay stays look looks feel feels seem seems
    it's that's everything's
""")
AUXILIARIES = COPULAS | words(
    "should must shall will has have does do needs need gets get"
)
DEGREES = words("""
    fully completely very really highly reasonably sufficiently more quite just now all also
    visually overall totally entirely always successfully enough mostly generally actually
    end-to-end super extremely much
""")
DETERMINERS = words("the a an all every each any both its their our this these those")
PREPOSITIONS = words(
    "in on for across with of to into at by from throughout under during as"
)
JOINERS = words("and or & + ,")

# Openings that ask for a check without adding to it.
REQUESTS = words(
    "verify ensure confirm check validate test make-sure make that manually"
)

# Nouns so broad that they point at nothing in particular.
BROAD = words("""
    it everything things thing stuff they them feature features functionality function code
    codebase implementation solution system systems app application project product program
    software service services module modules component components integration integrations
    logic behavior behaviour change changes fix fixes task tasks work job story phase step stage
    milestone sprint epic part setup ui ux gui user users experience interface design layout
    styling style page pages site website screen frontend backend api architecture structure
    performance quality security reliability stability usability accessibility readability
    maintainability scalability efficiency speed error errors handling edge corner case cases
    scenario scenarios situations requirement requirements criteria acceptance goal goals
    objectives issue issues problem problems bug bugs result results output flow flows workflow
    workflows process documentation docs platforms browsers devices environments sizes
    production use review release deployment development testing refactoring refactor cleanup
    new main core basic general whole entire various different multiple other necessary relevant
    supported possible common major key next expected required needed standards practices
    response time times load loading data mobile desktop business together tool
""")

# Verbs that say nothing once their adverb is gone: "renders correctly", "loads quickly".
LIGHT_VERBS = words("""
    run runs running perform performs performing execute executes executing respond responds
    responding display displays displayed displaying render renders rendered rendering load loads
    loaded handle handles handling integrate integrates use uses used follow follows scale scales
    configured set-up structured encapsulated managed manages designed written styled documented
    provide provides implement add meets function flows processed
""")

# Verbs that state a result.
RESULTS = words("""
    return returns returned contain contains containing exist exists pass passes passing fail
    fails succeed succeeds print prints show shows showing include includes including emit emits
    raise raises throw throws exit exits equal equals match matches create creates write writes
    produce produces reject rejects accepts redirects appear appears sends saves stores removes
    deletes sets opens closes assert asserts compiles builds yields reports detects resolves
    triggers prevents preserves persists allows enables disables lists outputs explains describes
    covers verifies confirms validates ensures demonstrates proves can cannot receives sees
""")

# Words that bring in a definite condition, means or consequence.
CONDITIONS = words("""
    when whenever if unless without after before while until once via using even because so
    where which that whether than not no never only instead regardless offline e.g i.e
""")

# "Still works" is a claim about the past, which a reviewer can compare with.
UNCHANGED = words("still continue continues existing unchanged previous")

# What a tool can find clean, correct or complete.
CHECKABLE = words("""
    lint linter linting build builds typecheck tree status diff checkout test tests suite ci
    ruff mypy eslint clippy tsc vet audit scan compile compilation sort order ordering cookie
    cookies id ids hash hashes git
""")

# Nouns whose number is only a name: "Phase 2".
NUMBERED = words(
    "phase step stage milestone sprint task story agent part wave epic criterion"
)

# Common words of other languages in Latin script that English lacks.
FOREIGN = words("""
    el la los las le les il lo gli un une una uno um uma der das den dem ein eine het een de du
    des del della di da dos est sont es esta sono ist sind und et y e que che qui con com avec mit
    para por pour dans sur su se ne nicht muss soll doit deve debe och ett jest yang dan ve bir
    ska er og zijn en al nel wird bleibt reste
""")
