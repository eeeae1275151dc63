"""English words that promise something without saying what. Phrases are joined by hyphens."""


def words(text: str) -> frozenset[str]:
    """Return the set of the words in `text`."""
    return frozenset(text.split())


# Claims of success and nothing else.
WORKS = words("""
    does-the-job does-what-it-should functional functioning nothing-breaks nothing-is-broken
    operational up-and-running work working works works-without-errors
""")

# States that say the job is over.
FINISHED = words("""
    accomplished achieved addressed complete completed dealt-with done finalised finalized finished
    good-to-go handled solved taken-care-of
""")

# The same, where naming a purpose adds no check: "ready for launch".
READY = words("ready integrated")

# The same, but of a named thing these can be checked: "Retry logic implemented".
PERFORMED = words("""
    cleaned-up considered covered delivered ensured established fixed followed implemented in-place
    met minimised minimized reduced refactored resolved satisfied simplified successful verified
""")

# Verbs that are only as definite as their object: "handles edge cases".
COPES = words("handle handles meet meets satisfies addresses")

# A change for the better, by no stated amount.
IMPROVED = words("""
    better cleaner clearer easier enhance enhanced enhances faster hardened improve improved
    improves modernized nicer optimise optimised optimises optimize optimized optimizes quicker
    safer simpler smoother streamline streamlined
""")

# Adverbs that stand for an expected result.
FITTINGLY = words("properly appropriately adequately suitably sensibly")
RIGHTLY = FITTINGLY | words("""
    accurately as-designed as-desired as-expected as-intended as-planned correctly gracefully
    no-bugs no-issues no-problems without-any-issues without-any-problems without-bugs without-issue
    without-issues without-problems
""")

# The adjectives for the same.
RIGHT = words("correct proper accurate graceful ok okay")

# Praise that has no technical sense, wherever it stands.
SUBJECTIVE = words("""
    aesthetic aesthetically appealing attractive awesome beautiful beautifully beginner-friendly
    best-practice best-practices bug-free bulletproof decent delightful developer-friendly easily
    easy-to-extend easy-to-follow easy-to-maintain easy-to-navigate easy-to-read easy-to-understand
    easy-to-use effortless effortlessly elegant elegantly engaging enjoyable enterprise-grade
    ergonomic excellent flawless flawlessly frictionless future-proof good-quality gorgeous
    hassle-free helpful high-quality idiomatic intuitive intuitively maintainable make-sense
    makes-sense mobile-friendly nice nicely performant pleasant pleasing polished production-grade
    production-quality production-ready professional ready-for-production robust robustly rock-solid
    satisfactory satisfying scalable seamless seamlessly self-explanatory sleek slick snappy
    stunning top-notch understandable user-friendly well-architected well-balanced well-commented
    well-defined well-designed well-documented well-formatted well-integrated well-named
    well-organised well-organized well-structured well-tested well-thought-out well-written
    world-class
""")

# Praise that decides a criterion as its predicate, and is often harmless before a noun.
PRAISE = words("""
    actionable appropriate coherent cohesive comfortable comprehensive concise convenient
    discoverable diverse easy effective effectively extensible feels-right fine fluid friendly good
    great happy informative insightful looks-right meaningful modern natural naturally neat perfect
    perfectly realistic recognizable reliable resilient sensible smooth smoothly straightforward
    subtle suitable thorough thoroughly tidy uncluttered usable useful well
""")

# Praise that is also a technical term: "clean checkout", "secure cookie", "clear the cache".
QUALITY = words("""
    clean cleanly clear clearly enough flexible legible modular organized readable reliably reusable
    secure securely simple solid sufficient testable
""")

# Praise that is as often a property to test: "stable order", "responsive grid".
PROPERTY = words("stable responsive consistent consistently accessible")

# Amounts with no number.
TOLERABLE = words("""
    acceptable acceptably adequate excessive noticeable reasonable significant tolerable too-slow
    unacceptable
""")
UNMEASURED = words("""
    efficient efficiently fast high-performance lightweight low-latency minimal negligible optimal
    optimally promptly quick quickly rapidly timely
""")

# Whole criteria that only hold the place of one.
REMINDERS = words("tbd tba tbc todo fixme n/a")
PLACEHOLDERS = REMINDERS | words("""
    acceptance-criteria acceptance-criterion as-above criteria criterion ditto etc fill-in
    fill-in-later fill-this-in later lgtm lorem-ipsum na nil none not-applicable nothing null pass
    passes pending placeholder same-as-above see-above see-below see-description see-title success
    test tested testing tests to-be-added to-be-confirmed to-be-decided to-be-defined
    to-be-determined to-do unknown wip xxx yes
""")

SOFT = WORKS.union(
    FINISHED | READY | PERFORMED | COPES | IMPROVED | RIGHTLY | RIGHT,
    SUBJECTIVE | PRAISE | QUALITY | PROPERTY | TOLERABLE | UNMEASURED,
)
