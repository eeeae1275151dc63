"""Soft words: English that promises something without saying what. Hyphens join a phrase.

The weights know each class by its name. After a change, run tests/prose/criteria/fit.py.
"""


def words(text: str) -> frozenset[str]:
    """Return the set of the words in `text`."""
    return frozenset(text.split())


def with_adverbs(text: str) -> frozenset[str]:
    """Return the words in `text` and, for each that is not a phrase, its adverb."""
    adverbs = "".join(f"{word}ly " for word in text.split() if "-" not in word)
    return words(text) | words(adverbs.replace("blely", "bly").replace("yly", "ily"))


CLASSES = {
    # Claims of success and nothing else.
    "works": words("""
        does-the-job does-what-it-should functional functioning nothing-breaks nothing-is-broken
        operational up-and-running work working works works-without-errors
    """),
    # States that say the job is over.
    "finished": words("""
        accomplished achieved addressed complete completed dealt-with done finalised finalized
        finished handled solved taken-care-of
    """),
    # Such states where naming a purpose adds no check: "ready for launch".
    "ready": words("ready integrated"),
    # Such states that can be checked if they name a thing: "Retry logic implemented".
    "performed": words("""
        cleaned-up considered covered delivered ensured established fixed followed implemented
        in-place intact maintained met preserved refactored resolved satisfied successful verified
        wired-up
    """),
    # Verbs that are only as definite as their object: "handles edge cases".
    "copes": words("addresses handle handles meet meets satisfies"),
    # A change for the better, by no stated amount.
    "improved": words("""
        better cleaner enhance enhanced enhances faster hardened improve improved improvement
        improvements improves minimised minimized modernized optimise optimised optimises optimize
        optimized optimizes quicker reduced safer simpler simplified simplify smoother standardized
        streamline streamlined stronger
    """),
    # Adverbs that stand for an expected result.
    "fittingly": words("adequately appropriately gracefully properly"),
    "rightly": words("""
        accurately as-designed as-desired as-expected as-intended as-planned correctly no-bugs
        no-issues no-problems without-any-issues without-any-problems without-bugs without-issue
        without-issues without-problems
    """),
    # Adjectives that stand for an expected result.
    "right": words("accurate appropriate correct graceful ok okay proper"),
    # Praise that has no technical sense, wherever it stands.
    "subjective": with_adverbs("""
        aesthetic aesthetically appealing attractive beautiful beginner-friendly bug-free
        bulletproof clearer clunky cluttered compelling confusing decent delightful
        developer-friendly distinctive easier easy-to-extend easy-to-follow easy-to-maintain
        easy-to-navigate easy-to-read easy-to-understand easy-to-use effortless elegant engaging
        enjoyable enterprise-grade ergonomic excellent eye-catching flawless frictionless
        future-proof good-quality hassle-free helpful high-quality idiomatic intuitive janky jarring
        look-and-feel maintainable make-sense makes-sense mobile-friendly nice nicer non-intrusive
        painless performant pleasant pleasing polished production-grade production-quality
        production-ready ready-for-production robust rock-solid sane satisfactory satisfying
        scalable seamless self-explanatory sleek slick snappy touch-friendly understandable
        unobtrusive user-friendly well-made well-thought-out well-written world-class
    """),
    # Praise that decides a criterion as its predicate, and is often harmless before a noun.
    "praise": with_adverbs("""
        actionable best-practice best-practices coherent cohesive comfortable comprehensive concise
        convenient crisp debuggable discoverable distracting diverse easy effective extensible fine
        fluid friendly generous good great happy informative insightful intrusive legible manageable
        meaningful modern navigable neat obvious perfect professional realistic recognizable
        relevant reliable resilient scannable sensible smooth straightforward sufficient suitable
        thorough tidy unambiguous uncluttered usable useful valuable well
    """),
    # Praise that is also a technical term: "secure cookie", "clear the cache".
    "quality": words("""
        clear clearly enough flexible modular natural organized predictable prominent readable
        readably reusable safe secure simple solid testable
    """),
    # Said of anything specific, "clean" means that a tool finds no fault.
    "clean": words("clean cleanly"),
    # Praise that is as often a property to test: "stable order", "responsive grid".
    "property": words("accessible consistent consistently responsive stable"),
    # Verbs that make an opinion of whatever word follows: "feels native".
    "impression": words("feel feels look looks"),
    # Amounts with no number.
    "tolerable": words("""
        acceptable acceptably adequate excessive noticeable perceptible reasonable significant
        tolerable too-slow unacceptable undue
    """),
    "unmeasured": with_adverbs("""
        efficient fast high-performance lightweight low-latency minimal negligible optimal promptly
        quick rapidly speedy timely
    """),
}
SOFT = frozenset[str]().union(*CLASSES.values())

# Whole criteria that only hold the place of one.
REMINDERS = words("tbd tba tbc todo fixme n/a")
PLACEHOLDERS = REMINDERS | words("""
    acceptance-criteria acceptance-criterion as-above criteria criterion ditto etc fill-in
    fill-in-later fill-this-in later lgtm lorem-ipsum na nil none not-applicable nothing null pass
    passes pending placeholder same-as-above see-above see-below see-description see-title success
    test tested testing tests to-be-added to-be-confirmed to-be-decided to-be-defined
    to-be-determined to-do unknown wip xxx yes
""")
