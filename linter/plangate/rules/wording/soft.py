"""English words that promise something without saying what. Phrases are joined by hyphens."""


def words(text: str) -> frozenset[str]:
    """Return the set of the words in `text`."""
    return frozenset(text.split())


# Verbs that claim success and nothing else.
WORKS = words("""
    work works working worked functions functioning behave behaves behaving operates operate
    functional operational up-and-running
""")

# States that say the job is over.
FINISHED = words("""
    complete completed done finished finalized finalised ready integrated handled addressed
    achieved accomplished solved dealt-with taken-care-of good-to-go
""")

# The same, but of a named thing these can be checked: "Retry logic implemented".
PERFORMED = words("""
    implemented verified validated tested reviewed fixed resolved met satisfied delivered
    established considered ensured followed applied maintained covered refactored cleaned-up
    in-place approved accepted successful confirmed
""")

# A change for the better, by no stated amount.
IMPROVED = words("""
    improve improves improved improvement improvements enhance enhances enhanced optimize
    optimizes optimized optimise optimises optimised better faster quicker cleaner simpler easier
    nicer smoother clearer safer streamlined streamline polish modernized hardened
""")

# Adverbs that stand for an expected result.
RIGHTLY = words("""
    correctly properly appropriately accordingly gracefully adequately suitably accurately
    sensibly as-expected as-intended as-designed as-planned as-desired as-it-should as-they-should
    without-issues without-issue without-problems without-any-issues without-any-problems
    without-bugs
""")

# The adjectives for the same.
RIGHT = words(
    "correct proper appropriate accurate adequate suitable graceful sufficient ok okay"
)

# Praise that has no technical sense.
SUBJECTIVE = words("""
    intuitive intuitively user-friendly developer-friendly beginner-friendly mobile-friendly
    elegant elegantly beautiful beautifully nice nicely polished professional sleek slick
    attractive appealing pleasing pleasant delightful engaging seamless seamlessly flawless
    flawlessly robust robustly maintainable understandable idiomatic high-quality good-quality
    production-ready production-quality production-grade enterprise-grade future-proof bug-free
    best-practices best-practice well-structured well-organized well-organised well-written
    well-designed well-documented well-tested well-architected well-commented easy-to-use
    easy-to-read easy-to-understand easy-to-follow easy-to-maintain easy-to-extend
    easy-to-navigate self-explanatory excellent awesome satisfactory decent rock-solid
    performant snappy scalable makes-sense make-sense helpful effortless effortlessly
""")

# Praise that is also a technical term: "clean checkout", "stable sort", "secure cookie".
QUALITY = words("""
    good great fine well clean cleanly clear clearly simple easy easily smooth smoothly readable
    reliable reliably stable secure securely safe responsive consistent consistently modern
    modular reusable extensible flexible usable accessible tidy neat solid resilient useful
    meaningful informative comprehensive thorough thoroughly sensible reasonable acceptable
    effective effectively concise natural organized coherent cohesive friendly testable perfect
    perfectly happy diverse realistic actionable
""")

# Amounts with no number.
UNMEASURED = words("""
    fast quick quickly rapidly promptly slow efficient efficiently optimal optimally lightweight
    minimal negligible timely noticeable noticeably significantly
""")

# Whole criteria that only hold the place of one.
PLACEHOLDERS = words("""
    tbd tba tbc todo to-do fixme wip n/a na none nil null nothing xxx placeholder unknown pending
    later yes lgtm pass passes test tests testing success same ditto etc to-be-determined
    to-be-defined to-be-decided to-be-confirmed to-be-added not-applicable see-above see-below
    see-description see-title as-above same-as-above as-described as-discussed as-specified
    criteria criterion acceptance-criteria acceptance-criterion lorem-ipsum no-issues no-problems
    no-bugs fill-in fill-in-later fill-this-in
""")

SOFT = (
    WORKS
    | FINISHED
    | PERFORMED
    | IMPROVED
    | RIGHTLY
    | RIGHT
    | SUBJECTIVE
    | QUALITY
    | UNMEASURED
)
